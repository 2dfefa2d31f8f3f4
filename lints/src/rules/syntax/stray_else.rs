use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "stray-else",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "An `else` that belongs to no open `if`.",
    explanation: "An `if` has one `else`, after every `else if` and before its `end if`. Loops have none.",
    invalid_example: "if params then\n    print(\"given\")\nend if\nelse\n    print(\"none\")\nend if\n",
    valid_example: "if params then\n    print(\"given\")\nelse\n    print(\"none\")\nend if\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::StrayElse)],
};
