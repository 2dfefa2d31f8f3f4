//! Runs git. No command stashes, resets, cleans or forces anything in the user's worktree.

mod submodules;
mod worktree;

use std::path::{Path, PathBuf};
use std::time::Duration;

use miette::{Result, bail, miette};

pub(crate) use self::worktree::TemporaryWorktree;
use crate::support::console;
use crate::support::process::{ExitReason, Output, Subprocess};

/// Long enough for git hooks and slow remotes.
const TIMEOUT: Duration = Duration::from_secs(600);

/// A git worktree. All paths are relative to `root`, the project root.
#[derive(Clone)]
pub(crate) struct Git {
    pub root: PathBuf,
    /// `root` relative to the repository root, with a trailing slash unless it is empty.
    prefix: String,
    common_directory: PathBuf,
}

/// The remote branch that a local branch tracks.
pub(crate) struct Upstream {
    pub remote: String,
    /// The full ref name on the remote.
    pub branch: String,
    /// The local remote-tracking ref.
    pub tracking: String,
}

impl Git {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        let mut git = Self { root: root.to_owned(), prefix: String::new(), common_directory: PathBuf::new() };
        let output =
            git.build_command(["rev-parse", "--path-format=absolute", "--git-common-dir", "--show-prefix"]).run()?;
        let mut lines = output.stdout.lines();
        match (&output.exit_reason, lines.next()) {
            (ExitReason::Exited(0), Some(common)) => git.common_directory = common.into(),
            (ExitReason::NotStarted(reason), _) => {
                return Err(miette!(help = "install git", "git cannot be started: {reason}"));
            }
            _ => {
                return Err(miette!(
                    help = "fixes are made as commits: run `git init` and commit your sources, or use `ghlint check --fix`",
                    "{} is not in a usable git repository: {}",
                    root.display(),
                    output.stderr.trim()
                ));
            }
        }
        git.prefix = lines.next().unwrap_or_default().to_owned();
        Ok(git)
    }

    /// An untracked directory that all worktrees of the repository share.
    pub(crate) fn private_directory(&self) -> PathBuf {
        self.common_directory.join("ghlint")
    }

    pub(crate) fn build_command<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Subprocess {
        Subprocess::new("git", TIMEOUT)
            .args(args)
            .current_directory(&self.root)
            .allow_prompts()
            .without_env(["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"])
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_OPTIONAL_LOCKS", "0")
    }

    pub(crate) fn run_command(&self, args: &[&str]) -> Result<String> {
        require_success(args, self.build_command(args.iter().copied()).run()?)
    }

    /// Runs git with `args`. Returns its output, or `None` if its exit status is not zero.
    pub(crate) fn try_command(&self, args: &[&str]) -> Result<Option<String>> {
        Ok(require_success(args, self.build_command(args.iter().copied()).run()?).ok())
    }

    /// Runs git with `args` to completion, even after Ctrl-C.
    fn run_uninterruptible(&self, args: &[&str]) -> Result<String> {
        require_success(args, self.build_command(args.iter().copied()).uninterruptible().run()?)
    }

    /// Runs git with `args` on `paths`, which are passed as literal pathspecs.
    fn run_on_paths(&self, args: &[&str], paths: &[String]) -> Result<String> {
        let list: String = paths.iter().map(|path| format!(":(literal){path}\0")).collect();
        let program = self.build_command(args.iter().copied()).args(["--pathspec-from-file=-", "--pathspec-file-nul"]);
        require_success(args, program.input(list).uninterruptible().run()?)
    }

    pub(crate) fn get_head(&self) -> Result<String> {
        let head = self.try_command(&["rev-parse", "--verify", "--quiet", "HEAD"])?;
        head.ok_or_else(|| miette!(help = "commit your sources first", "the repository has no commit yet"))
    }

    /// Returns the current branch. Fails if `HEAD` is detached, or a merge or rebase is in progress.
    pub(crate) fn get_branch(&self) -> Result<String> {
        let git_directory = PathBuf::from(self.run_command(&["rev-parse", "--absolute-git-dir"])?);
        let operations = [
            ("MERGE_HEAD", "merge"),
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
        ];
        if let Some((_, operation)) = operations.iter().find(|(marker, _)| git_directory.join(marker).exists()) {
            bail!(help = "finish or abort it first", "a git {operation} is unfinished");
        }
        let branch = self.try_command(&["branch", "--show-current"])?.filter(|name| !name.is_empty());
        branch.ok_or_else(|| miette!(help = "switch to a branch first", "git's HEAD is detached"))
    }

    pub(crate) fn check_identity(&self) -> Result<()> {
        let help = "set `git config user.name` and `git config user.email`";
        self.try_command(&["var", "GIT_COMMITTER_IDENT"])?
            .map(drop)
            .ok_or_else(|| miette!(help = help, "git has no committer identity"))
    }

    pub(crate) fn get_upstream(&self, branch: &str) -> Result<Option<Upstream>> {
        let format = "--format=%(upstream:remotename)%0a%(upstream:remoteref)%0a%(upstream)";
        let output = self.run_command(&["for-each-ref", format, &format!("refs/heads/{branch}")])?;
        Ok(match output.lines().collect::<Vec<_>>()[..] {
            [remote, branch, tracking] if remote != "." => {
                Some(Upstream { remote: remote.into(), branch: branch.into(), tracking: tracking.into() })
            }
            _ => None,
        })
    }

    /// Returns the project's staged, modified and untracked paths.
    pub(crate) fn list_uncommitted_paths(&self) -> Result<Vec<String>> {
        let status =
            self.run_command(&["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", "."])?;
        let paths = status.split('\0').filter_map(|entry| entry.get(3..)?.strip_prefix(&self.prefix));
        Ok(paths.map(str::to_owned).collect())
    }

    pub(crate) fn is_ignored(&self, path: &str) -> Result<bool> {
        Ok(self.try_command(&["check-ignore", "--quiet", "--", &format!("./{path}")])?.is_some())
    }

    /// Returns the newest commit in `range` whose message contains the line `trailer`.
    pub(crate) fn find_commit_by_trailer(&self, range: &str, trailer: &str) -> Result<Option<String>> {
        // Unlike `git log`, `rev-list` prints the same text under any configuration.
        let found =
            self.try_command(&["rev-list", "-1", "--basic-regexp", &format!("--grep=^{trailer}$"), range, "--"])?;
        Ok(found.filter(|commit| !commit.is_empty()))
    }

    /// Fast-forwards the branch to `commit`. Fails if that would overwrite uncommitted changes.
    ///
    /// `records` are paths that ghlint has already modified in the worktree; they are staged first so that git accepts
    /// them.
    pub(crate) fn fast_forward(&self, commit: &str, records: &[String]) -> Result<()> {
        let stage_from = |source: &str| match records {
            [] => Ok(String::new()),
            _ => self.run_on_paths(&["restore", "--staged", "--source", source], records),
        };
        stage_from(commit)?;
        let options = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", "--no-verify-signatures"];
        if let Err(error) = self.run_uninterruptible(&[&["merge", "--quiet"], &options[..], &[commit]].concat()) {
            if self.run_uninterruptible(&["rev-parse", "HEAD"])? != commit {
                stage_from("HEAD")?;
                return Err(error);
            }
            console::warn_once(format!("the branch was updated, but a git hook did not finish: {error}"));
        }
        Ok(())
    }

    /// Resets `branch` to `commit`. Fails if that would overwrite uncommitted changes.
    pub(crate) fn move_branch(&self, branch: &str, commit: &str) -> Result<()> {
        self.run_uninterruptible(&["switch", "--quiet", "--no-overwrite-ignore", "-C", branch, commit]).map(drop)
    }
}

pub(crate) fn abbreviate_commit(commit: &str) -> &str {
    commit.get(..8).unwrap_or(commit)
}

fn require_success(args: &[&str], output: Output) -> Result<String> {
    if !output.succeeded() {
        let command = args.iter().find(|word| !word.starts_with('-') && !word.contains('=')).unwrap_or(&"");
        bail!("`git {command}` failed: {}", output.format_transcript());
    }
    Ok(output.stdout.trim_end_matches('\n').to_owned())
}
