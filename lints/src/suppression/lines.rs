//! Finds the lines that a suppression comment covers.

use ghlint_parser::text::INLINE_WHITESPACE;
use ghlint_parser::{Span, Tree};

/// Returns the line of `text` that contains `offset`, without its line ending.
pub(super) fn find_line_span(text: &str, offset: u32) -> Span {
    let (before, after) = text.as_bytes().split_at(offset as usize);
    let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |line_break| line_break + 1);
    let length = memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
    Span::new(start as u32, offset + length as u32)
}

/// Extends `span` over the spaces and tabs before it.
pub(super) fn include_leading_whitespace(text: &str, span: Span) -> Span {
    Span::new(text[..span.start as usize].trim_end_matches(INLINE_WHITESPACE).len() as u32, span.end)
}

/// Whether only whitespace precedes `comment` on its line.
pub(super) fn is_on_own_line(text: &str, comment: Span) -> bool {
    let before = &text[..include_leading_whitespace(text, comment).start as usize];
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// Returns the offset of the first token after `comment` that is not a comment.
pub(super) fn find_next_code(tree: &Tree, comment: Span) -> u32 {
    let text = tree.source();
    let skip_whitespace = |offset: u32| (text.len() - text[offset as usize..].trim_start().len()) as u32;
    let mut offset = skip_whitespace(comment.end);
    let later = tree.comments().partition_point(|other| other.start <= comment.start);
    for other in &tree.comments()[later..] {
        if other.start != offset {
            break;
        }
        offset = skip_whitespace(other.end);
    }
    offset
}
