//! Text formatting that reports, prompts and commit messages share.

/// Collapses whitespace and control characters in `text`, and truncates it to `limit` characters.
pub(crate) fn to_single_line(text: &str, limit: usize) -> String {
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    truncate_text(&words.join(" "), limit)
}

/// Truncates `text` to `limit` characters, the last of which is then an ellipsis.
pub(crate) fn truncate_text(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).collect::<String>().trim_end().to_owned() + "…"
}

/// Inserts a space into each GitHub issue reference in `text`, so that a closing keyword has no effect.
pub(crate) fn escape_issue_references(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        let ends_with = |tail: &str| {
            let start = escaped.len().checked_sub(tail.len());
            start.is_some_and(|start| escaped.as_bytes()[start..].eq_ignore_ascii_case(tail.as_bytes()))
        };
        if c.is_ascii_digit() && ["#", "gh-", "/issues/", "/pull/"].into_iter().any(ends_with) {
            escaped.push(' ');
        }
        escaped.push(c);
    }
    escaped
}

pub(crate) fn format_bullets(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("- {}\n", line.as_ref())).collect()
}

pub(crate) fn format_today() -> String {
    jiff::ZonedDateTime::now().date().to_string()
}

/// Formats `error` and its help text on one line.
pub(crate) fn format_error(error: &miette::Report) -> String {
    error.help().map_or_else(|| error.to_string(), |help| format!("{error}; {help}"))
}
