//! Characters that word processors substitute for ASCII. The game lexes each of them as part of a name.

use ghlint_lexer::Span;

use super::edit::Edit;

/// The ASCII text that `character` substitutes for, and a description of `character`.
pub fn get_ascii_replacement(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '“' | '”' | '„' | '‟' | '″' | '＂' | '«' | '»' | '‘' | '’' | '‚' => {
            ("\"", "a typographic quote")
        }
        '–' | '—' | '−' | '‐' | '‑' => ("-", "a dash"),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => (" ", "a special space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("", "an invisible character"),
        '≠' => ("!=", "a mathematical sign"),
        '≤' => ("<=", "a mathematical sign"),
        '≥' => (">=", "a mathematical sign"),
        '×' => ("*", "a mathematical sign"),
        '，' => (",", "a full-width comma"),
        '：' => (":", "a full-width colon"),
        '；' => (";", "a full-width semicolon"),
        '＝' => ("=", "a full-width sign"),
        '（' => ("(", "a full-width bracket"),
        '）' => (")", "a full-width bracket"),
        _ => return None,
    })
}

/// The edits that replace typographic characters in `code` with ASCII, except inside strings and comments.
pub fn normalize_punctuation(source: &str, code: Span) -> Vec<Edit> {
    let code_text = &source[code.range()];
    let mut edits = Vec::new();
    // The opening quote of the current string.
    let mut opener = None;
    for (offset, character) in code_text.char_indices() {
        let replacement = get_ascii_replacement(character).map(|(ascii, _)| ascii);
        let rest = &code_text[offset + character.len_utf8()..];
        let is_single = |quote: char| matches!(quote, '‘' | '’' | '‚');
        let is_replaced = match opener {
            None if character == '/' && rest.starts_with('/') => break,
            None => {
                opener = (character == '"' || replacement == Some("\"")).then_some(character);
                true
            }
            Some(first) => {
                let closes = match first {
                    '"' => character == '"' || (character == '”' && !rest.contains('"')),
                    _ => (character == '"' || replacement == Some("\"")) && is_single(character) == is_single(first),
                };
                opener = opener.filter(|_| !closes);
                closes
            }
        };
        if let Some(replacement) = replacement.filter(|_| is_replaced) {
            let start = code.start + offset as u32;
            edits.push(Edit::replace(Span::new(start, start + character.len_utf8() as u32), replacement));
        }
    }
    edits
}

/// The message for an `edit` of [`normalize_punctuation`].
pub fn describe_replacement(source: &str, edit: &Edit) -> String {
    let character = source[edit.span.range()].chars().next().unwrap_or_default();
    let description = get_ascii_replacement(character).map_or("", |(_, description)| description);
    match edit.text.trim() {
        "" => format!("U+{:04X} is {description}, which the game reads as part of a name", character as u32),
        ascii => format!("`{character}` is {description}, which the game reads as part of a name; write `{ascii}`"),
    }
}
