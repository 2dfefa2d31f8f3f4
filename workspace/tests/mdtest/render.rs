//! Renders the snapshot of a case: its messages, its fixed code and, on request, its syntax trees.

use std::fmt::Write;

use ghlint_workspace::{Diagnostic, File, FileReport, Span, diff_lines};

use crate::fixes::apply_fix;
use crate::project::CheckedProject;
use crate::syntax_tree::render_tree;

/// Longer lines of code are truncated to this many characters.
const MAX_LINE_WIDTH: usize = 160;

pub fn render_case(project: &CheckedProject, include_trees: bool) -> String {
    let mut output = String::new();
    for report in project.reports.iter().filter(|_| include_trees) {
        report.file().text().lines().for_each(|line| write_line(&mut output, "| ", line));
        render_tree(report.file().tree()).lines().for_each(|line| write_line(&mut output, "", line));
        output.push('\n');
    }
    project.iter_diagnostics().for_each(|(report, diagnostic)| write_diagnostic(&mut output, report, diagnostic));
    if project.iter_diagnostics().any(|(_, diagnostic)| diagnostic.fix.is_some()) {
        let mut workspace = project.workspace.clone();
        let changes = workspace.fix(&workspace.list_checked_files(), true).changes;
        for change in changes.iter().filter(|change| change.fixed_rules.len() > 1) {
            output += "after all fixes:\n";
            write_diff(&mut output, change.before.text(), change.after.text());
            output.push('\n');
        }
    }
    if output.is_empty() { output } else { format!("## {}\n\n{output}", project.case.title) }
}

fn write_diagnostic(output: &mut String, report: &FileReport, diagnostic: &Diagnostic) {
    let prefix = format!("{}[{}]: ", diagnostic.severity.as_str(), diagnostic.rule.name);
    writeln!(output, "{prefix}{}", escape_invisible_characters(&diagnostic.message)).unwrap();
    write_span(output, &report.snapshot.name(report.id), report.file(), diagnostic.span);
    for related in &diagnostic.related {
        writeln!(output, "  related: {}", related.message).unwrap();
        write_span(output, &report.snapshot.name(related.file), report.snapshot.file(related.file), related.span);
    }
    if let Some((fix, fixed_text)) = diagnostic.fix.as_ref().zip(apply_fix(report, diagnostic)) {
        let applicability = if diagnostic.has_safe_fix() { "safe" } else { "unsafe" };
        writeln!(output, "  {applicability} fix: {}", fix.title).unwrap();
        write_diff(output, report.file().text(), &fixed_text);
    }
    output.push('\n');
}

/// Writes the first line of `span` with carets under it.
fn write_span(output: &mut String, path: &str, file: &File, span: Span) {
    let (before, rest) = file.text().split_at(span.start as usize);
    let before = &before[before.rfind('\n').map_or(0, |index| index + 1)..];
    let rest = rest.lines().next().unwrap_or_default();
    let measure_width = |text: &str| escape_invisible_characters(text).chars().count().min(MAX_LINE_WIDTH);
    let marked = &rest[..span.range().len().min(rest.len())];
    let (region, prefix) = (file.region(span), "  | ");
    let continuation =
        if region.end_line > region.line { format!(" to line {}", region.end_line) } else { String::new() };
    let location = format!("{path}:{}{continuation}", region.line);
    write_line(output, prefix, &format!("{before}{rest}"));
    let carets = "^".repeat(measure_width(marked).max(1));
    writeln!(output, "{prefix}{}{carets} {location}", " ".repeat(measure_width(before))).unwrap();
}

fn write_diff(output: &mut String, before: &str, after: &str) {
    let diff = diff_lines(before, after);
    for change in diff.grouped_ops(1).iter().flatten().flat_map(|operation| diff.iter_changes(operation)) {
        write_line(output, &format!("  {} ", change.tag()), change.value().trim_end_matches('\n'));
    }
}

fn write_line(output: &mut String, prefix: &str, code: &str) {
    let code: String = escape_invisible_characters(code).chars().take(MAX_LINE_WIDTH).collect();
    writeln!(output, "{}", format!("{prefix}{code}").trim_end()).unwrap();
}

/// Replaces a tab with `→`, and any other character that does not print with its `\u{HEX}` escape.
fn escape_invisible_characters(text: &str) -> String {
    let escape = |character: char| match character {
        '\t' => "→".to_owned(),
        ' '..='~' => character.to_string(),
        _ if character.escape_debug().len() > 1 => character.escape_unicode().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
