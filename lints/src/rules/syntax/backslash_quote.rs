use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "backslash-quote",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A quote escaped with a backslash.",
    explanation: "Strings have no backslash escapes, so `\\\"` ends the string. Two consecutive quotes represent one.",
    invalid_example: "print(\"say \\\"hi\\\" now\")\n",
    valid_example: "print(\"say \"\"hi\"\" now\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::BackslashQuote)],
};
