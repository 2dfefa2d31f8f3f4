//! Builds the document of a logical line that is too wide or that spans several lines.
//!
//! A line break in the source is kept. New ones go only after a comma, `or`, `and`, `+`, the `.` between two calls,
//! and inside the delimiters of a list or a map. Recursion follows delimiters and precedence levels, which the parser
//! bounds; a chain of operators is a loop.

use std::ops::Range;

use ghlint_parser::text::has_line_break;
use ghlint_parser::{Span, TokenKind};

use crate::document::{Document, LineMode, MeasurementId, ScopeKind};
use crate::logical_line::LogicalLine;
use crate::misleading::looks_like_statement;
use crate::output::{count_line_breaks, measure_width};

/// The widest item of a list or a map that may share its line with other items.
const MAX_SHORT_ITEM_WIDTH: usize = 24;
/// The most entries of a map with short items that get a line each. A longer map is a table, and fills lines.
const MAX_RECORD_ENTRY_COUNT: usize = 12;
/// The fewest values in a last argument that opens on the line of its call, as in `f(a, [`.
const MIN_HUGGED_VALUE_COUNT: usize = 4;

/// A token that splits a range of tokens, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Separator {
    /// `then` or `else` in a one-line `if`.
    Clause,
    Assignment,
    Comma,
    Colon,
    Or,
    And,
    Comparison,
    Plus,
    /// The `.` in `f(a).g(b)`.
    CallChain,
}

/// Which line breaks a range of tokens may get in addition to those of the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wrapping {
    /// As many as the line width requires.
    Automatic,
    /// Only those of a list or a map that spans lines already.
    Literals,
    /// None, and none is removed.
    Pinned,
}

pub(crate) struct DocumentBuilder<'a, 'b> {
    pub source: &'a str,
    pub line: LogicalLine<'b>,
    /// The comments within the line that are not in the document yet. All are line comments.
    pub comments: &'a [Span],
    pub document: &'b mut Document<'a>,
    pub wrapping: Wrapping,
    /// The source offset up to which line breaks and comments are in the document.
    pub source_offset: u32,
}

impl DocumentBuilder<'_, '_> {
    pub fn push_logical_line(&mut self) {
        self.push_expression(0..self.line.tokens.len());
    }

    fn get_separator(&self, index: usize) -> Option<Separator> {
        use TokenKind::*;
        let tokens = self.line.tokens;
        Some(match tokens[index].kind {
            Then | Else => Separator::Clause,
            Assign | CompoundAssign => Separator::Assignment,
            Comma => Separator::Comma,
            Colon => Separator::Colon,
            Or => Separator::Or,
            And => Separator::And,
            Isa | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Separator::Comparison,
            Plus => Separator::Plus,
            Dot if tokens[index - 1].kind == CloseParen
                && tokens.get(index + 2).is_some_and(|next| next.is_postfix && next.kind != OpenBracket) =>
            {
                Separator::CallChain
            }
            _ => return None,
        })
    }

