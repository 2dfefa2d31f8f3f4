//! Divides a component of the import graph into the sets of files that are solved together.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::find_reachable_files;
use crate::{FileId, ImportResolution, Project};

/// A component of at most this many bytes is one batch. The game's limit for one program is half of it.
const MAX_COMPONENT_BYTES: usize = 8_000_000;
/// A batch of a larger component takes further programs until this many of its bytes are in no earlier batch.
const MIN_BATCH_BYTES: usize = 500_000;

/// Both lists are sorted.
pub(crate) struct Batch {
    /// The files whose model comes from this batch.
    pub own_files: Vec<FileId>,
    /// `own_files`, and all that they import.
    pub solved_files: Vec<FileId>,
    /// Other batches have the importers of its files, so their parameters and globals are unknown.
    pub lacks_importers: bool,
}

/// Divides the sorted `component`, so that the memory for solving it does not grow with the number of its programs.
pub(crate) fn divide_component(project: &Project, component: &[FileId]) -> Vec<Batch> {
    let count_bytes = |files: &[FileId]| files.iter().map(|&file| project.tree(file).source().len()).sum::<usize>();
    let byte_count = count_bytes(component);
    let groups = (byte_count > MAX_COMPONENT_BYTES).then(|| group_programs(project, component));
    let Some(groups) = groups.filter(|groups| groups.iter().all(|files| 2 * count_bytes(files) < byte_count)) else {
        return vec![Batch { own_files: component.to_vec(), solved_files: component.to_vec(), lacks_importers: false }];
    };
    let mut group_counts = FxHashMap::<FileId, u32>::default();
    groups.iter().flatten().for_each(|&file| *group_counts.entry(file).or_default() += 1);
    let select_files = |files: &[FileId], is_shared: bool| -> Vec<FileId> {
        files.iter().copied().filter(|file| (group_counts[file] > 1) == is_shared).collect()
    };
    let libraries = select_files(component, true);
    let to_batch = |files: Vec<FileId>| Batch {
        own_files: select_files(&files, false),
        solved_files: files,
        lacks_importers: false,
    };
    let library_batch = Batch { own_files: libraries.clone(), solved_files: libraries, lacks_importers: true };
    groups.into_iter().map(to_batch).chain([library_batch]).collect()
}

/// Returns the sorted files of consecutive programs. At most half of the bytes of a group, other than the last, are in
/// earlier ones too.
fn group_programs(project: &Project, component: &[FileId]) -> Vec<Vec<FileId>> {
    let (mut groups, mut group, mut grouped_files) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let (mut new_byte_count, mut repeated_byte_count) = (0, 0);
    // A cycle of imports may have no entry file.
    let entry_files = component.iter().filter(|&&file| project.importers(file).is_empty());
    for &root in entry_files.chain(component) {
        if grouped_files.contains(&root) {
            continue;
        }
        if new_byte_count >= MIN_BATCH_BYTES.max(repeated_byte_count) {
            groups.push(std::mem::take(&mut group));
            (new_byte_count, repeated_byte_count) = (0, 0);
        }
        let iter_new_imports = |file| {
            let imports = project.import_resolutions(file).iter().filter_map(ImportResolution::file);
            imports.filter(|import| !group.contains(import))
        };
        for file in find_reachable_files(&[root], iter_new_imports) {
            group.insert(file);
            let total = if grouped_files.insert(file) { &mut new_byte_count } else { &mut repeated_byte_count };
            *total += project.tree(file).source().len();
        }
    }
    let sort_files = |group: FxHashSet<FileId>| {
        let mut files = Vec::from_iter(group);
        files.sort_unstable();
        files
    };
    groups.into_iter().chain([group]).map(sort_files).collect()
}
