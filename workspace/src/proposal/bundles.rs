//! Detects generated files by the lines that they share with their sources. A minified bundle shares none.

use ghlint_semantic::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Snapshot;

/// Shorter lines, such as `end function`, occur in unrelated files.
const MIN_LINE_LENGTH: usize = 12;
/// A line in more files is an idiom. The limit also keeps the comparison linear.
const MAX_FILES_PER_LINE: usize = 16;
const MIN_SHARED_LINES: usize = 3;
/// The share of a source's lines that a bundle contains, and of a bundle's lines that come from sources.
const MIN_SHARED_PERCENT: usize = 80;

/// Returns, in ascending order, the files that consist of other files: of a source and a file that it imports, or of
/// any source if the file is a build artifact. A file that a source imports is never a bundle.
pub(super) fn find_bundles(snapshot: &Snapshot) -> Vec<FileId> {
    let mut files_by_line = FxHashMap::<String, Vec<FileId>>::default();
    for id in snapshot.list_checked_files() {
        let lines = snapshot.file(id).text().lines().map(|line| String::from_iter(line.split_whitespace()));
        for line in lines.filter(|line| is_distinctive(line)) {
            let files = files_by_line.entry(line).or_default();
            if files.last() != Some(&id) {
                files.push(id);
            }
        }
    }
    let mut line_owners = FxHashMap::<FileId, Vec<&[FileId]>>::default();
    for files in files_by_line.values().filter(|files| files.len() <= MAX_FILES_PER_LINE) {
        files.iter().for_each(|&id| line_owners.entry(id).or_default().push(files));
    }
    let iter_imports = |id| snapshot.project().import_resolutions(id).iter().filter_map(|import| import.file());
    let imported: FxHashSet<_> = snapshot.sources().into_iter().flat_map(iter_imports).collect();
    let is_bundle = |&id: &FileId| {
        let Some(lines) = line_owners.get(&id) else { return false };
        let mut shared_counts = FxHashMap::<FileId, usize>::default();
        for &other in lines.iter().copied().flatten().filter(|&&other| other != id) {
            *shared_counts.entry(other).or_default() += 1;
        }
        shared_counts
            .retain(|other, count| !snapshot.is_build_artifact(*other) && is_most(*count, line_owners[other].len()));
        let is_contained = |other: &FileId| shared_counts.contains_key(other);
        let copied_count = lines.iter().filter(|files| files.iter().any(is_contained)).count();
        let has_inlined_import = iter_imports(id).next().is_none()
            && shared_counts.keys().any(|&other| iter_imports(other).any(|import| is_contained(&import)));
        copied_count >= MIN_SHARED_LINES
            && is_most(copied_count, lines.len())
            && (has_inlined_import || snapshot.is_build_artifact(id))
    };
    snapshot.list_checked_files().into_iter().filter(|id| !imported.contains(id) && is_bundle(id)).collect()
}

/// Whether `line`, which has no whitespace, identifies its file. A bundler removes comments and imports.
fn is_distinctive(line: &str) -> bool {
    line.len() >= MIN_LINE_LENGTH && !["//", "#", "import_code"].iter().any(|prefix| line.starts_with(prefix))
}

fn is_most(count: usize, total: usize) -> bool {
    100 * count >= MIN_SHARED_PERCENT * total
}
