//! Locates the ghlint executable for hosts and schedulers, which start it later and in another environment.

use std::env;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result};

use super::job::require_text;
use crate::config;

pub(super) const PROGRAM_NAME: &str = "ghlint";

pub(super) struct Program {
    /// An absolute path that stays valid after this process exits.
    pub path: PathBuf,
    /// The running executable, if it is in a cache and must be copied to `path`.
    pub cached_original: Option<PathBuf>,
    /// Whether the command `ghlint` starts the running executable, also outside a Python virtual environment.
    pub is_on_path: bool,
}

impl Program {
    pub fn from_process() -> Result<Self> {
        let executable = env::current_exe().into_diagnostic()?;
        let is_running_executable = |path: PathBuf| path.canonicalize().ok() == executable.canonicalize().ok();
        let is_on_path = find_on_persistent_path(PROGRAM_NAME).is_some_and(is_running_executable);
        if !is_in_cached_environment(&executable) {
            return Ok(Self { path: executable, cached_original: None, is_on_path });
        }
        let path = config::get_state_directory()?.join("bin").join(PROGRAM_NAME);
        Ok(Self {
            path: path.with_extension(env::consts::EXE_EXTENSION),
            cached_original: Some(executable),
            is_on_path,
        })
    }

    /// Returns the bare name if that starts this program, since a host's files may be shared. Otherwise returns `path`.
    pub fn format_command(&self) -> Result<&str> {
        if self.is_on_path { Ok(PROGRAM_NAME) } else { require_text(&self.path) }
    }

    /// Returns the instructions `text` for a model, with the program's path appended unless it is on `PATH`.
    pub fn append_location(&self, text: &str) -> Result<String> {
        if self.is_on_path {
            return Ok(text.to_owned());
        }
        Ok(format!("{text}\n`ghlint` is not on `PATH`. In a shell, run the program `{}`.\n", self.format_command()?))
    }
}

/// Searches for `command` as a shell does, except in virtual environments: `uvx`, `uv run` and `activate` add theirs
/// to `PATH` only temporarily.
pub(super) fn find_on_persistent_path(command: &str) -> Option<PathBuf> {
    which::which_all(command).ok()?.find(|path| Path::new(command).is_absolute() || find_environment(path).is_none())
}

/// Returns the root of the Python virtual environment whose `bin` or `Scripts` directory contains `executable`.
fn find_environment(executable: &Path) -> Option<&Path> {
    executable.ancestors().nth(2).filter(|root| root.join("pyvenv.cfg").is_file())
}

/// Whether `uvx` or `pipx run` may delete `executable`. The environment's own tag is ignored: uv tags every environment.
fn is_in_cached_environment(executable: &Path) -> bool {
    let is_cache = |directory: &Path| directory.join("CACHEDIR.TAG").is_file();
    find_environment(executable).is_some_and(|root| root.ancestors().skip(1).any(is_cache))
}
