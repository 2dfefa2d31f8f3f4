//! The user's project, with its lock and its state directory.

use std::path::{Path, PathBuf};

use ghlint_workspace::{Options, ProjectRoot, Workspace};
use miette::Result;

use crate::config::{ModelRegistry, Role, UserConfig};
use crate::models::ModelClient;
use crate::support::files;
use crate::support::lock::Lock;
use crate::vcs::git::Git;

/// The user's project, opened for the `bugs`, `agent` and `daily` commands.
pub struct Project {
    pub(crate) root: PathBuf,
    pub(crate) options: Options,
    pub(crate) workspace: Workspace,
}

impl Project {
    /// Fails if the configuration is invalid, since the excluded paths and enabled rules are then unknown.
    pub fn open(root: &Path, options: Options) -> Result<Self> {
        let workspace = require_valid_config(Workspace::open(ProjectRoot::from_root(root), options.clone()))?;
        Ok(Self { root: workspace.root().to_owned(), options, workspace })
    }

    /// Returns the directory for machine-local project state, which git ignores.
    pub(crate) fn get_state_directory(&self) -> Result<PathBuf> {
        files::resolve_inside(&self.root, "logs/.ghlint")
    }

    pub(crate) fn acquire_lock(&self, command: &str) -> Result<Lock> {
        files::create_ignored_directory(&self.get_state_directory()?)?;
        let directory =
            Git::open(&self.root).map_or_else(|_| self.get_state_directory(), |git| Ok(git.private_directory()))?;
        Lock::acquire(&directory, command)
    }

    pub(crate) fn build_model_client<'a>(
        &self,
        config: &'a UserConfig,
        flags: &[(Role, String)],
    ) -> Result<ModelClient<'a>> {
        Ok(ModelClient::new(config, ModelRegistry::new(config, &self.workspace.config().agent.models, flags)?))
    }

    pub(crate) fn commit_scope(&self) -> String {
        let scope = self.workspace.config().agent.commit_scope.as_deref().unwrap_or("greyhack");
        scope.chars().filter(|c| c.is_alphanumeric() || "-_./".contains(*c)).take(30).collect()
    }
}

/// Fails if the configuration of `workspace` is invalid, since default settings would produce misleading diagnostics.
pub(crate) fn require_valid_config(workspace: Workspace) -> Result<Workspace> {
    match workspace.config_error() {
        Some(error) => Err(error.clone().into()),
        None => Ok(workspace),
    }
}
