//! The input of a diagnoser: the tokens of a line, and the first one that the grammar rejected.

use ghlint_lexer::{Span, TokenKind, Tokens, tokenize};

use super::edited_tokens::EditedTokens;
use crate::grammar::get_depth_change;
use crate::source::{Edit, text};
use crate::syntax::{Assumption, SyntaxError, SyntaxErrorKind};

pub(super) struct FailedLine<'a> {
    pub source: &'a str,
    pub kinds: &'a [TokenKind],
    pub spans: &'a [Span],
    /// The index of the unexpected token.
    pub error_index: usize,
    /// The index of the first token of the statement or header that contains it.
    pub start: usize,
    /// The indexes of the brackets that are open before it, outermost first.
    pub open_brackets: Vec<usize>,
    /// The file's tokens after this line. `preceding_token` is the last one of the previous line.
    pub following_kinds: &'a [TokenKind],
    pub following_spans: &'a [Span],
    pub preceding_token: Option<(TokenKind, Span)>,
}

impl<'a> FailedLine<'a> {
    pub fn new(source: &'a str, line_tokens: &'a EditedTokens, error_index: usize, tokens: &'a Tokens) -> Self {
        let (mut start, mut open) = (0, Vec::new());
        for (index, &kind) in line_tokens.kinds[..error_index].iter().enumerate() {
            match get_depth_change(kind) {
                1 => open.push(index),
                -1 => drop(open.pop()),
                _ if matches!(kind, TokenKind::Then | TokenKind::Else) => start = index + 1,
                _ if kind == TokenKind::ElseIf => start = index,
                _ => {}
            }
        }
        let next = line_tokens.next_token(tokens);
        let before = tokens.spans.partition_point(|span| span.start < line_tokens.spans[0].start).checked_sub(2);
        let preceding_token = before.map(|index| (tokens.kinds[index], tokens.spans[index]));
        let (following_kinds, following_spans) = (&tokens.kinds[next..], &tokens.spans[next..]);
        Self {
            source,
            kinds: &line_tokens.kinds,
            spans: &line_tokens.spans,
            error_index,
            start,
            open_brackets: open,
            following_kinds,
            following_spans,
            preceding_token,
        }
    }

    /// The index of the line's `Eol`.
    pub fn end(&self) -> usize {
        self.kinds.len() - 1
    }

    /// Returns `Eol` for any `index` outside the line, including a wrapped negative one.
    pub fn kind(&self, index: usize) -> TokenKind {
        self.kinds[index.min(self.end())]
    }

    pub fn span(&self, index: usize) -> Span {
        self.spans[index.min(self.end())]
    }

