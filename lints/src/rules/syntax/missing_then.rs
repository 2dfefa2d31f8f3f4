use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-then",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A condition with no `then` after it.",
    explanation: "`then` ends the condition of `if` and `else if`, on the same line.",
    invalid_example: "if params\n    print(\"given\")\nend if\n",
    valid_example: "if params then\n    print(\"given\")\nend if\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MissingThen)],
};
