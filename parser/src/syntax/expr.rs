//! Expression nodes.

use std::num::NonZeroU16;

use ghlint_lexer::Span;

use super::operator::{BinaryOp, UnaryOp};
use super::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExprId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub u32);

/// A sequence of expressions; see [`crate::Tree::list`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExprList {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

/// The two optional bounds of a slice, packed so that `Expr` stays small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SliceBounds([u32; 2]);

impl SliceBounds {
    pub(crate) fn new(from: Option<ExprId>, to: Option<ExprId>) -> Self {
        Self([from, to].map(|bound| bound.map_or(u32::MAX, |id| id.0)))
    }

    pub fn get(self) -> [Option<ExprId>; 2] {
        self.0.map(|bound| (bound != u32::MAX).then_some(ExprId(bound)))
    }
}

// Expressions are the largest part of a project's memory.
const _: () = assert!(size_of::<Expr>() == 24);

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number,
    /// A string in plain double quotes. One that had to be repaired is an [`ExprKind::Error`].
    String,
    Name(Symbol),
    List(ExprList),
    /// Keys and values, alternating.
    Map(ExprList),
    /// An expression in parentheses.
    Parenthesized(ExprId),
    /// The name ends the node; see [`crate::Tree::name_span`].
    Member {
        object: ExprId,
        name: Symbol,
        name_length: Option<NonZeroU16>,
    },
    Index {
        object: ExprId,
        index: ExprId,
    },
    Slice {
        object: ExprId,
        bounds: SliceBounds,
    },
    /// `f(a, b)`, or the command call `f a, b`.
    Call {
        callee: ExprId,
        arguments: ExprList,
        parenthesized: bool,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// Operators of equal precedence are left-associative, so the left operand of `a < b < c` is `a < b`.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// The header of a function literal.
    Function(FunctionId),
    /// A value that greybel supplies: `#envar`, `#inject`, `#line` or `#filename`.
    Directive,
    /// Text that could not be parsed. Nothing is known of its value or of the names in it.
    Error,
}

impl ExprKind {
    /// The precedence of its outermost operator. As an operand of a higher one, it needs parentheses.
    pub fn precedence(self) -> u16 {
        match self {
            Self::Function(_) => 0,
            Self::Binary { op, .. } => op.precedence(),
            Self::Unary { op, .. } => op.precedence(),
            _ => u16::MAX,
        }
    }
}
