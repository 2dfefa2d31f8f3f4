//! JUnit XML: a suite for each file, a failed case for each finding, and a passed one for a clean file.

use std::fmt::Write;
use std::path::Path;

use ghlint_workspace::{FileReport, Region, Run, escape_control_characters, parallel, paths};

use super::Chunks;

pub fn render_run(run: &Run, base_directory: &Path) -> Chunks {
    let failures: usize = run.reports.iter().map(|report| report.diagnostics.len()).sum();
    let tests: usize = run.reports.iter().map(count_cases).sum();
    let header = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ghlint\" tests=\"{tests}\" failures=\"{failures}\">\n"
    );
    let suites = parallel::map(run.reports.iter().collect(), |report| format_suite(report, base_directory).into());
    super::wrap_chunks(header, suites, "</testsuites>\n")
}

fn count_cases(report: &FileReport) -> usize {
    report.diagnostics.len().max(1)
}

fn format_suite(report: &FileReport, base_directory: &Path) -> String {
    let path = escape_xml(&paths::to_relative(report.path(), base_directory));
    let (tests, failures) = (count_cases(report), report.diagnostics.len());
    let mut xml = format!("  <testsuite name=\"{path}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\">\n");
    if report.diagnostics.is_empty() {
        let _ = writeln!(xml, "    <testcase name=\"no findings\" classname=\"{path}\"/>");
    }
    for diagnostic in &report.diagnostics {
        let Region { line, column, .. } = report.file().region(diagnostic.span);
        let (rule, severity, message) =
            (diagnostic.rule.name, diagnostic.severity.as_str(), escape_xml(&diagnostic.message));
        let _ = writeln!(
            xml,
            "    <testcase name=\"{rule} at {line}:{column}\" classname=\"{path}\" file=\"{path}\" line=\"{line}\">\n      \
             <failure type=\"{severity}\" message=\"{message}\">{path}:{line}:{column}: {message}</failure>\n    \
             </testcase>"
        );
    }
    xml + "  </testsuite>\n"
}

fn escape_xml(text: &str) -> String {
    quick_xml::escape::escape(escape_control_characters(text)).into_owned()
}
