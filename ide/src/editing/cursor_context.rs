//! The statement before the cursor, as tokens, since incomplete code has no reliable syntax tree.

use ghlint_parser::{Edit, ExprId, Span, TokenKind, Tokens, Tree, is_name_character, text, tokenize};
use ghlint_workspace::{FileId, Workspace};

use crate::FileAnalysis;

pub(super) struct CursorContext<'a> {
    pub source: &'a str,
    /// The tokens of the statement up to the cursor, without a name or string that contains the cursor.
    pub kinds: Vec<TokenKind>,
    pub spans: Vec<Span>,
    pub location: CursorLocation,
    /// The part of that name or string before the cursor.
    pub prefix: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CursorLocation {
    Code,
    String,
    /// In `#include` or `#import`, where the prefix is the path.
    Directive,
    Comment,
}

impl<'a> CursorContext<'a> {
    pub fn new(source: &'a str, cursor: u32) -> Self {
        let before = &source[..cursor as usize];
        let Tokens { mut kinds, mut spans, comments } = tokenize(before);
        if spans.last().is_some_and(|last| last.range().is_empty()) {
            kinds.pop();
            spans.pop();
        }
        let separator_index =
            kinds.iter().rposition(|kind| matches!(kind, TokenKind::Eol | TokenKind::Then | TokenKind::Else));
        let start = separator_index.map_or(0, |index| index + 1);
        let (mut kinds, mut spans) = (kinds.split_off(start), spans.split_off(start));
        let name_span = Span::new(before.trim_end_matches(is_name_character).len() as u32, cursor);
        let current_token = kinds.last().zip(spans.last()).filter(|(_, span)| span.end == cursor);
        let (location, prefix) = match current_token {
            _ if comments.last().is_some_and(|comment| comment.end == cursor && !before.ends_with("*/")) => {
                (CursorLocation::Comment, name_span)
            }
            Some((TokenKind::UnclosedString, span)) => (CursorLocation::String, Span::new(span.start + 1, cursor)),
            Some((TokenKind::ImportDirective, _)) => {
                let path_start = before.rfind([' ', '"']).map_or(cursor, |offset| offset as u32 + 1);
                (CursorLocation::Directive, Span::new(path_start, cursor))
            }
            _ => (CursorLocation::Code, name_span),
        };
        if current_token.is_some_and(|(_, span)| location == CursorLocation::String || span.start >= prefix.start) {
            kinds.pop();
            spans.pop();
        }
        Self { source, kinds, spans, location, prefix }
    }

    pub fn token_text(&self, index: usize) -> &'a str {
        &self.source[self.spans[index].range()]
    }

    /// Returns the index of the first token of an operand such as `a.b(c)[d]` that ends before the token `end`.
    pub fn find_operand_start(&self, end: usize) -> Option<usize> {
        let mut index = end;
        loop {
            index = index.checked_sub(1)?;
            if self.kinds[index].is_closing_delimiter() {
                index = self.find_open_bracket(index)?;
                if matches!(self.kinds[index], TokenKind::OpenParen | TokenKind::OpenBracket)
                    && index > 0
                    && self.kinds[index - 1].ends_value()
                {
                    continue;
                }
                return Some(index);
            }
            match index.checked_sub(1).map(|previous| self.kinds[previous]) {
                _ if !self.kinds[index].is_atom() => return None,
                Some(TokenKind::Dot) => index -= 1,
                _ => return Some(index),
            }
        }
    }

    /// Returns the span of the operand that ends before the token `end`.
    pub fn find_operand_span(&self, end: usize) -> Option<Span> {
        Some(self.spans[self.find_operand_start(end)?].to(self.spans[end - 1]))
    }

    /// Returns the index of the innermost bracket that is open before the token `end`.
    pub fn find_open_bracket(&self, end: usize) -> Option<usize> {
        let mut depth = 0;
        self.kinds[..end].iter().rposition(|kind| {
            depth += i32::from(kind.is_closing_delimiter()) - i32::from(kind.closing_delimiter().is_some());
            depth < 0
        })
    }
}

/// Returns the outermost expression whose span is `span`.
pub(super) fn find_expression(tree: &Tree, span: Span) -> Option<ExprId> {
    tree.exprs().iter().rposition(|expr| expr.span == span).map(|index| ExprId(index as u32))
}

/// Runs `query` on the expression at `span` of `file`. If that fails in a line that does not parse, retries in a
/// copy of the file in which the expression replaces its line.
pub(super) fn query_expression<T>(
    workspace: &Workspace,
    file: FileId,
    span: Span,
    query: impl Fn(&FileAnalysis, ExprId) -> Option<T>,
) -> Option<T> {
    let query_at = |workspace: &Workspace, file: FileId, span: Span| {
        // The component is solved only if the expression exists.
        let id = find_expression(workspace.file(file).tree(), span)?;
        query(&FileAnalysis::new(workspace, file), id)
    };
    query_at(workspace, file, span).or_else(|| {
        let tree = workspace.file(file).tree();
        if find_expression(tree, span).is_some() && !tree.is_recovered(span.start) {
            return None;
        }
        let (source, lines) = (workspace.file(file).text(), workspace.file(file).lines());
        let line = Span::new(lines.line_span(lines.line_at(span.start)).start, text::find_line_end(source, span.end));
        let edited_source = text::apply_edits(source, [&Edit::replace(line, &source[span.range()])]);
        let mut edited_workspace = workspace.clone();
        let edited_file = edited_workspace.set_text(workspace.file(file).path(), edited_source);
        let edited_span = Span::new(line.start, line.start + span.end - span.start);
        query_at(&edited_workspace, edited_file, edited_span)
    })
}
