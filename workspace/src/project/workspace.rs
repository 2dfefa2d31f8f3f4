use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ghlint_semantic::{FileId, ImportResolution};
use rustc_hash::FxHashSet;

use super::loader::{ProjectLoader, SkippedPaths};
use crate::imports::ImportGraph;
use crate::source::{FileOrigin, search_by_path};
use crate::target::GREYBEL_CONFIG;
use crate::{Error, File, Options, ProjectRoot, Snapshot, config, paths};

/// A loaded project that tracks edits. It dereferences to its current [`Snapshot`], which answers queries.
///
/// A clone shares the parsed files, so trying a change on one is cheap. Relative paths start at the root.
#[derive(Clone, Debug)]
pub struct Workspace {
    loader: ProjectLoader,
    snapshot: Arc<Snapshot>,
    skipped: SkippedPaths,
}

impl Deref for Workspace {
    type Target = Arc<Snapshot>;

    fn deref(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }
}

impl Workspace {
    /// Loads every readable file; see [`Self::errors`] for the rest. The defaults replace an invalid configuration.
    pub fn open(project_root: ProjectRoot, options: Options) -> Self {
        Self::load(ProjectLoader::new(project_root, options), &[])
    }

    /// Loads `bytes` alone as the file `name` in `directory`, under the configuration of the enclosing project.
    /// They are checked as GreyScript whatever language they are in.
    pub fn from_snippet(directory: &Path, name: &str, bytes: &[u8], options: Options) -> (Self, FileId) {
        let path = paths::to_absolute(Path::new(name), directory);
        let file = Arc::new(File::from_bytes(&path, FileOrigin::Named, bytes));
        let workspace = Self::load(ProjectLoader::new(ProjectRoot::for_snippet(directory), options), &[file]);
        let id = workspace.expect_file_id(&path);
        (workspace, id)
    }

