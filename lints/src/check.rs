//! How a rule subscribes to the single pass over a file.

use ghlint_parser::{ExprId, StmtId, SyntaxErrorKind};
use strum::EnumCount;

use crate::context::{BuiltinCall, Context};

/// A callback of a rule, and the nodes that it is called for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Check {
    /// Reports the parser's errors of one kind.
    SyntaxError(SyntaxErrorKind),
    /// Called once, after all nodes have been visited.
    File(fn(&mut Context)),
    Stmt(OnStmt, fn(&mut Context, StmtId)),
    Expr(OnExpr, fn(&mut Context, ExprId)),
    /// Called for calls of the builtins with these names. An empty list matches every builtin call that passes or
    /// requires an argument.
    Builtin(&'static [&'static str], fn(&mut Context, BuiltinCall)),
}

#[derive(Clone, Copy, Debug, EnumCount)]
pub(crate) enum OnStmt {
    Assign,
    /// An `if` in block form.
    If,
    OneLineIf,
    While,
    For,
    Return,
}

#[derive(Clone, Copy, Debug, EnumCount)]
pub(crate) enum OnExpr {
    /// An expression that is a whole statement.
    Statement,
    /// A value whose truthiness is tested by `if`, `while`, `not`, `and` or `or`, without its parentheses.
    Condition,
    /// A read of a member with a dot.
    Member,
    /// A read of a member that is known neither as a builtin nor as a member that the program defines.
    UnresolvedMember,
    /// A member access on a value that is always null.
    MemberOfNull,
    /// A member of a value that may be an unchecked null or an error string.
    MemberOfFailure,
    /// A call with an argument list whose callee is not a known function.
    UnresolvedCall,
    /// A call, or a bare name or member, that runs a user-defined function.
    UserFunctionCall,
    Equality,
    Ordering,
    Arithmetic,
    Isa,
    Logical,
    /// A prefix operator other than `not`.
    Unary,
    Index,
    Slice,
    /// A string literal that contains a backslash or `char(`.
    StringWithEscape,
    Map,
}
