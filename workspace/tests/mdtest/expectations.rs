//! Matches the markers of a case with its diagnostics and inferred types.

use ghlint_parser::StmtKind;

use crate::Failure;
use crate::project::{CheckedProject, format_marker};

pub fn check_expectations(project: &CheckedProject) -> Vec<Failure> {
    let markers = project.case.iter_markers();
    let (type_markers, mut unmatched): (Vec<_>, Vec<_>) = markers.partition(|marker| marker.revealed_type().is_some());
    let mut failures = Vec::new();

    for (report, diagnostic) in project.iter_diagnostics() {
        let (line, text) = (project.find_markdown_line(report, diagnostic.span.start), format_marker(diagnostic));
        if let Some(index) = unmatched.iter().position(|marker| marker.line == line && marker.text == text) {
            unmatched.remove(index);
        } else {
            failures.push(Failure::new(line, format!("unexpected `// {text}`: {}", diagnostic.message)));
        }
    }
    failures
        .extend(unmatched.iter().map(|marker| Failure::new(marker.line, format!("unmatched `// {}`", marker.text))));

    for marker in type_markers {
        let expected = marker.revealed_type().unwrap();
        match reveal_type(project, marker.line) {
            Some(actual) if actual == expected => {}
            Some(actual) => {
                failures.push(Failure::new(marker.line, format!("revealed `{actual}`, expected `{expected}`")))
            }
            None => {
                failures.push(Failure::new(marker.line, "no assignment, expression or `return` starts on this line"))
            }
        }
    }
    failures
}

/// Returns the displayed type of the value of the last statement that starts on the Markdown `line`.
fn reveal_type(project: &CheckedProject, line: usize) -> Option<String> {
    project.reports.iter().find_map(|report| {
        let statements = report.file().tree().stmts().iter().rev();
        let mut on_line =
            statements.filter(|statement| project.find_markdown_line(report, statement.span.start) == line);
        let expression = on_line.find_map(|statement| match statement.kind {
            StmtKind::Assign { value, .. } | StmtKind::Expr(value) | StmtKind::Return(Some(value)) => Some(value),
            _ => None,
        })?;
        let model = project.workspace.project().analyze(report.id);
        Some(model.display_type(model.type_of(expression)))
    })
}
