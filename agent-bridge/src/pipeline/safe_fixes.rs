//! Applies safe fixes, with one commit per file. No model, key or network access is needed.

use std::collections::BTreeSet;

use ghlint_workspace::{FileChange, Workspace, pluralize_count};
use miette::Result;

use super::commands;
use super::patch_workspace::{PatchWorkspace, to_record};
use super::run::FixRun;
use super::task::format_commit_message;
use crate::bugs::{self, LocatedDiagnostic, Report, ReportFilter, ReportStore, Status};
use crate::support::{console, files};
use crate::vcs::git::abbreviate_commit;

/// Returns the paths that have a pending mechanical report that `filter` selects.
pub(super) fn find_fixable_files(store: &ReportStore, filter: &ReportFilter) -> BTreeSet<String> {
    let is_fixable =
        |report: &&Report| report.status().is_pending() && report.has_safe_fix() && filter.matches_report(report);
    store.reports.values().filter(is_fixable).filter_map(|report| report.get_field("path")).collect()
}

/// Applies the safe fixes of `path` in memory for the rules of `filter`, except those whose report is `WONTFIX`.
pub(super) fn apply_safe_fixes(
    workspace: &mut Workspace,
    store: &ReportStore,
    path: &str,
    filter: &ReportFilter,
) -> Option<FileChange> {
    let id = workspace.find_file_by_name(path)?;
    let declined = store
        .reports
        .values()
        .filter(|report| report.status() == Status::Wontfix && report.get_field("path").as_deref() == Some(path));
    let declined: BTreeSet<_> = declined.filter_map(|report| report.get_field("fingerprint")).collect();
    let is_declined = |report: &ghlint_workspace::FileReport, diagnostic| {
        !declined.is_empty()
            && report.diagnostics.iter().zip(report.fingerprints()).any(|(candidate, fingerprint)| {
                std::ptr::eq(candidate, diagnostic) && declined.contains(&fingerprint.to_string())
            })
    };
    workspace
        .fix_where(&[id], |report, diagnostic| {
            diagnostic.has_safe_fix()
                && filter.matches_rule(diagnostic.rule)
                && !is_declined(report, std::ptr::from_ref(diagnostic))
        })
        .changes
        .pop()
}

pub(super) fn summarize_change(change: &FileChange, path: &str) -> String {
    let rules = Vec::from_iter(BTreeSet::from_iter(change.fixed_rules.iter().map(|rule| rule.name)));
    format!(
        "correct {} in {path}",
        if rules.len() > 2 { pluralize_count(change.fixed_rules.len(), "finding") } else { rules.join(" and ") }
    )
}

fn collect_file_diagnostics(workspace: &Workspace, path: &str) -> Vec<LocatedDiagnostic> {
    bugs::collect_diagnostics(workspace, &Vec::from_iter(workspace.find_file_by_name(path)))
}

/// Closes the pending reports whose safe fix turned the first of `workspaces` into the second, and returns their ids.
///
/// A scan leaves them open if `path` also has a syntax error, since that can hide a diagnostic.
fn close_fixed_reports(store: &mut ReportStore, workspaces: [&Workspace; 2], path: &str) -> Vec<u32> {
    let [before, after] = workspaces.map(|workspace| collect_file_diagnostics(workspace, path));
    let was_fixed = |located: &&LocatedDiagnostic| {
        located.diagnostic.has_safe_fix() && after.iter().all(|remaining| remaining.fingerprint != located.fingerprint)
    };
    let fingerprints: BTreeSet<_> =
        before.iter().filter(was_fixed).map(|located| located.fingerprint.to_string()).collect();
    let is_fixed = |report: &&mut Report| {
        report.status().is_pending()
            && report.get_field("fingerprint").is_some_and(|fingerprint| fingerprints.contains(&fingerprint))
    };
    let close = |report: &mut Report| {
        report.set_status(Status::Fixed);
        report.id
    };
    store.reports.values_mut().filter(is_fixed).map(close).collect()
}

