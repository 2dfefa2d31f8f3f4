use std::path::PathBuf;
use std::sync::Arc;

use ghlint_lints::Selector;

use super::{Preset, TargetChoice};
use crate::Targets;

/// The caller's choices, which override the configuration.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub config: ConfigSource,
    pub preset: Option<Preset>,
    pub target: Option<TargetChoice>,
    /// If not empty, only these rules run.
    pub select: Vec<Selector>,
    pub ignore: Vec<Selector>,
    /// Targets that were decided earlier. They override `target` and the files' evidence.
    pub pinned_targets: Option<Arc<Targets>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ConfigSource {
    /// The `ghlint.toml` in each project's root, if it has one.
    #[default]
    Project,
    /// This file for every project. Its patterns and paths are relative to the project's root.
    File(PathBuf),
    Isolated,
}
