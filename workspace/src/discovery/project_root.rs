//! Decides which project a path belongs to. All paths here are absolute.

use std::path::{Path, PathBuf};

use crate::config::find_config_file;
use crate::paths::{get_parent_directory, is_home_or_root_directory, is_repository_root, normalize};

/// The files that are analyzed together: a project, or a file that has none. Equal values load equal workspaces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProjectRoot {
    root: PathBuf,
    pub(crate) kind: ProjectKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ProjectKind {
    /// Every file under the root, except those of nested projects.
    Directory,
    /// This file and its imports.
    SingleFile(PathBuf),
    /// Text in memory, and the files under the root that it imports.
    Snippet,
}

impl ProjectRoot {
    pub fn from_root(root: &Path) -> Self {
        Self { root: normalize(root), kind: ProjectKind::Directory }
    }

    /// The project of the file at `path`, which need not exist. An editor passes its workspace folder as
    /// `current_directory`.
    pub fn for_file(path: &Path, current_directory: Option<&Path>) -> Self {
        let path = normalize(path);
        let root = Self::find_root(get_parent_directory(&path), current_directory, &[]);
        Self::from_root_or_file(root.as_deref(), &path)
    }

    /// The project that contains a `directory` which the user named, or else that directory itself.
    pub fn for_directory(directory: &Path, current_directory: Option<&Path>) -> Self {
        let directory = normalize(directory);
        Self::from_root(&Self::find_root(&directory, current_directory, &[]).unwrap_or(directory))
    }

    /// The project of a process in `current_directory`. The home and root directories have none by default.
    pub fn find_enclosing(current_directory: &Path) -> Option<Self> {
        Self::find_root(current_directory, Some(current_directory), &[]).as_deref().map(Self::from_root)
    }

    /// For a single file, its parent directory.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_project(&self) -> bool {
        self.kind == ProjectKind::Directory
    }

    pub(crate) fn for_snippet(directory: &Path) -> Self {
        Self { kind: ProjectKind::Snippet, ..Self::for_directory(directory, None) }
    }

    /// The project at `root` if there is one, or else `file` alone.
    pub(crate) fn from_root_or_file(root: Option<&Path>, file: &Path) -> Self {
        match root {
            Some(root) => Self::from_root(root),
            None => {
                Self { root: get_parent_directory(file).to_owned(), kind: ProjectKind::SingleFile(file.to_owned()) }
            }
        }
    }

    /// The root of the project that contains `directory`. The user asked to check `named_directories`.
    pub(crate) fn find_root(
        directory: &Path,
        current_directory: Option<&Path>,
        named_directories: &[PathBuf],
    ) -> Option<PathBuf> {
        let iter_candidates = || directory.ancestors().filter(|path| !is_home_or_root_directory(path));
        let root = (iter_candidates().find(|path| has_config(path)))
            .or_else(|| iter_candidates().find(|path| is_repository_root(path)))
            .or_else(|| directory.ancestors().find(|path| is_home_or_root_directory(path) && has_config(path)))
            .or_else(|| {
                current_directory.filter(|path| directory.starts_with(path) && !is_home_or_root_directory(path))
            })
            .or_else(|| {
                directory.ancestors().filter(|path| named_directories.iter().any(|named| named == path)).last()
            });
        root.map(Path::to_owned)
    }

    /// Returns a predicate for the directories under the root that are projects of their own. A configured project
    /// includes the git repositories in it.
    pub(super) fn get_nested_project_predicate(&self) -> fn(&Path) -> bool {
        if has_config(&self.root) && !is_home_or_root_directory(&self.root) {
            has_config
        } else {
            |directory| has_config(directory) || is_repository_root(directory)
        }
    }
}

fn has_config(directory: &Path) -> bool {
    find_config_file(directory).is_some()
}
