//! The notation for types in the API tables and in documentation comments. The build script includes this file too.

/// Splits `text` at each `separator` outside `<>`, so that `list<a|b>|null` has two parts. Empty parts are skipped.
pub(crate) fn split_outside_angle_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == separator && depth == 0
    };
    text.split(is_separator).filter(|part| !part.is_empty())
}
