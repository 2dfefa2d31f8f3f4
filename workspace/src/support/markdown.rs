//! Embeds untrusted text in Markdown, so that it is rendered as text and never as markup.

use super::text::escape_control_characters;

/// Formats `content` as a code span that no backtick in `content` can close.
pub fn format_code_span(content: &str) -> String {
    let max_backtick_count = count_max_consecutive_backticks(content);
    let (fence, padding) = ("`".repeat(max_backtick_count + 1), if max_backtick_count > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", escape_control_characters(content))
}

/// Formats `code` as a code block that no backticks in `code` can close.
pub fn format_code_block(language: &str, code: &str) -> String {
    let fence = "`".repeat(count_max_consecutive_backticks(code).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

fn count_max_consecutive_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

/// Formats `message` as one line of Markdown. Its code spans are preserved, and all other markup is escaped.
pub fn escape_message(message: &str) -> String {
    let message = escape_control_characters(message);
    let parts: Vec<_> = message.split('`').collect();
    // The quoted text contains backticks itself, so the end of its span is ambiguous.
    if parts.len() != 1 && (parts.len() % 2 == 0 || parts[1..parts.len() - 1].contains(&"")) {
        return format_code_span(&message);
    }
    let mut escaped = String::from(if message.starts_with('#') { "\\" } else { "" });
    for (index, part) in parts.into_iter().enumerate() {
        if index % 2 == 1 {
            escaped.extend(["`", part, "`"]);
            continue;
        }
        for character in part.chars() {
            if matches!(character, '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$') {
                escaped.push('\\');
            }
            escaped.push(character);
        }
    }
    escaped
}