    pub fn project_root(&self) -> &ProjectRoot {
        &self.loader.project_root
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.snapshot)
    }

    /// The read errors: that of the configuration first, then those of directories and files.
    pub fn errors(&self) -> &[Error] {
        &self.skipped.errors
    }

    /// Why the configuration is not in use. Its `exclude` is then unknown, so no file should be fixed by default.
    pub fn config_error(&self) -> Option<&Error> {
        self.settings.error.as_ref()
    }

    /// Directories under the root that are projects of their own, and so are not loaded.
    pub fn nested_projects(&self) -> &[PathBuf] {
        &self.skipped.nested_projects
    }

    /// Symbolic links to directories whose files are not loaded.
    pub fn skipped_links(&self) -> &[PathBuf] {
        &self.skipped.directory_links
    }

    /// Whether creating, changing or deleting the file or directory at `path` may change the diagnostics.
    pub fn depends_on(&self, path: &Path) -> bool {
        let is_config = [config::FILE_NAME, GREYBEL_CONFIG, ".gitignore"].iter().any(|name| path.ends_with(name));
        let is_discoverable =
            |relative: &Path| !paths::is_hidden(relative) && (paths::is_source(path) || path.is_dir());
        path.strip_prefix(self.root()).is_ok_and(|relative| is_config || is_discoverable(relative))
            || self.files().iter().any(|file| file.path().starts_with(path))
            || self.settings.get_baseline_path().is_some_and(|baseline| baseline.starts_with(path))
    }

    /// Preserves the current targets through later changes.
    pub fn pin_targets(&mut self) {
        self.loader.options.pinned_targets = Some(Arc::clone(self.targets()));
    }

    /// Loads the file at `path` as if the user had named it: whatever its extension, and even if it is ignored.
    pub fn include(&mut self, path: &Path) -> Result<FileId, Error> {
        let path = self.to_absolute(path);
        if let Some(id) = self.file_id(&path).filter(|&id| self.file(id).is_analyzed()) {
            return Ok(id);
        }
        let file = File::read(&path, FileOrigin::Named).map_err(|cause| Error::from_read(&path, cause))?;
        self.loader.named_files.push(path.clone());
        self.replace_files(vec![Arc::new(file)]);
        Ok(self.expect_file_id(&path))
    }

    /// Uses `text` for the file at `path`, which need not exist, until [`Self::discard_text`]. Parses no other file.
    pub fn set_text(&mut self, path: &Path, text: String) -> FileId {
        let path = self.to_absolute(path);
        let (origin, encoding) = match self.file_id(&path).map(|id| self.file(id)) {
            Some(old) => (old.origin, old.encoding),
            None => (FileOrigin::Discovered, Default::default()),
        };
        self.replace_files(vec![Arc::new(File::from_text(&path, origin, text, encoding))]);
        self.expect_file_id(&path)
    }

    /// Returns a copy in which only `files`, which are sorted and include all that they import, have imports.
    ///
    /// Programs that share a library are solved together. In the copy the other programs cost nothing, and their calls
    /// add no types to that library. File ids are unchanged, and only `files` should be checked.
    pub fn restrict_to_files(&self, files: &[FileId]) -> Self {
        let (project, is_kept) = (self.project(), |id: &FileId| files.binary_search(id).is_ok());
        if files.iter().all(|&id| project.importers(id).iter().all(is_kept)) {
            return self.clone();
        }
        let list_resolutions = |id| match project.import_resolutions(id) {
            resolutions if is_kept(&id) => resolutions.to_vec(),
            resolutions => vec![ImportResolution::Inactive; resolutions.len()],
        };
        let graph =
            ImportGraph { files: self.files().to_vec(), resolutions: self.file_ids().map(list_resolutions).collect() };
        let snapshot = Snapshot::new(self.root(), Arc::clone(&self.settings), Arc::clone(self.targets()), graph);
        Self { snapshot: Arc::new(snapshot), ..self.clone() }
    }

    /// [`Self::restrict_to_files`] for the programs that contain `id`.
    pub fn restrict_to_programs(&self, id: FileId) -> Self {
        self.restrict_to_files(self.project().program(id).files())
    }

    /// Reverts the file at `path` to its content on the disk.
    pub fn discard_text(&mut self, path: &Path) {
        let path = self.to_absolute(path);
        self.reload_files(|file| file.path() == path);
    }

    /// Reloads `changed_paths`, which were created, changed or deleted. Text in memory is preserved.
    pub fn refresh(&mut self, changed_paths: &[PathBuf]) {
        let changed_paths: FxHashSet<_> = changed_paths.iter().map(|path| self.to_absolute(path)).collect();
        let reload_file = |path: &PathBuf| {
            let old = self.file(self.file_id(path)?);
            if old.is_in_memory() { Some(Arc::clone(old)) } else { File::read(path, old.origin).ok().map(Arc::new) }
        };
        match changed_paths.iter().map(reload_file).collect() {
            Some(files) => self.replace_files(files),
            None => self.reload_files(|file| !file.is_in_memory() && changed_paths.contains(file.path())),
        }
    }

    /// Reloads the configuration and repeats discovery. Reads only files whose size or modification time changed.
    pub fn rescan(&mut self) {
        self.reload_files(|_| false);
    }

    pub(crate) fn load(loader: ProjectLoader, cached_files: &[Arc<File>]) -> Self {
        let (snapshot, skipped) = loader.load_snapshot(cached_files);
        Self { loader, snapshot: Arc::new(snapshot), skipped }
    }

    /// Inserts or replaces `new_files`. Imports are resolved again only if their results may change.
    pub(crate) fn replace_files(&mut self, new_files: Vec<Arc<File>>) {
        let mut files = self.files().to_vec();
        let mut is_graph_unchanged = true;
        for new in new_files {
            match search_by_path(&files, new.path()) {
                Ok(index) => {
                    is_graph_unchanged &= has_equal_imports(&files[index], &new);
                    files[index] = new;
                }
                Err(index) => {
                    files.insert(index, new);
                    is_graph_unchanged = false;
                }
            }
        }
        let settings = Arc::clone(&self.settings);
        self.snapshot = Arc::new(if is_graph_unchanged {
            let resolutions = self.file_ids().map(|id| self.project().import_resolutions(id).to_vec()).collect();
            Snapshot::new(self.root(), settings, Arc::clone(self.targets()), ImportGraph { files, resolutions })
        } else {
            self.loader.build_snapshot(settings, &files)
        });
    }

    /// Loads the project again, without reusing the files for which `is_outdated` returns true.
    fn reload_files(&mut self, is_outdated: impl Fn(&File) -> bool) {
        let cached_files: Vec<_> = self.files().iter().filter(|file| !is_outdated(file)).cloned().collect();
        *self = Self::load(self.loader.clone(), &cached_files);
    }

    fn to_absolute(&self, path: &Path) -> PathBuf {
        paths::to_absolute(path, self.root())
    }

    fn expect_file_id(&self, path: &Path) -> FileId {
        self.file_id(path).expect("text in memory and named files are always loaded")
    }
}

/// Whether two versions of a file agree in everything that import resolution and the targets depend on.
fn has_equal_imports(old: &File, new: &File) -> bool {
    fn iter_imports(file: &File) -> impl Iterator<Item = impl PartialEq> {
        let tree = file.tree();
        let imports = tree.imports().iter();
        imports.map(|import| (std::mem::discriminant(&import.kind), import.is_greybel_comment, tree.text(import.path)))
    }
    let get_attributes = |file: &File| (file.origin, file.is_analyzed(), file.greybel_directive.is_some());
    get_attributes(old) == get_attributes(new) && iter_imports(old).eq(iter_imports(new))
}
