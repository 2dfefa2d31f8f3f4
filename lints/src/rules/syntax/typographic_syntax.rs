use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "typographic-syntax",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A typographic quote, dash or space that breaks a line of code.",
    explanation: "The game treats every character above U+009F as a letter. Where the line compiles all the same, \
        `typographic-name` reports it.",
    invalid_example: "print(“hi there”)\n",
    valid_example: "print(\"hi there\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::TypographicSyntax)],
};
