//! Finds the path in the text of an import.

use ghlint_lexer::{Span, is_name_character};

use super::text;
use super::text::INLINE_WHITESPACE;

pub(crate) const IMPORT_CALL: &str = "import_code(";

/// The path in greybel's trailing comment `// override=path`.
pub(crate) fn find_override_path(source: &str, after: u32) -> Option<Span> {
    let rest = source[after as usize..].trim_start_matches([' ', '\t', ';']).strip_prefix("//")?;
    let start = (source.len() - rest.len()) as u32;
    let comment = &source[Span::new(start, text::find_line_end(source, start)).range()];
    let offset = comment.find("override=")? + "override=".len();
    let end = comment[offset..].find(';').map_or(comment.len(), |length| offset + length);
    Some(trim_path(source, Span::new(start + offset as u32, start + end as u32)))
}

/// The path of a `#` comment that consists of a source file's path, with no space after the `#`.
pub(crate) fn find_preprocessor_path(source: &str, comment: Span) -> Option<Span> {
    let body = Span::new(comment.start + 1, comment.end);
    let path = trim_path(source, body);
    let path_text = source[path.range()].to_ascii_lowercase();
    let has_directory = ["/", "./", "../"].iter().any(|prefix| path_text.starts_with(prefix));
    let is_path = [".src", ".gs", ".ms"].iter().any(|extension| path_text.ends_with(extension))
        && (has_directory || !path_text.contains(INLINE_WHITESPACE))
        && !path_text.contains('"');
    let is_directive =
        text::find_indentation(source, comment.start).is_some() && !source[body.range()].starts_with(INLINE_WHITESPACE);
    (is_path && is_directive).then_some(path)
}

/// The module's name, if any, and the path of `include PATH` or `import NAME from PATH`.
pub(crate) fn split_directive(source: &str, span: Span) -> Option<(Option<Span>, Span)> {
    let start_of = |rest: &str| span.end - rest.len() as u32;
    let after = |text: &'_ str, word: &str| -> Option<u32> {
        let rest = text.strip_prefix(word).filter(|rest| rest.starts_with([' ', '\t', '"']))?;
        Some(start_of(rest.trim_start_matches(INLINE_WHITESPACE)))
    };
    let from = |start: u32| &source[Span::new(start, span.end).range()];
    let (name, path) = match after(from(span.start), "include") {
        Some(path) => (None, path),
        None => {
            let start = after(from(span.start), "import")?;
            let rest = from(start).trim_start_matches(is_name_character);
            let name = Some(Span::new(start, start_of(rest))).filter(|name| !name.range().is_empty())?;
            (Some(name), after(rest.trim_start_matches(INLINE_WHITESPACE), "from")?)
        }
    };
    let path = trim_path(source, Span::new(path, span.end));
    (!path.range().is_empty() && !source[path.range()].contains('"')).then_some((name, path))
}

/// `span` without surrounding whitespace, quotes and a trailing `;`.
pub(crate) fn trim_path(source: &str, span: Span) -> Span {
    let path_text = &source[span.range()];
    let rest = path_text.trim_start_matches([' ', '\t', '"']);
    let start = span.end - rest.len() as u32;
    Span::new(start, start + rest.trim_end_matches([' ', '\t', '"', ';']).len() as u32)
}
