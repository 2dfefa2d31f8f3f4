//! Fetches, rebases, revalidates and pushes in the temporary worktree. It never force-pushes.

use miette::{Result, miette};

use super::commands;
use super::patch_workspace::PatchWorkspace;
use super::run::FixRun;
use super::validation::compare_diagnostics;
use crate::support::redaction::SecretRedactor;
use crate::support::text::format_bullets;
use crate::support::{console, files};
use crate::vcs::git::Upstream;
use crate::vcs::github::GitHubClient;

const MAX_PUSH_ATTEMPTS: usize = 3;

impl FixRun<'_> {
    /// Returns whether the remote now contains ghlint's commits.
    pub(super) fn push_commits(&mut self, is_scheduled: bool) -> Result<bool> {
        let branch = self.git.get_branch()?;
        let outcome = match self.git.get_upstream(&branch)? {
            Some(upstream) => self.push_to_upstream(&branch, &upstream)?,
            None if is_scheduled => Err(format!("the branch {branch} has no upstream")),
            None => {
                return Err(miette!(
                    help = "push it once with `git push -u`",
                    "cannot push: the branch {branch} has no upstream"
                ));
            }
        };
        let message = match &outcome {
            Ok(message) => message.clone(),
            Err(reason) => format!(
                "Not pushed, so the commits stay local: {}",
                SecretRedactor::new(self.config.collect_keys(), &self.project.workspace).redact_text(reason)
            ),
        };
        console::print_result(&message);
        for directory in &self.finalized_directories {
            let path = files::resolve_inside(&self.project.root, &format!("{directory}/finalization.md"))?;
            files::read_text(&path)?.map_or(Ok(()), |text| files::write_file(&path, format!("{text}\n{message}\n")))?;
        }
        if outcome.is_ok() && !self.solved_issues.is_empty() {
            let closed = GitHubClient::connect(self.config, Some(&self.git)).and_then(|github| {
                self.solved_issues.iter().try_for_each(|&number| github.set_issue_state(number, "closed"))
            });
            closed.unwrap_or_else(|error| console::print_note(format!("warning: an issue was not closed: {error}")));
        }
        Ok(outcome.is_ok())
    }

    fn push_to_upstream(&self, branch: &str, upstream: &Upstream) -> Result<Result<String, String>> {
        let (mut patch_workspace, local) = (PatchWorkspace::open(self.project, &self.git)?, self.git.get_head()?);
        let mut rejection = miette!("the remote refused the push");
        for _ in 0..MAX_PUSH_ATTEMPTS {
            self.git.run_command(&[
                "fetch",
                "--quiet",
                "--",
                &upstream.remote,
                &format!("+{}:{}", upstream.branch, upstream.tracking),
            ])?;
            let unpushed = format!("{}..{local}", upstream.tracking);
            if self.git.run_command(&["rev-list", &unpushed])?.is_empty() {
                return Ok(Ok("There is nothing to push.".to_owned()));
            }
            if !self
                .git
                .run_command(&[
                    "rev-list",
                    "--invert-grep",
                    "--extended-regexp",
                    "--grep=^Ghlint-(Bug|Issue|Job): ",
                    &unpushed,
                ])?
                .is_empty()
            {
                return Ok(Err("the branch also has unpushed commits of yours".to_owned()));
            }
            patch_workspace.switch_to_commit(&local)?;
            let has_moved =
                self.git.try_command(&["merge-base", "--is-ancestor", &upstream.tracking, &local])?.is_none();
            if has_moved && let Some(reason) = self.rebase_and_validate(&mut patch_workspace, upstream)? {
                return Ok(Err(reason));
            }
            match patch_workspace.worktree.push_head(&upstream.remote, &upstream.branch) {
                Err(error) => rejection = error,
                Ok(()) => {
                    let is_synchronized = !has_moved
                        || self.git.get_head()? == local
                            && self.git.move_branch(branch, &patch_workspace.base_commit).is_ok();
                    let advice = if is_synchronized {
                        ""
                    } else {
                        " Uncommitted changes prevented updating your branch; run `git pull --rebase`."
                    };
                    return Ok(Ok(format!("Pushed to {}.{advice}", upstream.remote)));
                }
            }
        }
        Err(rejection)
    }

    /// Rebases `patch_workspace` onto `upstream`. Returns the reason if the rebased commits must not be pushed.
    fn rebase_and_validate(&self, patch_workspace: &mut PatchWorkspace, upstream: &Upstream) -> Result<Option<String>> {
        let remote = self.git.run_command(&["rev-parse", &upstream.tracking])?;
        if !patch_workspace.worktree.rebase_onto(&remote)? {
            return Ok(Some(format!(
                "they conflict with {}; run `git pull --rebase` and resolve the conflict",
                upstream.remote
            )));
        }
        let rebased = patch_workspace.worktree.git.get_head()?;
        let changed = self.git.run_command(&["diff", "--name-only", "-z", "--relative", &remote, &rebased])?;
        let entries = commands::find_entry_files(
            &patch_workspace.workspace,
            &Vec::from_iter(changed.split('\0').map(str::to_owned)),
        );
        let mut check = |commit: &str| -> Result<_> {
            patch_workspace.switch_to_commit(commit)?;
            Ok((
                patch_workspace.workspace.clone(),
                commands::run_commands(self.config, patch_workspace.worktree.root(), &entries)?,
            ))
        };
        let ((old, before), (new, after)) = (check(&remote)?, check(&rebased)?);
        let problems = [after.find_regressions(&before), compare_diagnostics(&old, &new, &[]).problems].concat();
        Ok((!problems.is_empty())
            .then(|| format!("they fail on top of the remote's new commits:\n{}", format_bullets(problems))))
    }
}
