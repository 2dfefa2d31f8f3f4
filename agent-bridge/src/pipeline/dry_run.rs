//! `--dry-run`: prints the planned commits and prompts. It calls no model and writes no file.

use ghlint_workspace::{Workspace, pluralize_count};
use miette::Result;
use strum::IntoEnumIterator;

use super::bug_context::BugContext;
use super::build_check::BuildCheck;
use super::patch::Patch;
use super::prompts::{Candidate, Prompts};
use super::request::{BugSelection, FixRequest};
use super::safe_fixes;
use super::selection::{is_eligible_for_model, select_tasks};
use super::task::{Task, format_commit_message, format_fix_message};
use super::validation::validate_patch;
use crate::Project;
use crate::bugs::{self, ReportFilter, ReportStore};
use crate::config::{Role, UserConfig};
use crate::models::ModelClient;
use crate::support::console;
use crate::support::redaction::SecretRedactor;
use crate::vcs::git::Git;

pub(super) fn print_dry_run(
    project: &Project,
    config: &UserConfig,
    models: &ModelClient,
    request: &FixRequest,
) -> Result<()> {
    let (mut workspace, mut store) = (project.workspace.clone(), ReportStore::load(&project.root)?);
    bugs::update_reports(&mut store, &workspace, &workspace.sources());
    let redactor = SecretRedactor::new(config.collect_keys(), &workspace);
    let issue = match request.selection {
        BugSelection::Issue(number) => Some(Task::from_issue(config, &Git::open(&project.root)?, number, &store)?),
        _ => None,
    };
    let bug = if let BugSelection::Bug(id) = request.selection {
        Some(id)
    } else {
        issue.as_ref().and_then(|task| task.report)
    };
    let only = bug.map(|id| store.get_report(id)).transpose()?.and_then(|report| report.get_field("path"));
    let filter = match &request.selection {
        BugSelection::Backlog(backlog) => Some(backlog.to_filter(&project.root)?),
        _ => only.map(ReportFilter::from_path),
    };
    let files = filter
        .iter()
        .flat_map(|filter| safe_fixes::find_fixable_files(&store, filter).into_iter().map(move |path| (path, filter)));
    for (path, filter) in files {
        if let Some(change) = safe_fixes::apply_safe_fixes(&mut workspace, &store, &path, filter) {
            let message = format_commit_message(
                "fix",
                &project.commit_scope(),
                &safe_fixes::summarize_change(&change, &path),
                &[],
                None,
                None,
            );
            console::print_result(redactor.redact_text(&format!(
                "Would commit, with no model: {}\n{}",
                message.trim_end(),
                change.diff(&path)
            )));
        }
    }
    bugs::update_reports(&mut store, &workspace, &workspace.sources());

    let ids = match (&request.selection, filter) {
        (BugSelection::Backlog(backlog), Some(filter)) => {
            select_tasks(project, &store, backlog, |report| filter.matches_report(report))
        }
        _ => {
            let is_eligible =
                |id: &u32| store.reports[id].status().is_pending() && is_eligible_for_model(&store.reports[id]);
            Vec::from_iter(bug.filter(is_eligible).map(|id| vec![id]))
        }
    };
    let batches = ids.iter().map(|ids| Vec::from_iter(ids.iter().map(|id| Task::from_report(&store.reports[id]))));
    let tasks: Vec<_> = batches.chain(issue.filter(|_| bug.is_none()).map(|task| vec![task])).collect();
    tasks.iter().try_for_each(|batch| print_task(project, &workspace, &redactor, batch))?;
    for role in Role::iter().filter(|role| !tasks.is_empty() && !matches!(role, Role::Plan | Role::Status)) {
        console::print_result(format!(
            "{:11} {}",
            role.as_str(),
            models.registry.get_models(role).first().map_or("(no model)".to_owned(), ToString::to_string)
        ));
    }
    console::print_result(format!(
        "Dry run: {} would go to the models, as {}. Nothing was changed.",
        pluralize_count(tasks.iter().map(Vec::len).sum(), "bug"),
        pluralize_count(tasks.len(), "task")
    ));
    Ok(())
}

/// Prints the bugs of one task, their first candidates, the commit message and the prompts.
fn print_task(project: &Project, workspace: &Workspace, redactor: &SecretRedactor, batch: &[Task]) -> Result<()> {
    let targets: Vec<_> = batch.iter().map(|task| task.find_diagnostic(workspace)).collect();
    let bugs = batch.iter().zip(&targets).map(|(task, target)| BugContext { task, target: target.as_ref(), workspace });
    let prompts = Prompts::new(project, workspace, bugs.collect())?;
    for BugContext { task, target, .. } in &prompts.bugs {
        let is_valid = |patch: &Patch| {
            validate_patch(workspace, &patch.apply_to(workspace), patch, &Vec::from_iter(*target)).problems.is_empty()
        };
        let fix = target.and_then(|target| Patch::from_fix(workspace, target)).filter(is_valid);
        let fix = fix.map(|patch| format!("\nThe first candidate is ghlint's unsafe fix:\n{}", patch.render_diff()));
        console::print_result(redactor.redact_text(&format!(
            "\n{}: {}{}",
            task.label(),
            task.title,
            fix.unwrap_or_default()
        )));
    }
    let message = format_fix_message(&Vec::from_iter(batch), &project.commit_scope(), "", &[]);
    console::print_result(redactor.redact_text(&format!("Would commit: {message}")));
    let (patch, research) = (&Patch::default(), "(the reply of the research step)");
    let check = &BuildCheck { transcript: "(the output of the build check)".to_owned(), ..BuildCheck::default() };
    let candidate = Candidate { patch, patched: workspace, changes: &[], check, critique: "" };
    for (role, prompt) in Role::REQUIRED.into_iter().zip([
        prompts.build_research_prompt(),
        prompts.build_implement_prompt(research, Vec::new()),
        prompts.build_correctness_prompt(&candidate),
        prompts.build_coverage_prompt(research, &candidate),
    ]) {
        if let Ok(messages) = prompt.render(redactor, None) {
            console::print_result(format!(
                "==== Prompt for {}, about {} tokens before any reply or patch is added\n{}",
                role.as_str(),
                messages.estimate_token_count(),
                messages.to_text()
            ));
        }
    }
    Ok(())
}
