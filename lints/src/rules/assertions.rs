//! Tests that end the script through a user-defined function, which narrowing does not follow.

use ghlint_semantic::{FileId, SemanticModel};

use crate::rules::prelude::*;

/// The number of statements that are examined in a branch, and in a function that it calls.
const MAX_STATEMENT_COUNT: usize = 16;

/// Whether `read` is in the arguments of a statement that calls no builtin, as in `assert(read != null)`.
pub(super) fn is_in_assertion(model: &SemanticModel, read: ExprId) -> bool {
    matches!(model.find_statement(read).map(|statement| model.tree[statement].kind), Some(StmtKind::Expr(call))
    if model.builtin_call(call).is_none()
        && syntax::split_call(model.tree, call).1.iter().any(|&argument| {
            model.tree[argument].span.contains(model.tree[read].span) && model.type_of(argument).is(TypeFlags::BOOLEAN)
        }))
}

/// Whether a branch of the `if` that tests `subject` calls unknown code, or a function that exits for some arguments.
pub(super) fn may_exit_in_branch(model: &SemanticModel, subject: ExprId) -> bool {
    let Some(statement) = model.find_statement(subject) else { return false };
    let nested = &model.tree.stmts()[statement.0 as usize + 1..model.tree[statement].next as usize];
    nested.iter().take(MAX_STATEMENT_COUNT).any(|nested| match nested.kind {
        StmtKind::Expr(call) => match model.callee(call) {
            Some(Callee::Function(file, function)) => has_optional_exit(model, file, function),
            _ => {
                model.has_unknown_callee(call)
                    || model.type_of(call).flags() == TypeFlags::UNKNOWN && !model.may_call(call)
            }
        },
        _ => false,
    })
}

/// Whether a condition on a parameter of `function` decides if it exits.
fn has_optional_exit(model: &SemanticModel, file: FileId, function: FunctionId) -> bool {
    let callee = model.for_file(file);
    let statements = syntax::iter_scope_statements(callee.tree, callee.tree[function].body);
    statements.take(MAX_STATEMENT_COUNT).any(|statement| {
        matches!(statement.kind, StmtKind::Expr(call) if callee.type_of(call).is_never()
            && callee.iter_guards(call).any(|guard| callee.depends_on_parameter(guard.condition)))
    })
}
