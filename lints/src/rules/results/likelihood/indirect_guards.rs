//! Guards of a use that narrowing does not follow.

use ghlint_semantic::use_def::{Predicate, ValueId, ValueKind};
use ghlint_semantic::{Flow, Guard, Origin, SemanticModel, Step};

use crate::rules::assertions::is_in_assertion;
use crate::rules::prelude::*;

const MAX_DEFINITION_DEPTH: u32 = 6;
const MAX_PHI_INPUT_COUNT: u32 = 4;
const MAX_BRANCH_STATEMENT_COUNT: usize = 8;

/// Whether a condition or an assertion before `value` may exclude the failure that takes `flow`.
pub(super) fn has_indirect_guard(cx: &Context, value: ExprId, flow: &Flow) -> bool {
    let tests_equal_call = |guard: Guard| match flow.origin {
        Origin::Expression(call) if flow.file == cx.file && cx.model.may_call(call) => {
            let is_other_call = |operand| operand != call && cx.model.has_same_value(operand, call);
            (guard.is_positive || !is_other_call(guard.condition))
                && cx.model.iter_operands(guard.condition).any(is_other_call)
        }
        _ => false,
    };
    let is_recorded = |&(file, step): &_| matches!(step, Step::Test(subject) if file == cx.file && is_recorded_in_tested_list(cx, subject, value));
    let is_asserted = |read| {
        cx.model.dominates(read, value)
            && cx.model.find_statement(read) != cx.model.find_statement(value)
            && is_in_assertion(cx.model, read)
    };
    cx.iter_nearest_guards(value).any(|guard| tests_equal_call(guard) || is_stored_test(cx, guard.condition, value))
        || cx.iter_guard_reads(value).any(|read| is_opaque_failure_test(cx, read))
        || cx.model.iter_reads(value).any(is_asserted)
        || flow.steps.iter().any(is_recorded)
}

/// Whether a condition searches `read` or a list of it, or compares it with a variable that may be a name for null.
fn is_opaque_failure_test(cx: &Context, read: ExprId) -> bool {
    match cx.parent_expr(read).map(|parent| cx.kind(parent)) {
        Some(ExprKind::List(_)) => true,
        Some(ExprKind::Member { name: names::HAS_INDEX, .. }) => !cx.type_flags(read).contains(TypeFlags::NULL),
        Some(ExprKind::Binary { op, left, right }) if op.is_equality() => {
            let other = if left == read { right } else { left };
            matches!(cx.kind(other), ExprKind::Name(_)) && cx.type_flags(other).is(TypeFlags::NULL | TypeFlags::UNKNOWN)
        }
        _ => false,
    }
}

/// Whether `flag` is a member that was assigned the result of a test of `value`.
fn is_stored_test(cx: &Context, flag: ExprId, value: ExprId) -> bool {
    let source = cx.model.use_def.find_assigned_source(flag).filter(|_| syntax::as_name(cx.tree, flag).is_none());
    source.is_some_and(|test| cx.iter_reads_in(test, value).any(|read| cx.model.is_tested(read)))
}

/// Whether a branch of the `if` that tests `subject` changes a collection, which a later guard of `value` reads.
fn is_recorded_in_tested_list(cx: &Context, subject: ExprId, value: ExprId) -> bool {
    let Some(statement) = cx.model.find_statement(subject) else { return false };
    let nested = &cx.tree.stmts()[statement.0 as usize..cx.tree[statement].next as usize];
    let mut collections = nested.iter().take(MAX_BRANCH_STATEMENT_COUNT).filter_map(|nested| match nested.kind {
        StmtKind::Expr(call) => {
            cx.receiver(cx.as_builtin_call(call).filter(|call| call.builtin.tags.contains(Tags::MUTATES))?)
        }
        _ => None,
    });
    collections.any(|collection| {
        let mut later_guards = cx.iter_nearest_guards(value).take_while(|guard| guard.condition > collection);
        later_guards.any(|guard| cx.iter_reads_in(guard.condition, collection).next().is_some())
    })
}

/// Whether every path to `subject` has already excluded null, or replaced it.
pub(super) fn is_null_excluded(model: &SemanticModel, subject: ExprId) -> bool {
    model.use_def.value_id(subject).is_some_and(|value| is_value_non_null(model, value, 0))
}

fn is_value_non_null(model: &SemanticModel, value: ValueId, depth: u32) -> bool {
    let is_non_null = |input| depth < MAX_DEFINITION_DEPTH && is_value_non_null(model, input, depth + 1);
    match model.use_def.value(value).kind {
        ValueKind::Narrowed { predicate: Predicate::Truthy, is_positive: true, .. } => true,
        ValueKind::Narrowed { predicate: Predicate::Comparison { op, other }, is_positive, .. }
            if op.is_equality() && model.tree[other].kind == ExprKind::Null =>
        {
            is_positive == (op == BinaryOp::NotEqual)
        }
        ValueKind::Narrowed { input, .. } => is_non_null(input),
        ValueKind::Phi { input_count: ..=MAX_PHI_INPUT_COUNT, .. } => {
            model.use_def.iter_phi_inputs(value).all(|(input, _)| is_non_null(input))
        }
        ValueKind::Assignment { .. } => !model.value_type(value).flags().may_be(TypeFlags::NULL),
        _ => false,
    }
}
