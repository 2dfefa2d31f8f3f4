//! One invocation of the pipeline: selects bugs and fixes them.

use std::collections::BTreeSet;

use miette::Result;

use super::attempts::RetryContext;
use super::request::{Backlog, BugSelection, FixRequest};
use super::selection::{is_eligible_for_model, select_tasks};
use super::task::Task;
use crate::Project;
use crate::bugs::{self, ReportFilter, ReportStore, Status};
use crate::config::{Role, UserConfig};
use crate::models::ModelClient;
use crate::support::console;
use crate::vcs::git::Git;

/// Bounds how often `--all` goes on to the bugs that its own fixes uncover.
const MAX_PASSES: usize = 3;

/// The state of one `agent fix` invocation.
pub(super) struct FixRun<'a> {
    pub project: &'a mut Project,
    pub config: &'a UserConfig,
    pub models: ModelClient<'a>,
    pub git: Git,
    pub store: ReportStore,
    /// The GitHub issues to close after a successful push.
    pub solved_issues: Vec<u32>,
    /// The artifact directories in which the result of the push is recorded.
    pub finalized_directories: Vec<String>,
}

impl FixRun<'_> {
    pub(super) fn fix_selection(&mut self, request: &FixRequest) -> Result<bool> {
        let context = &mut RetryContext::default();
        match request.selection {
            BugSelection::Bug(id) => self.fix_bug(id, context),
            BugSelection::Issue(number) => {
                let task = Task::from_issue(self.config, &self.git, number, &self.store)?;
                match task.report.filter(|id| self.store.reports[id].get_field("rule").is_some()) {
                    Some(id) => self.fix_bug(id, context),
                    None => self.fix_with_models(task, context),
                }
            }
            BugSelection::Backlog(ref backlog) => self.fix_backlog(backlog, request.is_scheduled),
        }
    }

    fn fix_backlog(&mut self, backlog: &Backlog, is_scheduled: bool) -> Result<bool> {
        let filter = backlog.to_filter(&self.project.root)?;
        let (mut has_all_safe_fixes, mut attempted) = (true, BTreeSet::new());
        for _ in 0..if backlog.task_limit.is_some() { 1 } else { MAX_PASSES } {
            has_all_safe_fixes = self.commit_safe_fixes(&filter)?;
            let tasks = select_tasks(self.project, &self.store, backlog, |report| {
                filter.matches_report(report) && !attempted.contains(&report.id)
            });
            if tasks.is_empty() {
                break;
            }
            if is_scheduled && !self.models.registry.has_model(Role::Implement) {
                let lines: Vec<_> = tasks.iter().flatten().map(|id| self.store.reports[id].format_row()).collect();
                console::print_result(format!(
                    "No model is set, so these stay open:\n{}\nTo fix them, {}",
                    lines.join("\n"),
                    self.config.format_model_setup_help()
                ));
                return Ok(false);
            }
            attempted.extend(tasks.iter().flatten().copied());
            tasks.iter().try_for_each(|ids| self.fix_batch(ids, &mut RetryContext::default()))?;
        }
        let is_closed = |id: &&u32| self.store.reports.get(id).is_none_or(|report| !report.status().is_pending());
        let fixed_count = attempted.iter().filter(is_closed).count();
        match attempted.len() {
            0 => console::print_result("No open bug needs a model."),
            1 => {}
            count => console::print_result(format!("Fixed {fixed_count} of the {count} bugs that went to the models.")),
        }
        Ok(has_all_safe_fixes && fixed_count == attempted.len())
    }

    fn fix_bug(&mut self, id: u32, context: &mut RetryContext) -> Result<bool> {
        let report = self.store.get_report(id)?.clone();
        if !report.status().is_pending() {
            console::print_result(format!("Bug {id} is {}; there is nothing to do.", report.status().as_str()));
            return Ok(true);
        }
        // A safe fix that cannot be committed blocks only its own report.
        if let Some(path) = report.get_field("path") {
            self.commit_safe_fixes(&ReportFilter::from_path(path))?;
        }
        self.fix_remaining_bug(id, context)
    }

    /// Sends the bug `id` to the models, unless it is already fixed or is not eligible.
    pub(super) fn fix_remaining_bug(&mut self, id: u32, context: &mut RetryContext) -> Result<bool> {
        match self.store.get_report(id)? {
            report if report.status() == Status::Fixed => Ok(true),
            report if !is_eligible_for_model(report) => {
                console::print_result(format!(
                    "Bug {id} stays open: it needs a safe fix or a manual fix, and is never sent to a model."
                ));
                Ok(false)
            }
            report => self.fix_with_models(Task::from_report(report), context),
        }
    }

    /// Reloads the workspace and the reports after a commit changed the user's worktree.
    pub(super) fn rescan_project(&mut self) -> Result<()> {
        self.project.workspace.rescan();
        self.store = bugs::scan_and_save(self.project, true)?.0;
        Ok(())
    }
}
