//! Finds the file that an in-game path most likely refers to.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::config::ResolvedSettings;
use crate::source::FileOrigin;
use crate::{File, paths};

/// Enough to detect a tie between the best two after the importer itself is skipped.
const MAX_CANDIDATES_PER_DIRECTORY: usize = 3;

/// The files of a project by the suffixes of their paths, in lower case and without the extension:
/// `lib/Net.src` is listed under `net` and `lib/net`.
pub(super) struct SuffixIndex<'a> {
    files_by_suffix: FxHashMap<String, Vec<&'a Path>>,
    /// Each query is ranked once, however many files import by it.
    rankings: RefCell<FxHashMap<Query, Ranking<'a>>>,
    settings: &'a ResolvedSettings,
}

pub(super) enum SuffixMatch {
    Unique(PathBuf),
    Ambiguous,
}

#[derive(PartialEq, Eq, Hash)]
struct Query {
    suffix: String,
    /// The last component of the import's path, as written.
    file_name: String,
    includes_build_artifacts: bool,
}

/// The shallowest candidates under each directory, by whether they have the exact file name and by the directory.
type Ranking<'a> = FxHashMap<(bool, &'a Path), Vec<&'a Path>>;

impl<'a> SuffixIndex<'a> {
    pub fn new(root: &Path, settings: &'a ResolvedSettings, files: &'a [Arc<File>]) -> Self {
        let mut files_by_suffix = FxHashMap::<_, Vec<_>>::default();
        for file in files.iter().filter(|file| file.is_analyzed() && file.origin != FileOrigin::Imported) {
            for suffix in iter_path_suffixes(strip_extension(&paths::to_relative(file.path(), root).to_lowercase())) {
                files_by_suffix.entry(suffix.to_owned()).or_default().push(file.path());
            }
        }
        Self { files_by_suffix, rankings: RefCell::default(), settings }
    }

    /// Among the files that share the longest suffix with `import_path`, prefers a source to a build artifact,
    /// the exact name to another letter case or extension, and then the file nearest to `importer`.
    pub fn find_match(&self, import_path: &str, importer: &Path) -> Option<SuffixMatch> {
        let (file_name, lowercase_path) = (import_path.rsplit('/').next()?, import_path.to_lowercase());
        let search = |includes_build_artifacts| {
            iter_path_suffixes(strip_extension(&lowercase_path)).find_map(|suffix| {
                let files = self.files_by_suffix.get(suffix)?;
                let query = Query { suffix: suffix.into(), file_name: file_name.into(), includes_build_artifacts };
                let mut rankings = self.rankings.borrow_mut();
                find_best_match(
                    rankings.entry(query).or_insert_with_key(|query| self.rank_files(files, query)),
                    importer,
                )
            })
        };
        search(self.settings.is_build_artifact(importer)).or_else(|| search(true))
    }

    fn rank_files(&self, files: &[&'a Path], query: &Query) -> Ranking<'a> {
        let mut files = files.to_vec();
        files.retain(|file| query.includes_build_artifacts || !self.settings.is_build_artifact(file));
        files.sort_by_cached_key(|file| get_depth(file));
        let mut ranking = Ranking::default();
        for file in files {
            for directory in file.ancestors().skip(1) {
                let candidates = ranking.entry((file.ends_with(&query.file_name), directory)).or_default();
                if candidates.len() < MAX_CANDIDATES_PER_DIRECTORY {
                    candidates.push(file);
                }
            }
        }
        ranking
    }
}

fn find_best_match(ranking: &Ranking, importer: &Path) -> Option<SuffixMatch> {
    let iter_keys = |is_exact| importer.ancestors().skip(1).map(move |directory| (is_exact, directory));
    iter_keys(true).chain(iter_keys(false)).find_map(|key| {
        let mut candidates = ranking.get(&key)?.iter().copied().filter(|&file| file != importer);
        let best = candidates.next()?;
        let is_tie = candidates.next().is_some_and(|second| get_depth(second) == get_depth(best));
        Some(if is_tie { SuffixMatch::Ambiguous } else { SuffixMatch::Unique(best.to_owned()) })
    })
}

fn get_depth(path: &Path) -> usize {
    path.components().count()
}

/// `path` and each suffix of it that starts after a `/`, longest first.
pub(super) fn iter_path_suffixes(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
        .filter(|suffix| !suffix.is_empty() && !suffix.starts_with('/'))
}

fn strip_extension(path: &str) -> &str {
    paths::SOURCE_EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension)).unwrap_or(path)
}
