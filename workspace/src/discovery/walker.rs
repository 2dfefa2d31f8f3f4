//! Finds the GreyScript files of a project.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use ignore::{DirEntry, WalkBuilder};
use rustc_hash::FxHashSet;

use super::git_index::list_tracked_sources;
use crate::config::ResolvedSettings;
use crate::paths::{is_home_or_root_directory, is_repository_root};
use crate::{Error, ProjectRoot, paths};

const DEPENDENCY_DIRECTORY: &str = "node_modules";

#[derive(Debug, Default)]
pub(crate) struct DiscoveredPaths {
    pub files: FxHashSet<PathBuf>,
    /// Directories that are projects of their own.
    pub nested_projects: Vec<PathBuf>,
    /// Symbolic links to directories whose files were not discovered.
    pub skipped_links: Vec<PathBuf>,
    pub errors: Vec<Error>,
}

/// Walks the project, and each of `named_directories` that the first walk left out.
pub(crate) fn discover_files(
    project: &ProjectRoot,
    settings: &Arc<ResolvedSettings>,
    named_directories: &[PathBuf],
) -> DiscoveredPaths {
    let mut walker = Walker::new(project, settings);
    if project.is_project() {
        walker.walk(project.root(), true);
        for directory in named_directories {
            if !walker.directories.contains(directory) {
                walker.walk(directory, true);
            }
        }
        walker.add_configured_sources();
        walker.add_tracked_sources();
        walker.resolve_links();
    }
    walker.discovered
}

struct Walker<'a> {
    project: &'a ProjectRoot,
    settings: &'a Arc<ResolvedSettings>,
    discovered: DiscoveredPaths,
    /// The directories that were listed.
    directories: FxHashSet<PathBuf>,
    links: Vec<PathBuf>,
}

impl<'a> Walker<'a> {
    fn new(project: &'a ProjectRoot, settings: &'a Arc<ResolvedSettings>) -> Self {
        Self {
            project,
            settings,
            discovered: DiscoveredPaths::default(),
            directories: FxHashSet::default(),
            links: Vec::new(),
        }
    }

    fn walk(&mut self, start: &Path, obeys_gitignore: bool) {
        let is_root = start == self.project.root();
        let obeys_exclude = is_root || !self.settings.is_excluded(start, true);
        let (is_nested_project, settings) = (self.project.get_nested_project_predicate(), Arc::clone(self.settings));
        let (project_sender, project_receiver) = mpsc::channel();
        let should_visit = move |entry: &DirEntry| {
            let (path, is_link) = (entry.path(), entry.path_is_symlink());
            let is_directory = entry.file_type().is_some_and(|kind| kind.is_dir()) || is_link && path.is_dir();
            let is_relevant = if is_directory { !path.ends_with(DEPENDENCY_DIRECTORY) } else { paths::is_source(path) };
            if !is_relevant || (obeys_exclude && settings.is_excluded(path, is_directory)) {
                return false;
            }
            !(is_directory && !is_link && is_nested_project(path) && project_sender.send(path.to_owned()).is_ok())
        };
        let mut builder = WalkBuilder::new(start);
        builder.git_global(false).ignore(false).git_ignore(obeys_gitignore).git_exclude(obeys_gitignore);
        // Outside a repository `.gitignore` still applies, but only from `start` down.
        let is_in_repository =
            start.ancestors().any(|directory| !is_home_or_root_directory(directory) && is_repository_root(directory));
        builder.require_git(is_in_repository).parents(is_in_repository && is_root).filter_entry(should_visit);

        for entry in builder.build() {
            match entry.map(|entry| (entry.file_type(), entry.into_path())) {
                Ok((_, path)) if path == start => _ = self.directories.insert(path),
                Ok((Some(kind), path)) if kind.is_file() => _ = self.discovered.files.insert(path),
                Ok((Some(kind), path)) if kind.is_dir() => _ = self.directories.insert(path),
                Ok((Some(kind), path)) if kind.is_symlink() => self.links.push(path),
                Ok(_) => {}
                Err(error) => self.discovered.errors.extend(convert_walk_error(error, start)),
            }
        }
        self.discovered.nested_projects.extend(project_receiver.try_iter());
    }

    /// Adds the files that `sources` lists and `.gitignore` matches.
    fn add_configured_sources(&mut self) {
        if !self.settings.config.sources.is_empty() {
            let mut unfiltered = Self::new(self.project, self.settings);
            unfiltered.walk(self.project.root(), false);
            let files = unfiltered.discovered.files.into_iter();
            self.discovered.files.extend(files.filter(|path| self.settings.is_configured_source(path)));
        }
    }

    /// Adds the files that git tracks and `.gitignore` matches.
    fn add_tracked_sources(&mut self) {
        let (root, is_nested_project) = (self.project.root(), self.project.get_nested_project_predicate());
        // Every directory between the root and the file must be one that the walk would enter.
        let is_walkable = |directory: &Path| {
            !directory.ends_with(DEPENDENCY_DIRECTORY) && !directory.is_symlink() && !is_nested_project(directory)
        };
        for path in list_tracked_sources(root) {
            if !self.discovered.files.contains(&path)
                && path.strip_prefix(root).is_ok_and(|relative| !paths::is_hidden(relative))
                && !self.settings.is_excluded(&path, false)
                && path.ancestors().skip(1).take_while(|&directory| directory != root).all(is_walkable)
            {
                match path.symlink_metadata() {
                    Ok(metadata) if metadata.is_file() => _ = self.discovered.files.insert(path),
                    Ok(metadata) if metadata.is_symlink() => self.links.push(path),
                    _ => {}
                }
            }
        }
    }

    /// A link to a file is added if it leads under the root to a file that would not be checked without it.
    /// A link to a directory is never followed, since a project must not pull outside files into a report.
    fn resolve_links(&mut self) {
        let root = self.project.root();
        let Some(real_root) = self.links.first().and_then(|_| root.canonicalize().ok()) else { return };
        let mut destinations = FxHashSet::default();
        self.links.sort();
        for link in std::mem::take(&mut self.links) {
            let destination =
                link.canonicalize().ok().and_then(|real| Some(root.join(real.strip_prefix(&real_root).ok()?)));
            if link.is_dir() {
                let is_walked = |path: &PathBuf| self.directories.contains(path);
                if !is_walked(&link) && !destination.as_ref().is_some_and(is_walked) {
                    self.discovered.skipped_links.push(link);
                }
            } else if let Some(file) = destination
                && file.is_file()
                && !self.discovered.files.contains(&file)
                && destinations.insert(file)
            {
                self.discovered.files.insert(link);
            }
        }
    }
}

/// A directory that cannot be listed is an error. An invalid line in a `.gitignore` is skipped, as git does.
fn convert_walk_error(error: ignore::Error, path: &Path) -> Option<Error> {
    match error {
        ignore::Error::WithPath { path, err } => convert_walk_error(*err, &path),
        ignore::Error::WithDepth { err, .. } => convert_walk_error(*err, path),
        ignore::Error::Io(cause) => Some(Error::from_read(path, cause.kind().into())),
        _ => None,
    }
}
