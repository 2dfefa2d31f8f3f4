//! Converts between byte offsets and lines and columns.

use ghlint_parser::Span;

/// The unit that a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PositionEncoding {
    Chars,
    Utf16,
    Utf8,
}

/// A line and a column, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The lines of a text, which end in LF, CRLF or a lone CR. Every query takes logarithmic time.
#[derive(Clone, Debug)]
pub struct LineIndex {
    lines: Vec<Span>,
    multibyte_chars: Vec<MultibyteChar>,
}

#[derive(Clone, Copy, Debug)]
struct MultibyteChar {
    span: Span,
    char_offset: u32,
    utf16_offset: u32,
}

impl MultibyteChar {
    /// The character's range in the text, in the units of `encoding`.
    fn to_range(self, encoding: PositionEncoding) -> Span {
        let utf16_length = if self.span.range().len() == 4 { 2 } else { 1 };
        match encoding {
            PositionEncoding::Chars => Span::new(self.char_offset, self.char_offset + 1),
            PositionEncoding::Utf16 => Span::new(self.utf16_offset, self.utf16_offset + utf16_length),
            PositionEncoding::Utf8 => self.span,
        }
    }
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut lines = Vec::new();
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            // Otherwise this is the LF of a CRLF.
            if start <= end {
                lines.push(Span::new(start as u32, end as u32));
                start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
            }
        }
        lines.push(Span::new(start as u32, bytes.len() as u32));
        Self { lines, multibyte_chars: find_multibyte_chars(text) }
    }

    /// At least 1: a final line ending is followed by an empty line.
    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// The line that contains `offset`.
    pub fn line_at(&self, offset: u32) -> u32 {
        self.lines.partition_point(|line| line.start <= offset) as u32 - 1
    }

    /// The span of `line` without its line ending. Past the last line, the empty span at the end of the text.
    pub fn line_span(&self, line: u32) -> Span {
        self.lines.get(line as usize).copied().unwrap_or_else(|| Span::at(self.lines[self.lines.len() - 1].end))
    }

    pub fn position(&self, offset: u32, encoding: PositionEncoding) -> Position {
        let line = self.line_at(offset);
        let span = self.line_span(line);
        let to_units = |offset| self.convert_offset(offset, PositionEncoding::Utf8, encoding);
        Position { line, column: to_units(offset.min(span.end)) - to_units(span.start) }
    }

    /// The byte offset of `position`. A column past the end of its line, or inside a character, is rounded down.
    pub fn offset(&self, position: Position, encoding: PositionEncoding) -> u32 {
        let span = self.line_span(position.line);
        let to_units = |offset| self.convert_offset(offset, PositionEncoding::Utf8, encoding);
        let unit_offset = to_units(span.start).saturating_add(position.column).min(to_units(span.end));
        self.convert_offset(unit_offset, encoding, PositionEncoding::Utf8)
    }

    fn convert_offset(&self, offset: u32, from: PositionEncoding, to: PositionEncoding) -> u32 {
        let preceding_count =
            self.multibyte_chars.partition_point(|character| character.to_range(from).start <= offset);
        let Some(previous) = self.multibyte_chars[..preceding_count].last() else { return offset };
        match offset.checked_sub(previous.to_range(from).end) {
            Some(ascii_length) => previous.to_range(to).end + ascii_length,
            None => previous.to_range(to).start,
        }
    }
}

fn find_multibyte_chars(text: &str) -> Vec<MultibyteChar> {
    let mut multibyte_chars = Vec::new();
    let (mut start, mut char_offset, mut utf16_offset) = (0, 0, 0);
    loop {
        let ascii_length = encoding_rs::Encoding::ascii_valid_up_to(&text.as_bytes()[start as usize..]) as u32;
        (start, char_offset, utf16_offset) =
            (start + ascii_length, char_offset + ascii_length, utf16_offset + ascii_length);
        let Some(character) = text[start as usize..].chars().next() else { return multibyte_chars };
        let end = start + character.len_utf8() as u32;
        multibyte_chars.push(MultibyteChar { span: Span::new(start, end), char_offset, utf16_offset });
        (start, char_offset, utf16_offset) = (end, char_offset + 1, utf16_offset + character.len_utf16() as u32);
    }
}
