//! Finds the file that one import refers to.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ghlint_parser::{Import, ImportKind};

use super::suffix_index::{SuffixIndex, SuffixMatch, iter_path_suffixes};
use crate::config::ResolvedSettings;
use crate::source::search_by_path;
use crate::{File, paths};

/// A longer import is reported as missing, since searching for each of its suffixes would be slow.
const MAX_PATH_BYTES: usize = 1024;

/// A [`ghlint_semantic::ImportResolution`] that has a path in place of a file ID.
pub(super) enum PathResolution {
    Found(PathBuf, MatchKind),
    Ambiguous,
    Missing,
    Inactive,
}

#[derive(Clone, Copy)]
pub(super) enum MatchKind {
    Exact,
    WithExtension(&'static str),
    Suffix,
}

pub(super) struct ImportResolver<'a> {
    root: &'a Path,
    settings: &'a ResolvedSettings,
    /// Sorted by path.
    files: &'a [Arc<File>],
    suffix_index: OnceCell<SuffixIndex<'a>>,
}

impl<'a> ImportResolver<'a> {
    pub fn new(root: &'a Path, settings: &'a ResolvedSettings, files: &'a [Arc<File>]) -> Self {
        Self { root, settings, files, suffix_index: OnceCell::new() }
    }

    pub fn resolve_import(&self, importer: &File, import: &Import) -> PathResolution {
        let text = importer.tree().text(import.path);
        if text.is_empty() || text.len() > MAX_PATH_BYTES {
            return PathResolution::Missing;
        }
        let (import_path, importer) = (text.replace('\\', "/"), importer.path());
        // A `#` line with the file's own name is a header comment.
        if import.kind == ImportKind::Preprocessor && Path::new(&import_path).file_name() == importer.file_name() {
            return PathResolution::Inactive;
        }
        let direct_match = self.find_mapped(&import_path).or_else(|| self.find_relative(&import_path, importer));
        if let Some((path, match_kind)) = direct_match {
            return PathResolution::Found(path, match_kind);
        }
        let suffix_index = self.suffix_index.get_or_init(|| SuffixIndex::new(self.root, self.settings, self.files));
        let path = match suffix_index.find_match(&import_path, importer) {
            Some(SuffixMatch::Ambiguous) => return PathResolution::Ambiguous,
            Some(SuffixMatch::Unique(path)) => Some(path),
            None => self.find_undiscovered(&import_path, importer),
        };
        path.map_or(PathResolution::Missing, |path| PathResolution::Found(path, MatchKind::Suffix))
    }

    /// Applies the longest entry of `import-paths` that is a prefix of `import_path` and leads to a file.
    fn find_mapped(&self, import_path: &str) -> Option<(PathBuf, MatchKind)> {
        self.settings.config.import_paths.iter().rev().find_map(|(in_game_prefix, local_prefix)| {
            let remainder = Path::new(import_path).strip_prefix(in_game_prefix).ok()?;
            self.find_file(&paths::to_absolute(&local_prefix.as_path().join(remainder), self.root))
        })
    }

    fn find_relative(&self, import_path: &str, importer: &Path) -> Option<(PathBuf, MatchKind)> {
        if import_path.starts_with('/') {
            return None;
        }
        self.find_file(&paths::to_absolute(Path::new(import_path), paths::get_parent_directory(importer)))
    }

    /// Searches the disk for a file that is ignored, has another extension, or is next to a file with no project.
    fn find_undiscovered(&self, import_path: &str, importer: &Path) -> Option<PathBuf> {
        let directories = [paths::get_parent_directory(importer), self.root];
        iter_path_suffixes(import_path)
            .flat_map(|suffix| directories.map(|directory| paths::to_absolute(Path::new(suffix), directory)))
            .filter_map(|candidate| self.find_file(&candidate))
            .map(|(path, _)| path)
            .find(|path| path != importer)
    }

    /// The loaded or saved file at `path`, or at `path` with a source extension appended.
    fn find_file(&self, path: &Path) -> Option<(PathBuf, MatchKind)> {
        let find = |path: &Path| match search_by_path(self.files, path) {
            Ok(_) => Some(path.to_owned()),
            Err(_) => path.is_file().then(|| correct_letter_case(path, self.root)),
        };
        find(path).map(|path| (path, MatchKind::Exact)).or_else(|| {
            paths::SOURCE_EXTENSIONS.into_iter().find_map(|extension| {
                let mut candidate = path.as_os_str().to_owned();
                candidate.push(extension);
                Some((find(candidate.as_ref())?, MatchKind::WithExtension(extension)))
            })
        })
    }
}

/// Returns `path` in the letter case that is stored on disk, so that a case-insensitive file system does not load one
/// file twice. The components that `path` shares with `root` are kept.
fn correct_letter_case(path: &Path, root: &Path) -> PathBuf {
    let shared_count = path.iter().zip(root).take_while(|(name, root_name)| name == root_name).count();
    let canonical = path.canonicalize().unwrap_or_default();
    let mut names = Vec::from_iter(path);
    for (name, stored_name) in names[shared_count..].iter_mut().rev().zip(canonical.iter().rev()) {
        if name.to_string_lossy().to_lowercase() == stored_name.to_string_lossy().to_lowercase() {
            *name = stored_name;
        }
    }
    names.into_iter().collect()
}
