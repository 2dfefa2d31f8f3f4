//! Matches the statements of a file before a patch to those after it.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::mem::discriminant;

use ghlint_parser::is_name_character;
use ghlint_workspace::Workspace;
use similar::algorithms::{Capture, Replace, diff_slices};
use similar::{Algorithm, DiffOp, DiffTag};

use super::source::{Source, Statement};
use crate::bugs::LocatedDiagnostic;

/// The minimum similarity of two versions of a statement: in the same hunk, and in different hunks.
const MIN_SIMILARITY: (f32, f32) = (0.2, 0.8);
/// Bounds the quadratic search for similar statements.
const MAX_CANDIDATE_PAIRS: usize = 250_000;

pub(super) struct FileDiff<'a> {
    pub name: String,
    pub old: Source<'a>,
    pub new: Source<'a>,
    /// For each old statement, the index of its new version.
    successors: Vec<Option<usize>>,
    /// For each new statement, the index of its old version.
    predecessors: Vec<Option<usize>>,
    /// The diff of the statements.
    pub hunks: Vec<DiffOp>,
    /// The diff of the lines, without their indentation.
    line_diff: Vec<DiffOp>,
}

/// Compares each file that differs between `before` and `after`, and the file of each of `targets`.
pub(super) fn compare_files<'a>(
    before: &'a Workspace,
    after: &'a Workspace,
    targets: &[&LocatedDiagnostic],
) -> Vec<FileDiff<'a>> {
    let compare = |new| {
        let name = after.name(new);
        let old = before.find_file_by_name(&name)?;
        let is_relevant =
            before.file(old).text() != after.file(new).text() || targets.iter().any(|target| target.path == name);
        is_relevant.then(|| FileDiff::new(name, Source::new(before, old), Source::new(after, new)))
    };
    after.sources().into_iter().filter_map(compare).collect()
}

impl<'a> FileDiff<'a> {
    fn new(name: String, old: Source<'a>, new: Source<'a>) -> Self {
        let [old_keys, new_keys] =
            [&old, &new].map(|source| Vec::from_iter(source.statements.iter().map(|candidate| &candidate.tokens)));
        let [old_lines, new_lines] = [&old, &new].map(|source| {
            Vec::from_iter(
                (0..source.lines.line_count()).map(|line| source.tree.text(source.lines.line_span(line)).trim()),
            )
        });
        let (mut hunks, line_diff) = (compute_diff(&old_keys, &new_keys), compute_diff(&old_lines, &new_lines));
        let (successors, predecessors) = (vec![None; old_keys.len()], vec![None; new_keys.len()]);
        let unchanged: Vec<_> = hunks.extract_if(.., |hunk| hunk.tag() == DiffTag::Equal).collect();
        let mut diff = Self { name, old, new, successors, predecessors, hunks, line_diff };
        let pairs = unchanged.iter().flat_map(|hunk| hunk.old_range().zip(hunk.new_range()));
        for (old, new) in pairs.chain(diff.find_similar_pairs()) {
            if diff.successors[old].is_none() && diff.predecessors[new].is_none() {
                (diff.successors[old], diff.predecessors[new]) = (Some(new), Some(old));
            }
        }
        diff
    }

    /// Returns the pairs of changed statements that may be versions of each other, most similar first.
    fn find_similar_pairs(&self) -> Vec<(usize, usize)> {
        let removed = self.hunks.iter().flat_map(|hunk| hunk.old_range().map(move |index| (hunk, index)));
        let added = self.hunks.iter().flat_map(|hunk| hunk.new_range().map(move |index| (hunk, index)));
        let score_pair = |((old_hunk, old), (new_hunk, new)): ((&DiffOp, usize), (&DiffOp, usize))| {
            let (old, new) = (&self.old.statements[old], &self.new.statements[new]);
            let (similarity, is_same_hunk) = (compute_similarity(old, new), old_hunk == new_hunk);
            let is_only_pair = is_same_hunk && old_hunk.old_range().len() == 1 && new_hunk.new_range().len() == 1;
            let is_similar = similarity >= if is_same_hunk { MIN_SIMILARITY.0 } else { MIN_SIMILARITY.1 };
            let is_same_kind = discriminant(&old.kind) == discriminant(&new.kind);
            let score = similarity + 0.1 * f32::from(u8::from(is_same_hunk) + u8::from(is_same_kind));
            (old.is_clause() == new.is_clause() && (is_only_pair || is_similar))
                .then_some((score, old.index, new.index))
        };
        let candidates = removed.flat_map(|old| added.clone().map(move |new| (old, new)));
        let mut pairs: Vec<_> = candidates.take(MAX_CANDIDATE_PAIRS).filter_map(score_pair).collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        pairs.into_iter().map(|(_, old, new)| (old, new)).collect()
    }

