//! Chooses the repair for an end or a clause that does not match the innermost block.

use super::one_line_if::find_preceding_one_line_if;
use super::pairing::OpenBlock;
use super::state::{BlockRecovery, MAX_LOOKBEHIND};
use crate::builder::{BlockKind, FlatStatementKind, StatementForm};
use crate::source::{Applicability, Edit};
use crate::syntax::{SyntaxError, SyntaxErrorKind};

impl BlockRecovery<'_> {
    /// `mismatch` is the index of the statement that does not match, or the statement count at the end of the file.
    /// Returns how many statements were scanned.
    pub(super) fn repair_mismatch(&mut self, mismatch: usize) -> usize {
        let innermost_block = self.pairing.open.last().copied();
        let Some(statement) = self.pairing.get(mismatch).filter(|statement| statement.opened_block().is_none()) else {
            return innermost_block.map_or(0, |innermost_block| self.repair_missing_end(innermost_block, mismatch));
        };
        let block = match statement.kind {
            FlatStatementKind::End(block) => block,
            _ => Some(BlockKind::If),
        };
        if block == Some(BlockKind::If)
            && let Some(header) = find_preceding_one_line_if(self.pairing.paired(), self.source, statement)
        {
            let is_end_missing = innermost_block
                .is_some_and(|innermost_block| self.indent_width(innermost_block.header) > self.indent_width(header));
            if !is_end_missing {
                self.convert_one_line_if(header, mismatch);
                return 0;
            }
        }
        let (Some(innermost_block), Some(block)) = (innermost_block, block) else {
            return self.repair_unmatched(mismatch);
        };
        let width = self.indent_width(mismatch);
        let outer_blocks = &self.pairing.open[..self.pairing.open.len() - 1];
        let matching_block = outer_blocks
            .iter()
            .rev()
            .take(MAX_LOOKBEHIND)
            .find(|open| open.block == block && (statement.is_end() || !open.has_else));
        let is_innermost_deeper =
            self.indent_width(innermost_block.header) > width || innermost_block.unclosed_inner_block.is_some();
        let is_end_missing = self.pairing.count_unclosed_blocks(innermost_block.block) > 0
            || self.statement(innermost_block.header).form == StatementForm::Recovered;
        match matching_block {
            Some(matching_block)
                if is_innermost_deeper && (is_end_missing || self.indent_width(matching_block.header) == width) =>
            {
                self.repair_missing_end(innermost_block, mismatch)
            }
            Some(_) if is_end_missing && self.pairing.count_unclosed_blocks(block) >= 0 => {
                self.repair_missing_end(innermost_block, mismatch)
            }
            _ if statement.is_end()
                && self.indent_width(innermost_block.header) == width
                && (is_end_missing || self.pairing.count_unclosed_blocks(block) >= 0) =>
            {
                self.repair_mismatched_end(innermost_block, mismatch);
                0
            }
            None if statement.is_end()
                && is_end_missing
                && self.pairing.count_unclosed_blocks(block) < 0
                && self.indent_width(innermost_block.header) > width =>
            {
                self.repair_mismatched_end(innermost_block, mismatch);
                0
            }
            _ => self.repair_unmatched(mismatch),
        }
    }

    fn repair_mismatched_end(&mut self, innermost_block: OpenBlock, mismatch: usize) {
        let (statement, header, end) =
            (self.statement(mismatch), self.statement(innermost_block.header), innermost_block.block.end_keyword());
        let message = format!("the open block is a `{}`, which ends with `{end}`", innermost_block.block.keyword());
        let is_certain = self.is_aligned_with_header(mismatch, innermost_block.header)
            && self.pairing.count_unclosed_blocks(innermost_block.block) > 0;
        let error = SyntaxError::new(SyntaxErrorKind::MismatchedEnd, statement.span, message)
            .with_related(header.span, "opened here");
        self.report_error(
            header,
            error.with_fix(
                Applicability::safe_if(is_certain),
                format!("Write `{end}`"),
                [Edit::replace(statement.span, end)],
            ),
        );
        self.set_kind(mismatch, FlatStatementKind::End(Some(innermost_block.block)));
    }
}
