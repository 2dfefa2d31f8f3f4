//! The cache that determines which files `bugs scan --quick` must analyze.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::PathBuf;

use ghlint_semantic::names;
use ghlint_workspace::{FileId, parallel};
use miette::Result;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::ReportStore;
use crate::Project;
use crate::support::{files, json_file};

/// For each source file, a hash of all inputs that its diagnostics depend on.
pub(super) struct ScanCache(Vec<(FileId, u64)>);

/// The hashes by path, each combined with the text of the file's reports.
#[derive(Default, Serialize, Deserialize)]
struct StoredCache {
    files: BTreeMap<String, u64>,
}

impl ScanCache {
    pub fn from_project(project: &Project) -> Result<Self> {
        let (workspace, analysis) = (&project.workspace, project.workspace.project());
        let texts =
            parallel::map(workspace.file_ids().collect(), |id| FxBuildHasher.hash_one(workspace.file(id).text()));
        let digest =
            |files: &[FileId]| FxBuildHasher.hash_one(files.iter().map(|id| texts[id.0 as usize]).collect::<Vec<_>>());
        // A file's diagnostics also depend on the names and classes that other programs define.
        let config = workspace.config_path().map(files::read_text).transpose()?;
        let get_file_traits = |id| {
            let reads_params = !analysis.semantic_index(id).params_uses.is_empty();
            (analysis.importers(id).is_empty(), analysis.has_top_level_effects(id), reads_params)
        };
        let file_traits: Vec<_> = workspace.file_ids().map(get_file_traits).collect();
        let settings =
            (env!("CARGO_PKG_VERSION"), config, format!("{:?}", project.options), format!("{:?}", workspace.targets()));
        let shared = FxBuildHasher.hash_one((
            settings,
            file_traits,
            analysis.name_index().compute_hash(),
            digest(analysis.name_index().files_defining_member(names::CLASS_ID)),
        ));
        // Types flow between all files of a component, also between two importers of one library.
        let mut component_digests = BTreeMap::new();
        let get_digest = |id| {
            let files = analysis.component_files(id);
            (id, *component_digests.entry(files[0]).or_insert_with(|| FxBuildHasher.hash_one((shared, digest(files)))))
        };
        Ok(Self(workspace.sources().into_iter().map(get_digest).collect()))
    }

    pub fn find_outdated_files(&self, project: &Project, store: &ReportStore) -> Result<Vec<FileId>> {
        // A corrupt cache causes a full scan, not an error.
        let saved: StoredCache = json_file::read_json(&get_cache_path(project)?).ok().flatten().unwrap_or_default();
        let current = self.combine_with_reports(project, store);
        let is_outdated = |&id: &FileId| {
            let name = project.workspace.name(id);
            saved.files.get(&name) != current.files.get(&name)
        };
        Ok(self.0.iter().map(|&(id, _)| id).filter(is_outdated).collect())
    }

    pub fn save(&self, project: &Project, store: &ReportStore) -> Result<()> {
        json_file::write_json(&get_cache_path(project)?, &self.combine_with_reports(project, store))
    }

    fn combine_with_reports(&self, project: &Project, store: &ReportStore) -> StoredCache {
        let mut files: BTreeMap<_, _> =
            self.0.iter().map(|&(id, digest)| (project.workspace.name(id), digest)).collect();
        for report in store.reports.values() {
            if let Some(digest) = report.get_field("path").and_then(|path| files.get_mut(&path)) {
                *digest = FxBuildHasher.hash_one((*digest, report.text()));
            }
        }
        StoredCache { files }
    }
}

fn get_cache_path(project: &Project) -> Result<PathBuf> {
    Ok(project.get_state_directory()?.join("scan.json"))
}
