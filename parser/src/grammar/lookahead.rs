//! Decisions of the grammar that depend on the surrounding tokens.

use ghlint_lexer::TokenKind;

use super::state::ParserState;
use crate::builder::FlatStatementKind;

impl ParserState<'_> {
    /// Whether the token at `index` clearly starts another statement. Only `Eol` is valid after a statement, but such
    /// lines are accepted here and checked by `blocks::one_line_if`.
    pub fn may_follow_statement(&self, index: usize) -> bool {
        use TokenKind::*;
        match self.kinds[index] {
            Else | ElseIf | Return | Break | Continue | End | EndIf | EndFor | EndWhile | EndFunction => true,
            Name if self.spans[index - 1].end < self.spans[index].start
                && (self.starts_statement(index) || self.is_loop_body(index)) =>
            {
                true
            }
            Name | Number | String => self.follows_one_line_else(),
            _ => false,
        }
    }

    /// The game requires no terminator after the `else` branch of a one-line `if`.
    fn follows_one_line_else(&self) -> bool {
        let line = &self.builder.statements[self.builder.line_start..];
        self.kinds[self.first_token] == TokenKind::If
            && line.last().is_some_and(|statement| statement.kind == FlatStatementKind::Else)
    }

    /// A call without arguments in greybel's one-line loop. `while x do` and `for i in range n` are different errors.
    fn is_loop_body(&self, index: usize) -> bool {
        let keyword = self.kinds[self.first_token];
        matches!(keyword, TokenKind::While | TokenKind::For)
            && match self.kinds[index + 1..] {
                [TokenKind::Dot, ..] => self.kinds[index - 1] != TokenKind::Name || keyword == TokenKind::While,
                [TokenKind::Eol, ..] => {
                    self.kinds[index - 1] == TokenKind::CloseParen
                        && !matches!(&self.source[self.spans[index].range()], "do" | "loop" | "begin")
                }
                _ => false,
            }
    }

    fn starts_statement(&self, index: usize) -> bool {
        let members =
            self.kinds[index + 1..].chunks(2).take_while(|pair| *pair == [TokenKind::Dot, TokenKind::Name]).count();
        let next = self.kinds[index + 1 + 2 * members];
        matches!(next, TokenKind::Assign | TokenKind::CompoundAssign | TokenKind::OpenParen)
            || matches!(&self.source[self.spans[index].range()], "print" | "exit")
    }
}
