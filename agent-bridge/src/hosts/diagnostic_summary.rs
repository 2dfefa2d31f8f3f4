//! Compact summaries of diagnostics for the hook and the MCP server.

use std::cmp::Reverse;
use std::path::Path;

use ghlint_workspace::{Diagnostic, FileId, FileReport, Severity, Snapshot, Span, paths};
use schemars::JsonSchema;
use serde::Serialize;

use crate::support::text::to_single_line;

const MAX_MESSAGE_LENGTH: usize = 400;
const MAX_SOURCE_LENGTH: usize = 160;
const MAX_RELATED: usize = 3;

#[derive(Serialize, JsonSchema)]
pub(crate) struct DiagnosticCounts {
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    /// The number of these findings that have a safe fix.
    pub safely_fixable: usize,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct DiagnosticSummary {
    #[serde(flatten)]
    pub location: SourceLocation,
    /// `error`, `warning` or `note`.
    pub severity: &'static str,
    pub rule: &'static str,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<FixSummary>,
    /// Related locations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct SourceLocation {
    pub path: String,
    pub line: u32,
    pub column: u32,
    /// The source text of the line.
    pub source: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct FixSummary {
    pub title: String,
    pub safe: bool,
}

/// Returns the diagnostics of `reports` by descending severity. The sort is stable.
pub(crate) fn sort_by_severity(reports: &[FileReport]) -> Vec<(&FileReport, &Diagnostic)> {
    let mut all: Vec<_> = reports
        .iter()
        .flat_map(|report| report.diagnostics.iter().map(move |diagnostic| (report, diagnostic)))
        .collect();
    all.sort_by_key(|(_, diagnostic)| Reverse(diagnostic.severity));
    all
}

impl DiagnosticCounts {
    pub(crate) fn from_reports(reports: &[FileReport]) -> Self {
        let diagnostics = || reports.iter().flat_map(|report| &report.diagnostics);
        let count_severity = |severity| diagnostics().filter(|diagnostic| diagnostic.severity == severity).count();
        Self {
            errors: count_severity(Severity::Error),
            warnings: count_severity(Severity::Warning),
            notes: count_severity(Severity::Note),
            safely_fixable: diagnostics().filter(|diagnostic| diagnostic.has_safe_fix()).count(),
        }
    }
}

impl DiagnosticSummary {
    /// Paths in the summary are relative to the directory `base`.
    pub(crate) fn new(report: &FileReport, diagnostic: &Diagnostic, base: &Path) -> Self {
        let related = diagnostic.related.iter().take(MAX_RELATED).map(|related| {
            let file = report.snapshot.file(related.file);
            let (path, line) = (paths::to_relative(file.path(), base), file.region(related.span).line);
            format!("{path}:{line}: {}", to_single_line(&related.message, MAX_MESSAGE_LENGTH))
        });
        let summarize_fix =
            |title| FixSummary { title: to_single_line(title, MAX_MESSAGE_LENGTH), safe: diagnostic.has_safe_fix() };
        Self {
            location: SourceLocation::new(&report.snapshot, report.id, diagnostic.span, base),
            severity: diagnostic.severity.as_str(),
            rule: diagnostic.rule.name,
            message: to_single_line(&diagnostic.message, MAX_MESSAGE_LENGTH),
            fix: diagnostic.fix.as_ref().map(|fix| summarize_fix(&fix.title)),
            related: related.collect(),
        }
    }
}

impl SourceLocation {
    pub(crate) fn new(snapshot: &Snapshot, id: FileId, span: Span, base: &Path) -> Self {
        let file = snapshot.file(id);
        let region = file.region(span);
        let text = snapshot.redact_source(id);
        let line = text[file.lines().line_span(region.line - 1).range()].trim();
        let source = crate::support::text::truncate_text(line, MAX_SOURCE_LENGTH);
        Self { path: paths::to_relative(file.path(), base), line: region.line, column: region.column, source }
    }
}
