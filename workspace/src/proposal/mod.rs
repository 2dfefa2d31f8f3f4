//! Derives a starting configuration from a project's files.

mod bundles;

use std::collections::{BTreeMap, BTreeSet};

use ghlint_semantic::{FileId, ImportResolution, spelling};

use crate::{Snapshot, TargetDecision};

/// Bounds the search for similar names, which compares each import with each file name.
const MAX_IMPORT_PROPOSALS: usize = 50;
const MAX_CANDIDATES: usize = 5;

#[derive(Debug)]
pub struct ConfigProposal {
    /// `None` if the project has no source, or has programs for both targets.
    pub target: Option<TargetDecision>,
    /// The paths from the root of the files that a bundler generated.
    pub bundles: Vec<String>,
    pub imports: Vec<ImportProposal>,
}

/// An import that does not resolve.
#[derive(Debug)]
pub struct ImportProposal {
    pub import_path: String,
    /// The paths from the root of the files with the same name or, without any, with the most similar name.
    pub candidates: Vec<String>,
}

impl Snapshot {
    pub fn propose_config(&self) -> ConfigProposal {
        let bundles = bundles::find_bundles(self);
        let mut sources = self.sources();
        sources.retain(|&id| self.file(id).is_analyzed() && bundles.binary_search(&id).is_err());
        let has_one_target = sources.windows(2).all(|pair| self.target(pair[0]).target == self.target(pair[1]).target);
        ConfigProposal {
            target: sources.first().filter(|_| has_one_target).map(|&id| self.target(id).clone()),
            bundles: bundles.into_iter().map(|id| self.name(id)).collect(),
            imports: self.propose_import_paths(&sources),
        }
    }

    fn propose_import_paths(&self, sources: &[FileId]) -> Vec<ImportProposal> {
        let mut paths_by_stem = BTreeMap::<String, Vec<String>>::new();
        let mut unresolved_paths = BTreeSet::new();
        for &id in sources {
            let (name, tree) = (self.name(id), self.file(id).tree());
            paths_by_stem.entry(extract_stem(&name)).or_default().push(name);
            for (import, resolution) in tree.imports().iter().zip(self.project().import_resolutions(id)) {
                if matches!(resolution, ImportResolution::Missing | ImportResolution::Ambiguous) {
                    unresolved_paths.insert(tree.text(import.path).replace('\\', "/"));
                }
            }
        }
        let propose_import = |import_path: String| {
            let stem = extract_stem(&import_path);
            let find_similar =
                || paths_by_stem.get(spelling::find_best_match(&stem, paths_by_stem.keys().map(String::as_str))?);
            let candidates = paths_by_stem.get(&stem).or_else(find_similar).into_iter().flatten();
            ImportProposal { import_path, candidates: candidates.take(MAX_CANDIDATES).cloned().collect() }
        };
        unresolved_paths
            .into_iter()
            .filter(|path| !path.is_empty())
            .take(MAX_IMPORT_PROPOSALS)
            .map(propose_import)
            .collect()
    }
}

/// The file name of `path`, in lower case and without its extension.
fn extract_stem(path: &str) -> String {
    std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}
