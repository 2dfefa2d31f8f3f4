//! The state that all block repairs share, and the search for the next mismatch.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use ghlint_lexer::Span;

use super::one_line_if::mark_isolated_fix_unsafe;
use super::pairing::{OpenBlock, Pairing};
use crate::builder::{BlockKind, FlatStatement, FlatStatementKind, Separator, StatementForm};
use crate::recovery::UncertainLines;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{Assumption, MAX_NESTING, Symbol, SyntaxError, SyntaxErrorKind, Tree};

/// How many statements a search for the cause of an unmatched end or clause inspects.
pub(super) const MAX_LOOKBEHIND: usize = 2000;

pub(super) struct BlockRecovery<'a> {
    pub tree: &'a mut Tree,
    pub source: &'a str,
    uncertain_lines: &'a UncertainLines,
    pub pairing: Pairing<'a>,
    /// Set once `MAX_NESTING` blocks were open. From then on a block ends as soon as its indentation does.
    closes_blocks_eagerly: bool,
    /// Ends and clauses that were attached to a one-line `if`, each with the count of errors at that time. The earlier
    /// errors and all warnings with that span are obsolete.
    pub reattached: HashMap<Span, usize>,
    pub assigned_names: OnceCell<HashSet<Symbol>>,
}

impl<'a> BlockRecovery<'a> {
    pub fn new(
        tree: &'a mut Tree,
        statements: Vec<FlatStatement>,
        source: &'a str,
        uncertain_lines: &'a UncertainLines,
    ) -> Self {
        Self {
            tree,
            source,
            uncertain_lines,
            pairing: Pairing::new(source, statements),
            closes_blocks_eagerly: false,
            reattached: HashMap::new(),
            assigned_names: OnceCell::new(),
        }
    }

    /// Removes the obsolete errors and warnings, and returns the repaired statements.
    pub fn finish(self) -> Vec<FlatStatement> {
        let Self { tree, pairing, reattached, .. } = self;
        tree.warnings.retain(|warning| !reattached.contains_key(&warning.span));
        let errors = std::mem::take(&mut tree.errors).into_iter().enumerate();
        let is_current =
            |(index, error): &(usize, SyntaxError)| reattached.get(&error.span).is_none_or(|count| index >= count);
        tree.errors = errors.filter(is_current).map(|(_, error)| error).collect();
        let statements = pairing.into_statements();
        mark_isolated_fix_unsafe(&mut tree.errors, &statements);
        statements
    }

    pub fn statement(&self, index: usize) -> FlatStatement {
        self.pairing.get(index).expect("the index of a piece is in range")
    }

    pub fn indent_width(&self, index: usize) -> u32 {
        self.statement(index).indent_width(self.source)
    }

    pub fn text(&self, index: usize) -> &str {
        &self.source[self.statement(index).span.range()]
    }

    pub fn set_kind(&mut self, index: usize, kind: FlatStatementKind) {
        self.pairing.splice(index, 1, &[FlatStatement { kind, ..self.statement(index) }]);
    }

    /// The index of the next statement that does not match, or the statement count if a block is unclosed at the end of
    /// the file.
    pub fn find_next_mismatch(&mut self) -> Option<usize> {
        loop {
            let (index, innermost_block) = (self.pairing.cursor(), self.pairing.open.last().copied());
            let Some(statement) = self.pairing.get(index) else { return innermost_block.map(|_| index) };
            self.closes_blocks_eagerly |= self.pairing.open.len() >= MAX_NESTING as usize;
            match innermost_block {
                Some(innermost_block) if statement.kind == FlatStatementKind::End(None) => {
                    let is_certain = self.is_aligned_with_header(index, innermost_block.header);
                    self.replace_end_keyword(
                        index,
                        innermost_block.block,
                        Applicability::safe_if(is_certain),
                        Vec::new(),
                    );
                }
                Some(innermost_block)
                    if self.closes_blocks_eagerly && self.follows_unclosed_block(index, innermost_block) =>
                {
                    return Some(index);
                }
                _ if !self.pairing.pair_next() => return Some(index),
                _ => {}
            }
        }
    }

    /// Whether the statement at `index` is a header that indentation puts after the missing end of `innermost_block`.
    fn follows_unclosed_block(&self, index: usize, innermost_block: OpenBlock) -> bool {
        let statement = self.statement(index);
        statement.opened_block().is_some()
            && statement.separator == Separator::LineBreak
            && self.pairing.count_unclosed_blocks(innermost_block.block) > 0
            && self.indent_width(index) <= self.indent_width(innermost_block.header)
            && self.indent_width(innermost_block.header + 1) > self.indent_width(innermost_block.header)
    }

    /// Whether the statement at `index` is indented like `header`, and that header is not on an uncertain line.
    pub fn is_aligned_with_header(&self, index: usize, header: usize) -> bool {
        self.indent_width(index) == self.indent_width(header)
            && !self.uncertain_lines.contains(self.statement(header).span.start)
    }

    /// Reports the `end`, `endif`, `}` or other substitute at `index`, and makes it the end of `block`.
    pub fn replace_end_keyword(
        &mut self,
        index: usize,
        block: BlockKind,
        applicability: Applicability,
        assumptions: Vec<Assumption>,
    ) {
        let (statement, end) = (self.statement(index), block.end_keyword());
        let kind =
            if self.text(index) == "}" { SyntaxErrorKind::BracedBlock } else { SyntaxErrorKind::MisspeltKeyword };
        let message = format!("this block ends with `{end}`, not `{}`", text::truncate_code(self.text(index)));
        let error = SyntaxError::new(kind, statement.span, message).with_fix(
            applicability,
            format!("Write `{end}`"),
            [Edit::replace(statement.span, end)],
        );
        self.report_error(statement, error.with_assumptions(assumptions));
        self.set_kind(index, FlatStatementKind::End(Some(block)));
    }

    pub fn report_error(&mut self, cause: FlatStatement, error: SyntaxError) {
        if cause.form != StatementForm::Recovered {
            self.tree.errors.push(error);
        }
    }
}
