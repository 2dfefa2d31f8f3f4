//! Statement nodes.

use ghlint_lexer::Span;

use super::expr::ExprId;
use super::import::ImportId;
use super::operator::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StmtId(pub u32);

/// A range of the tree's statements: those of one body, with everything nested in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub start: u32,
    pub end: u32,
}

impl Block {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The whole statement, including its `end` and the body of a function literal that it contains.
    pub span: Span,
    /// The index of the first statement that is not nested in this one.
    pub next: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StmtKind {
    /// `op` is the operator of a compound assignment such as greybel's `+=`.
    Assign {
        target: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
    },
    Expr(ExprId),
    Return(Option<ExprId>),
    Break,
    Continue,
    If {
        clauses: Clauses,
        form: IfForm,
    },
    While {
        condition: ExprId,
        body: Block,
    },
    /// `variable` is a name, or [`crate::ExprKind::Error`] if the header could not be parsed.
    For {
        variable: ExprId,
        sequence: ExprId,
        body: Block,
    },
    Import(ImportId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfForm {
    Block,
    OneLine,
}

/// The branches of an `if`; see [`crate::Tree::clauses`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clauses {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Clause {
    /// `if … then`, `else if … then` or `else`.
    pub header: Span,
    /// `None` for `else`.
    pub condition: Option<ExprId>,
    pub body: Block,
}
