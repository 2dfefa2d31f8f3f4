//! What the code before a subscript has established about the length of its list.

use crate::rules::assertions::{is_in_assertion, may_exit_in_branch};
use crate::rules::prelude::*;
use ghlint_semantic::SemanticModel;

/// A list with more reads counts as tested in an unknown way.
const MAX_USE_COUNT: usize = 256;
/// The longest list for which a path is searched.
const MAX_LENGTH: usize = 16;

/// Returns the list and the index of `id`, if it is a subscript with a literal index that is not negative.
pub(in crate::rules) fn as_constant_subscript(tree: &Tree, id: ExprId) -> Option<(ExprId, f64)> {
    let ExprKind::Index { object, index } = tree[id].kind else { return None };
    Some((object, syntax::as_number(tree, index).filter(|&index| index >= 0.0)?.trunc()))
}

/// The highest minimum length that the code around `read` may establish for its list.
///
/// It is 0 if the code only reads elements, and infinite if it may resize the list or test it in an unknown way.
pub(in crate::rules) fn estimate_tested_length(model: &SemanticModel, read: ExprId) -> f64 {
    let tree = model.tree;
    let parent = match model.parent(read) {
        Parent::Expr(parent) => parent,
        Parent::Stmt(statement) => {
            return match tree[statement].kind {
                StmtKind::If { .. } | StmtKind::While { .. } => 1.0,
                _ => f64::INFINITY,
            };
        }
        Parent::None => return f64::INFINITY,
    };
    match tree[parent].kind {
        _ if syntax::as_length_operand(tree, parent) == Some(read) => estimate_compared_bound(model, parent, true),
        ExprKind::Parenthesized(_) => estimate_tested_length(model, parent),
        ExprKind::Index { .. } => 0.0,
        ExprKind::Unary { op: UnaryOp::Not, .. } | ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => 1.0,
        ExprKind::Member { name: names::HAS_INDEX, .. }
            if let Parent::Expr(call) = model.parent(parent)
                && let (_, &[index]) = syntax::split_call(tree, call) =>
        {
            syntax::as_number(tree, index).map_or(f64::INFINITY, |index| (index + 1.0).max(-index))
        }
        _ => f64::INFINITY,
    }
}

/// [`estimate_tested_length`] for the expression `length`, whose value is the length.
fn estimate_compared_bound(model: &SemanticModel, length: ExprId, follows_variable: bool) -> f64 {
    let tree = model.tree;
    match model.parent(length) {
        Parent::Expr(parent) => match tree[parent].kind {
            ExprKind::Parenthesized(_) => estimate_compared_bound(model, parent, follows_variable),
            ExprKind::Call { callee, .. } if callee == length => {
                estimate_compared_bound(model, parent, follows_variable)
            }
            ExprKind::Unary { op: UnaryOp::Not, .. } | ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => 1.0,
            ExprKind::Binary { op, left, right } if op.is_comparison() && !is_chained(model, parent) => {
                let (op, bound) = if left == length { (op, right) } else { (op.swap_operands(), left) };
                let offset = if matches!(op, BinaryOp::Less | BinaryOp::GreaterOrEqual) { 0.0 } else { 1.0 };
                syntax::as_number(tree, bound).map_or(f64::INFINITY, |bound| bound + offset)
            }
            _ => f64::INFINITY,
        },
        Parent::Stmt(statement) => match tree[statement].kind {
            StmtKind::If { .. } | StmtKind::While { .. } => 1.0,
            StmtKind::Assign { target, .. }
                if follows_variable
                    && let Some((variable, _)) = model.same_file_variable(target)
                    && let Some(value) = model.use_def.value_id(target)
                    && model.usage(variable).read_count as usize
                        == model.use_def.iter_uses(value).take(MAX_USE_COUNT).count() =>
            {
                model
                    .use_def
                    .iter_uses(value)
                    .map(|read| estimate_compared_bound(model, read, false))
                    .fold(0.0, f64::max)
            }
            _ => f64::INFINITY,
        },
        Parent::None => f64::INFINITY,
    }
}

/// Whether `comparison` is an operand of another comparison, as in `0 < n < 3`.
fn is_chained(model: &SemanticModel, comparison: ExprId) -> bool {
    matches!(model.parent(comparison), Parent::Expr(parent)
        if matches!(model.tree[parent].kind, ExprKind::Binary { op, .. } if op.is_comparison()))
}

/// The reads of the variable `list` that precede it with the same value, or `None` if there are too many.
pub(in crate::rules) fn list_earlier_reads(model: &SemanticModel, list: ExprId) -> Option<Vec<ExprId>> {
    let reads: Vec<_> = model.use_def.iter_uses(model.use_def.root(list)?).take(MAX_USE_COUNT).collect();
    (reads.len() < MAX_USE_COUNT).then(|| reads.into_iter().filter(|&read| read < list).collect())
}

/// The minimum length of the variable `list`, if a path reaches it on which `index` is past its end.
pub(in crate::rules) fn find_insufficient_length(model: &SemanticModel, list: ExprId, index: f64) -> Option<f64> {
    let ty = model.type_of(list);
    let lengths = (ty.interval.min() as usize..=MAX_LENGTH.min(index as usize)).map(|length| length as f64);
    let minimum = lengths.filter(|_| ty.is(TypeFlags::LIST)).find(|&length| model.admits_length(list, length))?;
    // The interval joins all paths. A condition after a test of the length may select the paths that passed it.
    let is_length_test = |condition| {
        model.iter_operands(condition).any(|operand| {
            let source = model.use_def.resolve_alias(model.tree, operand);
            syntax::as_length_operand(model.tree, source).is_some_and(|other| model.has_same_value(other, list))
        })
    };
    let other_guard = model.iter_guards(list).map(|guard| guard.condition).find(|&test| !is_length_test(test));
    // A test that dominates `list` has the same result on all paths.
    let is_guard = |read: ExprId| {
        model.iter_guards(list).any(|guard| model.tree[guard.condition].span.contains(model.tree[read].span))
    };
    let may_suffice = |read| {
        let length = estimate_tested_length(model, read);
        length.is_infinite()
            || length > index && (is_in_assertion(model, read) || may_exit_in_branch(model, read) && !is_guard(read))
            || length > index
                && ty.interval.max() > index
                && other_guard.is_some_and(|test| test > read)
                && !is_guard(read)
    };
    (!list_earlier_reads(model, list)?.into_iter().any(may_suffice)).then_some(minimum)
}
