//! The connected components of the import graph, and their solutions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::batches::{Batch, divide_component};
use crate::cache::Cache;
use crate::program::find_reachable_files;
use crate::solver::{self, Solution};
use crate::{FileId, ImportResolution, Project};

pub(crate) struct Components {
    /// For each file, an index into `batches`.
    index_by_file: Vec<u32>,
    batches: Vec<CachedBatch>,
}

struct CachedBatch {
    batch: Batch,
    /// The sorted files of the component that it belongs to.
    component: Arc<[FileId]>,
    solution: Cache<Solution>,
    should_keep_solution: AtomicBool,
}

impl Components {
    pub fn from_project(project: &Project) -> Self {
        let mut index_by_file = vec![u32::MAX; project.files().count()];
        let mut batches = Vec::new();
        for file in project.files() {
            if index_by_file[file.0 as usize] != u32::MAX {
                continue;
            }
            let component: Arc<[FileId]> = Arc::from(find_reachable_files(&[file], |file| {
                let imports = project.import_resolutions(file).iter().filter_map(ImportResolution::file);
                imports.chain(project.importers(file).iter().copied())
            }));
            for batch in divide_component(project, &component) {
                batch.own_files.iter().for_each(|member| index_by_file[member.0 as usize] = batches.len() as u32);
                let (component, should_keep_solution) = (Arc::clone(&component), AtomicBool::new(component.len() > 1));
                batches.push(CachedBatch { batch, component, solution: Cache::default(), should_keep_solution });
            }
        }
        Self { index_by_file, batches }
    }

    fn get(&self, file: FileId) -> &CachedBatch {
        &self.batches[self.index_by_file[file.0 as usize] as usize]
    }

    pub fn files(&self, file: FileId) -> &[FileId] {
        &self.get(file).component
    }

    pub fn batch(&self, file: FileId) -> &Batch {
        &self.get(file).batch
    }

    pub fn keep_solution(&self, file: FileId) {
        self.get(file).should_keep_solution.store(true, Ordering::Relaxed);
    }

    pub fn has_solution(&self, file: FileId) -> bool {
        self.get(file).solution.is_ready()
    }

    /// The solution of the batch of `file`. By default that of a single file is not kept, since only its own check
    /// needs it.
    pub fn solve(&self, project: &Project, file: FileId) -> Arc<Solution> {
        let CachedBatch { batch, solution, should_keep_solution, .. } = self.get(file);
        let solve = || solver::solve(project, batch);
        if should_keep_solution.load(Ordering::Relaxed) { solution.get_or_init(solve) } else { Arc::new(solve()) }
    }

    pub fn drop_solution(&self, file: FileId) {
        self.get(file).solution.clear();
    }
}
