use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unclosed-string",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A string with no closing quote.",
    explanation: "A string ends on its line. The fix guesses where, so it is unsafe.",
    invalid_example: "print(\"hi)\n",
    valid_example: "print(\"hi\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::UnclosedString)],
};
