//! The result of checking one file, and the forms in which it is stored or printed.

mod baseline;
mod code_blocks;
mod fingerprint;
mod postprocess;
mod record;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use ghlint_lints::{Category, Diagnostic};
use ghlint_semantic::FileId;

pub use self::baseline::Baseline;
pub use self::fingerprint::Fingerprint;
pub use self::record::{DiagnosticRecord, EditRecord, FixRecord, Region, RelatedRecord};
use crate::target::find_greybel_rs_syntax;
use crate::{File, Snapshot, parallel};

/// The diagnostics of one file. Messages and fixes contain no secret, and fixes use the file's line ending.
#[derive(Clone, Debug)]
pub struct FileReport {
    /// The project as it was checked. Related locations refer to its files.
    pub snapshot: Arc<Snapshot>,
    pub id: FileId,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The diagnostics that suppression comments removed.
    pub suppressed: Vec<Diagnostic>,
}

impl Snapshot {
    pub fn check(self: &Arc<Self>, id: FileId) -> FileReport {
        let file = self.file(id);
        let settings = self.settings.get_rule_settings(file.path());
        let unchecked_dialect = find_greybel_rs_syntax(file, self.root());
        let mut diagnostics = match unchecked_dialect {
            Some(span) => {
                Vec::from_iter(ghlint_lints::report_unchecked_dialect(span, self.project().target(id), &settings))
            }
            None if file.is_analyzed() && !file.is_markdown() => {
                let project = self.project();
                parallel::map(project.list_unindexed_files(id), |member| project.index_file(member));
                ghlint_lints::check_file(project, id, &settings)
            }
            None => Vec::new(),
        };
        if let Some(diagnostic) = file.error.and_then(|error| error.to_diagnostic(&settings)) {
            diagnostics.insert(diagnostics.partition_point(|other| other.span < diagnostic.span), diagnostic);
        }
        let mut suppressed = ghlint_lints::apply_suppressions(file.tree(), &settings, &mut diagnostics);
        if let Some(document) = &file.markdown {
            for block in &document.blocks {
                let (reported, ignored) = code_blocks::check_block(self, id, block, &settings);
                diagnostics.extend(reported);
                suppressed.extend(ignored);
            }
            diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        }
        if unchecked_dialect.is_some() {
            // No rule ran, so no suppression comment is known to be unused.
            diagnostics.retain(|diagnostic| diagnostic.rule.category == Category::Syntax);
        }
        postprocess::adapt_fixes(file, &mut diagnostics);
        postprocess::protect_suppressions(file, &mut diagnostics, &suppressed);
        postprocess::redact_secrets(self.secrets(), file, &mut diagnostics);
        postprocess::redact_secrets(self.secrets(), file, &mut suppressed);
        FileReport { snapshot: Arc::clone(self), id, diagnostics, suppressed }
    }

    /// Checks files in parallel. The reports are in the order of `ids`.
    pub fn check_files(self: &Arc<Self>, ids: &[FileId]) -> Vec<FileReport> {
        self.check_batches(ids, |_| {})
    }

    /// [`Self::check_files`] for a snapshot that is not queried again. Each batch reuses the memory of the last.
    pub(crate) fn check_files_once(self: &Arc<Self>, ids: &[FileId]) -> Vec<FileReport> {
        self.check_batches(ids, |id| self.project().drop_analysis(id))
    }

    /// Calls `finish_batch` with one file of each batch, after all its files are checked.
    fn check_batches(self: &Arc<Self>, ids: &[FileId], finish_batch: impl Fn(FileId) + Sync) -> Vec<FileReport> {
        self.secrets().search_files();
        let get_batch = |&(_, id): &(usize, FileId)| self.project().batch_files(id)[0];
        let mut files: Vec<_> = ids.iter().copied().enumerate().collect();
        files.sort_by_key(get_batch);
        let batches = files.chunk_by(|left, right| get_batch(left) == get_batch(right)).collect();
        let reports = parallel::map(batches, |files: &[(usize, FileId)]| {
            let check = |&(index, id): &(usize, FileId)| (index, self.check(id));
            // The first file solves the batch, for which other threads could only wait.
            let first = check(&files[0]);
            let mut reports = parallel::map(files[1..].iter().collect(), check);
            reports.push(first);
            finish_batch(files[0].1);
            reports
        });
        let mut reports: Vec<_> = reports.into_iter().flatten().collect();
        reports.sort_unstable_by_key(|&(index, _)| index);
        reports.into_iter().map(|(_, report)| report).collect()
    }
}

impl FileReport {
    pub fn file(&self) -> &Arc<File> {
        self.snapshot.file(self.id)
    }

    /// The absolute path.
    pub fn path(&self) -> &Path {
        self.file().path()
    }

    /// The source text with secrets replaced by asterisks. Every span remains valid.
    pub fn redacted_source(&self) -> Cow<'_, str> {
        self.snapshot.redact_source(self.id)
    }

    pub fn is_build_artifact(&self) -> bool {
        self.snapshot.is_build_artifact(self.id)
    }
}
