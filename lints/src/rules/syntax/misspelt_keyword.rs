use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "misspelt-keyword",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`elif`, `endif`, a bare `end`, `AND` or another misspelled keyword.",
    explanation: "Keywords are lower case. `else if` and each `end` with its block's keyword are two words. The \
        fix is unsafe if a variable has the name that it replaces.",
    invalid_example: "if params then\n    print(\"given\")\nendif\n",
    valid_example: "if params then\n    print(\"given\")\nend if\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MisspeltKeyword)],
};
