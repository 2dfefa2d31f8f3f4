//! The build check: static validation of a patch, then the user's build and test commands.

use ghlint_workspace::{Workspace, pluralize_count};
use miette::Result;

use super::commands;
use super::patch::Patch;
use super::patch_workspace::PatchWorkspace;
use super::validation::ValidationResult;
use crate::config::UserConfig;
use crate::support::text::format_bullets;

#[derive(Default)]
pub(super) struct BuildCheck {
    /// Empty if the patch passes.
    pub problems: Vec<String>,
    /// The facts that the reviewers must assess.
    pub remarks: Vec<String>,
    /// A sentence for each command that fails both before and after the patch.
    pub unverified_notes: Vec<String>,
    pub transcript: String,
}

/// Runs the user's commands before and after `patch`, unless its static `validation` has failed.
pub(super) fn run_build_check(
    config: &UserConfig,
    patch_workspace: &PatchWorkspace,
    patch: &Patch,
    patched: &Workspace,
    validation: ValidationResult,
) -> Result<BuildCheck> {
    let ValidationResult { problems, remarks, checked_file_count, target_locations } = validation;
    let outcome = if problems.is_empty() {
        "no targeted finding remains, and there is no new error or warning"
    } else {
        "FAILED"
    };
    let transcript = format!(
        "ghlint checked {}: {outcome}\n{}",
        pluralize_count(checked_file_count, "file"),
        format_bullets(&problems)
    );
    let mut check = BuildCheck { problems, remarks, unverified_notes: Vec::new(), transcript };
    if check.problems.is_empty() && commands::iter_required_programs(config).next().is_some() {
        let (entries, worktree) = (commands::find_entry_files(patched, &patch.paths()), &patch_workspace.worktree);
        let run_on_clean_checkout = |patch_to_apply: Option<&Patch>| {
            worktree.check_out(&patch_workspace.base_commit)?;
            patch_to_apply.map_or(Ok(()), |patch| patch.write_files(patched))?;
            let existing: Vec<_> =
                entries.iter().filter(|entry| worktree.root().join(entry).exists()).cloned().collect();
            commands::run_commands(config, worktree.root(), &existing)
        };
        let (before, after) = (run_on_clean_checkout(None)?, run_on_clean_checkout(Some(patch))?);
        worktree.check_out(&patch_workspace.base_commit)?;
        check.problems = after.find_regressions(&before);
        if check.problems.is_empty() {
            (check.problems, check.unverified_notes) =
                (after.find_failures_at(&target_locations), after.describe_unverified());
        }
        check.transcript +=
            &(before.format_transcript("before the change") + &after.format_transcript("after the change"));
    }
    Ok(check)
}

impl BuildCheck {
    /// Formats the remarks and the unverified commands.
    pub fn format_facts(&self) -> String {
        format_bullets(self.unverified_notes.iter().chain(&self.remarks))
    }

    /// Formats the section of `build-output.txt` for `attempt`.
    pub fn format_artifact(&self, attempt: u32) -> String {
        format!("== Attempt {attempt}\n{}{}", self.transcript, self.format_facts())
    }
}
