//! Positions and edits of the protocol, implemented independently of the server.

use serde_json::{Value, json};

pub const CURSOR: &str = "$0";

/// The protocol ends a line at LF, CR LF or a lone CR.
fn iter_line_starts(text: &str) -> impl Iterator<Item = usize> {
    let ends = text.match_indices(['\n', '\r']).filter(|&(offset, _)| !text[offset..].starts_with("\r\n"));
    std::iter::once(0).chain(ends.map(|(offset, _)| offset + 1))
}

pub fn to_position_with(text: &str, offset: usize, width: fn(char) -> usize) -> Value {
    let (line, start) = iter_line_starts(text).take_while(|&start| start <= offset).enumerate().last().unwrap();
    json!({"line": line, "character": text[start..offset].chars().map(width).sum::<usize>()})
}

pub fn to_position(text: &str, offset: usize) -> Value {
    to_position_with(text, offset, char::len_utf16)
}

pub fn to_offset_with(text: &str, position: &Value, width: fn(char) -> usize) -> usize {
    let start = iter_line_starts(text).nth(as_usize(&position["line"])).unwrap();
    let mut rest = text[start..].chars();
    let mut column = 0;
    while column < as_usize(&position["character"]) {
        column += width(rest.next().unwrap());
    }
    text.len() - rest.as_str().len()
}

fn to_byte_range(text: &str, range: &Value) -> std::ops::Range<usize> {
    to_offset_with(text, &range["start"], char::len_utf16)..to_offset_with(text, &range["end"], char::len_utf16)
}

pub fn slice_text<'a>(text: &'a str, range: &Value) -> &'a str {
    &text[to_byte_range(text, range)]
}

pub fn apply_edits(text: &str, edits: &Value) -> String {
    let mut edits: Vec<_> =
        as_array(edits).iter().map(|edit| (to_byte_range(text, &edit["range"]), &edit["newText"])).collect();
    edits.sort_by_key(|(span, _)| span.start);
    let mut text = text.to_owned();
    for (span, new) in edits.into_iter().rev() {
        text.replace_range(span, new.as_str().unwrap());
    }
    text
}

pub fn as_usize(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The items of an array; `null` has none.
pub fn as_array(array: &Value) -> &[Value] {
    if array.is_null() { &[] } else { array.as_array().unwrap() }
}

/// One string field of each item.
pub fn list_field<'a>(items: &'a [Value], field: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[field].as_str().unwrap()).collect()
}
