//! Runs related bugs as one task. What passes is committed, and the rest is retried without it.

use miette::Result;

use super::attempts::{RetryContext, format_refusal};
use super::bug_context::BugContext;
use super::commands;
use super::finalize::{TaskOutcome, escalate_task};
use super::patch_workspace::PatchWorkspace;
use super::prompts::Prompts;
use super::run::FixRun;
use super::selection::is_eligible_for_model;
use super::task::{ARTIFACTS_DIRECTORY, Task};
use crate::bugs::Status;
use crate::config::Role;
use crate::models::ModelError;
use crate::support::console;
use crate::support::redaction::SecretRedactor;

/// The attempts at several bugs together, after which each remaining bug gets its own attempts.
const MAX_BATCH_ATTEMPTS: usize = 2;

impl FixRun<'_> {
    pub(super) fn fix_batch(&mut self, ids: &[u32], context: &mut RetryContext) -> Result<()> {
        let mut remaining = ids.to_vec();
        for _ in 0..MAX_BATCH_ATTEMPTS {
            // An earlier commit may have fixed some of the bugs, or given them a safe fix.
            let reports = remaining.iter().filter_map(|id| self.store.reports.get(id));
            let reports = reports.filter(|report| report.status() == Status::Open && is_eligible_for_model(report));
            let tasks: Vec<_> = reports.map(Task::from_report).collect();
            if tasks.len() < 2 {
                break;
            }
            let redactor = SecretRedactor::new(self.config.collect_keys(), &self.project.workspace);
            let directory = format!("{ARTIFACTS_DIRECTORY}/batch-{}", ids[0]);
            let outcomes = match self.solve_batch(directory.clone(), &tasks, &redactor, context) {
                Ok(outcomes) => outcomes,
                Err(ModelError::ContextExceeded(reason) | ModelError::UnusableReply(reason)) => {
                    console::print_note(format!("  {reason}; splitting the task"));
                    let mut halves = remaining.chunks(remaining.len().div_ceil(2));
                    return halves.try_for_each(|half| self.fix_batch(half, &mut RetryContext::default()));
                }
                Err(ModelError::Refused(reason)) => {
                    tasks.iter().map(|task| (task, TaskOutcome::StaysOpen(reason.clone()))).collect()
                }
                Err(error) => return Err(error.into_report()),
            };
            let has_commit = outcomes.iter().any(|(_, outcome)| matches!(outcome, TaskOutcome::Fixed(_)));
            if has_commit && !self.finalized_directories.contains(&directory) {
                self.finalized_directories.push(directory);
            }
            remaining.retain(|&id| outcomes.iter().all(|(task, _)| task.report != Some(id)));
            self.record_outcomes(outcomes, &redactor)?;
        }
        remaining.into_iter().try_for_each(|id| self.fix_remaining_bug(id, context).map(drop))
    }

    /// Makes one attempt at `tasks`. Returns the outcomes of those that need no retry.
    fn solve_batch<'t>(
        &self,
        directory: String,
        tasks: &'t [Task],
        redactor: &SecretRedactor,
        context: &mut RetryContext,
    ) -> Result<Vec<(&'t Task, TaskOutcome)>, ModelError> {
        self.models.require_roles(&Role::REQUIRED)?;
        let (mut patch_workspace, dirty) =
            (PatchWorkspace::open(self.project, &self.git)?, self.git.list_uncommitted_paths()?);
        commands::find_programs(self.config, patch_workspace.worktree.root())?;
        let workspace = &patch_workspace.workspace.clone();
        // A bug that is left out here is then run alone, which reports the reason.
        let (tasks, targets): (Vec<_>, Vec<_>) = tasks
            .iter()
            .filter_map(|task| Some((task, task.find_diagnostic(workspace)?)))
            .filter(|(_, target)| !dirty.contains(&target.path) && !target.diagnostic.has_safe_fix())
            .unzip();
        if tasks.len() < 2 {
            return Ok(Vec::new());
        }
        for task in &tasks {
            console::print_note(format!("{}: {}", task.label(), redactor.redact_text(&task.title)));
        }
        let bugs =
            tasks.iter().zip(&targets).map(|(task, target)| BugContext { task, target: Some(target), workspace });
        let prompts = Prompts::new(self.project, workspace, bugs.collect())?;
        let artifacts = self.open_artifacts(directory, &tasks, redactor)?;
        let result = self.build_attempts(&patch_workspace, &prompts, &artifacts).run_batch_attempt(context)?;

        let select_tasks = |ids: &[u32]| {
            Vec::from_iter(tasks.iter().copied().filter(|task| ids.iter().any(|&id| task.report == Some(id))))
        };
        let mut outcomes = Vec::new();
        if let Some((ids, accepted)) = result.accepted {
            let fixed = select_tasks(&ids);
            let outcome = self.commit_patch(&fixed, &mut patch_workspace, &artifacts, accepted)?;
            outcomes.extend(fixed.into_iter().map(|task| (task, outcome.clone())));
        } else {
            artifacts.finish_run()?;
        }
        for (ids, reason) in result.refusals {
            for task in select_tasks(&ids) {
                let own_artifacts = self.open_artifacts(task.artifact_directory(), &[task], redactor)?;
                let history = format!("{}\n\nThe attempt is in {}.", format_refusal(&reason), artifacts.relative_path);
                outcomes.push((task, escalate_task(task, &own_artifacts, &history)?));
            }
        }
        Ok(outcomes)
    }
}
