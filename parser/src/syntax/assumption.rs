//! Facts that a proposed fix depends on and that tokens alone cannot establish.

use ghlint_lexer::Span;

use super::expr::ExprId;

/// A precondition of a syntax error's fix. The fix is safe only if the semantic model confirms all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// No variable has the name at this span, which the fix replaces or removes.
    UndefinedName(Span),
    /// Every import is resolved, so no unseen file defines a name.
    CompleteProgram,
    /// No variable shadows this builtin, which the fix calls.
    VisibleBuiltin(&'static str),
    /// The expression at this span calls no function that has a side effect.
    PureExpression(Span),
    /// The span is an assignment target whose object and index can be evaluated twice.
    PureTarget(Span),
    /// This default of a parameter reads no variable, and no caller passes null for it.
    ConstantDefault(ExprId),
    /// This `&&` or `||` operation has the same result and evaluation order with `and` or `or`.
    BooleanOperation(ExprId),
    /// This `&`, `|` or shift operates on bits, and is no logical operator, concatenation or comparison.
    BitwiseOperation(ExprId),
}
