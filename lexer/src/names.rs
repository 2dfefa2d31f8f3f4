//! Names and reserved words.

/// The words that cannot be names. Each is also a variant of `TokenKind`.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    [
        "and", "break", "continue", "else", "end", "false", "for", "function", "if", "in", "isa", "new", "not", "null",
        "or", "repeat", "return", "then", "true", "while",
    ]
    .into_iter()
}

/// Whether `character` can be part of a name. Every character above U+009F can, typographic quotes included.
pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character > '\u{9f}'
}

/// The length in bytes of the name that `text` starts with.
pub(crate) fn measure_name(text: &str) -> usize {
    text.find(|character| !is_name_character(character)).unwrap_or(text.len())
}
