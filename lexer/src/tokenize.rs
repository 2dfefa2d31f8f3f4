//! Runs the logos lexer, and applies the rules that depend on the previous token.

use logos::Logos;

use crate::span::Span;
use crate::token::{TokenKind, lex_line_comment};

/// The tokens of a file. The last one is always [`TokenKind::Eol`].
#[derive(Clone, Debug, Default)]
pub struct Tokens {
    pub kinds: Vec<TokenKind>,
    pub spans: Vec<Span>,
    pub comments: Vec<Span>,
}

/// Line breaks that end no statement are dropped. `else if`, and `end` with a block keyword, become one token.
pub fn tokenize(source: &str) -> Tokens {
    let estimated_count = source.len() / 4 + 1;
    let (mut kinds, mut spans) = (Vec::with_capacity(estimated_count), Vec::<Span>::with_capacity(estimated_count));
    let mut comments = Vec::new();
    let (mut previous, mut previous_end) = (TokenKind::Eol, 0);
    let mut lexer = TokenKind::lexer(source);
    while let Some(token) = lexer.next() {
        let range = lexer.span();
        let mut span = Span::new(range.start as u32, range.end as u32);
        let is_spaced = span.start != previous_end;
        let token = match token.unwrap_or(TokenKind::Unknown) {
            TokenKind::Eol if previous == TokenKind::Eol || previous.continues_line() => continue,
            TokenKind::Comment => {
                comments.push(span);
                continue;
            }
            // Lua's comment. No statement starts this way.
            TokenKind::Minus if previous == TokenKind::Eol && lexer.remainder().starts_with("- ") => {
                lex_line_comment(&mut lexer);
                comments.push(Span::new(span.start, lexer.span().end as u32));
                continue;
            }
            TokenKind::OpenParen if is_spaced => TokenKind::SpacedParen,
            TokenKind::OpenBracket if is_spaced => TokenKind::SpacedBracket,
            TokenKind::Minus if is_spaced && !lexer.remainder().starts_with([' ', '\t']) => TokenKind::LeadingMinus,
            token @ (TokenKind::If | TokenKind::For | TokenKind::While | TokenKind::Function) => {
                match merge_keywords(previous, token) {
                    Some(merged) => {
                        kinds.pop();
                        span.start = spans.pop().map_or(span.start, |first| first.start);
                        merged
                    }
                    None => token,
                }
            }
            token => token,
        };
        kinds.push(token);
        spans.push(span);
        (previous, previous_end) = (token, span.end);
    }
    if kinds.last() != Some(&TokenKind::Eol) {
        kinds.push(TokenKind::Eol);
        spans.push(Span::at(source.len() as u32));
    }
    Tokens { kinds, spans, comments }
}

fn merge_keywords(first: TokenKind, second: TokenKind) -> Option<TokenKind> {
    match (first, second) {
        (TokenKind::Else, TokenKind::If) => Some(TokenKind::ElseIf),
        (TokenKind::End, TokenKind::If) => Some(TokenKind::EndIf),
        (TokenKind::End, TokenKind::For) => Some(TokenKind::EndFor),
        (TokenKind::End, TokenKind::While) => Some(TokenKind::EndWhile),
        (TokenKind::End, TokenKind::Function) => Some(TokenKind::EndFunction),
        _ => None,
    }
}
