//! Diagnostics with the location, fingerprint and excerpt that a report records.

use std::collections::BTreeSet;

use ghlint_workspace::markdown::{escape_message, format_code_span};
use ghlint_workspace::{Diagnostic, FileId, FileReport, Fingerprint, Span, Workspace, format_code_block, parallel};

use crate::support::text::{to_single_line, truncate_text};

const CONTEXT_LINE_COUNT: u32 = 3;
const MAX_LINE_LENGTH: usize = 200;

/// A diagnostic that no longer borrows from its workspace. `line` is 1-based.
pub(crate) struct LocatedDiagnostic {
    pub file: FileId,
    pub path: String,
    pub line: u32,
    pub diagnostic: Diagnostic,
    pub fingerprint: Fingerprint,
    pub is_suppressed: bool,
    excerpt: String,
}

pub(crate) fn collect_diagnostics(workspace: &Workspace, files: &[FileId]) -> Vec<LocatedDiagnostic> {
    parallel::map(files.to_vec(), |id| locate_diagnostics(workspace.check(id))).into_iter().flatten().collect()
}

fn locate_diagnostics(mut report: FileReport) -> Vec<LocatedDiagnostic> {
    // Suppressed diagnostics are included, so that a suppression does not shift the ordinals in other fingerprints.
    let suppressed_keys: BTreeSet<_> =
        report.suppressed.iter().map(|diagnostic| (diagnostic.span, diagnostic.rule.name)).collect();
    report.diagnostics.append(&mut report.suppressed);
    report.diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule.name));
    if report.diagnostics.is_empty() || report.file().is_other_language() {
        return Vec::new();
    }
    let (text, lines, path) = (report.redacted_source(), report.file().lines(), report.snapshot.name(report.id));
    let located = |(diagnostic, fingerprint): (&Diagnostic, Fingerprint)| {
        let line = lines.line_at(diagnostic.span.start);
        let context_lines =
            line.saturating_sub(CONTEXT_LINE_COUNT)..lines.line_count().min(line + CONTEXT_LINE_COUNT + 1);
        let get_line_text = |span: Span| truncate_text(&text[span.range()], MAX_LINE_LENGTH);
        let excerpt = context_lines.map(|line| get_line_text(lines.line_span(line)) + "\n").collect();
        let is_suppressed = suppressed_keys.contains(&(diagnostic.span, diagnostic.rule.name));
        LocatedDiagnostic {
            file: report.id,
            path: path.clone(),
            line: line + 1,
            diagnostic: diagnostic.clone(),
            fingerprint,
            is_suppressed,
            excerpt,
        }
    };
    report.diagnostics.iter().zip(report.fingerprints()).map(located).collect()
}

impl LocatedDiagnostic {
    pub(super) fn format_message(&self) -> String {
        to_single_line(&self.diagnostic.message, 300)
    }

    /// Formats `message` as Markdown. A backtick in the source makes the code spans of `message` ambiguous.
    fn escape_markdown(&self, message: &str) -> String {
        if self.excerpt.contains('`') { format_code_span(message) } else { escape_message(message) }
    }

    /// Renders the Markdown body of a new report.
    pub(super) fn render_report_body(&self) -> String {
        let Diagnostic { rule, fix, .. } = &self.diagnostic;
        let fix_description = match fix {
            Some(fix) if self.diagnostic.has_safe_fix() => {
                format!("\n\nghlint fixes this automatically: {}.", self.escape_markdown(&fix.title))
            }
            Some(fix) => format!("\n\nAn unsafe fix, which needs review: {}.", self.escape_markdown(&fix.title)),
            None => String::new(),
        };
        format!(
            "# {}\n\n## Code\n\n{}\n\n## Why it is wrong\n\n{} {}{fix_description}\n\n## Acceptance criteria\n\n\
         - [ ] ghlint no longer reports this `{}`, and nothing is suppressed or deleted to that end.\n\
         - [ ] The change causes no new error or warning.\n\
         - [ ] The script still does what it did wherever it worked.\n\n## Notes\n\n",
            self.escape_markdown(&self.format_message()),
            format_code_block("greyscript", &self.excerpt),
            rule.summary,
            rule.explanation,
            rule.name,
        )
    }
}