    /// The indexes in `range` that are outside of delimiters, and those of the opening delimiters.
    fn iter_top_level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let within = move |index: usize| (index < range.end).then_some(index);
        std::iter::successors(within(range.start), move |&index| {
            within(self.line.tokens[index].last_index as usize + 1)
        })
    }

    fn find_lowest_precedence_separator(&self, range: Range<usize>) -> Option<Separator> {
        self.iter_top_level(range).filter_map(|index| self.get_separator(index)).min()
    }

    /// Appends the tokens of `range` and the gaps between them.
    fn push_expression(&mut self, range: Range<usize>) {
        let Some(separator) = self.find_lowest_precedence_separator(range.clone()) else {
            return self.push_operand(range);
        };
        self.document.start_scope(ScopeKind::Continuation);
        self.push_chain(range, separator, self.get_line_mode(separator));
        self.document.end_scope();
    }

    fn get_line_mode(&self, separator: Separator) -> Option<LineMode> {
        let allows_break =
            !matches!(separator, Separator::Clause | Separator::Assignment | Separator::Colon | Separator::Comparison);
        (allows_break && self.wrapping == Wrapping::Automatic).then_some(LineMode::Fill)
    }

    /// Appends the items between the occurrences of `separator` in `range`, with a line of `mode` after each one.
    fn push_chain(&mut self, range: Range<usize>, separator: Separator, mode: Option<LineMode>) {
        let mut start = range.start;
        while start < range.end {
            let is_separator = |&index: &usize| self.get_separator(index) == Some(separator);
            let end = self.iter_top_level(start..range.end).find(is_separator).unwrap_or(range.end);
            let mut measurement = if start > range.start { self.push_gap(start, mode) } else { None };
            if separator == Separator::Comma
                && end == range.end
                && let Some(id) = measurement.take_if(|_| self.is_hugged_literal(range.start..start, start..end))
            {
                self.document.end_measurement(id);
            }
            self.push_expression(start..end);
            if let Some(id) = measurement {
                self.document.end_measurement(id);
            }
            if end < range.end {
                self.push_separator(end, end > range.start);
            }
            if separator <= Separator::Colon && separator != Separator::Comma && end + 1 < range.end {
                self.document.end_lookahead();
            }
            start = end + 1;
        }
    }

    fn push_separator(&mut self, index: usize, has_gap: bool) {
        if self.line.tokens[index].kind == TokenKind::Comma && self.wrapping != Wrapping::Pinned {
            // A line break before the comma, which only greybel allows, moves after it.
            return self.document.push_text(",");
        }
        if has_gap {
            self.push_gap(index, None);
        }
        self.push_token(index);
    }

    /// Whether the last argument, at `range`, is a large literal and none of `earlier_arguments` has a literal.
    fn is_hugged_literal(&self, earlier_arguments: Range<usize>, range: Range<usize>) -> bool {
        let tokens = &self.line.tokens[range.clone()];
        self.opens_literal(range.start)
            && tokens[0].last_index as usize + 1 == range.end
            && tokens.iter().filter(|token| token.kind.is_atom()).nth(MIN_HUGGED_VALUE_COUNT - 1).is_some()
            && !self.iter_top_level(earlier_arguments).any(|index| self.opens_literal(index))
    }

    fn opens_literal(&self, index: usize) -> bool {
        let token = self.line.tokens[index];
        matches!(token.kind, TokenKind::OpenBracket | TokenKind::SpacedBracket | TokenKind::OpenBrace)
            && !token.is_postfix
    }

    /// Appends a range that has no separator outside of delimiters.
    fn push_operand(&mut self, range: Range<usize>) {
        let mut index = range.start;
        while index < range.end {
            if index > range.start {
                self.push_gap(index, None);
            }
            self.push_token(index);
            let closer = self.line.tokens[index].last_index as usize;
            if closer > index {
                self.push_delimited(index, closer);
            }
            index = closer + 1;
        }
    }

    /// Appends what follows the delimiter at `opener`, up to and including the one at `closer`.
    fn push_delimited(&mut self, opener: usize, closer: usize) {
        let is_literal = self.opens_literal(opener);
        if is_literal && closer > opener + 1 && self.wrapping != Wrapping::Pinned {
            return self.push_literal(opener, closer);
        }
        let outer_wrapping = self.wrapping;
        if self.line.tokens[opener].kind == TokenKind::OpenBracket && outer_wrapping == Wrapping::Automatic {
            self.wrapping = Wrapping::Literals;
        }
        self.document.start_scope(if is_literal { ScopeKind::Literal } else { ScopeKind::Continuation });
        let content = opener + 1..closer;
        if !content.is_empty() {
            self.push_gap(content.start, None);
            match self.find_lowest_precedence_separator(content.clone()) {
                Some(separator) => self.push_chain(content, separator, self.get_line_mode(separator)),
                None => self.push_operand(content),
            }
        }
        // The game allows no line break before `)`, so one is kept only where it cannot be removed.
        if self.wrapping == Wrapping::Pinned || self.peek_comment_before(closer).is_some() {
            self.push_gap(closer, None);
        }
        self.document.end_scope();
        self.push_token(closer);
        self.wrapping = outer_wrapping;
    }

    fn push_literal(&mut self, opener: usize, closer: usize) {
        let items = opener + 1..closer - usize::from(self.line.is_trailing_comma(closer - 1));
        let spans_lines =
            || has_line_break(&self.source[self.line.tokens[opener].span.to(self.line.tokens[closer].span).range()]);
        if self.wrapping == Wrapping::Literals && !spans_lines() {
            self.push_gap(items.start, None);
            self.push_chain(items, Separator::Comma, None);
            return self.push_token(closer);
        }
        let group = self.document.start_group();
        self.push_gap(items.start, Some(LineMode::Group));
        self.push_chain(items.clone(), Separator::Comma, self.choose_item_line_mode(items));
        self.document.push_trailing_comma();
        self.push_gap(closer, Some(LineMode::Group));
        self.document.end_scope();
        self.push_token(closer);
        self.document.end_measurement(group);
    }

    /// Short items keep the rows of the source, or else fill lines. Others get a line each.
    fn choose_item_line_mode(&self, items: Range<usize>) -> Option<LineMode> {
        let (mut item_width, mut entry_count, mut has_rows) = (0, 0, false);
        for index in items.clone() {
            let token = self.line.tokens[index];
            item_width =
                if token.kind == TokenKind::Comma { 0 } else { item_width + measure_width(token.text(self.source)) };
            let is_simple =
                token.kind.is_atom() || token.is_minus() || matches!(token.kind, TokenKind::Comma | TokenKind::Colon);
            if !is_simple || item_width > MAX_SHORT_ITEM_WIDTH {
                return Some(LineMode::Group);
            }
            entry_count += usize::from(token.kind == TokenKind::Colon);
            has_rows |= index > items.start && has_line_break(self.line.get_gap(self.source, index));
        }
        let is_record = (1..=MAX_RECORD_ENTRY_COUNT).contains(&entry_count);
        (!has_rows).then_some(if is_record { LineMode::Group } else { LineMode::Fill })
    }

    fn push_token(&mut self, index: usize) {
        let token = self.line.tokens[index];
        self.document.push_text(token.text(self.source));
        self.source_offset = token.span.end;
    }

    fn peek_comment_before(&self, index: usize) -> Option<Span> {
        self.comments.first().copied().filter(|comment| comment.start < self.line.tokens[index].span.start)
    }

    /// Appends the comments and line breaks of the source before the token at `index`. Without a line break there,
    /// appends a line of `mode`, or only the token's space.
    fn push_gap(&mut self, index: usize, mode: Option<LineMode>) -> Option<MeasurementId> {
        let token = self.line.tokens[index];
        let mut allows_blank_line = self.line.tokens[index - 1].kind.closing_delimiter().is_none();
        while let Some(comment) = self.peek_comment_before(index) {
            match self.find_source_line_break(comment.start, allows_blank_line) {
                Some(mode) => {
                    self.document.push_line(mode, false, false);
                    allows_blank_line = true;
                }
                None => self.document.push_comment(" "),
            }
            self.document.push_comment(&self.source[comment.range()]);
            (self.comments, self.source_offset) = (&self.comments[1..], comment.end);
        }
        let is_closer = token.kind.is_closing_delimiter();
        let mode = mode.filter(|&mode| mode != LineMode::Fill || !looks_like_statement(token.text(self.source)));
        match self.find_source_line_break(token.span.start, allows_blank_line && !is_closer).or(mode) {
            Some(mode) => return self.document.push_line(mode, token.has_leading_space, is_closer),
            None if token.has_leading_space => self.document.push_text(" "),
            None => {}
        }
        None
    }

    fn find_source_line_break(&self, end: u32, allows_blank_line: bool) -> Option<LineMode> {
        match count_line_breaks(&self.source[Span::new(self.source_offset, end).range()]) {
            0 => None,
            2.. if allows_blank_line => Some(LineMode::Blank),
            _ => Some(LineMode::Hard),
        }
    }
}
