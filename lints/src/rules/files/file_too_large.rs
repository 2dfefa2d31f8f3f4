use crate::rules::prelude::*;
use crate::{Diagnostic, Settings};

pub static RULE: Rule = Rule {
    name: "file-too-large",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A file of more than 32 MiB, which ghlint does not read.",
    explanation: "The game allows at most 160,000 characters in a file, so a file of this size is data or build \
        output. Add it to `exclude` in `ghlint.toml`, or split it.",
    invalid_example: "// More than 32 MiB of text follow.\n",
    valid_example: "print(\"A script of ordinary size\")\n",
    checks: &[],
};

pub(super) fn build_diagnostic(settings: &Settings, limit: u64) -> Option<Diagnostic> {
    let message = format!("this file is larger than {} MiB, so it was not checked", limit >> 20);
    super::build_diagnostic(settings, &RULE, Span::at(0), message)
}
