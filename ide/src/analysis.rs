use ghlint_parser::{Span, Tree};
use ghlint_semantic::{FileId, Project, SemanticModel};
use ghlint_workspace::Snapshot;

/// A span in one of a snapshot's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileRange {
    pub file: FileId,
    pub span: Span,
}

/// Returns true once the caller has cancelled a search over many files.
pub type CancellationCheck<'a> = &'a dyn Fn() -> bool;

/// One file of a snapshot, with its semantic model.
pub struct FileAnalysis<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) project: &'a Project,
    pub(crate) file: FileId,
    pub(crate) tree: &'a Tree,
    pub(crate) model: SemanticModel<'a>,
}

impl<'a> FileAnalysis<'a> {
    pub fn new(snapshot: &'a Snapshot, file: FileId) -> Self {
        snapshot.project().keep_solution(file);
        Self::analyze_once(snapshot, file)
    }

    /// Like [`Self::new`], for a file that a search passes through, whose solution need not be kept.
    fn analyze_once(snapshot: &'a Snapshot, file: FileId) -> Self {
        let project = snapshot.project();
        Self { snapshot, project, file, tree: project.tree(file), model: project.analyze(file) }
    }

    /// Runs `query` on the analysis of `file`, and reuses `self` if that is the same file.
    pub(crate) fn with_file<T>(&self, file: FileId, query: impl FnOnce(&FileAnalysis) -> T) -> T {
        if file == self.file { query(self) } else { query(&FileAnalysis::analyze_once(self.snapshot, file)) }
    }

    pub(crate) fn to_file_range(&self, span: Span) -> FileRange {
        FileRange { file: self.file, span }
    }
}
