//! Groups the requested paths by project.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::Request;
use super::job::Job;
use crate::{Error, ProjectRoot, paths};

/// Appends to `errors` for each path that cannot be read.
pub(super) fn plan_jobs(request: &Request, errors: &mut Vec<Error>) -> BTreeMap<ProjectRoot, Job> {
    let current_directory = request.current_directory.as_path();
    let (mut files, mut directories) = (Vec::new(), Vec::new());
    for path in request.paths.iter().map(|path| paths::to_absolute(path, current_directory)) {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => directories.push(path),
            Ok(_) => files.push(path),
            Err(cause) => errors.push(Error::from_read(&path, cause)),
        }
    }
    let stdin_path = request.input.as_ref().and_then(|input| input.path.as_ref());
    let stdin_path = stdin_path.map(|path| paths::to_absolute(path, current_directory));
    files.extend(stdin_path.clone());

    let mut cached_roots = FxHashMap::default();
    let mut find_root = |directory: &Path| {
        let search = || ProjectRoot::find_root(directory, Some(current_directory), &directories);
        cached_roots.entry(directory.to_owned()).or_insert_with(search).clone()
    };
    let mut jobs = BTreeMap::<ProjectRoot, Job>::new();
    for directory in &directories {
        let project_root = ProjectRoot::from_root(find_root(directory).as_deref().unwrap_or(directory));
        jobs.entry(project_root).or_default().directories.push(directory.clone());
    }
    for file in files {
        let root = find_root(paths::get_parent_directory(&file));
        let job = jobs.entry(ProjectRoot::from_root_or_file(root.as_deref(), &file)).or_default();
        if stdin_path.as_ref() == Some(&file) {
            job.stdin_path = Some(file.clone());
        }
        job.files.insert(file);
    }
    jobs
}
