use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-number",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Text that starts like a number but is not one.",
    explanation: "A number is decimal, with at most one point. A name cannot start with a digit, and an address is a \
        string.",
    invalid_example: "print(is_lan_ip(192.168.0.1))\n",
    valid_example: "print(is_lan_ip(\"192.168.0.1\"))\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::InvalidNumber)],
};
