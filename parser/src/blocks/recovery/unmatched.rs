//! Ends and clauses that belong to no block.

use super::one_line_if::find_preceding_one_line_if;
use super::state::{BlockRecovery, MAX_LOOKBEHIND};
use crate::builder::{BlockKind, FlatStatementKind, Separator, StatementForm};
use crate::source::{Applicability, text};
use crate::syntax::{StmtKind, SyntaxError, SyntaxErrorKind};

impl BlockRecovery<'_> {
    /// Repairs the unmatched end or clause at `mismatch`. Returns how many statements after it were scanned.
    pub(super) fn repair_unmatched(&mut self, mismatch: usize) -> usize {
        // An end that is indented more than its header closed that block too early, and is the redundant one.
        let mut cause = mismatch;
        let region = self.pairing.open.last().map_or(0, |innermost_block| innermost_block.header);
        for &(header, end) in self
            .pairing
            .overindented_ends
            .iter()
            .rev()
            .take(MAX_LOOKBEHIND)
            .take_while(|&&(header, _)| header >= region)
        {
            let is_same_block = self.statement(end).kind == self.statement(mismatch).kind
                || self.statement(mismatch).is_clause() && self.statement(header).opened_block() == Some(BlockKind::If);
            if end < cause && is_same_block && self.indent_width(header) == self.indent_width(cause) {
                cause = end;
            }
        }
        let after_one_line_if = |&index: &usize| {
            let statement = self.statement(index);
            let is_end_if = statement.kind == FlatStatementKind::End(Some(BlockKind::If))
                && statement.is_explicit()
                && statement.form == StatementForm::Regular;
            is_end_if
                .then(|| find_preceding_one_line_if(&self.pairing.paired()[..index], self.source, statement))
                .flatten()
                .map(|header| (header, index))
        };
        let is_if = self.statement(mismatch).is_clause()
            || self.statement(mismatch).kind == FlatStatementKind::End(Some(BlockKind::If));
        let sole_candidate = || {
            let mut candidates = (region.max(mismatch.saturating_sub(MAX_LOOKBEHIND))..mismatch)
                .filter_map(|index| after_one_line_if(&index));
            candidates.next().filter(|_| is_if && cause == mismatch && candidates.next().is_none())
        };
        if let Some((header, end)) = after_one_line_if(&cause).or_else(sole_candidate) {
            self.convert_one_line_if(header, end);
            return 0;
        }
        self.remove_unmatched(cause)
    }

    fn remove_unmatched(&mut self, mismatch: usize) -> usize {
        let statement = self.statement(mismatch);
        let opener = (0..mismatch).rev().take(MAX_LOOKBEHIND).find(|&index| {
            self.statement(index).separator == Separator::LineBreak
                && self.indent_width(index) <= self.indent_width(mismatch)
        });
        let follows_unparsed_header = opener.is_some_and(|index| {
            self.tree.is_recovered(self.statement(index).span.start) && self.statement(index).opened_block().is_none()
        });
        if statement.kind == FlatStatementKind::End(Some(BlockKind::Function))
            && opener.is_some_and(|index| self.report_misspelled_function(index))
        {
            self.pairing.splice(mismatch, 1, &[]);
            return 0;
        }
        let code = text::truncate_code(self.text(mismatch));
        let error = match (statement.kind, self.pairing.open.last()) {
            (FlatStatementKind::End(_), _) => {
                let error = SyntaxError::new(
                    SyntaxErrorKind::StrayEnd,
                    statement.span,
                    format!("this `{code}` closes no block"),
                );
                error.with_fix(
                    Applicability::Unsafe,
                    "Remove it",
                    [text::delete_with_line(self.source, statement.span)],
                )
            }
            (_, Some(innermost_block)) if innermost_block.has_else => {
                SyntaxError::new(SyntaxErrorKind::StrayElse, statement.span, "this `if` already has an `else`")
                    .with_related(self.statement(innermost_block.header).span, "the `if`")
            }
            _ => SyntaxError::new(SyntaxErrorKind::StrayElse, statement.span, "this `else` belongs to no open `if`"),
        };
        if !follows_unparsed_header {
            self.report_error(statement, error);
        }
        // An unmatched clause opens its own block if the file has a spare `end if`.
        let opens = statement.is_clause() && self.pairing.count_unclosed_blocks(BlockKind::If) < 0;
        match statement.kind {
            FlatStatementKind::ElseIf(condition) if opens => self.set_kind(mismatch, FlatStatementKind::If(condition)),
            FlatStatementKind::ElseIf(condition) => {
                self.set_kind(mismatch, FlatStatementKind::Simple(StmtKind::Expr(condition)))
            }
            _ if opens => {
                self.pairing.splice(mismatch, 1, &[]);
                let (mut depth, mut end) = (0, mismatch);
                while let Some(later) = self.pairing.get(end) {
                    depth += later.depth_change();
                    if depth < 0 {
                        self.pairing.splice(end, 1, &[]);
                        break;
                    }
                    end += 1;
                }
                return end - mismatch;
            }
            _ => self.pairing.splice(mismatch, 1, &[]),
        }
        0
    }
}
