use std::fmt::Write;
use std::path::Path;

use ghlint_workspace::markdown::{escape_message, format_code_span};
use ghlint_workspace::{FileReport, Run, paths};

use super::{Chunks, summary};

pub fn render_run(run: &Run, base_directory: &Path) -> Chunks {
    let mut header = format!("## ghlint\n\n{}\n", summary::format_totals(run));
    for error in &run.errors {
        let _ = writeln!(header, "\n**Not done:** {}", format_code_span(&error.to_string()));
    }
    super::wrap_chunks(header, super::render_files(run, |report| format_section(report, base_directory)), "")
}

fn format_section(report: &FileReport, base_directory: &Path) -> String {
    let mut text = format!("\n### {}\n\n", format_code_span(&paths::to_relative(report.path(), base_directory)));
    for diagnostic in &report.diagnostics {
        let (line, severity) = (report.file().region(diagnostic.span).line, diagnostic.severity.as_str());
        let _ = write!(text, "- Line {line}, **{severity}** `{}`: ", diagnostic.rule.name);
        text += &escape_message(&diagnostic.message);
        text += if diagnostic.has_safe_fix() { " (fixable)\n" } else { "\n" };
    }
    text
}
