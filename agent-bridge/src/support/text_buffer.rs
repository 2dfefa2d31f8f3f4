//! The text of a file that users also edit. A change rewrites only the changed bytes, whatever the encoding.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use similar::{DiffTag, TextDiff};

#[derive(Clone, Default)]
pub(crate) struct TextBuffer {
    bytes: Vec<u8>,
    /// `bytes` decoded, without the byte order mark.
    text: String,
}

impl TextBuffer {
    /// Decodes UTF-16 with a byte order mark, or else UTF-8 in which each invalid byte is Windows-1252.
    ///
    /// The two are mixed when an editor that uses Windows-1252 appends to a file that ghlint wrote.
    pub fn decode(bytes: Vec<u8>) -> Self {
        let (encoding, bom_length) = detect_encoding(&bytes);
        let content = &bytes[bom_length..];
        let text = if encoding == UTF_8 {
            let chunks = content.utf8_chunks();
            chunks.flat_map(|chunk| [chunk.valid().into(), decode_windows_1252(chunk.invalid())]).collect()
        } else {
            encoding.decode_without_bom_handling(content).0.into_owned()
        };
        Self { bytes, text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Replaces `range`, a range of offsets into the decoded text, with `replacement`.
    pub fn replace_range(&mut self, range: Range<usize>, replacement: &str) {
        let byte_range = self.get_byte_offset(range.start)..self.get_byte_offset(range.end);
        let encoded = self.encode(replacement);
        self.bytes.splice(byte_range, encoded);
        self.text.replace_range(range, replacement);
    }

    /// Changes the text to `new_text`. Unchanged lines keep their bytes.
    pub fn set_text(&mut self, new_text: &str) {
        let old_text = self.text.clone();
        let [old_lines, new_lines] = [&old_text, new_text].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let get_offset = |line_index: usize| old_lines[..line_index].iter().map(|line| line.len()).sum();
        let diff = TextDiff::from_slices(&old_lines, &new_lines);
        for operation in diff.ops().iter().rev().filter(|operation| operation.tag() != DiffTag::Equal) {
            let range = get_offset(operation.old_range().start)..get_offset(operation.old_range().end);
            self.replace_range(range, &new_lines[operation.new_range()].concat());
        }
    }

    fn get_byte_offset(&self, text_offset: usize) -> usize {
        let (encoding, mut byte_offset) = detect_encoding(&self.bytes);
        if encoding != UTF_8 {
            return self.bytes.len().min(byte_offset + 2 * self.text[..text_offset].encode_utf16().count());
        }
        for character in self.text[..text_offset].chars() {
            let is_utf8 = self.bytes[byte_offset..].starts_with(character.encode_utf8(&mut [0; 4]).as_bytes());
            byte_offset += if is_utf8 { character.len_utf8() } else { 1 };
        }
        byte_offset
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let (encoding, _) = detect_encoding(&self.bytes);
        if encoding == UTF_16LE || encoding == UTF_16BE {
            let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return text.encode_utf16().flat_map(to_bytes).collect();
        }
        let is_windows_1252 = !self.bytes.is_ascii() && self.bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii());
        match is_windows_1252.then(|| WINDOWS_1252.encode(text)) {
            Some((bytes, _, false)) => bytes.into_owned(),
            _ => text.into(),
        }
    }
}

/// Returns the encoding and the length of the byte order mark.
fn detect_encoding(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or((UTF_8, 0))
}

fn decode_windows_1252(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    WINDOWS_1252.decode_without_bom_handling(bytes).0
}
