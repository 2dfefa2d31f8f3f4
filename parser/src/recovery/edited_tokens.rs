//! The tokens of a line after edits. They keep the spans that they have in the source.

use std::ops::Range;

use ghlint_lexer::{Span, TokenKind, Tokens, tokenize};

use crate::grammar::count_line_tokens;
use crate::source::{Edit, text};

#[derive(Clone)]
pub(super) struct EditedTokens {
    pub kinds: Vec<TokenKind>,
    pub spans: Vec<Span>,
    edits: Vec<Edit>,
    /// The indexes of the file's tokens that these were lexed from.
    window: Range<usize>,
}

impl EditedTokens {
    pub fn new(tokens: &Tokens, line: Range<usize>) -> Self {
        Self {
            kinds: tokens.kinds[line.clone()].to_vec(),
            spans: tokens.spans[line.clone()].to_vec(),
            edits: Vec::new(),
            window: line,
        }
    }

    /// From the first token to the last one before `Eol`.
    pub fn extent(&self) -> Span {
        self.spans[0].to(self.spans[self.spans.len().saturating_sub(2)])
    }

    pub fn window_token_count(&self) -> usize {
        self.window.len()
    }

    /// The index in the file of the first token after this line.
    pub fn next_token(&self, tokens: &Tokens) -> usize {
        let end = self.spans[self.spans.len() - 1].start;
        let next = tokens.spans.partition_point(|span| span.start < end).max(self.window.start + 1);
        next + usize::from(tokens.kinds.get(next) == Some(&TokenKind::Eol))
    }

    /// Applies `new` in addition to the earlier edits. `None` if `new` is empty or overlaps them.
    pub fn apply_edits(&self, source: &str, tokens: &Tokens, new: &[Edit]) -> Option<Self> {
        let mut edits: Vec<_> = self.edits.iter().chain(new).cloned().collect();
        edits.sort_by_key(|edit| edit.span);
        let start = tokens.spans[self.window.start].start;
        let has_overlap = edits.windows(2).any(|pair| pair[0].span.end > pair[1].span.start || pair[0] == pair[1]);
        if new.is_empty() || has_overlap || edits[0].span.start < start {
            return None;
        }
        let edits_end = edits[edits.len() - 1].span.end;
        let mut end = tokens
            .spans
            .partition_point(|span| span.end <= edits_end)
            .clamp(self.window.end - 1, tokens.kinds.len() - 1);
        let continues = |next: &TokenKind| next.is_closing_delimiter() || *next == TokenKind::Comma;
        let mut continuation_lines = 0..64;
        while tokens.kinds[end] != TokenKind::Eol
            || (tokens.kinds.get(end + 1).is_some_and(continues) && continuation_lines.next().is_some())
        {
            end += 1;
        }
        let within = Span::new(start, tokens.spans[end].start.max(edits_end));
        let Tokens { mut kinds, mut spans, .. } = tokenize(&text::apply_edits_within(source, within, &edits));
        kinds.truncate(count_line_tokens(&kinds));
        spans.truncate(kinds.len());
        map_spans_to_source(&mut kinds, &mut spans, start, &edits);
        Some(Self { kinds, spans, edits, window: self.window.start..end + 1 })
    }
}

/// Maps `spans` from the edited text, which begins at the offset `start`, to the source. An atom that an edit touches
/// becomes `TokenKind::Error`, since its source text differs from what was lexed.
fn map_spans_to_source(kinds: &mut [TokenKind], spans: &mut [Span], start: u32, edits: &[Edit]) {
    let mut shift = i64::from(start);
    // Each edit's span in the edited text, its span in the file, and the shift after it.
    let mapped_edits: Vec<_> = (edits.iter())
        .map(|edit| {
            let new_start = (i64::from(edit.span.start) - shift) as u32;
            shift += edit.span.range().len() as i64 - edit.text.len() as i64;
            (Span::new(new_start, new_start + edit.text.len() as u32), edit.span, shift)
        })
        .collect();
    let shifted = |offset: u32, passed: usize| {
        (i64::from(offset) + passed.checked_sub(1).map_or(i64::from(start), |last| mapped_edits[last].2)) as u32
    };
    for (kind, span) in kinds.iter_mut().zip(spans) {
        let first = mapped_edits.partition_point(|(new, ..)| new.end <= span.start);
        let last = mapped_edits.partition_point(|(new, ..)| new.start < span.end).max(first);
        let touched = &mapped_edits[first..last];
        let start = touched
            .first()
            .filter(|edit| edit.0.start <= span.start)
            .map_or_else(|| shifted(span.start, first), |edit| edit.1.start);
        let end = touched
            .last()
            .filter(|edit| edit.0.end >= span.end)
            .map_or_else(|| shifted(span.end, last), |edit| edit.1.end);
        *span = Span::new(start, end);
        if touched.iter().any(|(new, old, _)| new.start < new.end || old.start < old.end)
            && (kind.is_atom() || *kind == TokenKind::ImportDirective)
        {
            *kind = TokenKind::Error;
        }
    }
}
