//! Operator precedence by shunting yard. An operator is pending until one of lower precedence, or the end of its
//! expression, reduces it. The most recent expression in the tree is always the current operand.

use ghlint_lexer::{Span, TokenKind};

use super::state::{Operator, ParserState, PendingOperator};
use crate::builder::{FlatStatementKind, UnsupportedSyntax};
use crate::syntax::{BinaryOp, ExprId, ExprKind, UnaryOp};

impl ParserState<'_> {
    #[inline(always)]
    pub fn push_prefix_operator(&mut self, token: TokenKind, span: Span) -> Option<()> {
        let op = match token {
            TokenKind::Not | TokenKind::Bang => UnaryOp::Not,
            TokenKind::Minus | TokenKind::LeadingMinus => UnaryOp::Negate,
            TokenKind::At => UnaryOp::Reference,
            TokenKind::New => UnaryOp::New,
            _ => return None,
        };

        self.enter_nesting()
            .then(|| self.push_pending_operator(Operator::Prefix(op, span), op.precedence(), token, span))
    }

    /// At the start of a statement, `f -1` is a command call.
    #[inline(always)]
    pub fn push_infix_operator(&mut self, token: TokenKind, span: Span) -> Option<()> {
        let op =
            BinaryOp::from_token(token).filter(|_| token != TokenKind::LeadingMinus || !self.get_last_operand().1)?;
        if op == BinaryOp::Isa && self.ends_one_line_if() {
            return None;
        }
        let left = self.reduce_operators(op.precedence());
        let symbol = matches!(token, TokenKind::DoubleAmpersand | TokenKind::DoubleBar).then_some(span);
        self.push_pending_operator(Operator::Infix(op, left, symbol), op.precedence(), token, span);
        Some(())
    }

    /// Whether the current operand follows an `@`.
    pub fn follows_reference_operator(&self) -> bool {
        let last = self.pending_operators.last().filter(|pending| pending.depth == self.depth);
        last.is_some_and(|pending| matches!(pending.operator, Operator::Prefix(UnaryOp::Reference, _)))
    }

    /// `isa` does not chain. In the branch of a one-line `if`, a second `isa` ends the statement instead of being an
    /// error.
    fn ends_one_line_if(&self) -> bool {
        let is_isa = |pending: &PendingOperator| matches!(pending.operator, Operator::Infix(BinaryOp::Isa, ..));
        let prefixes = self.pending_operators.iter().filter(|pending| matches!(pending.operator, Operator::Prefix(..)));
        let header = self.builder.statements[self.builder.line_start..].last();
        header.is_some_and(|statement| matches!(statement.kind, FlatStatementKind::If(_) | FlatStatementKind::Else))
            && prefixes.count() == self.depth as usize
            && self.pending_operators.iter().any(is_isa)
    }

    /// Applies the pending operators of at least `precedence` to the current operand, and returns the result.
    #[inline(always)]
    pub fn reduce_operators(&mut self, precedence: u16) -> ExprId {
        let mut value = ExprId(self.builder.tree.exprs.len() as u32 - 1);
        while let Some(pending) =
            self.pending_operators.pop_if(|pending| pending.depth == self.depth && pending.precedence >= precedence)
        {
            // The game accepts a prefix operator once, and only at its own precedence: `2 ^ -1` and `not not a` are
            // errors.
            if matches!(self.builder.tree[value].kind, ExprKind::Unary { op, .. } if op.precedence() <= pending.precedence)
            {
                self.record_unsupported(UnsupportedSyntax::NeedsParentheses(value));
            }
            value = match pending.operator {
                Operator::Prefix(op, span) => {
                    self.leave_nesting();
                    self.builder
                        .push_expr(ExprKind::Unary { op, operand: value }, span.to(self.builder.tree[value].span))
                }
                Operator::Infix(op, left, symbol) => {
                    let operation = self.push_binary(left, op, value);
                    self.builder
                        .unsupported
                        .extend(symbol.map(|operator| UnsupportedSyntax::LogicalOperator { operation, operator }));
                    operation
                }
            };
        }
        value
    }

    fn push_pending_operator(&mut self, operator: Operator, precedence: u16, token: TokenKind, span: Span) {
        if token == TokenKind::Bang {
            self.record_unsupported(UnsupportedSyntax::Token(token, span));
        }
        self.pending_operators.push(PendingOperator { operator, precedence, depth: self.depth });
    }

    fn push_binary(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        let tree = &self.builder.tree;
        let (first, span) = (tree[left].kind, tree[left].span.to(tree[right].span));
        let id = self.builder.push_expr(ExprKind::Binary { op, left, right }, span);
        if op.is_bitwise() {
            self.record_unsupported(UnsupportedSyntax::BitOperator(id));
        } else if op == BinaryOp::Isa && matches!(first, ExprKind::Binary { op: BinaryOp::Isa, .. }) {
            self.record_unsupported(UnsupportedSyntax::NeedsParentheses(left));
        }
        id
    }
}