    pub fn text(&self, index: usize) -> &'a str {
        &self.source[self.span(index).range()]
    }

    /// The index before `error_index`, or that of `Eol` if there is none.
    pub fn previous_index(&self) -> usize {
        self.error_index.checked_sub(1).unwrap_or(self.end())
    }

    pub fn error_token(&self) -> TokenKind {
        self.kind(self.error_index)
    }

    /// The text of the token at `index` if it is a name, and otherwise an empty string.
    pub fn name_text(&self, index: usize) -> &'a str {
        if self.kind(index) == TokenKind::Name { self.text(index) } else { "" }
    }

    /// From the start of the token at `first` to the end of the token before `end`.
    pub fn span_between(&self, first: usize, end: usize) -> Span {
        Span::new(self.span(first).start, self.span(end.saturating_sub(1).max(first)).end)
    }

    pub fn text_between(&self, first: usize, end: usize) -> &'a str {
        &self.source[self.span_between(first, end).range()]
    }

    /// The span between the token at `index` and the previous one.
    pub fn gap_before(&self, index: usize) -> Span {
        let start = self.span(index).start;
        Span::new(if index == 0 { start } else { self.span(index - 1).end.min(start) }, start)
    }

    pub fn touches_previous(&self, index: usize) -> bool {
        index > 0 && index < self.end() && self.gap_before(index).range().is_empty()
    }

    /// Whether the token at `index` is `Eol`, or the first on its physical line.
    pub fn follows_line_break(&self, index: usize) -> bool {
        self.kind(index) == TokenKind::Eol || text::has_line_break(&self.source[self.gap_before(index).range()])
    }

    pub fn is_paren(&self, index: usize) -> bool {
        matches!(self.kind(index), TokenKind::OpenParen | TokenKind::SpacedParen)
    }

    pub fn is_in_condition(&self) -> bool {
        matches!(self.kind(self.start), TokenKind::If | TokenKind::ElseIf) && self.error_index > self.start
    }

    /// Whether the line fails at a `//` comment that reads as the right operand of Python's floor division.
    pub fn may_end_in_floor_division(&self) -> bool {
        use TokenKind::*;
        let previous_end = self.span(self.previous_index()).end;
        if self.error_token() != Eol {
            return false;
        }
        let rest_of_line = &self.source[previous_end as usize..text::find_line_end(self.source, previous_end) as usize];
        let Some(comment) = rest_of_line.trim_start().strip_prefix("//") else { return false };
        match tokenize(comment).kinds[..] {
            [OpenParen | SpacedParen | LeadingMinus, ..] => true,
            [Name | Number, next, ..] => !next.is_atom() && (!next.is_keyword() || matches!(next, Then | And | Or)),
            _ => false,
        }
    }

    /// The assumption that no variable has the name at `index`. `None` for any other token.
    pub fn assume_undefined(&self, index: usize) -> Option<Assumption> {
        (self.kind(index) == TokenKind::Name).then(|| Assumption::UndefinedName(self.span(index)))
    }

    pub fn is_in_loop_header(&self) -> bool {
        matches!(self.kind(self.start), TokenKind::While | TokenKind::For) && self.error_index > self.start
    }

    /// The first index from `from` on that satisfies `predicate` and is not inside a bracket opened since.
    pub fn find(&self, from: usize, predicate: impl Fn(usize) -> bool) -> Option<usize> {
        let mut depth = 0;
        (from..=self.end()).find(|&index| {
            let is_found = depth <= 0 && predicate(index);
            depth += get_depth_change(self.kind(index));
            is_found
        })
    }

    /// The bracket that closes the one at `opener`.
    pub fn find_closing_delimiter(&self, opener: usize) -> Option<usize> {
        self.find(opener + 1, |index| self.kind(index).is_closing_delimiter())
            .filter(|&index| Some(self.kind(index)) == self.kind(opener).closing_delimiter())
    }

    /// The closing delimiters for the brackets at the indexes `open`, innermost first.
    pub fn format_closing_delimiters(&self, open: &[usize]) -> String {
        let closer = |&index: &usize| match self.kind(index).closing_delimiter() {
            Some(TokenKind::CloseParen) => ')',
            Some(TokenKind::CloseBracket) => ']',
            _ => '}',
        };
        open.iter().rev().map(closer).collect()
    }

    /// Deletes the token at `index` with the whitespace before it.
    pub fn delete(&self, index: usize) -> Edit {
        let gap = self.gap_before(index);
        let is_whitespace = self.source[gap.range()].trim_matches(text::INLINE_WHITESPACE).is_empty();
        Edit::delete(if is_whitespace { gap.to(self.span(index)) } else { self.span(index) })
    }

    /// The span at which to report the token at `index`. For `Eol` it is that of the previous token.
    pub fn error_span(&self, index: usize) -> Span {
        self.span(if self.kind(index) == TokenKind::Eol { index.saturating_sub(1) } else { index })
    }

    pub fn error(&self, kind: SyntaxErrorKind, index: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(kind, self.error_span(index), message)
    }

    /// The error for a line that no diagnoser recognises.
    pub fn report_unexpected_token(&self) -> SyntaxError {
        let quoted = |index: usize| match self.text(index).chars().next() {
            Some(first) if first.is_control() => format!("the control character U+{:04X}", first as u32),
            _ => format!("`{}`", text::truncate_code(self.text(index))),
        };
        let (found, previous) = (quoted(self.error_index), quoted(self.previous_index()));
        let message = match self.error_token() {
            TokenKind::Unknown => {
                return self.error(
                    SyntaxErrorKind::StrayToken,
                    self.error_index,
                    format!("{found} has no meaning in GreyScript"),
                );
            }
            _ if self.error_index == self.start && self.error_token() != TokenKind::Eol => {
                format!("a statement cannot start with {found}")
            }
            TokenKind::Eol if !self.kind(self.previous_index()).ends_value() => {
                format!("the statement is incomplete after {previous}")
            }
            TokenKind::Eol => format!("the line ends too early after {previous}"),
            _ if self.kind(self.previous_index()) == TokenKind::Dot => format!("a name must follow `.`, not {found}"),
            kind if kind.is_atom() && self.kind(self.previous_index()).ends_value() => {
                format!("an operator or a comma is missing between {previous} and {found}")
            }
            _ => format!("{found} cannot follow {previous}"),
        };
        self.error(SyntaxErrorKind::InvalidSyntax, self.error_index, message)
    }
}
