//! One-line `if`s that are followed by an `else` or an `end if`, as if they were blocks.

use super::line_splitter::{LineSplitter, is_matching_end};
use super::state::BlockRecovery;
use crate::builder::{
    BlockKind, FlatStatement, FlatStatementKind, MAX_ADJACENT_STATEMENTS, Separator, StatementForm, split_into_lines,
};
use crate::source::Applicability;
use crate::syntax::{SyntaxError, SyntaxErrorKind};

impl BlockRecovery<'_> {
    /// Converts the one-line `if` at `header` to a block that includes the `else` or `end if` at `unmatched`.
    pub(super) fn convert_one_line_if(&mut self, header: usize, unmatched: usize) {
        let (statement, source) = (self.statement(unmatched), self.source);
        let paired = self.pairing.paired();
        let end = (header..unmatched).find(|&index| is_matching_end(paired, header, index)).unwrap_or(header);
        let (block, replaced_count, is_certain, edits) = self.pairing.split_at(header, |statements, input| {
            let mut splitter = LineSplitter { source, input, next: 0, statements, is_certain: true };
            (header..=end).for_each(|_| splitter.advance());
            splitter.statements.truncate(end.max(header + 1));
            splitter.statements[header].form = StatementForm::Regular;
            (end + 1..unmatched).for_each(|_| splitter.advance());
            // A file that is nested too deeply is rejected by `nest_blocks`.
            let _ = splitter.take_block_body(header, BlockKind::If, 0);
            let LineSplitter { next, is_certain, .. } = splitter;
            let range = header..statements.len();
            statements.extend(input.range(next..).take(MAX_ADJACENT_STATEMENTS));
            (statements[range.clone()].to_vec(), next, is_certain, split_into_lines(statements, source, range))
        });
        self.pairing.splice(header, replaced_count, &block);
        let error = match statement.is_end() {
            true => SyntaxError::new(
                SyntaxErrorKind::BrokenOneLineIf,
                statement.span,
                "a statement after `then` makes a one-line `if`, which takes no `end if`",
            ),
            false => report_else_after_one_line_if(statement),
        };
        let error = error.with_related(block[0].span, "the one-line `if`");
        self.reattached
            .insert(statement.span, if statement.separator == Separator::Absent { self.tree.errors.len() } else { 0 });
        self.tree.errors.push(error.with_fix(Applicability::safe_if(is_certain), "Turn it into a block", edits));
    }
}

/// Makes the fix unsafe for a file's only `end if` or `else` below a one-line `if`, if `statements` show that the author
/// knows that form. The header of a block may have been deleted instead.
pub(super) fn mark_isolated_fix_unsafe(errors: &mut [SyntaxError], statements: &[FlatStatement]) {
    const MIN_VALID_COUNT: usize = 2;
    let mut broken = errors.iter_mut().filter(|error| error.kind == SyntaxErrorKind::BrokenOneLineIf);
    let (Some(SyntaxError { span, fix: Some(fix), .. }), None) = (broken.next(), broken.next()) else { return };
    let is_on_own_line = |statement: &FlatStatement| {
        statement.span == *span && statement.separator == Separator::LineBreak && statement.opened_block().is_none()
    };
    let valid = statements.iter().filter(|statement| statement.form == StatementForm::OneLine && statement.is_end());
    if valid.count() >= MIN_VALID_COUNT && statements.iter().any(is_on_own_line) {
        fix.applicability = Applicability::Unsafe;
    }
}

/// The index in `before` of the one-line `if` that `statement` continues: the last statement with the same indentation.
pub(super) fn find_preceding_one_line_if(
    before: &[FlatStatement],
    source: &str,
    statement: FlatStatement,
) -> Option<usize> {
    const MAX_LOOKBEHIND: usize = 400;
    let width = |statement: &FlatStatement| statement.indent_width(source);
    let mut depth = 0;
    let mut is_on_same_line = statement.separator != Separator::LineBreak;
    for (index, previous) in before.iter().enumerate().rev().take(MAX_LOOKBEHIND) {
        depth -= previous.depth_change();
        if depth < 0 {
            return None;
        }
        if depth == 0 {
            let end = || (index..before.len()).find(|&end| is_matching_end(before, index, end));
            if previous.form == StatementForm::OneLine && (is_on_same_line || width(previous) == width(&statement)) {
                let end = end().filter(|&end| !before[end].is_explicit())?;
                let has_else = before[index..end].iter().any(|statement| statement.kind == FlatStatementKind::Else);
                return (statement.is_end() || !has_else).then_some(index);
            }
            if previous.separator == Separator::LineBreak && width(previous) <= width(&statement) {
                return None;
            }
        }
        is_on_same_line &= previous.separator != Separator::LineBreak;
    }
    None
}

pub(super) fn report_else_after_one_line_if(clause: FlatStatement) -> SyntaxError {
    SyntaxError::new(
        SyntaxErrorKind::BrokenOneLineIf,
        clause.span,
        "the one-line `if` before this has ended, so no `else` can follow it",
    )
}
