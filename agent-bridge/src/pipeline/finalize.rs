//! Runs the attempts for one task, and commits or escalates the result. These steps use no model.

use ghlint_workspace::format_code_block;
use ghlint_workspace::markdown::escape_message;
use miette::Result;

use super::artifacts::Artifacts;
use super::attempts::{AcceptedPatch, Attempts, AttemptsOutcome, RetryContext};
use super::bug_context::BugContext;
use super::build_check::run_build_check;
use super::commands;
use super::patch::Patch;
use super::patch_workspace::{PatchWorkspace, to_record};
use super::prompts::Prompts;
use super::run::FixRun;
use super::task::{Task, format_fix_message};
use super::validation::compare_diagnostics;
use crate::bugs::{LocatedDiagnostic, ReportStore, Status};
use crate::config::Role;
use crate::models::ModelError;
use crate::support::redaction::SecretRedactor;
use crate::support::text::{format_bullets, to_single_line};
use crate::support::{console, json_file};
use crate::vcs::git::abbreviate_commit;

const MAX_RULING_LENGTH: usize = 300;

#[derive(Clone)]
pub(super) enum TaskOutcome {
    Fixed(String),
    Escalated(String),
    StaysOpen(String),
}

impl FixRun<'_> {
    pub(super) fn fix_with_models(&mut self, task: Task, context: &mut RetryContext) -> Result<bool> {
        let redactor = SecretRedactor::new(self.config.collect_keys(), &self.project.workspace);
        console::print_note(format!("{}: {}", task.label(), redactor.redact_text(&task.title)));
        let outcome = self.solve_task(&task, &redactor, context)?;
        let is_fixed = matches!(outcome, TaskOutcome::Fixed(_));
        self.finalized_directories.extend(is_fixed.then(|| task.artifact_directory()));
        self.record_outcomes(vec![(&task, outcome)], &redactor)?;
        Ok(is_fixed)
    }

    /// Updates the report of each task, and prints its outcome.
    pub(super) fn record_outcomes(
        &mut self,
        outcomes: Vec<(&Task, TaskOutcome)>,
        redactor: &SecretRedactor,
    ) -> Result<()> {
        // Reload the reports, which the user may have edited during the run.
        self.rescan_project()?;
        for (task, outcome) in outcomes {
            let (status, text) = match outcome {
                TaskOutcome::Fixed(commit) => {
                    self.solved_issues.extend(task.issue);
                    (Some(Status::Fixed), format!("is fixed: commit {}", abbreviate_commit(&commit)))
                }
                TaskOutcome::Escalated(directory) => (
                    Some(Status::Escalated),
                    format!("is escalated, and your files are unchanged: see {directory}/escalation.md"),
                ),
                TaskOutcome::StaysOpen(reason) => (None, format!("stays open: {}", redactor.redact_text(&reason))),
            };
            if let Some((report, status)) = task.report.and_then(|id| self.store.reports.get_mut(&id)).zip(status) {
                report.set_status(status);
            }
            console::print_result(format!("{} {text}", task.label()));
        }
        self.store.save()
    }

    fn solve_task(&self, task: &Task, redactor: &SecretRedactor, context: &mut RetryContext) -> Result<TaskOutcome> {
        if let Some(commit) = self.find_interrupted_commit(task)? {
            return Ok(TaskOutcome::Fixed(commit));
        }
        if let Some(path) = self.git.list_uncommitted_paths()?.into_iter().find(|path| Some(path) == task.path.as_ref())
        {
            return Ok(TaskOutcome::StaysOpen(format!("{path} has uncommitted changes")));
        }
        self.models.require_roles(&Role::REQUIRED)?;
        let mut patch_workspace = PatchWorkspace::open(self.project, &self.git)?;
        let workspace = patch_workspace.workspace.clone();
        let target = task.find_diagnostic(&workspace);
        match (&task.fingerprint, &target) {
            (Some(_), None) => {
                return Ok(TaskOutcome::StaysOpen(
                    "its finding is not in the last commit; commit your changes, or fix the file's syntax errors first"
                        .to_owned(),
                ));
            }
            (_, Some(target)) if target.diagnostic.has_safe_fix() => {
                return Ok(TaskOutcome::StaysOpen("it has a safe fix, so it is never sent to a model".to_owned()));
            }
            _ => {}
        }
        commands::find_programs(self.config, patch_workspace.worktree.root())?;

        let artifacts = self.open_artifacts(task.artifact_directory(), &[task], redactor)?;
        let prompts = Prompts::new(
            self.project,
            &workspace,
            vec![BugContext { task, target: target.as_ref(), workspace: &workspace }],
        )?;
        let history = match self.build_attempts(&patch_workspace, &prompts, &artifacts).run_attempts(context) {
            Ok(AttemptsOutcome::Accepted(accepted)) => {
                return self.commit_patch(&[task], &mut patch_workspace, &artifacts, accepted);
            }
            Ok(AttemptsOutcome::Exhausted(history)) => history,
            Err(ModelError::ContextExceeded(reason)) => {
                console::print_note(format!("  {reason}"));
                reason
            }
            Err(ModelError::Refused(reason)) => return Ok(TaskOutcome::StaysOpen(reason)),
            Err(error) => return Err(error.into_report()),
        };
        escalate_task(task, &artifacts, &history)
    }

    pub(super) fn open_artifacts<'a>(
        &'a self,
        directory: String,
        tasks: &[&Task],
        redactor: &'a SecretRedactor,
    ) -> Result<Artifacts<'a>> {
        Artifacts::open(self.project, directory, tasks, self.config.git.commit_artifacts, &self.models, redactor)
    }

    pub(super) fn build_attempts<'a>(
        &'a self,
        patch_workspace: &'a PatchWorkspace,
        prompts: &'a Prompts<'a>,
        artifacts: &'a Artifacts<'a>,
    ) -> Attempts<'a> {
        Attempts { config: self.config, registry: &self.models.registry, patch_workspace, prompts, artifacts }
    }

    /// Finds the commit of a run that was killed right after committing `task`. A task with a diagnostic needs a new
    /// commit.
    fn find_interrupted_commit(&self, task: &Task) -> Result<Option<String>> {
        let state = crate::support::files::resolve_inside(
            &self.project.root,
            &format!("{}/state.json", task.artifact_directory()),
        )?;
        let state: serde_json::Value = json_file::read_json(&state)?.unwrap_or_default();
        let is_reopened = state["is_finished"] == true && task.report.is_some();
        match state["base_commit"].as_str().filter(|base| {
            task.fingerprint.is_none() && !is_reopened && base.bytes().all(|byte| byte.is_ascii_hexdigit())
        }) {
            Some(base) => self.git.find_commit_by_trailer(&format!("{base}..HEAD"), &task.format_trailer()),
            None => Ok(None),
        }
    }

    /// Commits the `accepted` patch, which fixes `tasks`, with their reports.
    pub(super) fn commit_patch(
        &self,
        tasks: &[&Task],
        patch_workspace: &mut PatchWorkspace,
        artifacts: &Artifacts,
        accepted: AcceptedPatch,
    ) -> Result<TaskOutcome> {
        let AcceptedPatch { patch, summary, ruling, unverified_notes } = &accepted;
        let keep_open = |reason: String| {
            TaskOutcome::StaysOpen(format!(
                "{reason}; the accepted patch is in {}, and the same command resumes from it",
                artifacts.relative_path
            ))
        };
        if let Some(reason) = self.revalidate_on_head(tasks, patch_workspace, patch)? {
            return Ok(keep_open(reason));
        }
        patch_workspace.worktree.check_out(&patch_workspace.base_commit)?;
        let patched = patch.apply_to(&patch_workspace.workspace);
        patch.write_files(&patched)?;
        let mut records = if self.config.git.commit_artifacts { artifacts.read_artifacts()? } else { Vec::new() };
        let mut reports = ReportStore::load(&self.project.root).map(|store| store.reports).unwrap_or_default();
        for (task, mut report) in tasks.iter().filter_map(|task| Some((task, reports.remove(&task.report?)?))) {
            report.set_status(Status::Fixed);
            ruling.iter().for_each(|ruling| report.set_field("ruling", to_single_line(ruling, MAX_RULING_LENGTH)));
            // An equal diagnostic on a later line inherits the fingerprint, and would reopen this report.
            if task.find_diagnostic(&patched).is_some() {
                report.set_quoted_field("fingerprint", "");
            }
            records.push(to_record(&report));
        }
        let message = artifacts.redactor.redact_text(&format_fix_message(
            tasks,
            &self.project.commit_scope(),
            summary,
            unverified_notes,
        ));
        let commit = match patch_workspace.commit_and_fast_forward(&self.git, &patch.paths(), records, &message)? {
            Ok(commit) => commit,
            Err(reason) => return Ok(keep_open(reason)),
        };
        unverified_notes.iter().for_each(|note| console::print_result(artifacts.redactor.redact_text(note)));
        let labels = Vec::from_iter(tasks.iter().map(|task| task.label())).join(", ");
        let ruling = ruling
            .as_ref()
            .map(|ruling| format!("\nThe supervisor overruled a reviewer:\n\n{ruling}\n"))
            .unwrap_or_default();
        artifacts.write_artifact(
            "finalization.md",
            &format!(
                "# Fixed: {labels}\n\nCommit {commit}:\n\n{}\n\nSpent: {}.\n{ruling}",
                format_code_block("text", &message),
                artifacts.get_spending()
            ),
        )?;
        artifacts.finish_run()?;
        Ok(TaskOutcome::Fixed(commit))
    }

    /// Revalidates `patch` if the user has committed during the run. Returns the reason if it is no longer valid.
    fn revalidate_on_head(
        &self,
        tasks: &[&Task],
        patch_workspace: &mut PatchWorkspace,
        patch: &Patch,
    ) -> Result<Option<String>> {
        let head = self.git.get_branch().and(self.git.get_head())?;
        if head == patch_workspace.base_commit {
            return Ok(None);
        }
        let changed =
            self.git.run_command(&["diff", "--name-only", "-z", "--relative", &patch_workspace.base_commit, &head])?;
        if let Some(path) = changed.split('\0').find(|path| patch.0.contains_key(*path)) {
            return Ok(Some(format!("{path} was changed during the run")));
        }
        patch_workspace.switch_to_commit(&head)?;
        let (workspace, patched) = (&patch_workspace.workspace, patch.apply_to(&patch_workspace.workspace));
        let targets: Vec<LocatedDiagnostic> = tasks.iter().filter_map(|task| task.find_diagnostic(workspace)).collect();
        let validation = compare_diagnostics(workspace, &patched, &Vec::from_iter(&targets));
        let problems = run_build_check(self.config, patch_workspace, patch, &patched, validation)?.problems;
        Ok((!problems.is_empty())
            .then(|| format!("the patch fails on your new commits:\n{}", format_bullets(problems))))
    }
}

/// Writes `escalation.md` with the `history` of the attempts at `task`.
pub(super) fn escalate_task(task: &Task, artifacts: &Artifacts, history: &str) -> Result<TaskOutcome> {
    artifacts.write_artifact(
        "escalation.md",
        &format!(
            "# {} needs a person\n\n{}\n\nSpent: {}.\n\n{history}",
            task.label(),
            escape_message(&task.title),
            artifacts.get_spending()
        ),
    )?;
    artifacts.finish_run()?;
    Ok(TaskOutcome::Escalated(artifacts.relative_path.clone()))
}
