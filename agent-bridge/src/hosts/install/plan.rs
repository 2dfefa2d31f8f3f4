//! The files that an installation will write. The plan is computed first, so a merge error leaves all files unchanged.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use miette::{Result, WrapErr, miette};
use serde::{Deserialize, Serialize};

use super::program::Program;
use crate::support::digest::compute_digest;
use crate::support::{files, json_file};

const MANIFEST_FILE_NAME: &str = "ghlint-install.json";

pub struct InstallPlan {
    directory: PathBuf,
    /// Whether paths are confined to `directory`. A project is untrusted, while a user directory may contain symbolic
    /// links.
    is_project: bool,
    manifest_path: PathBuf,
    manifest: Manifest,
    steps: Vec<Step>,
    /// Instructions that are printed after the installation.
    pub(super) next_steps: Vec<String>,
}

/// The digest of each file as ghlint last wrote it, which distinguishes an outdated file from a user-modified one.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    files: BTreeMap<String, String>,
}

struct Step {
    name: String,
    path: PathBuf,
    action: Action,
}

enum Action {
    Create(String),
    Update(String),
    /// Only `entry` is printed, since `new` may contain keys.
    Merge {
        new: String,
        entry: String,
    },
    CopyExecutable {
        source: PathBuf,
    },
    Unchanged,
    Keep,
}

impl InstallPlan {
    /// Creates a plan for the project at `root`, with its manifest in `subdirectory`.
    pub(super) fn in_project(root: &Path, subdirectory: &str) -> Result<Self> {
        Self::new(root, true, files::resolve_inside(root, &format!("{subdirectory}/{MANIFEST_FILE_NAME}"))?)
    }

    pub(super) fn in_user_directory(directory: &Path) -> Result<Self> {
        Self::new(directory, false, directory.join(MANIFEST_FILE_NAME))
    }

    fn new(directory: &Path, is_project: bool, manifest_path: PathBuf) -> Result<Self> {
        let manifest = json_file::read_json(&manifest_path)?.unwrap_or_default();
        Ok(Self {
            directory: directory.to_owned(),
            is_project,
            manifest_path,
            manifest,
            steps: Vec::new(),
            next_steps: Vec::new(),
        })
    }

    /// Locates the program that the planned files start, and plans to copy it if it is in a cache.
    pub(super) fn add_program(&mut self) -> Result<Program> {
        let program = Program::from_process()?;
        if let Some(source) = program.cached_original.clone() {
            let is_current = fs::read(&program.path).is_ok_and(|copy| fs::read(&source).is_ok_and(|new| new == copy));
            let action = if is_current { Action::Unchanged } else { Action::CopyExecutable { source } };
            self.steps.push(Step { name: program.path.display().to_string(), path: program.path.clone(), action });
        }
        Ok(program)
    }

    /// Plans to write `text` to the file `name`, unless the user has modified that file.
    pub(super) fn add_file(&mut self, name: &str, text: &str) -> Result<()> {
        let path = self.resolve_path(name)?;
        // The digest ignores line endings, which git may have converted.
        let digest = |text: &str| compute_digest(text.lines());
        let action = match files::read_text(&path)?.as_deref().map(digest) {
            None => Action::Create(text.to_owned()),
            Some(old) if old == digest(text) => Action::Unchanged,
            Some(old) if self.manifest.files.get(name) == Some(&old) => Action::Update(text.to_owned()),
            Some(_) => Action::Keep,
        };
        if !matches!(action, Action::Keep) {
            self.manifest.files.insert(name.to_owned(), digest(text));
        }
        self.steps.push(Step { name: name.to_owned(), path, action });
        Ok(())
    }

    /// Plans to add `entry` to the user's file `name`. `add` returns the new text, or `None` if the entry exists.
    pub(super) fn add_entry(
        &mut self,
        name: &str,
        entry: &str,
        add: impl FnOnce(&str) -> Result<Option<String>>,
    ) -> Result<()> {
        let path = self.resolve_path(name)?;
        let old = files::read_text(&path)?;
        let new = add(old.as_deref().unwrap_or_default());
        let action = match (old, new.wrap_err_with(|| format!("cannot add to {}", path.display()))?) {
            (_, None) => Action::Unchanged,
            (None, Some(new)) => Action::Create(new),
            (Some(_), Some(new)) => Action::Merge { new, entry: entry.to_owned() },
        };
        self.steps.push(Step { name: name.to_owned(), path, action });
        Ok(())
    }

    /// Returns one line per file, and one per entry that is added to an existing file.
    pub fn describe_steps(&self) -> String {
        let mut text = format!("In {}:\n", self.directory.display());
        for Step { name, action, .. } in &self.steps {
            let (verb, suffix) = match action {
                Action::Create(_) => ("create", ""),
                Action::Update(_) => ("update", ""),
                Action::Merge { .. } => ("add to", ""),
                Action::CopyExecutable { .. } => ("copy to", " (this ghlint is in a cache that may be cleared)"),
                Action::Unchanged => ("unchanged", ""),
                Action::Keep => ("keep", " (it has your changes; delete it to get ghlint's text)"),
            };
            let _ = writeln!(text, "  {verb:9}  {name}{suffix}");
            if let Action::Merge { entry, .. } = action {
                let _ = writeln!(text, "{:13}+ {entry}", "");
            }
        }
        text
    }

    /// Writes the files, and returns the instructions for the user.
    pub fn apply(self) -> Result<Vec<String>> {
        let mut has_written = false;
        for step in &self.steps {
            match &step.action {
                Action::Create(new) | Action::Update(new) | Action::Merge { new, .. } => {
                    files::rewrite_text(&step.path, new)?;
                    has_written = true;
                }
                Action::CopyExecutable { source } => copy_executable(source, &step.path)
                    .map_err(|error| miette!("cannot copy ghlint to {}: {error}", step.path.display()))?,
                Action::Unchanged | Action::Keep => {}
            }
        }
        if has_written {
            json_file::write_json(&self.manifest_path, &self.manifest)?;
        }
        Ok(self.next_steps)
    }

    fn resolve_path(&self, name: &str) -> Result<PathBuf> {
        if self.is_project { files::resolve_inside(&self.directory, name) } else { Ok(self.directory.join(name)) }
    }
}

/// Replaces `destination` by a rename, since a host may be running the previous copy.
fn copy_executable(source: &Path, destination: &Path) -> io::Result<()> {
    let directory = destination.with_file_name("");
    fs::create_dir_all(&directory)?;
    let copy = tempfile::NamedTempFile::new_in(directory)?.into_temp_path();
    fs::copy(source, &copy)?;
    Ok(copy.persist(destination)?)
}
