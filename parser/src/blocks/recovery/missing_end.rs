//! Finds the position of a missing end from the indentation.

use ghlint_lexer::Span;

use super::pairing::OpenBlock;
use super::state::BlockRecovery;
use crate::builder::{BlockKind, FlatStatementKind, Separator, StatementForm, skip_trailing_comment};
use crate::source::{Applicability, Edit, text};
use crate::syntax::{SyntaxError, SyntaxErrorKind};

impl BlockRecovery<'_> {
    /// Inserts the end of `innermost_block`, which must precede the index `limit`. Returns how many statements were
    /// scanned.
    pub(super) fn repair_missing_end(&mut self, innermost_block: OpenBlock, limit: usize) -> usize {
        let is_recovered_header = |&index: &usize| {
            self.statement(index).form == StatementForm::Recovered
                && self.statement(index).opened_block() == Some(innermost_block.block)
        };
        let header = innermost_block
            .unclosed_inner_block
            .or_else(|| (innermost_block.header..limit).find(is_recovered_header))
            .unwrap_or(innermost_block.header);
        let width = self.indent_width(header);
        let mut depth = 0;
        let mut outdented = None;
        for index in header + 1..limit {
            let statement = self.statement(index);
            let is_outdented = self.indent_width(index) <= width && statement.separator != Separator::Absent;
            if is_outdented && self.is_misspelled_end(index) {
                self.parse_as_end(index, header, innermost_block.block);
                return limit - innermost_block.header;
            }
            let is_own_clause =
                statement.is_clause() && innermost_block.block == BlockKind::If && self.indent_width(index) == width;
            if is_outdented
                && statement.separator == Separator::LineBreak
                && depth <= 0
                && !is_own_clause
                && outdented.is_none()
            {
                outdented = Some(index);
            }
            if outdented.is_some()
                && statement.separator == Separator::LineBreak
                && self.indent_width(header + 1) > width
            {
                break;
            }
            depth += statement.depth_change();
        }
        let is_indented = header + 1 < limit && self.indent_width(header + 1) > width;
        // Without indentation, a function ends before the next function, and any other block at `limit`.
        let next_function = || {
            (header + 1..limit)
                .find(|&index| innermost_block.block == BlockKind::Function && self.statement(index).function.is_some())
        };
        let position = if is_indented || self.statement(header).form == StatementForm::Recovered {
            outdented
        } else {
            next_function()
        }
        .unwrap_or(limit);
        // An `else` that would be left empty may own the lines after it instead.
        let is_certain = is_indented
            && !self.statement(position - 1).is_clause()
            && self.is_evenly_indented(header, limit)
            && !(position < limit && self.may_lack_else(header, position));
        self.insert_end(header, innermost_block.block, position, is_certain);
        limit - innermost_block.header
    }

    /// Whether the statement at `next` may be an `else if` of the unclosed block at `header` that has lost its `else`.
    fn may_lack_else(&self, header: usize, next: usize) -> bool {
        let is_block_if = |index| {
            matches!(self.statement(index).kind, FlatStatementKind::If(_))
                && self.statement(index).form != StatementForm::OneLine
        };
        let is_aligned = |index| self.indent_width(index) == self.indent_width(header);
        let has_else =
            || (header..next).any(|index| self.statement(index).kind == FlatStatementKind::Else && is_aligned(index));
        let is_on_next_line = || {
            let end = self.statement(next - 1).span.end;
            self.source[Span::new(end, self.statement(next).span.start.max(end)).range()].matches('\n').count() == 1
        };
        self.pairing.count_unclosed_blocks(BlockKind::If) == 1
            && is_block_if(header)
            && is_block_if(next)
            && is_aligned(next)
            && is_on_next_line()
            && !has_else()
    }

    /// Whether indentation matches nesting from `header` to the first line that is not indented below it, or to
    /// `limit`.
    fn is_evenly_indented(&self, header: usize, limit: usize) -> bool {
        let mut open = vec![self.indent_width(header)];
        (header + 1..limit)
            .filter(|&index| {
                self.statement(index).form != StatementForm::OneLine || self.statement(index).opened_block().is_some()
            })
            .all(|index| {
                let (statement, width) = (self.statement(index), self.indent_width(index));
                if statement.separator == Separator::LineBreak
                    && open.len() == 1
                    && width <= open[0]
                    && !(statement.is_clause() && width == open[0])
                {
                    open.clear();
                }
                let Some(&enclosing_width) = open.last() else { return true };
                if statement.is_end() {
                    open.pop();
                } else if statement.opened_block().is_some() && statement.form != StatementForm::OneLine {
                    open.push(width);
                }
                statement.separator != Separator::LineBreak
                    || if statement.is_end() || statement.is_clause() {
                        width == enclosing_width
                    } else {
                        width > enclosing_width
                    }
            })
    }

    fn insert_end(&mut self, header: usize, block: BlockKind, position: usize, is_certain: bool) {
        let (opener, last, end) = (self.statement(header), self.statement(position - 1), block.end_keyword());
        let line = format!(
            "{}{}{end}",
            text::detect_line_ending(self.source),
            &self.source[opener.indentation(self.source).range()]
        );
        let edit = Edit::insert(skip_trailing_comment(self.source, last.span.end), line);
        let first_line =
            Span::new(opener.span.start, opener.span.end.min(text::find_line_end(self.source, opener.span.start)));
        let mut error = SyntaxError::new(
            SyntaxErrorKind::MissingEnd,
            first_line,
            format!("this `{}` has no `{end}`", block.keyword()),
        );
        if let Some(last) =
            self.pairing.paired()[header + 1..position].iter().rfind(|statement| statement.is_explicit())
        {
            error = error.with_related(last.span, "it seems to end after this");
        }
        self.report_error(opener, error.with_fix(Applicability::safe_if(is_certain), format!("Add `{end}`"), [edit]));
        self.pairing.splice(position, 0, &[last.build_implicit_end(block, StatementForm::Regular)]);
    }
}
