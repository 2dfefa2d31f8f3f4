//! A temporary git worktree in which patches are built, committed, rebased and pushed.

use std::fs;
use std::path::{Path, PathBuf};

use miette::{Result, miette};

use super::Git;
use super::submodules::check_out_submodules;

const NO_HOOKS: [&str; 2] = ["-c", "core.hooksPath=/dev/null"];

pub(crate) struct TemporaryWorktree {
    pub git: Git,
    main_worktree: Git,
    directory: PathBuf,
    /// The `core.hooksPath` setting for the user's hooks, which may be in an untracked directory.
    hooks_setting: String,
}

impl TemporaryWorktree {
    /// Checks out `commit`. The caller holds the lock, so any existing temporary worktree is stale and is removed.
    pub(crate) fn create(main_worktree: &Git, commit: &str) -> Result<Self> {
        Self::remove_stale(main_worktree)?;
        let hooks = main_worktree.run_command(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
        let directory = get_worktrees_directory(main_worktree).join(format!("ghlint-{}", std::process::id()));
        let git = Git { root: directory.join(&main_worktree.prefix).components().collect(), ..main_worktree.clone() };
        let worktree = Self {
            git,
            main_worktree: main_worktree.clone(),
            directory,
            hooks_setting: format!("core.hooksPath={hooks}"),
        };
        let add = ["worktree", "add", "--quiet", "--detach", &worktree.directory.to_string_lossy(), commit];
        main_worktree.run_command(&[&NO_HOOKS[..], &add].concat())?;
        if !worktree.git.root.is_dir() {
            return Err(miette!(help = "commit your sources first", "no file of the project is committed"));
        }
        worktree.check_out_submodules()?;
        Ok(worktree)
    }

    fn check_out_submodules(&self) -> Result<()> {
        let depth = Path::new(&self.main_worktree.prefix).components().count();
        let source_root = self.main_worktree.root.join("../".repeat(depth));
        check_out_submodules(&Git { root: self.directory.clone(), ..self.git.clone() }, &source_root)
    }

    pub(crate) fn remove_stale(main_worktree: &Git) -> Result<()> {
        let parent = get_worktrees_directory(main_worktree);
        if !parent.exists() {
            return Ok(());
        }
        let listed = main_worktree.run_command(&["worktree", "list", "--porcelain"])?;
        let directories = listed.lines().filter_map(|line| line.strip_prefix("worktree ")).map(Path::new);
        for stale in directories.filter(|directory| directory.starts_with(&parent)) {
            remove_worktree(main_worktree, stale);
        }
        fs::remove_dir_all(&parent).map_err(|error| miette!("cannot remove {}: {error}", parent.display()))
    }

    pub(crate) fn root(&self) -> &Path {
        &self.git.root
    }

    /// Checks out `commit`, and discards all changes and untracked files.
    pub(crate) fn check_out(&self, commit: &str) -> Result<()> {
        force_checkout(&self.git, commit)?;
        self.check_out_submodules()
    }

    /// Commits `paths` with `message` and runs the user's hooks. The inner error reports a hook that failed or changed
    /// files.
    pub(crate) fn commit_paths(&self, paths: &[String], message: &str) -> Result<Result<String, String>> {
        // With `core.autocrlf`, `core.safecrlf` would reject the line feeds in reports and new files.
        if let Err(error) = self.git.run_on_paths(&["-c", "core.safecrlf=false", "add", "--force"], paths) {
            return Ok(Err(error.to_string()));
        }
        let expected_tree = self.git.run_command(&["write-tree"])?;
        let commit = ["-c", &self.hooks_setting, "commit", "--quiet", "--file=-", "--cleanup=whitespace"];
        let output = self.git.build_command(commit).input(message).run()?;
        if !output.succeeded() {
            return Ok(Err(format!("git or one of its hooks refused the commit: {}", output.format_transcript())));
        }
        let rewritten = self.git.list_uncommitted_paths()?.iter().any(|path| paths.contains(path));
        if rewritten || self.git.run_command(&["rev-parse", "HEAD^{tree}"])? != expected_tree {
            return Ok(Err("a git hook altered the patch after it was checked".to_owned()));
        }
        self.git.get_head().map(Ok)
    }

    /// Returns whether the rebase onto `base` succeeded. A failed rebase is aborted.
    pub(crate) fn rebase_onto(&self, base: &str) -> Result<bool> {
        let rebase =
            ["-c", &self.hooks_setting, "-c", "rebase.updateRefs=false", "rebase", "--quiet", "--no-fork-point", base];
        let succeeded = self.git.try_command(&rebase)?.is_some();
        if !succeeded {
            self.git.try_command(&["rebase", "--abort"])?;
        }
        Ok(succeeded)
    }

    /// Pushes `HEAD` to `branch`. git runs in the main worktree, since `remote` may be a path relative to it.
    pub(crate) fn push_head(&self, remote: &str, branch: &str) -> Result<()> {
        let refspec = format!("{}:{branch}", self.git.get_head()?);
        self.main_worktree.run_command(&["push", "--quiet", "--no-follow-tags", "--", remote, &refspec]).map(drop)
    }
}

impl Drop for TemporaryWorktree {
    fn drop(&mut self) {
        remove_worktree(&self.main_worktree, &self.directory);
    }
}

/// Checks out `commit` in the temporary repository `git`, and removes all untracked files.
pub(super) fn force_checkout(git: &Git, commit: &str) -> Result<()> {
    let checkout = ["checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", commit];
    git.run_command(&[&NO_HOOKS[..], &checkout].concat())?;
    git.run_command(&["clean", "--quiet", "-fdx", "--", "."]).map(drop)
}

fn get_worktrees_directory(main_worktree: &Git) -> PathBuf {
    main_worktree.private_directory().join("scratch")
}

/// Errors are ignored, because the next run removes stale worktrees.
fn remove_worktree(main_worktree: &Git, directory: &Path) {
    let _ = fs::remove_dir_all(directory);
    let _ =
        main_worktree.run_uninterruptible(&["worktree", "remove", "--force", "--force", &directory.to_string_lossy()]);
}
