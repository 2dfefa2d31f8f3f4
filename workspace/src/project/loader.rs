//! Loads a project's files, reusing those that are already loaded and unchanged.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::ResolvedSettings;
use crate::discovery::{ProjectKind, discover_files};
use crate::imports::ImportGraph;
use crate::source::{FileOrigin, search_by_path};
use crate::{Error, File, Options, ProjectRoot, Snapshot, Targets, parallel};

#[derive(Clone, Debug)]
pub(crate) struct ProjectLoader {
    pub project_root: ProjectRoot,
    pub options: Options,
    /// Files and directories that are checked even if discovery would skip them.
    pub named_files: Vec<PathBuf>,
    pub named_directories: Vec<PathBuf>,
}

/// What exists under a project's root and was not loaded.
#[derive(Clone, Debug)]
pub(super) struct SkippedPaths {
    pub nested_projects: Vec<PathBuf>,
    pub directory_links: Vec<PathBuf>,
    pub errors: Vec<Error>,
}

impl ProjectLoader {
    pub fn new(project_root: ProjectRoot, options: Options) -> Self {
        Self { project_root, options, named_files: Vec::new(), named_directories: Vec::new() }
    }

    /// Reads the configuration, discovers the files and resolves their imports. `cached_files` are sorted by path.
    pub(super) fn load_snapshot(&self, cached_files: &[Arc<File>]) -> (Snapshot, SkippedPaths) {
        let settings = Arc::new(ResolvedSettings::load(self.project_root.root(), &self.options));
        let discovered = discover_files(&self.project_root, &settings, &self.named_directories);
        let mut origins = BTreeMap::<OsString, FileOrigin>::new();
        let undiscoverable =
            cached_files.iter().filter(|file| file.is_in_memory() || file.origin == FileOrigin::Imported);
        origins.extend(undiscoverable.map(|file| (file.path().into(), file.origin)));
        origins.extend(discovered.files.into_iter().map(|path| (path.into(), FileOrigin::Discovered)));
        if let ProjectKind::SingleFile(path) = &self.project_root.kind {
            origins.insert(path.into(), FileOrigin::Discovered);
        }
        origins.extend(self.named_files.iter().map(|path| (path.into(), FileOrigin::Named)));

        let mut errors = Vec::from_iter(settings.error.clone());
        errors.extend(discovered.errors);
        let mut files = Vec::with_capacity(origins.len());
        let load_entry = |(path, origin): (OsString, FileOrigin)| {
            load_file(cached_files, path.as_ref(), origin).map_err(|cause| (path, cause))
        };
        for result in parallel::map(origins.into_iter().collect(), load_entry) {
            match result {
                Ok(file) => files.push(file),
                // The file was deleted after discovery, or has not been saved yet.
                Err((_, cause)) if cause.kind() == io::ErrorKind::NotFound => {}
                Err((path, cause)) => errors.push(Error::from_read(path.as_ref(), cause)),
            }
        }
        let skipped = SkippedPaths {
            nested_projects: discovered.nested_projects,
            directory_links: discovered.skipped_links,
            errors,
        };
        (self.build_snapshot(settings, &files), skipped)
    }

    /// Resolves the imports and targets of `files`. A file that was only imported is dropped once nothing imports it.
    pub(super) fn build_snapshot(&self, settings: Arc<ResolvedSettings>, files: &[Arc<File>]) -> Snapshot {
        let root = self.project_root.root();
        let is_initial = |file: &&Arc<File>| file.origin != FileOrigin::Imported || file.is_in_memory();
        let initial_files: Vec<_> = files.iter().filter(is_initial).cloned().collect();
        let load_imported_file = |path: &Path| match search_by_path(files, path) {
            Ok(index) => Some(Arc::clone(&files[index])),
            Err(_) => File::read(path, FileOrigin::Imported).ok().map(Arc::new),
        };
        let mut graph = ImportGraph::build(&self.project_root, &settings, &initial_files, load_imported_file);
        let decide_targets = || Arc::new(Targets::decide(root, &settings, &self.options, &graph));
        let targets = self.options.pinned_targets.clone().unwrap_or_else(decide_targets);
        graph.deactivate_comment_imports(|path| targets.get_decision(root, path).target);
        Snapshot::new(root, settings, targets, graph)
    }
}

fn load_file(cached_files: &[Arc<File>], path: &Path, origin: FileOrigin) -> io::Result<Arc<File>> {
    let cached = search_by_path(cached_files, path).ok().map(|index| &cached_files[index]);
    match cached.filter(|file| file.is_in_memory() || file.is_up_to_date()) {
        Some(file) if file.origin == origin => Ok(Arc::clone(file)),
        Some(file) if file.is_in_memory() => {
            let mut file = File::clone(file);
            file.origin = origin;
            Ok(Arc::new(file))
        }
        _ => File::read(path, origin).map(Arc::new),
    }
}
