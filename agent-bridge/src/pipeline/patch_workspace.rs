//! A temporary worktree and its analysis, in which a patch is validated and committed.

use ghlint_workspace::{ConfigSource, Options, ProjectRoot, Workspace};
use miette::Result;

use crate::Project;
use crate::bugs::Report;
use crate::support::files;
use crate::vcs::git::{Git, TemporaryWorktree};

pub(super) struct PatchWorkspace {
    pub worktree: TemporaryWorktree,
    pub base_commit: String,
    /// The project at `base_commit`.
    pub workspace: Workspace,
    options: Options,
}

impl PatchWorkspace {
    pub fn open(project: &Project, git: &Git) -> Result<Self> {
        let base_commit = git.get_head()?;
        let worktree = TemporaryWorktree::create(git, &base_commit)?;
        // Use the user's configuration file, which may be uncommitted: it produced the reports, and no patch can modify
        // it.
        let user_workspace = &project.workspace;
        let config =
            user_workspace.config_path().map_or(ConfigSource::Isolated, |path| ConfigSource::File(path.to_owned()));
        let pinned_targets = Some(user_workspace.targets().clone());
        let options = Options { config, pinned_targets, ..project.options.clone() };
        Ok(Self {
            workspace: Workspace::open(ProjectRoot::from_root(worktree.root()), options.clone()),
            worktree,
            base_commit,
            options,
        })
    }

    pub fn switch_to_commit(&mut self, commit: &str) -> Result<()> {
        self.worktree.check_out(commit)?;
        self.base_commit = commit.to_owned();
        self.workspace = Workspace::open(ProjectRoot::from_root(self.worktree.root()), self.options.clone());
        Ok(())
    }

    /// Commits `sources`, which are already written, and `records` with `message`, then fast-forwards the user's
    /// branch.
    /// The inner error explains why the user's worktree is unchanged.
    pub fn commit_and_fast_forward(
        &mut self,
        git: &Git,
        sources: &[String],
        records: Vec<(String, Vec<u8>)>,
        message: &str,
    ) -> Result<Result<String, String>> {
        let (mut paths, mut committed) = (sources.to_vec(), Vec::new());
        for (name, text) in &records {
            if !git.is_ignored(name)? {
                files::write_file(&files::resolve_inside(self.worktree.root(), name)?, text)?;
                committed.push(name.clone());
            }
        }
        paths.extend_from_slice(&committed);
        let commit = match self.worktree.commit_paths(&paths, message)? {
            Ok(commit) => commit,
            rejection => return Ok(rejection),
        };
        if let Some(path) = git.list_uncommitted_paths()?.into_iter().find(|path| sources.contains(path)) {
            return Ok(Err(format!("{path} has uncommitted changes")));
        }
        if let Err(error) = git.fast_forward(&commit, &committed) {
            return Ok(Err(error.to_string()));
        }
        self.base_commit.clone_from(&commit);
        records.iter().try_for_each(|(name, text)| files::write_file(&git.root.join(name), text))?;
        Ok(Ok(commit))
    }
}

pub(super) fn to_record(report: &Report) -> (String, Vec<u8>) {
    (report.relative_path(), report.bytes().to_vec())
}
