use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ghlint_semantic::{FileId, Project};

use crate::config::ResolvedSettings;
use crate::imports::ImportGraph;
use crate::source::{FileOrigin, search_by_path};
use crate::{Config, Error, File, Rule, Secrets, TargetDecision, Targets, paths};

/// An immutable state of a project, which can be read while the workspace applies further edits.
///
/// Files are numbered in the order of their paths, so a [`FileId`] is valid only within its snapshot.
pub struct Snapshot {
    root: PathBuf,
    pub(crate) settings: Arc<ResolvedSettings>,
    files: Vec<Arc<File>>,
    project: Project,
    targets: Arc<Targets>,
    secrets: Arc<Secrets>,
}

impl Snapshot {
    pub(super) fn new(root: &Path, settings: Arc<ResolvedSettings>, targets: Arc<Targets>, graph: ImportGraph) -> Self {
        let ImportGraph { files, resolutions } = graph;
        let parsed_files = files.iter().map(|file| Arc::clone(&file.parsed)).collect();
        let file_targets = files.iter().map(|file| targets.get_decision(root, file.path()).target).collect();
        let sources = files.clone();
        let project = Project::new(parsed_files, resolutions, file_targets, &settings.config.globals)
            .with_relative_paths(move |file, importer| {
                let [file, importer] = [file, importer].map(|id| sources[id.0 as usize].path());
                crate::support::paths::to_relative(file, importer.parent().unwrap_or(importer))
            });
        let secrets = Arc::new(Secrets::new(files.clone()));
        Self { root: root.to_owned(), settings, files, project, targets, secrets }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn config(&self) -> &Config {
        &self.settings.config
    }

    /// The configuration file in use.
    pub fn config_path(&self) -> Option<&Path> {
        self.settings.config_path.as_deref()
    }

    /// Why the file that the `baseline` key names is not in use.
    pub fn baseline_error(&self) -> Option<&Error> {
        self.settings.load_baseline_ids().err()
    }

    pub fn targets(&self) -> &Arc<Targets> {
        &self.targets
    }

    pub fn target(&self, id: FileId) -> &TargetDecision {
        self.targets.get_decision(&self.root, self.file(id).path())
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn file(&self, id: FileId) -> &Arc<File> {
        &self.files[id.0 as usize]
    }

    /// The file at `path`, which must be absolute and contain no `.` or `..`.
    pub fn file_id(&self, path: &Path) -> Option<FileId> {
        search_by_path(&self.files, path).ok().map(|index| FileId(index as u32))
    }

    /// The inverse of [`Self::name`].
    pub fn find_file_by_name(&self, name: &str) -> Option<FileId> {
        self.file_id(&self.root.join(name))
    }

    /// The file's path relative to the root, with `/` as the separator.
    pub fn name(&self, id: FileId) -> String {
        paths::to_relative(self.file(id).path(), &self.root)
    }

    /// Every loaded file, including those that are reachable only through an import.
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// The files that a check of the whole project reports on.
    pub fn list_checked_files(&self) -> Vec<FileId> {
        self.file_ids().filter(|&id| self.file(id).origin != FileOrigin::Imported).collect()
    }

    /// The checked files that are not build artifacts. Only these get fixes and bug reports by default.
    pub fn sources(&self) -> Vec<FileId> {
        self.list_checked_files().into_iter().filter(|&id| !self.is_build_artifact(id)).collect()
    }

    /// Whether the file is in a `bin`, `build` or `backups` directory and is not configured as a source.
    pub fn is_build_artifact(&self, id: FileId) -> bool {
        self.is_build_artifact_path(self.file(id).path())
    }

    pub fn is_build_artifact_path(&self, path: &Path) -> bool {
        self.settings.is_build_artifact(path)
    }

    /// Whether the configuration's `exclude` matches the file at `path`.
    pub fn is_excluded(&self, path: &Path) -> bool {
        self.settings.is_excluded(path, false)
    }

    pub fn is_rule_enabled(&self, id: FileId, rule: &Rule) -> bool {
        self.settings.get_rule_settings(self.file(id).path()).is_enabled(rule)
    }

    /// The files that `id` imports, directly or transitively.
    pub fn imports(&self, id: FileId) -> Vec<FileId> {
        self.project.find_import_closure(id).into_iter().filter(|&file| file != id).collect()
    }

    /// The files that import `id`, directly or transitively.
    pub fn importers(&self, id: FileId) -> Vec<FileId> {
        self.project.find_importer_closure(id).into_iter().filter(|&file| file != id).collect()
    }

    /// The passwords of all files.
    pub fn secrets(&self) -> &Arc<Secrets> {
        &self.secrets
    }

    /// The file's text with a `*` for each byte of a password, so that every span stays valid.
    pub fn redact_source(&self, id: FileId) -> Cow<'_, str> {
        self.secrets.redact_source(self.file(id))
    }

    /// Whether both snapshots share the same versions of the same files.
    pub fn has_same_files(&self, other: &Self) -> bool {
        self.files.iter().map(Arc::as_ptr).eq(other.files.iter().map(Arc::as_ptr))
    }

    pub(super) fn files(&self) -> &[Arc<File>] {
        &self.files
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Snapshot").field("root", &self.root).finish_non_exhaustive()
    }
}
