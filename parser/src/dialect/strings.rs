//! Strings that the game rejects: in other quotes, with escapes, or on several lines.

use ghlint_lexer::Span;

use super::reporter::Reporter;
use crate::source::text::INLINE_WHITESPACE;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{Assumption, SyntaxError, SyntaxErrorKind};

impl Reporter<'_> {
    pub(super) fn report_single_quoted_string(&self, span: Span) -> SyntaxError {
        let (quote, inner) = self.text(span).split_at(1);
        let mut converted = String::from('"');
        let mut characters = inner[..inner.len() - 1].chars().peekable();
        while let Some(character) = characters.next() {
            match characters.next_if(|next| character == '\\' && "\"'`\\".contains(*next)) {
                Some('\\') => converted.push_str("\\\\"),
                escaped => match escaped.unwrap_or(character) {
                    '"' => converted.push_str("\"\""),
                    other => converted.push(other),
                },
            }
        }
        converted.push('"');
        let (kind, message, title) = match quote {
            "\"" => (
                SyntaxErrorKind::BackslashQuote,
                "a backslash escapes nothing; write a quote inside a string as `\"\"`",
                "Double the quotes",
            ),
            _ => (SyntaxErrorKind::SingleQuotes, "strings take double quotes", "Use double quotes"),
        };
        // Other languages treat `\t` and `\\` as escapes, and GreyScript does not.
        let has_other_escape = inner.split('\\').skip(1).any(|escaped| !escaped.starts_with(['"', '\'', '`', 'n']));
        let is_certain =
            !(has_other_escape || quote == "`" && inner.contains("${") || inner.replace("\\\"", "").contains("\"\""));
        SyntaxError::new(kind, span, message).with_fix(
            Applicability::safe_if(is_certain),
            title,
            [Edit::replace(span, converted)],
        )
    }

    pub(super) fn report_multiline_string(&self, span: Span) -> SyntaxError {
        let code = self.text(span);
        let separator = format!("\" + char(10) +{}\"", text::detect_line_ending(self.source));
        let joined = code.replace("\r\n", "\n").replace('\r', "\n").replace('\n', &separator);
        let before = self.source[..span.start as usize].trim_end_matches(INLINE_WHITESPACE);
        let after = self.source[span.end as usize..].trim_start_matches(INLINE_WHITESPACE);
        let needs_parentheses = before.ends_with(['-', '*', '/', '%', '^'])
            || (after.starts_with(['.', '[', '*', '/', '%', '^']) && !after.starts_with("//"));
        let edit = Edit::replace(span, if needs_parentheses { format!("({joined})") } else { joined });
        let first_line = Span::new(span.start, text::find_line_end(self.source, span.start));
        SyntaxError::new(
            SyntaxErrorKind::MultilineString,
            first_line,
            "this string continues past the end of its line, which current builds of the game reject",
        )
        .with_related(Span::new(span.end - 1, span.end), "it ends here")
        .with_fix(Applicability::safe_if(!may_be_missing_quotes(code)), "Join the lines with `char(10)`", [edit])
        .with_assumptions([Assumption::VisibleBuiltin("char")])
        .with_greybel(true)
    }
}

/// Whether `string` looks like the code between two strings that each lack a quote.
fn may_be_missing_quotes(string: &str) -> bool {
    let mut lines = string.lines().map(str::trim_end);
    let (first, last) = (lines.next().unwrap_or_default(), lines.next_back().unwrap_or_default());
    first.ends_with(')') && !first.contains('(') || last.contains(" = ") || last.contains("print(")
}
