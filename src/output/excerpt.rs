//! Trims a long line around a span.

use std::ops::Range;

use ghlint_workspace::{Span, escape_control_characters_multiline};

const MAX_CONTEXT_LENGTH: usize = 30;
const MAX_SPAN_LENGTH: usize = 60;
/// The length in characters above which a line is trimmed, since the terminal would wrap it.
pub const MAX_LINE_LENGTH: usize = 2 * MAX_CONTEXT_LENGTH + MAX_SPAN_LENGTH;
const ELLIPSIS: &str = "…";

pub struct Excerpt {
    pub text: String,
    /// The span, in characters of `text`.
    pub range: Range<usize>,
}

impl Excerpt {
    /// Trims `line` of `source` around `span`, which starts on it. The time does not depend on the line's length.
    pub fn new(source: &str, line: Span, span: Span) -> Self {
        let (line_start, line_end) = (line.start as usize, line.end as usize);
        let advance = |offset: usize, limit: usize, length: usize| {
            source[offset..limit].char_indices().nth(length).map_or(limit, |(index, _)| offset + index)
        };
        let span_start = (span.start as usize).min(line_end);
        let span_end = advance(span_start, (span.end as usize).clamp(span_start, line_end), MAX_SPAN_LENGTH);
        let preceding = source[line_start..span_start].char_indices().nth_back(MAX_CONTEXT_LENGTH - 1);
        let start = line_start + preceding.map_or(0, |(index, _)| index);
        let end = advance(span_end, line_end, MAX_CONTEXT_LENGTH);
        let [prefix, suffix] = [start > line_start, end < line_end].map(|is_cut| if is_cut { ELLIPSIS } else { "" });
        let count_characters = |offset: usize| prefix.chars().count() + source[start..offset].chars().count();
        Self {
            text: format!("{prefix}{}{suffix}", escape_control_characters_multiline(&source[start..end])),
            range: count_characters(span_start)..count_characters(span_end),
        }
    }
}
