use std::fmt::Write;
use std::path::Path;

use ghlint_workspace::{Diagnostic, FileReport, Region, escape_control_characters, paths};
use yansi::Paint;

pub fn render_file(report: &FileReport, base_directory: &Path) -> String {
    let path = paths::to_relative(report.path(), base_directory);
    let path = escape_control_characters(&path);
    let mut text = String::new();
    for diagnostic in &report.diagnostics {
        push_line(&mut text, &path, report.file().region(diagnostic.span), diagnostic);
    }
    text
}

fn push_line(text: &mut String, path: &str, Region { line, column, .. }: Region, diagnostic: &Diagnostic) {
    let severity = diagnostic.severity.as_str().fg(super::get_severity_color(diagnostic.severity));
    let (rule, message) = (diagnostic.rule.name, escape_control_characters(&diagnostic.message));
    let fix = if diagnostic.has_safe_fix() { " [fixable]" } else { "" };
    let _ = writeln!(text, "{}:{line}:{column}: {severity}[{rule}] {message}{fix}", path.bold());
}
