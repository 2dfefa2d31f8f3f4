//! The checks that apply to every fix.

use ghlint_parser::text::apply_edits;
use ghlint_workspace::{Diagnostic, FileReport};

use crate::Failure;
use crate::project::CheckedProject;

pub fn check_fixes(project: &CheckedProject) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (report, diagnostic) in project.iter_diagnostics() {
        if let Err(message) = check_single_fix(report, diagnostic) {
            let line = project.find_markdown_line(report, diagnostic.span.start);
            failures.push(Failure::new(line, format!("the fix of `{}` {message}", diagnostic.rule.name)));
        }
    }
    if project.iter_diagnostics().any(|(_, diagnostic)| diagnostic.fix.is_some()) {
        let errors =
            [false, true].into_iter().filter_map(|allow_unsafe| check_convergence(project, allow_unsafe).err());
        failures.extend(errors.map(|message| Failure::new(project.case.line, message)));
    }
    failures
}

/// Returns the text of the file of `report` after only the fix of `diagnostic`, if it has one.
pub fn apply_fix(report: &FileReport, diagnostic: &Diagnostic) -> Option<String> {
    diagnostic.fix.as_ref().map(|fix| apply_edits(report.file().text(), &fix.edits))
}

/// Applies the edits directly, as an editor does, because the fix engine would skip a fix that breaks the file.
fn check_single_fix(report: &FileReport, diagnostic: &Diagnostic) -> Result<(), String> {
    let Some(fixed_text) = apply_fix(report, diagnostic) else { return Ok(()) };
    if !diagnostic.rule.fixable {
        return Err("is offered, but the rule declares `fixable: false`".to_owned());
    }
    if fixed_text == report.file().text() {
        return Err("changes nothing".to_owned());
    }
    let fixed_tree = ghlint_parser::parse(fixed_text);
    if fixed_tree.errors().len() > report.file().tree().errors().len() {
        return Err(format!("adds a syntax error:\n{}", fixed_tree.source()));
    }
    Ok(())
}

/// Checks that one run of the fix engine leaves no applicable fix.
fn check_convergence(project: &CheckedProject, allow_unsafe: bool) -> Result<(), String> {
    let mut workspace = project.workspace.clone();
    let result = workspace.fix(&workspace.list_checked_files(), allow_unsafe);
    let is_applicable =
        |diagnostic: &&Diagnostic| diagnostic.has_safe_fix() || allow_unsafe && diagnostic.fix.is_some();
    for report in &result.reports {
        if let Some(diagnostic) = report.diagnostics.iter().find(is_applicable) {
            let (rule, text) = (diagnostic.rule.name, report.file().text());
            return Err(format!(
                "fixing (allow_unsafe = {allow_unsafe}) does not converge; `{rule}` remains in:\n{text}"
            ));
        }
    }
    Ok(())
}
