use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "run-on-statement",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A statement that follows another with no separator.",
    explanation: "The compiler checks nothing after `end function` or after the `else` part of a one-line `if`, so \
        what follows is a new statement, and always runs.",
    invalid_example: "show = function\n    print(\"ports\")\nend function show\n",
    valid_example: "show = function\n    print(\"ports\")\nend function\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::RunOnStatement)],
};
