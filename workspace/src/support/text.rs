//! Formats text for display, so that file names and source text cannot control a terminal.

use std::borrow::Cow;

/// Returns `text` on one line, with a visible replacement for each character that a terminal would interpret.
pub fn escape_control_characters(text: &str) -> Cow<'_, str> {
    replace_control_characters(text, |_| false)
}

/// Like [`escape_control_characters`], but preserves line endings, and so every line and column number.
pub fn escape_control_characters_multiline(text: &str) -> Cow<'_, str> {
    replace_control_characters(text, |character| matches!(character, '\n' | '\r'))
}

fn replace_control_characters(text: &str, is_preserved: impl Fn(char) -> bool) -> Cow<'_, str> {
    let replace = |character| get_replacement(character).filter(|_| !is_preserved(character));
    if text.chars().all(|character| replace(character).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|character| replace(character).unwrap_or(character)).collect()
}

fn get_replacement(character: char) -> Option<char> {
    const CONTROL_PICTURES_START: u32 = 0x2400;
    match character {
        ' '..='~' | '\t' => None,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES_START + u32::from(character)),
        // C1 controls, line separators, bidirectional controls, and the noncharacters that XML forbids.
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            Some(char::REPLACEMENT_CHARACTER)
        }
        _ => None,
    }
}

/// Returns text such as "1 file" or "2 files". `noun` must have a regular plural.
pub fn pluralize_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
