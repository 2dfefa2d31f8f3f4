//! Checks, fixes or formats the paths of one command. They may belong to several projects.

mod job;
mod plan;
mod request;
mod result;

use rustc_hash::FxHashSet;

use self::job::Job;
pub use self::request::{FixMode, Input, Request, Task};
pub use self::result::Run;
use crate::{ProjectRoot, Workspace, parallel};

/// An error affects only the file that it is about. Under an invalid configuration, files are checked with the
/// defaults and none is fixed.
pub fn run(request: &Request) -> Run {
    let mut run = Run::default();
    let mut jobs = plan::plan_jobs(request, &mut run.errors);
    let mut started_projects = FxHashSet::default();
    while !jobs.is_empty() {
        // Outer projects go first, since they discover the nested projects that are to be checked in full.
        let projects = jobs.keys().filter(|project| project.is_project());
        let roots: FxHashSet<_> = projects.map(|project| project.root().to_owned()).collect();
        let is_outermost = |project: &ProjectRoot| !project.root().ancestors().skip(1).any(|path| roots.contains(path));
        let ready_jobs: Vec<_> = jobs.extract_if(.., |project, _| is_outermost(project)).collect();
        started_projects.extend(ready_jobs.iter().map(|(project, _)| project.clone()));
        for (result, nested_roots) in parallel::map(ready_jobs, |(project, job)| job.run(project, request)) {
            run.append(result);
            for root in nested_roots {
                let project = ProjectRoot::from_root(&root);
                if !started_projects.contains(&project) {
                    jobs.entry(project).or_default().directories.push(root);
                }
            }
        }
    }
    if let Some(Input { path: None, bytes }) = &request.input {
        let (workspace, id) = Workspace::from_snippet(&request.current_directory, "-", bytes, request.options.clone());
        run.errors.extend(workspace.config_error().cloned());
        let job = Job { stdin_path: Some(workspace.file(id).path().to_owned()), ..Job::default() };
        run.append(job.process_files(workspace, &[id], request));
    }
    run.sort_and_deduplicate();
    run
}
