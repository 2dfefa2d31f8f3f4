//! Parses suppression comments.

use ghlint_parser::{Span, Tree};

/// A `ghlint:` comment, or one of greybel-rs's `@ignore` comments.
pub(super) struct Directive {
    pub comment: Span,
    /// From `ghlint:` or `@` to the end of the comment.
    pub span: Span,
    /// The word after the prefix, such as `ignore`.
    pub keyword: Span,
    pub kind: DirectiveKind,
    /// Without names, a directive covers every rule.
    pub names: Vec<Span>,
    pub is_greybel: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DirectiveKind {
    Line,
    File,
    Unknown,
}

pub(super) fn parse_directives(tree: &Tree) -> Vec<Directive> {
    tree.comments().iter().filter_map(|&comment| parse_directive(tree, comment)).collect()
}

fn parse_directive(tree: &Tree, comment: Span) -> Option<Directive> {
    let text = tree.text(comment);
    let text = if text.starts_with("/*") { text.trim_end_matches("*/") } else { text };
    let (body, rest, is_greybel) = strip_directive_prefix(text)?;
    let get_span = |part: &str| {
        let start = comment.start + (part.as_ptr().addr() - text.as_ptr().addr()) as u32;
        Span::new(start, start + part.len() as u32)
    };
    let (keyword, mut rest) = split_word(rest.trim_start());
    let kind = match keyword.to_ascii_lowercase().as_str() {
        "ignore" => DirectiveKind::Line,
        "ignore-file" => DirectiveKind::File,
        // The formatter reads these.
        "format" if matches!(split_word(rest.trim_start()).0.to_ascii_lowercase().as_str(), "off" | "on") => {
            return None;
        }
        _ if is_greybel || keyword.is_empty() => return None,
        _ => DirectiveKind::Unknown,
    };
    let mut names = Vec::new();
    rest = rest.trim_start_matches([' ', '\t', ':', '=', '[', '(']);
    while rest.starts_with(char::is_alphabetic) {
        let (name, after) = split_word(rest);
        names.push(get_span(name));
        rest = after.trim_start();
        // With no comma, only a word that looks like a rule name continues the list: the rest is a reason.
        match rest.strip_prefix(',') {
            Some(after) => rest = after.trim_start(),
            None if split_word(rest).0.contains('-') => {}
            None => break,
        }
    }
    let span = Span::new(get_span(body).start, comment.end);
    Some(Directive { comment, span, keyword: get_span(keyword), kind, names, is_greybel })
}

/// Returns the text of `comment` from the `ghlint:` or `@` prefix on, the text after that prefix, and whether it is
/// greybel-rs's. The prefix starts the comment, or follows another `//` in it.
fn strip_directive_prefix(comment: &str) -> Option<(&str, &str, bool)> {
    const PREFIX: &str = "ghlint:";
    memchr::memchr_iter(b'/', comment.as_bytes()).find_map(|slash| {
        let body = comment[slash + 1..].strip_prefix(['/', '*'])?.trim_start();
        if body.get(..PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(PREFIX)) {
            return Some((body, &body[PREFIX.len()..], false));
        }
        body.starts_with("@ignore").then(|| (body, &body[1..], true))
    })
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|character: char| !character.is_alphanumeric() && character != '-' && character != '_')
            .unwrap_or(text.len()),
    )
}
