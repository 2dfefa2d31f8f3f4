use crate::rules::prelude::*;
use crate::{Diagnostic, Settings};

pub static RULE: Rule = Rule {
    name: "invalid-encoding",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A file with bytes that are not valid text.",
    explanation: "ghlint reads UTF-8, and UTF-16 with a byte order mark. A file in another encoding is still \
        checked, with each invalid byte read as Windows-1252, but it is never fixed, since writing it would alter \
        those bytes. Save it as UTF-8.",
    invalid_example: "print(\"caf\u{fffd}\") // saved as Windows-1252\n",
    valid_example: "print(\"café\") // saved as UTF-8\n",
    checks: &[],
};

pub(super) fn build_diagnostic(settings: &Settings, encoding: &str, span: Span) -> Option<Diagnostic> {
    let message = format!("this file is not valid {encoding}; it is checked, but not fixed until it is saved as UTF-8");
    super::build_diagnostic(settings, &RULE, span, message)
}
