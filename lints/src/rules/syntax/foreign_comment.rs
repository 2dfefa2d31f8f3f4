use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "foreign-comment",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A comment that starts with `#` or `--`.",
    explanation: "Comments start with `//`. The fix is unsafe for a line that may be a preprocessor directive. A \
        line such as `#/home/me/lib.src` is taken for an include, and the names that the file defines are \
        resolved.",
    invalid_example: "# Greets.\nprint(\"hi\")\n",
    valid_example: "// Greets.\nprint(\"hi\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::ForeignComment)],
};
