//! The token kinds, and the logos rules that produce them.

use logos::{Lexer, Logos};

use crate::directive::{HashForm, scan_hash};
use crate::strings::{StringForm, find_end_with_escapes, scan_double_quoted};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
#[rustfmt::skip]
pub enum TokenKind {
    /// The first of a run of line breaks and `;` that ends a statement.
    #[regex(r"[\n\r;]")] Eol,
    #[regex(r"[A-Za-z_\u{a0}-\u{10ffff}][A-Za-z0-9_\u{a0}-\u{10ffff}]*")] Name,
    #[regex(r"\.?[0-9]([0-9.]|[eE][+-]?)*", classify_number)] Number,
    #[token("\"", lex_double_quoted)] String,

    #[token("and")] And,
    #[token("break")] Break,
    #[token("continue")] Continue,
    #[token("else")] Else,
    ElseIf,
    /// `end` with no block keyword after it.
    #[token("end")] End,
    EndFor,
    EndFunction,
    EndIf,
    EndWhile,
    #[token("false")] False,
    #[token("for")] For,
    #[token("function")] Function,
    #[token("if")] If,
    #[token("in")] In,
    #[token("isa")] Isa,
    #[token("new")] New,
    #[token("not")] Not,
    #[token("null")] Null,
    #[token("or")] Or,
    #[token("repeat")] Repeat,
    #[token("return")] Return,
    #[token("then")] Then,
    #[token("true")] True,
    #[token("while")] While,

    #[token("+")] Plus,
    #[token("-")] Minus,
    /// A minus with whitespace before it and none after, which can start the argument of a command call.
    LeadingMinus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("^")] Caret,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] LessOrEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterOrEqual,
    #[token("=")] Assign,
    #[token("@")] At,
    #[token(".")] Dot,
    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token("(")] OpenParen,
    /// `(` after whitespace.
    SpacedParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    /// `[` after whitespace.
    SpacedBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,

    // Extensions of greybel.
    #[regex(r"[-+*/%^]=")] CompoundAssign,
    #[token("|")] Bar,
    #[token("&")] Ampersand,
    #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight,
    #[token(">>>")] ShiftRightUnsigned,
    /// `#include` or `#import`, with what follows it.
    ImportDirective,
    /// `#envar NAME`, `#inject PATH`, `#line` or `#filename`.
    ValueDirective,
    MultilineString,

    // Syntax of other languages.
    #[token("&&")] DoubleAmpersand,
    #[token("||")] DoubleBar,
    #[token("!")] Bang,
    /// Text in single quotes or backticks.
    #[regex("['`]", lex_single_quoted)] SingleQuotedString,
    /// A string that ends correctly only if `\"` is an escaped quote.
    EscapedString,
    /// A string that runs to the end of its line.
    UnclosedString,
    InvalidNumber,

    /// A comment in any style. Comments are in `Tokens::comments`, not in `Tokens::kinds`.
    #[token("//", lex_line_comment)]
    #[token("/*", lex_block_comment)]
    Comment,
    #[token("#", lex_hash)] Unknown,
    /// An atom that the parser's error recovery edited. The lexer never produces one.
    Error,
}

impl TokenKind {
    /// Whether a statement continues after a line break that follows this token.
    #[inline]
    pub fn continues_line(self) -> bool {
        use TokenKind::*;
        self.is_operator() || self.closing_delimiter().is_some() || matches!(self, Not | New | At | Dot | Comma | Colon)
    }

    /// Whether this is a binary operator.
    #[rustfmt::skip]
    #[inline]
    pub fn is_operator(self) -> bool {
        use TokenKind::*;
        matches!(
            self,
            And | Or | Isa | Plus | Minus | LeadingMinus | Star | Slash | Percent | Caret | Equal | NotEqual | Less
                | LessOrEqual | Greater | GreaterOrEqual | Bar | Ampersand | ShiftLeft | ShiftRight
                | ShiftRightUnsigned | DoubleAmpersand | DoubleBar
        )
    }

    /// The bracket that closes this one.
    #[inline]
    pub fn closing_delimiter(self) -> Option<Self> {
        match self {
            Self::OpenParen | Self::SpacedParen => Some(Self::CloseParen),
            Self::OpenBracket | Self::SpacedBracket => Some(Self::CloseBracket),
            Self::OpenBrace => Some(Self::CloseBrace),
            _ => None,
        }
    }

    #[inline]
    pub fn is_closing_delimiter(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace)
    }

    pub fn is_keyword(self) -> bool {
        (Self::And as u8..=Self::While as u8).contains(&(self as u8))
    }

    /// Whether this token is a complete expression.
    #[rustfmt::skip]
    #[inline]
    pub fn is_atom(self) -> bool {
        use TokenKind::*;
        matches!(
            self,
            Name | Number | String | True | False | Null | ValueDirective | MultilineString | SingleQuotedString
                | EscapedString | Error
        )
    }

    #[inline]
    pub fn ends_value(self) -> bool {
        self.is_atom() || self.is_closing_delimiter()
    }
}

fn classify_number(lexer: &mut Lexer<TokenKind>) -> TokenKind {
    let text = lexer.slice();
    let is_valid = text.bytes().all(|byte| byte.is_ascii_digit()) || text.parse::<f64>().is_ok();
    if is_valid { TokenKind::Number } else { TokenKind::InvalidNumber }
}

/// Only a line feed ends a comment: a lone carriage return does not.
pub(crate) fn lex_line_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    let line = &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
    lexer.bump(line.trim_end_matches('\r').len());
}

/// An unclosed comment extends to the end of the file.
fn lex_block_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |end| end + 2));
}

fn lex_double_quoted(lexer: &mut Lexer<TokenKind>) -> TokenKind {
    let (form, length) = scan_double_quoted(lexer.remainder().as_bytes());
    lexer.bump(length);
    match form {
        StringForm::Valid => TokenKind::String,
        StringForm::Escaped => TokenKind::EscapedString,
        StringForm::Multiline => TokenKind::MultilineString,
        StringForm::Unclosed => TokenKind::UnclosedString,
    }
}

/// Two adjacent backticks are part of a Markdown fence, not an empty string.
fn lex_single_quoted(lexer: &mut Lexer<TokenKind>) -> TokenKind {
    let quote = lexer.slice().as_bytes()[0];
    match find_end_with_escapes(lexer.remainder().as_bytes(), quote) {
        Some(length) if length > 1 || quote == b'\'' => {
            lexer.bump(length);
            TokenKind::SingleQuotedString
        }
        _ => TokenKind::Unknown,
    }
}

fn lex_hash(lexer: &mut Lexer<TokenKind>) -> TokenKind {
    let (kind, length) = match scan_hash(&lexer.source()[..lexer.span().start], lexer.remainder()) {
        HashForm::Import(length) => (TokenKind::ImportDirective, length),
        HashForm::Value(length) => (TokenKind::ValueDirective, length),
        HashForm::Unknown => (TokenKind::Unknown, 0),
        HashForm::Comment => {
            lex_line_comment(lexer);
            return TokenKind::Comment;
        }
    };
    lexer.bump(length);
    kind
}
