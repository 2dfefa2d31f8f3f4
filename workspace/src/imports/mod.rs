//! Resolves every import of a project, and loads the files that are reachable only through imports.

mod resolver;
mod suffix_index;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ghlint_parser::ImportKind;
use ghlint_semantic::{FileId, ImportResolution, Target};
use rustc_hash::FxHashSet;

use self::resolver::{ImportResolver, MatchKind, PathResolution};
use crate::config::ResolvedSettings;
use crate::discovery::ProjectKind;
use crate::source::search_by_path;
use crate::{File, ProjectRoot, parallel, paths};

pub(crate) struct ImportGraph {
    /// Sorted by path.
    pub files: Vec<Arc<File>>,
    /// For each file, the resolution of each of its imports.
    pub resolutions: Vec<Vec<ImportResolution>>,
}

impl ImportGraph {
    /// Follows the imports of `initial_files`, which are sorted by path. `load_file` provides any other file.
    pub fn build(
        project_root: &ProjectRoot,
        settings: &ResolvedSettings,
        initial_files: &[Arc<File>],
        load_file: impl Fn(&Path) -> Option<Arc<File>> + Send + Sync,
    ) -> Self {
        let resolver = ImportResolver::new(project_root.root(), settings, initial_files);
        let mut resolved_files: Vec<(Arc<File>, Vec<PathResolution>)> = Vec::with_capacity(initial_files.len());
        let mut seen_paths = FxHashSet::<PathBuf>::default();
        let mut pending_files = initial_files.to_vec();
        while !pending_files.is_empty() {
            let mut paths_to_load = Vec::new();
            for file in pending_files {
                let resolutions: Vec<_> =
                    file.tree().imports().iter().map(|import| resolver.resolve_import(&file, import)).collect();
                for resolution in &resolutions {
                    if let PathResolution::Found(path, _) = resolution
                        && search_by_path(initial_files, path).is_err()
                        && seen_paths.insert(path.clone())
                        && may_load(project_root, path)
                    {
                        paths_to_load.push(path.clone());
                    }
                }
                resolved_files.push((file, resolutions));
            }
            pending_files = parallel::map(paths_to_load, |path| load_file(&path)).into_iter().flatten().collect();
        }
        resolved_files.sort_by(|(left, _), (right, _)| left.path().as_os_str().cmp(right.path().as_os_str()));
        let (files, path_resolutions): (Vec<_>, Vec<_>) = resolved_files.into_iter().unzip();
        let convert_resolutions = |(importer, resolutions): (&Arc<File>, Vec<_>)| {
            resolutions.into_iter().map(|resolution| to_import_resolution(resolution, importer, &files)).collect()
        };
        let resolutions = files.iter().zip(path_resolutions).map(convert_resolutions).collect();
        Self { files, resolutions }
    }

    /// Each target treats the other's imports in comments as plain comments.
    pub fn deactivate_comment_imports(&mut self, get_target: impl Fn(&Path) -> Target) {
        let files = self.files.iter().zip(&mut self.resolutions);
        for (file, resolutions) in files.filter(|(_, resolutions)| !resolutions.is_empty()) {
            let target = get_target(file.path());
            for (import, resolution) in file.tree().imports().iter().zip(resolutions) {
                let is_comment = match target {
                    Target::Game => import.is_greybel_comment,
                    Target::Greybel => import.kind == ImportKind::CodeInComment,
                };
                if is_comment {
                    *resolution = ImportResolution::Inactive;
                }
            }
        }
    }
}

/// A project cannot import a hidden file or one outside its root, since loaded text may appear in a report or a
/// prompt. A single file has no root, and may import any GreyScript file.
fn may_load(project_root: &ProjectRoot, path: &Path) -> bool {
    let Ok(real_path) = path.canonicalize() else { return false };
    let real_root = project_root.root().canonicalize().ok();
    match (&project_root.kind, real_root.and_then(|root| real_path.strip_prefix(root).ok())) {
        (_, Some(relative_path)) => paths::is_source(&real_path) || !paths::is_hidden(relative_path),
        (ProjectKind::SingleFile(_), None) => paths::is_source(&real_path),
        (_, None) => false,
    }
}

fn to_import_resolution(resolution: PathResolution, importer: &File, files: &[Arc<File>]) -> ImportResolution {
    let (path, match_kind) = match resolution {
        PathResolution::Found(path, match_kind) => (path, match_kind),
        PathResolution::Ambiguous => return ImportResolution::Ambiguous,
        PathResolution::Missing => return ImportResolution::Missing,
        PathResolution::Inactive => return ImportResolution::Inactive,
    };
    let Some(index) = search_by_path(files, &path).ok().filter(|&index| files[index].is_analyzed()) else {
        return ImportResolution::Unanalyzed;
    };
    let file = FileId(index as u32);
    match match_kind {
        MatchKind::Exact => ImportResolution::File(file),
        MatchKind::WithExtension(extension) => ImportResolution::WithExtension { file, extension },
        MatchKind::Suffix => {
            let path = paths::to_relative(&path, paths::get_parent_directory(importer.path())).into();
            ImportResolution::SuffixMatch { file, path }
        }
    }
}
