//! The arguments of `agent fix` and `daily fix`.

use std::path::{Path, PathBuf};

use ghlint_workspace::Selector;
use miette::{Result, miette};

use crate::bugs::ReportFilter;
use crate::config::Role;

pub enum BugSelection {
    Bug(u32),
    Issue(u32),
    /// The mechanical bugs, and then the most urgent tasks.
    Backlog(Backlog),
}

pub struct Backlog {
    /// `None` for all tasks.
    pub task_limit: Option<usize>,
    /// The lowest priority of a bug that is sent to models.
    pub min_priority: String,
    /// Empty for all rules.
    pub rules: Vec<Selector>,
    /// Files and directories, relative to the current directory. Empty for the whole project.
    pub paths: Vec<PathBuf>,
}

impl Backlog {
    /// Fails if one of the paths does not exist in the project at `root`.
    pub(super) fn to_filter(&self, root: &Path) -> Result<ReportFilter> {
        for path in &self.paths {
            path.metadata().map_err(|error| miette!("cannot use `--path {}`: {error}", path.display()))?;
        }
        ReportFilter::from_rules_and_paths(root, self.rules.clone(), &self.paths)
    }
}

pub struct FixRequest {
    pub selection: BugSelection,
    pub models: Vec<(Role, String)>,
    pub dry_run: bool,
    /// Overrides the user's setting.
    pub push: Option<bool>,
    /// Commit the reports first, and succeed without a model if none is configured.
    pub is_scheduled: bool,
}
