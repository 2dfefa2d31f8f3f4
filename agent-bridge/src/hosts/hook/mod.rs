//! `ghlint hook`: responds to Claude Code's `PostToolUse` event with the diagnostics that the edit caused.

mod comparison;
mod event;

use std::collections::BTreeSet;
use std::path::Path;

use ghlint_workspace::{
    FileChange, FileId, Options, ProjectRoot, Workspace, format_code_block, paths, pluralize_count,
};
use miette::{Result, miette};
use serde_json::json;

use self::comparison::{EditDiagnostics, compare_versions};
use self::event::Event;
use super::diagnostic_summary::{DiagnosticCounts, DiagnosticSummary, sort_by_severity};
use crate::support::files;
use crate::support::text::{to_single_line, truncate_text};

// These limits keep a response below the host's maximum of 10,000 characters.
const MAX_DIAGNOSTICS: usize = 10;
const MAX_LINE_LENGTH: usize = 500;
const MAX_DIFF_LENGTH: usize = 2500;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Apply the safe fixes before reporting.
    pub fix: bool,
    pub options: Options,
}

struct EditedFile<'a> {
    path: &'a Path,
    name: &'a str,
    is_build_artifact: bool,
    has_previous_text: bool,
}

/// Returns the JSON response to `event`, or `None` if there is nothing to report.
pub fn handle_event(event: &[u8], current_directory: &Path, settings: Settings) -> Result<Option<String>> {
    let event: Event = serde_json::from_str(&encoding_rs::UTF_8.decode(event).0)
        .map_err(|error| miette!("the input is not a PostToolUse event: {error}"))?;
    let directory = paths::to_absolute(event.cwd.as_deref().unwrap_or(Path::new("")), current_directory);
    let path = event.tool_input.file_path.as_ref().map(|path| paths::to_absolute(path, &directory));
    let Some(path) = path.filter(|path| paths::is_source(path) && path.is_file()) else { return Ok(None) };

    let mut workspace = Workspace::open(ProjectRoot::for_file(&path, Some(&directory)), settings.options);
    let Some(id) = find_greyscript(&mut workspace, &path)? else { return Ok(None) };
    let name = to_single_line(&paths::to_relative(&path, &directory), MAX_LINE_LENGTH);
    let mut parts = Vec::new();
    // If there is nothing to fix, the check reuses the solution of the attempt.
    workspace.project().keep_solution(id);
    let before = event.recover_previous_text(workspace.file(id).text()).map(|text| {
        let mut previous_workspace = workspace.clone();
        if text != workspace.file(id).text() {
            previous_workspace.set_text(&path, text);
        }
        previous_workspace
    });
    let is_build_artifact = workspace.is_build_artifact(id);
    if let Some(error) = workspace.config_error() {
        parts.push(to_single_line(&format!("ghlint used its default settings, because of {error}"), MAX_LINE_LENGTH));
    } else if settings.fix && !is_build_artifact {
        parts.extend(apply_safe_fixes(&mut workspace, id, &name));
    }
    if let Some(error) = workspace.baseline_error() {
        parts.push(to_single_line(&format!("ghlint used no baseline: {error}"), MAX_LINE_LENGTH));
    }
    let diagnostics = compare_versions(before.as_ref(), &workspace, &path);
    let edit = EditedFile { path: &path, name: &name, is_build_artifact, has_previous_text: before.is_some() };
    parts.extend(format_diagnostics(&diagnostics, &edit, &directory));

    let output = json!({"hookEventName": "PostToolUse", "additionalContext": parts.join("\n\n")});
    Ok((!parts.is_empty()).then(|| json!({"hookSpecificOutput": output}).to_string()))
}

/// Returns the id of `path`, unless it is excluded or in another language. Files that git ignores are included.
fn find_greyscript(workspace: &mut Workspace, path: &Path) -> Result<Option<FileId>> {
    if workspace.is_excluded(path) {
        return Ok(None);
    }
    if let Some(id) = workspace.file_id(path) {
        return Ok((!workspace.file(id).is_other_language()).then_some(id));
    }
    let mut candidate_workspace = workspace.clone();
    let id = candidate_workspace.set_text(path, files::read_text(path)?.unwrap_or_default());
    Ok(if candidate_workspace.file(id).is_other_language() { None } else { Some(workspace.include(path)?) })
}

/// Applies the safe fixes to file `id`, and describes the result. `workspace` is unchanged if writing fails.
fn apply_safe_fixes(workspace: &mut Workspace, id: FileId, name: &str) -> Option<String> {
    let mut fixed_workspace = workspace.clone();
    let change = fixed_workspace.fix(&[id], false).changes.pop()?;
    if let Err(error) = change.write() {
        return Some(to_single_line(&format!("ghlint {error}"), MAX_LINE_LENGTH));
    }
    let diff = truncate_text(&change.diff(name), MAX_DIFF_LENGTH);
    *workspace = fixed_workspace;
    Some(format!("{}\n{}", describe_change(&change, name), format_code_block("diff", &diff)))
}

fn describe_change(change: &FileChange, name: &str) -> String {
    let rules = Vec::from_iter(BTreeSet::from_iter(change.fixed_rules.iter().map(|rule| rule.name))).join(", ");
    let (diagnostics, rules) =
        (pluralize_count(change.fixed_rules.len(), "finding"), truncate_text(&rules, MAX_LINE_LENGTH));
    format!("ghlint fixed {diagnostics} in {name} ({rules}). Read the file again before you edit it.")
}

fn format_diagnostics(result: &EditDiagnostics, edit: &EditedFile, directory: &Path) -> Option<String> {
    let (mut diagnostics, counts) =
        (sort_by_severity(&result.reports), DiagnosticCounts::from_reports(&result.reports));
    if diagnostics.is_empty() && result.existing_count == 0 {
        return None;
    }
    if !edit.has_previous_text {
        // The old errors of other files must not displace the edited file's diagnostics.
        diagnostics.sort_by_key(|(report, _)| report.path() != edit.path);
    }
    let totals = [(counts.errors, "new error"), (counts.warnings, "new warning"), (counts.notes, "new note")];
    let totals: Vec<_> = totals.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| pluralize_count(n, noun)).collect();
    let mut lines = vec![match totals.as_slice() {
        [] => format!("ghlint found nothing new after the edit of {}.", edit.name),
        _ => format!("ghlint found {} after the edit of {}:", totals.join(", "), edit.name),
    }];
    for &(report, diagnostic) in diagnostics.iter().take(MAX_DIAGNOSTICS) {
        let DiagnosticSummary { location, severity, rule, message, fix, .. } =
            DiagnosticSummary::new(report, diagnostic, directory);
        let fix = fix.map(|fix| format!(" (fix: {})", fix.title)).unwrap_or_default();
        let location = format!("{}:{}:{}", location.path, location.line, location.column);
        lines.push(to_single_line(&format!("{location} {severity} [{rule}] {message}{fix}"), MAX_LINE_LENGTH));
    }
    if diagnostics.len() > MAX_DIAGNOSTICS {
        lines.push(format!("And {} more; `ghlint check` lists them.", diagnostics.len() - MAX_DIAGNOSTICS));
    }
    if edit.is_build_artifact {
        lines.push("This directory contains build artifacts. Edit the original source instead.".to_owned());
    } else if counts.safely_fixable > 0 {
        lines.push(format!("`ghlint check --fix` fixes {} of them.", counts.safely_fixable));
    }
    if result.existing_count > 0 {
        lines.push(format!("Not listed: {} from before the edit.", pluralize_count(result.existing_count, "finding")));
    }
    Some(lines.join("\n"))
}
