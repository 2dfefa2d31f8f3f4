//! Tokens in which every kind of string literal, valid or not, has a known content.

use ghlint_parser::{Span, TokenKind, tokenize};

/// A string literal that contains a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SecretLiteral {
    /// The password.
    pub content: Span,
    /// The password and its quotes. In code with a syntax error, a quote may be missing or of another kind.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    String(SecretLiteral),
    /// The keyword `function`.
    Function {
        offset: u32,
    },
    Other(TokenKind),
}

/// The tokens of `source[range]`, followed by those of its comments. A [`TokenKind::Comment`] starts each comment.
pub(super) fn read_tokens(source: &str, range: Span) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for comment in append_tokens(source, range, &mut tokens) {
        tokens.push(Token::Other(TokenKind::Comment));
        let body = source[comment.range()].trim_start_matches(['/', '*', '#', '-']);
        append_tokens(source, Span::new(comment.end - body.len() as u32, comment.end), &mut tokens);
    }
    tokens
}

/// Appends the tokens of `source[range]` to `output`, and returns the spans of its comments.
fn append_tokens<'a>(source: &'a str, range: Span, output: &mut Vec<Token<'a>>) -> Vec<Span> {
    let tokens = tokenize(&source[range.range()]);
    let shift = |span: &Span| Span::new(span.start + range.start, span.end + range.start);
    let mut previous = Span::at(range.start);
    output.reserve(tokens.kinds.len());
    for (&kind, span) in tokens.kinds.iter().zip(tokens.spans.iter().map(shift)) {
        if span.start < previous.end {
            continue;
        }
        let (start, end, text) = (span.start, span.end, &source[span.range()]);
        let literal = |content, span| Token::String(SecretLiteral { content, span });
        let token = match kind {
            TokenKind::String
            | TokenKind::MultilineString
            | TokenKind::SingleQuotedString
            | TokenKind::EscapedString => literal(Span::new(start + 1, end - 1), span),
            // In `f("user, "password")` and `f("user", password")` the quote closes the word before it.
            TokenKind::UnclosedString
                if previous.end == start && output.pop_if(|token| matches!(token, Token::Name(_))).is_some() =>
            {
                literal(previous, Span::new(previous.start, start + 1))
            }
            TokenKind::UnclosedString => {
                let end = start + text.trim_end_matches([')', ']', '}', ',', '\'', '”', ' ', '\t']).len() as u32;
                literal(Span::new(start + 1, end), Span::new(start, end))
            }
            TokenKind::Name => read_typographic_string(source, start).map_or(Token::Name(text), Token::String),
            TokenKind::Function => Token::Function { offset: start },
            kind => Token::Other(kind),
        };
        previous = if let Token::String(literal) = token { literal.span } else { span };
        output.push(token);
    }
    tokens.comments.iter().map(shift).collect()
}

/// Reads `“text”` at offset `start`. The lexer treats typographic quotes as letters.
fn read_typographic_string(source: &str, start: u32) -> Option<SecretLiteral> {
    const QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '«'];
    let rest = source[start as usize..].strip_prefix(QUOTES)?;
    let (length, closer) = rest.char_indices().find(|(_, next)| QUOTES.contains(next) || "»\"\n".contains(*next))?;
    let content_start = (source.len() - rest.len()) as u32;
    let content = Span::new(content_start, content_start + length as u32);
    (closer != '\n').then(|| SecretLiteral { content, span: Span::new(start, content.end + closer.len_utf8() as u32) })
}
