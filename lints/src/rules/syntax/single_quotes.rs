use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "single-quotes",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A string in single quotes or backticks.",
    explanation: "Strings take double quotes, and a quote inside one is doubled.",
    invalid_example: "print('hi')\n",
    valid_example: "print(\"hi\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::SingleQuotes)],
};
