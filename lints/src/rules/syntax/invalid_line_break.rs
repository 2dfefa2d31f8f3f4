use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-line-break",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A line break where the game ends the statement.",
    explanation: "A statement continues only if its line ends in an operator, a dot, a comma or an open bracket. \
        Brackets do not suspend that rule, and a parameter list cannot be broken at all.",
    invalid_example: "text = \"one\"\n    + \"two\"\nprint(text)\n",
    valid_example: "text = \"one\" +\n    \"two\"\nprint(text)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::InvalidLineBreak)],
};
