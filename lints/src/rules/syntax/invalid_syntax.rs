use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-syntax",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A line that the compiler cannot parse.",
    explanation: "The game refuses to build the script. Common errors have rules of their own; this one reports \
        the rest, at the first unexpected token.",
    invalid_example: "port =\nprint(port)\n",
    valid_example: "port = 22\nprint(port)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::InvalidSyntax)],
};
