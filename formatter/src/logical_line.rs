//! Splits the tokens of a file into logical lines, and decides the spacing within each.

use std::iter::Peekable;

use ghlint_parser::{ExprKind, Span, StmtKind, TokenKind, Tokens, Tree};

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Whether a space precedes the token when it is on the same line as the previous one.
    pub has_leading_space: bool,
    /// Whether it is a `(` or a `[` that applies to the value before it: an argument list or an index.
    pub is_postfix: bool,
    /// The index of the matching closing delimiter, or the token's own index.
    pub last_index: u32,
}

impl Token {
    /// The source text, with exactly one space inside `end if` and the other two-word keywords.
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        match self.kind {
            TokenKind::ElseIf => "else if",
            TokenKind::EndFor => "end for",
            TokenKind::EndFunction => "end function",
            TokenKind::EndIf => "end if",
            TokenKind::EndWhile => "end while",
            _ => &source[self.span.range()],
        }
    }

    pub fn is_minus(&self) -> bool {
        matches!(self.kind, TokenKind::Minus | TokenKind::LeadingMinus)
    }

    pub fn is_else(&self) -> bool {
        matches!(self.kind, TokenKind::Else | TokenKind::ElseIf)
    }

    pub fn is_block_end(&self) -> bool {
        matches!(self.kind, TokenKind::EndFor | TokenKind::EndFunction | TokenKind::EndIf | TokenKind::EndWhile)
    }
}

/// The tokens of a statement, a block header or a block end. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct LogicalLine<'a> {
    pub tokens: &'a [Token],
    pub span: Span,
}

impl LogicalLine<'_> {
    pub fn contains(&self, kind: TokenKind) -> bool {
        self.tokens.iter().any(|token| token.kind == kind)
    }

    pub fn is_one_line_if(&self) -> bool {
        matches!(self.tokens, [first, .., last] if first.kind == TokenKind::If && last.kind != TokenKind::Then)
    }

    /// Whether the token at `index` is a comma directly before a closing delimiter.
    pub fn is_trailing_comma(&self, index: usize) -> bool {
        self.tokens[index].kind == TokenKind::Comma
            && self.tokens.get(index + 1).is_some_and(|next| next.kind.is_closing_delimiter())
    }

    /// The source text between the token at `index` and the previous one.
    pub fn get_gap<'s>(&self, source: &'s str, index: usize) -> &'s str {
        &source[Span::new(self.tokens[index - 1].span.end, self.tokens[index].span.start).range()]
    }
}

/// Yields the logical lines of a file. They share one buffer.
pub(crate) struct LineReader<'a> {
    tokens: &'a Tokens,
    next_index: usize,
    /// The offset of the first argument of each command call, such as `print (a)` or `wait -x`.
    argument_starts: Peekable<std::vec::IntoIter<u32>>,
    line: Vec<Token>,
    /// The indexes in `line` of the delimiters that are open.
    open_delimiters: Vec<usize>,
}

impl<'a> LineReader<'a> {
    pub fn new(tree: &Tree, tokens: &'a Tokens) -> Self {
        let argument_starts = tree.stmts().iter().filter_map(|statement| {
            let StmtKind::Expr(id) = statement.kind else { return None };
            let ExprKind::Call { arguments, parenthesized: false, .. } = tree[id].kind else { return None };
            Some(tree[*tree.list(arguments).first()?].span.start)
        });
        let argument_starts = argument_starts.collect::<Vec<_>>().into_iter().peekable();
        Self { tokens, next_index: 0, argument_starts, line: Vec::new(), open_delimiters: Vec::new() }
    }

    pub fn read_line(&mut self) -> Option<LogicalLine<'_>> {
        use TokenKind::*;
        self.line.clear();
        let (mut previous, mut allows_space) = (Eol, false);
        while let Some(&kind) = self.tokens.kinds.get(self.next_index) {
            let span = self.tokens.spans[self.next_index];
            self.next_index += 1;
            match kind {
                Eol if self.open_delimiters.is_empty() && !self.line.is_empty() => break,
                // greybel allows a line break before a comma or a closing delimiter.
                Eol => continue,
                _ => {}
            }
            let follows_operand = self.argument_starts.next_if_eq(&span.start).is_none() && previous.ends_value();
            let is_postfix = follows_operand && matches!(kind, OpenParen | SpacedParen | OpenBracket);
            let has_leading_space = allows_space
                && match kind {
                    Comma | Colon | CloseParen | CloseBracket | CloseBrace => false,
                    // `5.len` would be the number `5.` and a name.
                    Dot => previous == Number,
                    _ => !is_postfix && previous != Function,
                };
            allows_space = match kind {
                OpenParen | SpacedParen | OpenBracket | SpacedBracket | OpenBrace | Dot | At => false,
                Minus | LeadingMinus => follows_operand,
                Colon => self.open_delimiters.last().is_some_and(|&opener| self.line[opener].kind == OpenBrace),
                _ => true,
            };
            let index = self.line.len();
            if kind.closing_delimiter().is_some() {
                self.open_delimiters.push(index);
            } else if let Some(opener) = self.open_delimiters.pop_if(|_| kind.is_closing_delimiter()) {
                self.line[opener].last_index = index as u32;
            }
            self.line.push(Token { kind, span, has_leading_space, is_postfix, last_index: index as u32 });
            previous = kind;
        }
        Some(LogicalLine { span: self.line.first()?.span.to(self.line.last()?.span), tokens: &self.line })
    }
}
