//! The text being written.

use ghlint_parser::{TokenKind, Tokens};
use unicode_width::UnicodeWidthStr;

use crate::{FormatOptions, IndentStyle};

pub(crate) struct Output {
    pub text: String,
    line_ending: &'static str,
    indent_unit: String,
    pub indent_width: usize,
    pub line_width: usize,
    /// The indentation level of the current line.
    pub level: usize,
    /// The offset in `text` after the indentation of the current line.
    content_start: usize,
}

impl Output {
    pub fn new(source: &str, tokens: &Tokens, options: &FormatOptions) -> Self {
        let indent_width = usize::from(options.indent_width);
        Self {
            text: String::with_capacity(source.len() + source.len() / 4),
            line_ending: detect_line_ending(source, tokens),
            indent_unit: match options.indent_style {
                IndentStyle::Space => " ".repeat(indent_width),
                IndentStyle::Tab => "\t".to_owned(),
            },
            indent_width,
            line_width: options.line_width.into(),
            level: 0,
            content_start: 0,
        }
    }

    pub fn write_line_breaks(&mut self, count: usize) {
        (0..count).for_each(|_| self.text.push_str(self.line_ending));
    }

    pub fn write_indentation(&mut self, level: usize) {
        (0..level).for_each(|_| self.text.push_str(&self.indent_unit));
        (self.level, self.content_start) = (level, self.text.len());
    }

    /// Whether the current line is within the line width.
    pub fn fits_line_width(&self) -> bool {
        let (column, content) = (self.level * self.indent_width, &self.text[self.content_start..]);
        // No character has more columns than bytes.
        column + content.len() <= self.line_width || column + measure_width(content) <= self.line_width
    }
}

/// Returns the number of columns that `text` occupies.
pub(crate) fn measure_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Returns the number of line breaks in `gap`, where CR LF is one.
pub(crate) fn count_line_breaks(gap: &str) -> usize {
    let mut previous = 0;
    let starts_line_break = |&byte: &u8| {
        let follows_carriage_return = std::mem::replace(&mut previous, byte) == b'\r';
        byte == b'\r' || byte == b'\n' && !follows_carriage_return
    };
    gap.bytes().filter(starts_line_break).count()
}

/// Returns the line ending after the first statement. Earlier line breaks may be removed, so a second run would not
/// see them. A lone CR does not end a comment, so it is the line ending only of a file without any LF.
fn detect_line_ending(source: &str, tokens: &Tokens) -> &'static str {
    let ends_statement = |pair: &[TokenKind]| {
        pair[0] == TokenKind::Eol && pair[1] != TokenKind::Comma && !pair[1].is_closing_delimiter()
    };
    let statement_end =
        tokens.kinds.windows(2).position(ends_statement).map(|index| tokens.spans[index].start as usize);
    let line_feed = statement_end.and_then(|start| Some(start + source[start..].find('\n')?));
    match line_feed.or_else(|| source.rfind('\n')) {
        Some(offset) if source[..offset].ends_with('\r') => "\r\n",
        None if source.contains('\r') => "\r",
        _ => "\n",
    }
}
