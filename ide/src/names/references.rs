//! Finds the other occurrences of a variable or a member.

use std::collections::BTreeSet;

use ghlint_parser::Symbol;
use ghlint_semantic::FileId;

use super::member_groups::MemberGroup;
use super::occurrences::{NameClass, Occurrence};
use crate::{CancellationCheck, FileAnalysis, FileRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub range: FileRange,
    pub is_write: bool,
}

/// Distinguishes the occurrences of one symbol from those of other symbols with the same name.
pub(super) struct SearchTarget {
    name: Symbol,
    kind: TargetKind,
}

enum TargetKind {
    Global,
    Member(MemberGroup),
    Exact(NameClass),
}

impl SearchTarget {
    pub fn new(analysis: &FileAnalysis, occurrence: &Occurrence) -> Self {
        let kind = match occurrence.class {
            NameClass::Member => {
                TargetKind::Member(MemberGroup::find(analysis, analysis.to_file_range(occurrence.span)))
            }
            _ if occurrence.class == NameClass::Unresolved || analysis.is_global(occurrence) => TargetKind::Global,
            class => TargetKind::Exact(class),
        };
        Self { name: occurrence.name, kind }
    }

    pub fn as_member_group(&self) -> Option<&MemberGroup> {
        if let TargetKind::Member(group) = &self.kind { Some(group) } else { None }
    }

    fn matches(&self, analysis: &FileAnalysis, other: &Occurrence) -> bool {
        other.name == self.name
            && match &self.kind {
                TargetKind::Global => other.class == NameClass::Unresolved || analysis.is_global(other),
                TargetKind::Member(group) => {
                    other.class == NameClass::Member && !group.is_unrelated(analysis.to_file_range(other.span))
                }
                TargetKind::Exact(class) => other.class == *class,
            }
    }

    fn find_occurrences(&self, analysis: &FileAnalysis) -> Vec<Occurrence> {
        analysis.list_occurrences().into_iter().filter(|other| self.matches(analysis, other)).collect()
    }
}

pub(super) struct SearchResult {
    /// Sorted.
    pub references: Vec<Reference>,
    pub searched_files: BTreeSet<FileId>,
}

impl FileAnalysis<'_> {
    /// Returns the occurrences of the same symbol as `occurrence` in this file, in source order.
    pub fn find_references_in_file(&self, occurrence: &Occurrence) -> Vec<Occurrence> {
        SearchTarget::new(self, occurrence).find_occurrences(self)
    }

    /// Returns the occurrences of the same symbol as `occurrence` in the project, sorted, including its definitions.
    pub fn find_references(&self, occurrence: &Occurrence, is_cancelled: CancellationCheck) -> Vec<Reference> {
        let target = SearchTarget::new(self, occurrence);
        let SearchResult { mut references, searched_files } = self.search_programs(&target, occurrence, is_cancelled);
        if !matches!(target.kind, TargetKind::Exact(_)) {
            references.extend(self.find_unconnected_references(occurrence, &searched_files, is_cancelled));
            references.sort_unstable();
        }
        references
    }

    /// Searches for `target`. For a global or a member, continues into every program of each file that has a match.
    pub(super) fn search_programs(
        &self,
        target: &SearchTarget,
        occurrence: &Occurrence,
        is_cancelled: CancellationCheck,
    ) -> SearchResult {
        let mut files: BTreeSet<_> = match target.kind {
            TargetKind::Exact(NameClass::Variable(file, _)) => [file, self.file].into(),
            TargetKind::Exact(NameClass::Builtin(_)) => self.project.files().collect(),
            TargetKind::Exact(_) => [self.file].into(),
            _ => self.find_definitions(occurrence).iter().map(|range| range.file).chain([self.file]).collect(),
        };
        let is_shared = !matches!(target.kind, TargetKind::Exact(_));
        let mut pending = Vec::from_iter(files.iter().copied());
        let mut references = Vec::new();
        while let Some(file) = pending.pop().filter(|_| !is_cancelled()) {
            let matches = self.search_file(file, occurrence, |analysis| target.find_occurrences(analysis));
            if is_shared && !matches.is_empty() {
                pending.extend(self.project.program(file).files().iter().filter(|&&other| files.insert(other)));
            }
            references.extend(matches);
        }
        references.sort_unstable();
        SearchResult { references, searched_files: files }
    }

    /// Returns the unresolved reads of the name of `occurrence` outside `searched_files`. Such files may be
    /// concatenated with the program without an import.
    pub(super) fn find_unconnected_references(
        &self,
        occurrence: &Occurrence,
        searched_files: &BTreeSet<FileId>,
        is_cancelled: CancellationCheck,
    ) -> Vec<Reference> {
        let is_unresolved = |analysis: &FileAnalysis, other: &Occurrence| match occurrence.class {
            NameClass::Member => {
                let is_undefined = |expr| analysis.model.find_definitions(expr).is_empty();
                other.class == NameClass::Member && other.expr.is_some_and(is_undefined)
            }
            _ => other.class == NameClass::Unresolved,
        };
        let find_unresolved = |analysis: &FileAnalysis| {
            let same_name = analysis.list_occurrences().into_iter().filter(|other| other.name == occurrence.name);
            same_name.filter(|other| is_unresolved(analysis, other)).collect()
        };
        (self.project.files())
            .filter(|&file| !searched_files.contains(&file) && !self.snapshot.is_build_artifact(file))
            .take_while(|_| !is_cancelled())
            .flat_map(|file| self.search_file(file, occurrence, find_unresolved))
            .collect()
    }

    /// Runs `find_matches` on `file`, unless its text does not contain the name of `occurrence`.
    fn search_file(
        &self,
        file: FileId,
        occurrence: &Occurrence,
        find_matches: impl FnOnce(&FileAnalysis) -> Vec<Occurrence>,
    ) -> Vec<Reference> {
        if !self.snapshot.file(file).text().contains(self.tree.text(occurrence.span)) {
            return Vec::new();
        }
        let to_reference =
            |found: Occurrence| Reference { range: FileRange { file, span: found.span }, is_write: found.is_write };
        self.with_file(file, find_matches).into_iter().map(to_reference).collect()
    }
}
