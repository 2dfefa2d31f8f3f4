//! Syntax that the grammar accepts and the game rejects. `dialect` turns each record into an error.

use ghlint_lexer::{Span, TokenKind};

use crate::syntax::{BinaryOp, ExprId};

#[derive(Clone, Copy)]
pub(crate) enum UnsupportedSyntax {
    Token(TokenKind, Span),
    BitOperator(ExprId),
    BreakBefore {
        last: Span,
        next: Span,
    },
    BreakInParentheses(Span),
    CompoundAssignment {
        target: ExprId,
        operator: Span,
        op: BinaryOp,
        value: ExprId,
    },
    /// The parameter's name and its default.
    ComputedDefault(Span, ExprId),
    /// `path` is set for an `#include`.
    ImportDirective {
        span: Span,
        path: Option<Span>,
    },
    /// `&&` or `||`.
    LogicalOperator {
        operation: ExprId,
        operator: Span,
    },
    NeedsParentheses(ExprId),
    SecondFunction(Span),
    TwoPaths {
        first: Span,
        second: Span,
    },
    UnparsedDirective(Span),
}

impl UnsupportedSyntax {
    /// Whether this record is at or after `offset`. `exprs` is the count of expressions before `offset`.
    pub fn is_at_or_after(self, offset: u32, exprs: usize) -> bool {
        use UnsupportedSyntax::*;
        match self {
            BitOperator(id)
            | NeedsParentheses(id)
            | LogicalOperator { operation: id, .. }
            | CompoundAssignment { value: id, .. }
            | ComputedDefault(_, id) => id.0 as usize >= exprs,
            Token(_, span) | BreakInParentheses(span) | SecondFunction(span) | UnparsedDirective(span) => {
                span.start >= offset
            }
            BreakBefore { last: span, .. } | ImportDirective { span, .. } | TwoPaths { first: span, .. } => {
                span.start >= offset
            }
        }
    }
}
