//! Checks, fixes or formats the requested files of one project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ghlint_lints::Diagnostic;
use ghlint_semantic::FileId;
use rustc_hash::FxHashSet;

use super::{FixMode, Request, Run, Task};
use crate::fix::{add_ignore_comments, ids, remove_abandoned_files};
use crate::project::ProjectLoader;
use crate::source::FileOrigin;
use crate::{File, FileChange, FormatOutcome, ProjectRoot, SkipReason, Workspace, parallel};

/// The requested paths in one project.
#[derive(Default)]
pub(super) struct Job {
    pub files: FxHashSet<PathBuf>,
    pub directories: Vec<PathBuf>,
    /// The file whose content standard input replaces.
    pub stdin_path: Option<PathBuf>,
}

impl Job {
    /// Also returns the roots of the nested projects under `self.directories`.
    pub fn run(self, project_root: ProjectRoot, request: &Request) -> (Run, Vec<PathBuf>) {
        let loader = ProjectLoader {
            named_files: self.files.iter().cloned().collect(),
            named_directories: self.directories.clone(),
            ..ProjectLoader::new(project_root, request.options.clone())
        };
        let stdin_file = (self.stdin_path.as_ref().zip(request.input.as_ref()))
            .map(|(path, input)| Arc::new(File::from_bytes(path, FileOrigin::Named, &input.bytes)));
        let workspace = Workspace::load(loader, stdin_file.as_slice());

        let should_check =
            |path: &Path| self.contains_path(path) && !(request.force_exclude && workspace.is_excluded(path));
        let mut selected = workspace.list_checked_files();
        selected.retain(|&id| should_check(workspace.file(id).path()));
        let filter_requested =
            |paths: &[PathBuf]| paths.iter().filter(|path| self.contains_path(path)).cloned().collect();
        let nested_roots = filter_requested(workspace.nested_projects());
        let skipped_links = filter_requested(workspace.skipped_links());
        let read_errors = workspace.errors().iter().filter(|error| self.contains_path(error.path()));
        let errors: Vec<_> = workspace.config_error().into_iter().chain(read_errors).cloned().collect();
        let mut run = Run { skipped_links, ..self.process_files(workspace, &selected, request) };
        run.errors.extend(errors);
        (run, nested_roots)
    }

    /// Performs `request.task` on the `selected` files.
    pub fn process_files(&self, mut workspace: Workspace, selected: &[FileId], request: &Request) -> Run {
        let paths = selected.iter().map(|&id| workspace.file(id).path());
        let excluded_from_fix =
            paths.filter(|path| self.is_unnamed_artifact(&workspace, path)).map(Path::to_owned).collect();
        let mut run = Run { excluded_from_fix, ..Run::default() };
        if request.task == Task::Format {
            self.format_files(&workspace, selected, request, &mut run);
        } else if request.fix == FixMode::Off || workspace.config_error().is_some() {
            run.reports = workspace.check_files_once(selected);
        } else if request.task == Task::AddIgnores {
            self.add_ignores(&mut workspace, selected, request, &mut run);
        } else {
            self.fix_files(&mut workspace, selected, request, &mut run);
        }
        run.workspaces.push(workspace);
        run
    }

    fn fix_files(&self, workspace: &mut Workspace, selected: &[FileId], request: &Request, run: &mut Run) {
        let is_fixable = |diagnostic: &Diagnostic| {
            request.is_severe_enough(diagnostic)
                && (diagnostic.has_safe_fix() || request.unsafe_fixes && diagnostic.fix.is_some())
        };
        let paths: Vec<_> = selected.iter().map(|&id| workspace.file(id).path().to_owned()).collect();
        self.remove_abandoned_files(&paths, request);
        let result = workspace
            .fix_where(selected, |report, diagnostic| is_fixable(diagnostic) && !run.is_excluded_from_fix(report));
        run.reports = result.reports;
        let unwritten_files = self.write_changes(result.changes, request, run);
        if !unwritten_files.is_empty() {
            workspace.replace_files(unwritten_files);
            run.reports = workspace.check_files(&ids(workspace, &paths));
        }
        let artifacts = run.reports.iter().filter(|report| run.is_excluded_from_fix(report));
        let unfixed = artifacts.filter(|report| report.diagnostics.iter().any(is_fixable));
        run.unfixed_build_artifacts = unfixed.map(|report| report.path().to_owned()).collect();
    }

