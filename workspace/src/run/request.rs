use std::path::PathBuf;

use crate::{Diagnostic, Options, Severity};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub task: Task,
    /// The absolute directory that relative paths start from.
    pub current_directory: PathBuf,
    /// Files and directories.
    pub paths: Vec<PathBuf>,
    pub input: Option<Input>,
    pub options: Options,
    pub fix: FixMode,
    pub unsafe_fixes: bool,
    /// Less severe diagnostics get no fix and no suppression comment.
    pub min_severity: Option<Severity>,
    /// Skips even a named file if the configuration's `exclude` matches it.
    pub force_exclude: bool,
}

impl Request {
    pub(super) fn is_severe_enough(&self, diagnostic: &Diagnostic) -> bool {
        self.min_severity.is_none_or(|min_severity| diagnostic.severity >= min_severity)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Task {
    #[default]
    Check,
    /// Formats the files and checks none. They are written only with [`FixMode::Write`].
    Format,
    /// Adds a suppression comment for each diagnostic that the configured baseline does not record. The files are
    /// written only with [`FixMode::Write`].
    AddIgnores,
}

/// Standard input. Fixing it never writes a file.
#[derive(Clone, Debug)]
pub struct Input {
    /// The file whose content it replaces. Without one it is analyzed alone, under the name `-`.
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FixMode {
    #[default]
    Off,
    /// Fixes in memory only. The reports list the diagnostics that would remain.
    Preview,
    Write,
}