    pub fn get_successor(&self, old: &Statement) -> Option<&Statement<'a>> {
        self.successors[old.index].map(|index| &self.new.statements[index])
    }

    pub fn get_predecessor(&self, new: &Statement) -> Option<&Statement<'a>> {
        self.predecessors[new.index].map(|index| &self.old.statements[index])
    }

    /// Iterates over the new statements that were added or changed. A moved statement is neither.
    pub fn iter_added(&self) -> impl Iterator<Item = &Statement<'a>> + Clone {
        let statements = self.hunks.iter().flat_map(|hunk| &self.new.statements[hunk.new_range()]);
        statements.filter(|new| self.get_predecessor(new).is_none_or(|old| old.tokens != new.tokens))
    }

    /// Iterates over the old statements that were removed or changed.
    pub fn iter_removed(&self) -> impl Iterator<Item = &Statement<'a>> + Clone {
        let statements = self.hunks.iter().flat_map(|hunk| &self.old.statements[hunk.old_range()]);
        statements.filter(|old| self.get_successor(old).is_none_or(|new| old.tokens != new.tokens))
    }

    /// Iterates over the old statements that keep their code, but have another position or another parent.
    pub fn iter_moved(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.old.statements.iter().filter(|old| {
            self.get_successor(old).filter(|new| old.tokens == new.tokens).is_some_and(|new| {
                old.parent.map(|parent| self.successors[parent]) != new.parent.map(Some)
                    || self.hunks.iter().any(|hunk| hunk.old_range().contains(&old.index))
            })
        })
    }

    /// Returns the new offset of the token at the old `offset`, or `None` if the patch removes that token.
    pub fn map_offset(&self, offset: u32) -> Option<u32> {
        let line = self.old.lines.line_at(offset);
        if let Some(new_line) = map_index(&self.line_diff, line as usize) {
            let get_code_start = |source: &Source, line| {
                let span = source.lines.line_span(line);
                span.end - source.tree.text(span).trim_start().len() as u32
            };
            let column = offset.saturating_sub(get_code_start(&self.old, line));
            return Some(get_code_start(&self.new, new_line as u32) + column);
        }
        let old = self.old.find_statement_at(offset)?;
        let (new, old_spans) = (self.get_successor(old)?, self.old.get_token_spans(old.span));
        let old_index = old_spans.iter().position(|token| offset < token.end)?;
        let new_index = map_index(&compute_diff(&old.tokens, &new.tokens), old_index)?;
        Some(self.new.get_token_spans(new.span)[new_index].start + offset.saturating_sub(old_spans[old_index].start))
    }

    /// Returns the old index of the 0-based `new_line`, or `None` if the patch changes that line.
    pub fn find_old_line(&self, new_line: u32) -> Option<u32> {
        let op = self.line_diff.iter().find(|op| op.new_range().contains(&(new_line as usize)))?;
        (op.tag() == DiffTag::Equal).then(|| new_line + op.old_range().start as u32 - op.new_range().start as u32)
    }
}

/// Diffs without shifting hunks, so that a change in one of two equal items is attributed to the right one.
fn compute_diff<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut hook = Replace::new(Capture::default());
    let Ok(()) = diff_slices(Algorithm::Myers, &mut hook, old, new);
    hook.into_inner().into_ops()
}

fn map_index(diff: &[DiffOp], old_index: usize) -> Option<usize> {
    let op = diff.iter().find(|op| op.tag() == DiffTag::Equal && op.old_range().contains(&old_index))?;
    Some(op.new_range().start + old_index - op.old_range().start)
}

/// Returns the Dice coefficient of the names and literals of two statements.
fn compute_similarity<'a>(old: &Statement<'a>, new: &Statement<'a>) -> f32 {
    let collect_words = |statement: &Statement<'a>| -> BTreeSet<&str> {
        statement.tokens.iter().copied().filter(|token| token.contains(is_name_character)).collect()
    };
    let (old, new) = (collect_words(old), collect_words(new));
    2.0 * old.intersection(&new).count() as f32 / (old.len() + new.len()).max(1) as f32
}
