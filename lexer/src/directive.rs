//! Scans what follows a `#`: a directive of greybel, or a comment in the style of other languages.

use crate::names::measure_name;

pub(crate) enum HashForm {
    /// `#include` or `#import`, with the length of the text after the `#`.
    Import(usize),
    /// `#envar`, `#inject`, `#line` or `#filename`, with the length of the text after the `#`.
    Value(usize),
    Comment,
    Unknown,
}

/// Classifies the `#` between the source text `before` and `rest`.
pub(crate) fn scan_hash(before: &str, rest: &str) -> HashForm {
    let (word, after) = rest.split_at(measure_name(rest));
    let argument = after.trim_start_matches([' ', '\t']);
    let argument_start = rest.len() - argument.len();
    match word {
        "include" | "import" => HashForm::Import(word.len() + measure_path(after, &[';'])),
        "line" | "filename" => HashForm::Value(word.len()),
        "envar" => HashForm::Value(argument_start + measure_name(argument)),
        "inject" => match argument.strip_prefix('"').and_then(|path| path.find(['"', '\n'])) {
            Some(end) if argument[end + 1..].starts_with('"') => HashForm::Value(argument_start + end + 2),
            _ => HashForm::Value(word.len() + measure_path(after, &[';', ')'])),
        },
        _ if is_at_line_start(before) || rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n', '#']) => {
            HashForm::Comment
        }
        _ => HashForm::Unknown,
    }
}

/// The length of `text` up to the end of the line, or up to a comment or one of `terminators` outside quotes.
fn measure_path(text: &str, terminators: &[char]) -> usize {
    let mut is_quoted = false;
    let end = text.char_indices().find(|&(offset, character)| {
        is_quoted ^= character == '"';
        matches!(character, '\n' | '\r')
            || (!is_quoted && (terminators.contains(&character) || text[offset..].starts_with("//")))
    });
    text[..end.map_or(text.len(), |(offset, _)| offset)].trim_end_matches([' ', '\t']).len()
}

fn is_at_line_start(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}
