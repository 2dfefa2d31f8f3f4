//! Workflow commands, which GitHub Actions shows as annotations.

use std::cmp::Reverse;
use std::fmt::Write;
use std::path::Path;

use ghlint_workspace::{FileReport, Region, Run, Severity, escape_control_characters, parallel, paths};

use super::Chunks;

/// GitHub shows only the first few annotations, so the most severe come first.
pub fn render_run(run: &Run, current_directory: &Path) -> Chunks {
    let base_directory = paths::find_repository_root(current_directory).unwrap_or(current_directory);
    let severities = [Severity::Error, Severity::Warning, Severity::Note];
    let mut parts: Vec<_> = super::list_reports_with_diagnostics(run)
        .into_iter()
        .flat_map(|report| severities.map(|severity| (report, severity)))
        .collect();
    parts.sort_by_key(|&(_, severity)| Reverse(severity));
    parallel::map(parts, |(report, severity)| format_annotations(report, severity, base_directory).into())
}

fn format_annotations(report: &FileReport, severity: Severity, base_directory: &Path) -> String {
    let command = if severity == Severity::Note { "notice" } else { severity.as_str() };
    let path = escape_data(&paths::to_relative(report.path(), base_directory));
    let file = path.replace(':', "%3A").replace(',', "%2C");
    let mut text = String::new();
    for diagnostic in report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity) {
        let Region { line, column, end_line, end_column } = report.file().region(diagnostic.span);
        let _ = write!(text, "::{command} title={},file={file},line={line},endLine={end_line}", diagnostic.rule.name);
        // GitHub takes columns only within one line.
        if line == end_line {
            let _ = write!(text, ",col={column},endColumn={end_column}");
        }
        // The job's log shows the message alone, so it includes the location.
        let _ = writeln!(text, "::{} ({path}:{line})", escape_data(&diagnostic.message));
    }
    text
}

fn escape_data(text: &str) -> String {
    escape_control_characters(text).replace('%', "%25")
}