    /// Changes nothing if the configured baseline cannot be read, since its diagnostics would get comments too.
    fn add_ignores(&self, workspace: &mut Workspace, selected: &[FileId], request: &Request, run: &mut Run) {
        let paths: Vec<_> = selected.iter().map(|&id| workspace.file(id).path().to_owned()).collect();
        if workspace.baseline_error().is_none() {
            let changes = parallel::map(workspace.check_files(selected), |mut report| {
                report.apply_configured_baseline();
                report.diagnostics.retain(|diagnostic| request.is_severe_enough(diagnostic));
                add_ignore_comments(&report).filter(|_| !run.is_excluded_from_fix(&report))
            });
            self.write_changes(changes.into_iter().flatten().collect(), request, run);
            workspace.pin_targets();
            workspace.replace_files(run.changes.iter().map(|change| Arc::clone(&change.after)).collect());
        }
        run.reports = workspace.check_files(&ids(workspace, &paths));
    }

    /// Formats nothing under an invalid configuration, since the options are unknown.
    fn format_files(&self, workspace: &Workspace, selected: &[FileId], request: &Request, run: &mut Run) {
        if workspace.config_error().is_some() {
            return;
        }
        let paths: Vec<_> = selected.iter().map(|&id| workspace.file(id).path().to_owned()).collect();
        self.remove_abandoned_files(&paths, request);
        let outcomes =
            parallel::map(selected.to_vec(), |id| match run.excluded_from_fix.contains(workspace.file(id).path()) {
                true => Ok(FormatOutcome::Skipped(SkipReason::BuildArtifact)),
                false => workspace.format_file(id),
            });
        let mut changes = Vec::new();
        for (path, outcome) in paths.into_iter().zip(outcomes) {
            match outcome {
                Ok(FormatOutcome::Unchanged) => run.format_summary.unchanged_count += 1,
                Ok(FormatOutcome::Changed(change)) => changes.push(change),
                Ok(FormatOutcome::Skipped(reason)) => run.format_summary.skipped_files.push((path, reason)),
                Err(error) => run.errors.push(error),
            }
        }
        self.write_changes(changes, request, run);
    }

    fn remove_abandoned_files(&self, paths: &[PathBuf], request: &Request) {
        paths.iter().filter(|path| self.should_write(path, request)).for_each(|path| remove_abandoned_files(path));
    }

    /// Writes `changes` if `request` asks for it, and records them in `run`. Returns the original of each file that
    /// could not be written.
    fn write_changes(&self, changes: Vec<FileChange>, request: &Request, run: &mut Run) -> Vec<Arc<File>> {
        let write_change = |change: FileChange| {
            (if self.should_write(change.path(), request) { change.write() } else { Ok(()) }, change)
        };
        let mut unwritten_files = Vec::new();
        for (result, change) in parallel::map_io_bound(changes, write_change) {
            match result {
                Ok(()) => run.changes.push(change),
                Err(error) => {
                    run.errors.push(error);
                    unwritten_files.push(change.before);
                }
            }
        }
        unwritten_files
    }

    fn should_write(&self, path: &Path, request: &Request) -> bool {
        request.fix == FixMode::Write && self.stdin_path.as_deref() != Some(path)
    }

    fn contains_path(&self, path: &Path) -> bool {
        self.directories.iter().any(|directory| path.starts_with(directory)) || self.files.contains(path)
    }

    /// Whether `path` is a build artifact, and the user named neither it nor its artifact directory.
    fn is_unnamed_artifact(&self, workspace: &Workspace, path: &Path) -> bool {
        let Some(artifact_directory) = workspace.settings.find_artifact_directory(path) else { return false };
        let is_named = self.files.contains(path)
            || self.stdin_path.as_deref() == Some(path)
            || self.directories.iter().any(|named| named.starts_with(artifact_directory) && path.starts_with(named));
        !is_named
    }
}
