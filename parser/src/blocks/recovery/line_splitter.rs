//! Finds the extent of the blocks that open on a line with unseparated statements.

use std::collections::VecDeque;

use crate::builder::{BlockKind, FlatStatement, FlatStatementKind, Separator, StatementForm};
use crate::syntax::{MAX_NESTING, StmtKind, TooDeep};

/// Copies statements from `input` to `statements`, and inserts the ends that headers with a missing separator lack.
pub(super) struct LineSplitter<'a> {
    pub source: &'a str,
    pub input: &'a VecDeque<FlatStatement>,
    pub next: usize,
    pub statements: &'a mut Vec<FlatStatement>,
    /// False once indentation did not determine the position of an end.
    pub is_certain: bool,
}

impl LineSplitter<'_> {
    pub fn advance(&mut self) {
        let statement = self.input[self.next];
        self.statements.push(FlatStatement {
            form: if statement.form == StatementForm::MissingSeparator {
                StatementForm::Regular
            } else {
                statement.form
            },
            ..statement
        });
        self.next += 1;
    }

    fn indent_width(&self, statement: FlatStatement) -> u32 {
        statement.indent_width(self.source)
    }

    fn is_next_unseparated(&self) -> bool {
        self.input.get(self.next).is_some_and(|statement| statement.separator == Separator::Absent)
    }

    pub fn continue_one_line_if(&mut self, header: usize) -> Result<(), TooDeep> {
        if let Some(end) = (header..self.statements.len()).find(|&end| is_matching_end(self.statements, header, end)) {
            self.statements.remove(end);
        }
        self.statements[header].form = StatementForm::Regular;
        self.take_block_body(header, BlockKind::If, 0)
    }

    /// Copies a line with missing separators, and the blocks that it opens.
    pub fn split_line(&mut self, depth: u32) -> Result<(), TooDeep> {
        loop {
            let statement = self.input[self.next];
            match statement.form == StatementForm::MissingSeparator && statement.opened_block().is_some() {
                true => self.take_statement(depth)?,
                false => self.advance(),
            }
            if !self.is_next_unseparated() {
                return Ok(());
            }
            // Two adjacent calls may be one expression that lacks an operator.
            self.is_certain &= !matches!(self.input[self.next].kind, FlatStatementKind::Simple(StmtKind::Expr(_)))
                || !matches!(statement.kind, FlatStatementKind::Simple(_))
                || statement.function.is_some();
        }
    }

    /// Copies one statement with all statements nested in it.
    fn take_statement(&mut self, depth: u32) -> Result<(), TooDeep> {
        let statement = self.input[self.next];
        if depth > MAX_NESTING {
            return Err(TooDeep(statement.span));
        }
        self.advance();
        let Some(block) = statement.opened_block() else { return Ok(()) };
        if statement.form == StatementForm::MissingSeparator {
            return self.take_block_body(self.statements.len() - 1, block, depth + 1);
        }
        while let Some(&inner) = self.input.get(self.next) {
            if inner.is_end() {
                if inner.kind == FlatStatementKind::End(Some(block)) {
                    self.advance();
                }
                break;
            }
            self.take_statement(depth + 1)?;
        }
        Ok(())
    }

    /// Copies the statements that are indented as part of the `block` at `header`, including its end. If it has none,
    /// one is inserted after its last line, or after the indented lines below a clause without a statement.
    pub fn take_block_body(&mut self, header: usize, block: BlockKind, depth: u32) -> Result<(), TooDeep> {
        let width = self.indent_width(self.statements[header]);
        let mut minimal_extent = (self.next, self.statements.len());
        let (mut has_else, mut is_open_clause) = (false, false);
        while let Some(&statement) = self.input.get(self.next) {
            let is_aligned = statement.separator != Separator::LineBreak
                || (self.indent_width(statement) == width && self.statements[header].separator != Separator::Absent);
            let is_bare_clause = self.statements.last().is_some_and(FlatStatement::is_clause)
                && statement.separator != Separator::Absent;
            if statement.separator == Separator::Absent && &self.source[statement.span.range()] == "end" {
                self.next += 1;
                self.statements.push(FlatStatement {
                    kind: FlatStatementKind::End(Some(block)),
                    form: StatementForm::Regular,
                    ..statement
                });
                return Ok(());
            } else if statement.is_end() {
                if is_aligned
                    && statement.kind == FlatStatementKind::End(Some(block))
                    && (statement.separator == Separator::Absent || !self.may_belong_to_outer_block(header, statement))
                {
                    self.advance();
                    return Ok(());
                }
                break;
            } else if statement.is_clause() {
                let is_outer = statement.separator == Separator::LineBreak
                    && statement.form != StatementForm::MissingSeparator
                    && self.may_belong_to_outer_block(header, statement);
                if !is_aligned || has_else || block != BlockKind::If || is_outer {
                    break;
                }
                has_else = statement.kind == FlatStatementKind::Else;
                self.advance();
            } else if statement.separator == Separator::LineBreak && self.indent_width(statement) <= width {
                self.is_certain &= !is_bare_clause;
                if !is_bare_clause {
                    break;
                }
                self.take_statement(depth)?;
            } else {
                is_open_clause |= is_bare_clause;
                self.take_statement(depth)?;
                if statement.separator != Separator::Absent && !is_open_clause {
                    continue;
                }
            }
            minimal_extent = (self.next, self.statements.len());
        }
        self.is_certain &= self.next == minimal_extent.0;
        self.next = minimal_extent.0;
        self.statements.truncate(minimal_extent.1);
        self.statements.push(self.statements[minimal_extent.1 - 1].build_implicit_end(block, StatementForm::Regular));
        Ok(())
    }

    /// Whether a block of the same kind encloses `header` and is indented at least as far as `statement`, as in a file
    /// without indentation. If so, `is_certain` is cleared.
    fn may_belong_to_outer_block(&mut self, header: usize, statement: FlatStatement) -> bool {
        const MAX_LOOKBEHIND: usize = 2000;
        let mut depth = 0;
        let outer = self.statements[..header].iter().rev().take(MAX_LOOKBEHIND).find(|previous| {
            depth -= previous.depth_change();
            depth < 0
        });
        let may_belong = outer.is_some_and(|&outer| {
            outer.opened_block() == self.statements[header].opened_block()
                && self.indent_width(outer) >= self.indent_width(statement)
        });
        self.is_certain &= !may_belong;
        may_belong
    }
}

pub(super) fn is_matching_end(statements: &[FlatStatement], header: usize, index: usize) -> bool {
    statements[index].is_end() && statements[header..=index].iter().map(FlatStatement::depth_change).sum::<i32>() == 0
}
