use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "quote-in-string",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A quote inside a string that is not doubled.",
    explanation: "The quote ends the string. The fix is unsafe because the word between the quotes may be a variable \
        that lacks its `+` signs.",
    invalid_example: "print(\"type \"help\" first\")\n",
    valid_example: "print(\"type \"\"help\"\" first\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::QuoteInString)],
};
