//! Applies fixes until none is left.

mod diff;
mod ignore_comments;
mod iteration;
mod write;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ghlint_lints::{Diagnostic, Rule};
use ghlint_semantic::FileId;

pub use self::diff::Patch;
pub(crate) use self::ignore_comments::add_ignore_comments;
pub(crate) use self::write::remove_abandoned_files;
pub use self::write::write_atomically;
use crate::{Edit, File, FileReport, Secrets, Snapshot, Span, Workspace, parallel};

/// Overlapping fixes are deferred to a later iteration. Deep nesting needs the most, one for each level.
const MAX_ITERATIONS: usize = 200;
const DIFF_DEADLINE: Duration = Duration::from_secs(1);

/// What fixing did to one file.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub before: Arc<File>,
    pub after: Arc<File>,
    /// The rule of each diagnostic that was fixed or suppressed.
    pub fixed_rules: Vec<&'static Rule>,
    /// The passwords of the project before the change.
    secrets: Arc<Secrets>,
}

#[derive(Debug)]
pub struct FixResult {
    /// In the order of their paths. Nothing is written yet.
    pub changes: Vec<FileChange>,
    /// What remains in each of the files.
    pub reports: Vec<FileReport>,
}

impl FileChange {
    /// The change of the file `id` of `snapshot` into `after`, with no fixed rule.
    pub fn new(snapshot: &Snapshot, id: FileId, after: Arc<File>) -> Self {
        let (before, secrets) = (Arc::clone(snapshot.file(id)), Arc::clone(snapshot.secrets()));
        Self { before, after, fixed_rules: Vec::new(), secrets }
    }

    pub fn path(&self) -> &Path {
        self.before.path()
    }

    /// The change as replacements of whole lines.
    pub fn edits(&self) -> Vec<Edit> {
        let start = |file: &File, line: usize| file.lines().line_span(line as u32).start;
        let lines = |file: &File, lines: Range<usize>| Span::new(start(file, lines.start), start(file, lines.end));
        let diff = diff_lines(self.before.text(), self.after.text());
        let changed = diff.ops().iter().filter(|op| op.tag() != similar::DiffTag::Equal);
        changed
            .map(|op| {
                Edit::replace(
                    lines(&self.before, op.old_range()),
                    &self.after.text()[lines(&self.after, op.new_range()).range()],
                )
            })
            .collect()
    }
}

/// Past the deadline the diff is still right, only longer.
pub fn diff_lines<'a>(before: &'a str, after: &'a str) -> similar::TextDiff<'a, 'a, str> {
    similar::TextDiff::configure()
        .algorithm(similar::Algorithm::Patience)
        .timeout(DIFF_DEADLINE)
        .diff_lines(before, after)
}

impl Workspace {
    /// Fixes files in memory, with safe fixes or with all. The fixed text stays in the workspace as
    /// [`Self::set_text`] leaves it; fix a clone to keep this one as it is.
    pub fn fix(&mut self, files: &[FileId], allow_unsafe: bool) -> FixResult {
        self.fix_where(files, |_, diagnostic| allow_unsafe || diagnostic.has_safe_fix())
    }

    /// Like [`Self::fix`], with the fixes of the diagnostics that `should_apply` selects. The target is pinned first.
    pub fn fix_where(
        &mut self,
        files: &[FileId],
        should_apply: impl Fn(&FileReport, &Diagnostic) -> bool + Sync,
    ) -> FixResult {
        self.pin_targets();
        let all_paths: Vec<_> = files.iter().map(|&id| self.file(id).path().to_owned()).collect();
        let mut changes = BTreeMap::<std::ffi::OsString, FileChange>::new();
        let mut pending = all_paths.clone();
        for _ in 0..MAX_ITERATIONS {
            let snapshot = self.snapshot();
            let fix_file = |id| {
                let report = snapshot.check(id);
                iteration::fix_once(&report, &should_apply).ok_or(report)
            };
            let (mut file_changes, mut reports) = (Vec::new(), Vec::new());
            for outcome in parallel::map(ids(&snapshot, &pending), fix_file) {
                match outcome {
                    Ok(file_change) => file_changes.push(file_change),
                    Err(report) => reports.push(report),
                }
            }
            if file_changes.is_empty() && pending.len() == all_paths.len() {
                return FixResult { changes: remove_unchanged(changes), reports };
            }
            // A fix can cause a diagnostic in another file, so the last iteration checks all of them.
            if file_changes.is_empty() {
                pending.clone_from(&all_paths);
                continue;
            }
            // If most files changed, checking the others too may save that last iteration.
            let changed = file_changes.iter().map(|file_change| file_change.path().to_owned());
            pending = if 2 * file_changes.len() > all_paths.len() { all_paths.clone() } else { changed.collect() };
            self.replace_files(file_changes.iter().map(|file_change| Arc::clone(&file_change.after)).collect());
            for file_change in file_changes {
                let change = changes
                    .entry(file_change.path().into())
                    .or_insert_with(|| FileChange { fixed_rules: Vec::new(), ..file_change.clone() });
                change.after = file_change.after;
                change.fixed_rules.extend(file_change.fixed_rules);
            }
        }
        FixResult { changes: remove_unchanged(changes), reports: self.check_files(&ids(self, &all_paths)) }
    }
}

pub(crate) fn ids(snapshot: &Snapshot, paths: &[PathBuf]) -> Vec<FileId> {
    paths.iter().filter_map(|path| snapshot.file_id(path)).collect()
}

fn remove_unchanged(changes: BTreeMap<std::ffi::OsString, FileChange>) -> Vec<FileChange> {
    changes.into_values().filter(|change| change.before.text() != change.after.text()).collect()
}
