use std::path::PathBuf;

use ghlint_lints::Diagnostic;
use rustc_hash::FxHashSet;

use crate::{Error, FileChange, FileReport, FormatSummary, Workspace};

/// The result of one [`run`](super::run). Each list is sorted by path.
#[derive(Debug, Default)]
pub struct Run {
    /// One for each checked file, including those with no diagnostic.
    pub reports: Vec<FileReport>,
    /// The files that were fixed, or would be.
    pub changes: Vec<FileChange>,
    /// Build artifacts with diagnostics that would have been fixed in a source.
    pub unfixed_build_artifacts: Vec<PathBuf>,
    /// The checked build artifacts that the user did not name.
    pub(super) excluded_from_fix: FxHashSet<PathBuf>,
    /// Symbolic links to directories that were not followed.
    pub skipped_links: Vec<PathBuf>,
    /// One for each project, and for each file that has none.
    pub workspaces: Vec<Workspace>,
    pub errors: Vec<Error>,
    pub format_summary: FormatSummary,
}

impl Run {
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.reports.iter().flat_map(|report| &report.diagnostics)
    }

    /// The number of applied fixes.
    pub fn fix_count(&self) -> usize {
        self.changes.iter().map(|change| change.fixed_rules.len()).sum()
    }

    /// Whether the file of `report` is a build artifact that the user did not name.
    pub fn is_excluded_from_fix(&self, report: &FileReport) -> bool {
        self.excluded_from_fix.contains(report.path())
    }

    pub(super) fn append(&mut self, other: Self) {
        self.reports.extend(other.reports);
        self.changes.extend(other.changes);
        self.unfixed_build_artifacts.extend(other.unfixed_build_artifacts);
        self.excluded_from_fix.extend(other.excluded_from_fix);
        self.skipped_links.extend(other.skipped_links);
        self.workspaces.extend(other.workspaces);
        self.errors.extend(other.errors);
        self.format_summary.unchanged_count += other.format_summary.unchanged_count;
        self.format_summary.skipped_files.extend(other.format_summary.skipped_files);
    }

    pub(super) fn sort_and_deduplicate(&mut self) {
        self.reports.sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str()));
        self.reports.dedup_by(|left, right| left.path().as_os_str() == right.path().as_os_str());
        self.changes.sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str()));
        self.unfixed_build_artifacts.sort();
        self.skipped_links.sort();
        self.format_summary.skipped_files.sort();
        self.workspaces.sort_by(|left, right| left.project_root().cmp(right.project_root()));
        self.errors.sort_by(|left, right| left.path().cmp(right.path()));
        self.errors.dedup_by(|left, right| left.path() == right.path());
    }
}