impl FixRun<'_> {
    /// Fixes the files that have a mechanical report that `filter` selects. Returns whether no file was skipped.
    pub(super) fn commit_safe_fixes(&mut self, filter: &ReportFilter) -> Result<bool> {
        let paths = find_fixable_files(&self.store, filter);
        if paths.is_empty() {
            return Ok(true);
        }
        let (mut patch_workspace, dirty, mut is_complete) =
            (PatchWorkspace::open(self.project, &self.git)?, self.git.list_uncommitted_paths()?, true);
        for path in paths {
            let outcome = if dirty.contains(&path) {
                Err("it has uncommitted changes; commit them, or use `ghlint check --fix`".to_owned())
            } else {
                self.fix_file(&mut patch_workspace, &path, filter)?
            };
            if let Err(reason) = outcome {
                console::print_result(format!("Skipped {path}: {reason}"));
                is_complete = false;
            }
        }
        self.rescan_project()?;
        Ok(is_complete)
    }

    fn fix_file(
        &mut self,
        patch_workspace: &mut PatchWorkspace,
        path: &str,
        filter: &ReportFilter,
    ) -> Result<Result<(), String>> {
        let (paths, mut fixed) = ([path.to_owned()], patch_workspace.workspace.clone());
        let Some(change) = apply_safe_fixes(&mut fixed, &self.store, path, filter) else {
            // The reports of a file with a syntax error stay open when their diagnostics are gone.
            let is_already_fixed =
                collect_file_diagnostics(&fixed, path).iter().all(|located| !located.diagnostic.has_safe_fix());
            return Ok(if is_already_fixed { Ok(()) } else { Err("its safe fixes cannot be applied".to_owned()) });
        };
        let mut unverified_notes = Vec::new();
        let write = || files::write_file(change.path(), change.after.bytes());
        if commands::iter_required_programs(self.config).next().is_some() {
            let entries = commands::find_entry_files(&fixed, &paths);
            let before = commands::run_commands(self.config, patch_workspace.worktree.root(), &entries)?;
            patch_workspace.worktree.check_out(&patch_workspace.base_commit).and_then(|()| write())?;
            let after = commands::run_commands(self.config, patch_workspace.worktree.root(), &entries)?;
            let regressions = after.find_regressions(&before);
            unverified_notes = after.describe_unverified();
            patch_workspace.worktree.check_out(&patch_workspace.base_commit)?;
            if !regressions.is_empty() {
                return Ok(Err(crate::support::redaction::SecretRedactor::new(self.config.collect_keys(), &fixed)
                    .redact_text(&regressions.join("\n"))));
            }
        }
        write()?;

        let mut store = self.store.clone();
        let mut fixed_ids =
            bugs::update_reports(&mut store, &fixed, &Vec::from_iter(fixed.file_id(change.path()))).fixed;
        fixed_ids.extend(close_fixed_reports(&mut store, [&patch_workspace.workspace, &fixed], path));
        let reports: Vec<_> = fixed_ids
            .iter()
            .map(|id| &store.reports[id])
            .filter(|report| report.get_field("path").as_deref() == Some(path))
            .collect();
        let issues: Vec<_> = reports.iter().filter_map(|report| report.get_number("github_issue")).collect();
        let trailers = reports
            .iter()
            .map(|report| format!("Ghlint-Bug: {}", report.id))
            .chain(reports.is_empty().then(|| "Ghlint-Job: fixes".to_owned()));
        let message = format_commit_message(
            "fix",
            &self.project.commit_scope(),
            &summarize_change(&change, path),
            &unverified_notes,
            issues.clone(),
            trailers,
        );
        let commit_result = patch_workspace.commit_and_fast_forward(
            &self.git,
            &paths,
            reports.iter().map(|report| to_record(report)).collect(),
            &message,
        )?;
        match &commit_result {
            Ok(commit) => {
                console::print_result(format!(
                    "Fixed {} in {path}, with no model: commit {}",
                    pluralize_count(change.fixed_rules.len(), "finding"),
                    abbreviate_commit(commit)
                ));
                unverified_notes.iter().for_each(console::print_result);
                self.solved_issues.extend(issues);
                patch_workspace.workspace = fixed;
            }
            Err(_) => patch_workspace.worktree.check_out(&patch_workspace.base_commit)?,
        }
        Ok(commit_result.map(drop))
    }
}
