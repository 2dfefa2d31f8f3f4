use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "stray-text",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A Markdown fence, a horizontal rule, a merge marker or `...` among the code.",
    explanation: "These come with pasted text. A fence is removed and a horizontal rule becomes a comment; a merge conflict \
        needs a decision.",
    invalid_example: "==========\nprint(\"hi\")\n",
    valid_example: "// ==========\nprint(\"hi\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::StrayText)],
};
