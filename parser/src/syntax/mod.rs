//! The syntax tree and its errors. These types contain no state of the parser.

mod assumption;
mod error;
mod expr;
mod function;
mod import;
mod operator;
mod stmt;
mod symbol;
mod tree;

pub use self::assumption::Assumption;
pub(crate) use self::error::TooDeep;
pub use self::error::{MAX_NESTING, SyntaxError, SyntaxErrorKind};
pub use self::expr::{Expr, ExprId, ExprKind, ExprList, FunctionId, SliceBounds};
pub use self::function::{Function, Parameter};
pub use self::import::{Import, ImportId, ImportKind};
pub use self::operator::{BinaryOp, UnaryOp};
pub use self::stmt::{Block, Clause, Clauses, IfForm, Stmt, StmtId, StmtKind};
pub use self::symbol::Symbol;
pub use self::tree::Tree;
pub(crate) use self::tree::find_range;
