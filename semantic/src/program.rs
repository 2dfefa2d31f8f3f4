use rustc_hash::FxHashSet;

use crate::{FileId, ImportResolution, Project, ScopeId};

/// The files that share a global scope with some file: it, its importers, and all that they import.
#[derive(Debug)]
pub struct Program {
    /// Sorted.
    files: Vec<FileId>,
    /// The files that no other file imports. In an import cycle, all of its files.
    entry_files: Vec<FileId>,
    /// The known start of each computed name that a global is assigned by.
    dynamic_global_prefixes: FxHashSet<Box<str>>,
    /// An import refers to code that is not in the project.
    pub is_incomplete: bool,
    /// Globals are assigned through computed keys.
    pub has_dynamic_globals: bool,
    /// The map of globals escapes, so a member that is assigned on any map may be a global.
    pub exposes_globals: bool,
    /// That map is passed on or stored, so a computed key of any map may assign a global.
    pub aliases_globals: bool,
}

impl Program {
    pub(crate) fn from_roots(project: &Project, roots: &[FileId]) -> Self {
        let files = find_reachable_files(roots, |file| {
            project.import_resolutions(file).iter().filter_map(ImportResolution::file)
        });
        let top_levels = || files.iter().map(|&file| &project.semantic_index(file)[ScopeId::GLOBAL]);
        Self {
            is_incomplete: files.iter().any(|&file| has_unresolved_import(project, file)),
            has_dynamic_globals: top_levels().any(|scope| scope.has_dynamic_bindings),
            exposes_globals: top_levels().any(|scope| scope.has_escaped),
            aliases_globals: top_levels().any(|scope| scope.is_aliased),
            entry_files: roots.to_vec(),
            dynamic_global_prefixes: (files.iter())
                .flat_map(|&file| project.semantic_index(file).dynamic_global_prefixes.iter().cloned())
                .collect(),
            files,
        }
    }

    pub fn files(&self) -> &[FileId] {
        &self.files
    }

    pub fn entry_files(&self) -> &[FileId] {
        &self.entry_files
    }

    /// Whether an entry file runs code, as opposed to a library that only defines names.
    pub fn has_entry_point(&self, project: &Project) -> bool {
        self.entry_files.iter().any(|&file| project.has_top_level_effects(file))
    }

    /// Whether an unresolved import or a computed key may define a global called `name`.
    pub fn may_define_dynamically(&self, name: &str) -> bool {
        let mut prefixes = (0..=name.len()).filter_map(|length| name.get(..length));
        self.is_incomplete
            || self.has_dynamic_globals && prefixes.any(|prefix| self.dynamic_global_prefixes.contains(prefix))
    }

    pub fn contains(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }

    /// Iterates over those of the sorted `files` that belong to the program. It walks only the shorter list.
    pub(crate) fn intersect_files<'a>(&'a self, files: &'a [FileId]) -> impl Iterator<Item = FileId> + 'a {
        let program_files = self.files.as_slice();
        let (short, long) =
            if program_files.len() < files.len() { (program_files, files) } else { (files, program_files) };
        short.iter().copied().filter(|file| long.binary_search(file).is_ok())
    }
}

/// A relative path that matches only by suffix counts as unresolved, since it may refer to another file.
fn has_unresolved_import(project: &Project, file: FileId) -> bool {
    let tree = project.tree(file);
    project.import_resolutions(file).iter().zip(tree.imports()).any(|(resolution, import)| {
        resolution.is_unresolved()
            || matches!(resolution, ImportResolution::SuffixMatch { .. }) && tree.text(import.path).starts_with('.')
    })
}

/// Returns the sorted files that are reachable from `from` along the edges `next`, including `from`.
pub(crate) fn find_reachable_files<I: Iterator<Item = FileId>>(
    from: &[FileId],
    next: impl Fn(FileId) -> I,
) -> Vec<FileId> {
    let mut seen: FxHashSet<FileId> = from.iter().copied().collect();
    let mut files = from.to_vec();
    let mut visited_count = 0;
    while let Some(&file) = files.get(visited_count) {
        files.extend(next(file).filter(|&file| seen.insert(file)));
        visited_count += 1;
    }
    files.sort_unstable();
    files
}
