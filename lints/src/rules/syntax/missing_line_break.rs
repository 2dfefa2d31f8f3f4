use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-line-break",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Two statements, or a header and its body, with nothing between them.",
    explanation: "Only `if` has a one-line form. Everything else needs a line break or a `;`. Greybel also accepts a \
        loop with one statement on its header's line.",
    invalid_example: "for word in params print(word)\n",
    valid_example: "for word in params\n    print(word)\nend for\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MissingLineBreak)],
};
