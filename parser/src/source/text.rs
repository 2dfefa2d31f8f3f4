//! Queries and edits on lines and indentation. A line ends with LF, CR LF or CR.

use ghlint_lexer::{Span, is_name_character};

use super::edit::Edit;

pub const INLINE_WHITESPACE: [char; 2] = [' ', '\t'];

/// The most characters that the game stores in a file.
pub const MAX_FILE_CHARACTERS: usize = 160_000;

/// Returns the length of `text` as the game counts it: in UTF-16 code units, with CR LF as one.
pub fn count_game_characters(text: &str) -> usize {
    text.encode_utf16().count() - text.matches("\r\n").count()
}

/// Whether `text` is longer than the game allows for a file.
pub fn exceeds_size_limit(text: &str) -> bool {
    text.len() > MAX_FILE_CHARACTERS && count_game_characters(text) > MAX_FILE_CHARACTERS
}

/// Whether `statement` is indented deeper than `indentation` and the lines after it return to `indentation`, so that
/// it looks like the body of the line above.
pub fn is_indented_below(source: &str, statement: Span, indentation: Span) -> bool {
    let indentation = &source[indentation.range()];
    let step = find_indentation(source, statement.start).and_then(|own| source[own.range()].strip_prefix(indentation));
    step.is_some_and(|step| measure_indent_width(step) > 1) && {
        let later_lines = source[statement.end as usize..].lines().skip(1).filter(|line| !line.trim().is_empty());
        let widths = later_lines
            .take(4)
            .map(|line| measure_indent_width(&line[..line.len() - line.trim_start_matches(INLINE_WHITESPACE).len()]));
        widths.min().is_none_or(|width| width <= measure_indent_width(indentation))
    }
}

/// Whether `text` contains a line break.
pub fn has_line_break(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}

/// The line ending of the first line of `text`, which inserted lines should use too.
pub fn detect_line_ending(text: &str) -> &'static str {
    // The bound keeps many fixes on one huge line linear.
    let bytes = &text.as_bytes()[..text.len().min(4096)];
    match memchr::memchr2(b'\n', b'\r', bytes).map(|index| &text.as_bytes()[index..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        None if text.ends_with("\r\n") => "\r\n",
        _ => "\n",
    }
}

/// The offset of the first line ending at or after `offset`, or of the end of `source`.
pub fn find_line_end(source: &str, offset: u32) -> u32 {
    let rest = &source.as_bytes()[offset as usize..];
    offset + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()) as u32
}

/// The whitespace before `offset`, if only whitespace precedes it on its line.
pub fn find_indentation(source: &str, offset: u32) -> Option<Span> {
    let before = &source.as_bytes()[..offset as usize];
    let start = before.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'));
    start
        .is_none_or(|index| matches!(before[index], b'\n' | b'\r'))
        .then(|| Span::new(start.map_or(0, |index| index as u32 + 1), offset))
}

/// The whitespace that starts the line of `offset`.
pub(crate) fn find_line_indentation(source: &str, offset: u32) -> Span {
    let before = &source[..offset as usize];
    let start = memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |index| index + 1);
    Span::new(start as u32, offset - before[start..].trim_start_matches(INLINE_WHITESPACE).len() as u32)
}

/// One level of indentation as the first 16 KiB of `source` use it, or a tab.
pub fn detect_indent_unit(source: &str) -> &str {
    let sample = &source[..source.floor_char_boundary(1 << 14)];
    let mut lines = sample
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.split_at(line.len() - line.trim_start_matches(INLINE_WHITESPACE).len()))
        .peekable();
    while let Some(((outer, code), (inner, _))) = lines.next().zip(lines.peek()) {
        let opens_block = code.trim_end().ends_with("then")
            || code.starts_with("for ")
            || code.starts_with("while ")
            || code.contains("= function");
        if let Some(unit) = inner.strip_prefix(outer).filter(|unit| opens_block && !unit.is_empty()) {
            return unit;
        }
    }
    "\t"
}

/// The width of `indentation` in columns, with a tab as four.
pub fn measure_indent_width(indentation: &str) -> u32 {
    indentation.bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum()
}

/// The first 48 characters of the first line of `code`, for a message.
pub fn truncate_code(code: &str) -> String {
    let mut characters = code.chars();
    let start: String =
        characters.by_ref().take_while(|character| !matches!(character, '\n' | '\r')).take(48).collect();
    if start.len() < code.len() { format!("{}…", start.trim_end()) } else { start }
}

/// Replaces `span` with `word`, adding the spaces that separate it from adjacent tokens.
pub fn replace_with_word(source: &str, span: Span, word: &str) -> Edit {
    let needs_space = |adjacent: Option<char>, delimiters: &str| {
        adjacent.is_some_and(|character| !character.is_whitespace() && !delimiters.contains(character))
    };
    let before = needs_space(source[..span.start as usize].chars().next_back(), "([{;");
    let after = needs_space(source[span.end as usize..].chars().next(), ")]};,");
    let space = |is_needed: bool| if is_needed && word.contains(is_name_character) { " " } else { "" };
    Edit::replace(span, format!("{}{word}{}", space(before), space(after)))
}

/// Deletes `span`, and its line if nothing else is on it.
pub fn delete_with_line(source: &str, span: Span) -> Edit {
    let after = source[span.end as usize..].trim_start_matches(INLINE_WHITESPACE);
    let rest = ["\r\n", "\n", "\r"].iter().find_map(|end| after.strip_prefix(end)).or(after.is_empty().then_some(""));
    match find_indentation(source, span.start).zip(rest) {
        Some((indentation, rest)) => Edit::delete(Span::new(indentation.start, (source.len() - rest.len()) as u32)),
        None => Edit::delete(span),
    }
}

/// `text` with `edits` applied. They must be in source order and must not overlap.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    apply_edits_within(text, Span::new(0, text.len() as u32), edits)
}

/// The text of `within`, with `edits` applied.
pub fn apply_edits_within<'a>(source: &str, within: Span, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut result = String::with_capacity(within.range().len());
    let mut copied = within.start;
    for edit in edits {
        result.push_str(&source[Span::new(copied, edit.span.start).range()]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result.push_str(&source[Span::new(copied, within.end).range()]);
    result
}
