use super::lengths;
use crate::rules::prelude::*;

/// A longer string literal is not measured, since each subscript would measure it again.
const MAX_LITERAL_BYTES: usize = 1000;

pub static RULE: Rule = Rule {
    name: "index-out-of-range",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "An index that lies outside its list or string.",
    explanation: "The script fails with an index error. Indexes run from 0 to `len - 1`, or from `-len` to -1, and \
        assigning to one never makes a list longer. It is a warning where a condition admits the length as the index, \
        as `index <= items.len` does, or limits the length to the index or less.",
    invalid_example: "ports = [21, 22]\nprint(ports[2])\n",
    valid_example: "ports = [21, 22]\nprint(ports[1])\n",
    checks: &[Check::Expr(OnExpr::Index, check)],
};

/// A test of a length says nothing about a subscript that is more expressions away than this.
const MAX_GUARD_DISTANCE: u32 = 256;

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Index { object, index } = cx.kind(id) else { return };
    let flags = cx.type_flags(object);
    let is_sequence = flags.is(TypeFlags::LIST | TypeFlags::ANY_STRING);
    if flags.intersects(TypeFlags::MAP)
        || cx.kind(index) == ExprKind::String
        || !is_sequence && cx.model.is_assignment_target(id)
    {
        return;
    }
    if cx.as_length_operand(index).is_some_and(|length_operand| cx.model.has_same_value(length_operand, object))
        && cx.is_pure(object)
    {
        cx.report_at(id, "the last index is `len - 1`, so this is one past the end").cap_severity(if is_sequence {
            Severity::Error
        } else {
            Severity::Warning
        });
    } else if let Some(constant_index) = syntax::as_number(cx.tree, index) {
        if is_sequence && let Some(length) = get_constant_length(cx, object) {
            check_constant_length(cx, id, object, constant_index, length);
        } else if !cx.is_params(object) {
            check_maximum_length(cx, id);
        }
    } else if matches!(cx.kind(index), ExprKind::Name(_) | ExprKind::Member { .. }) {
        check_inclusive_bound(cx, id, object, index);
    }
}

/// Returns the length of `object` if it is a string literal, or a list literal that nothing resizes.
fn get_constant_length(cx: &Context, object: ExprId) -> Option<usize> {
    let value = cx.resolve_constant(object);
    match cx.kind(value) {
        ExprKind::String if cx.text(value).len() < MAX_LITERAL_BYTES => {
            Some(cx.tree.string_literal(value)?.replace("\"\"", "\"").encode_utf16().count())
        }
        _ => cx.model.find_fixed_length(cx.model.type_of(object)),
    }
}

fn check_constant_length(cx: &mut Context, id: ExprId, object: ExprId, index: f64, length: usize) {
    // A guard shows that the author expects other values, as of a setting that users edit.
    if (-(length as f64)..length as f64).contains(&index.trunc()) || cx.is_guarded_by(id, object) {
        return;
    }
    let is_local =
        matches!(cx.kind(cx.model.use_def.resolve_alias(cx.tree, object)), ExprKind::List(_) | ExprKind::String);
    let severity = match (is_local, cx.is_entry_program()) {
        (true, _) => Severity::Error,
        (false, true) => Severity::Warning,
        (false, false) => Severity::Note,
    };
    let message = format!("`{}` has a length of {length}, so the index {index} is out of range", cx.quote_code(object));
    cx.report_at(id, message).cap_severity(severity);
}

/// Whether `id` is the length of `list`, directly or through a variable, and nothing resizes the list before `list`.
fn is_current_length(cx: &Context, id: ExprId, list: ExprId) -> bool {
    let length = cx.model.use_def.resolve_alias(cx.tree, id);
    let may_resize = |id: ExprId| match cx.model.builtin_call(id) {
        Some(builtin) => builtin.tags.contains(Tags::MUTATES),
        None => cx.model.may_call(id),
    };
    syntax::as_length_operand(cx.tree, length)
        .is_some_and(|length_operand| cx.model.has_same_value(length_operand, list))
        && list.0.checked_sub(length.0).is_some_and(|distance| distance < MAX_GUARD_DISTANCE)
        && !(length.0 + 1..=list.0).map(ExprId).any(may_resize)
}

/// Reports `items[2]` under a guard such as `items.len == 2`.
fn check_maximum_length(cx: &mut Context, id: ExprId) {
    let Some((list, index)) = lengths::as_constant_subscript(cx.tree, id) else { return };
    let excludes_index = |(left, op, right): (ExprId, BinaryOp, ExprId)| {
        let maximum = match (op, syntax::as_number(cx.tree, right)) {
            (BinaryOp::Equal | BinaryOp::LessOrEqual, Some(bound)) => bound,
            (BinaryOp::Less, Some(bound)) => bound - 1.0,
            _ => return false,
        };
        maximum <= index && is_current_length(cx, left, list)
    };
    // A loop between the guard and the subscript may have resized the list in an earlier iteration.
    let is_in_same_iteration = |condition: ExprId| {
        let enclosing = cx.model.find_expression_loop(id);
        enclosing.is_none_or(|statement| cx.tree[statement].span.contains(cx.span(condition)))
    };
    let guard = (cx.iter_nearest_guards(id).take_while(|guard| guard.condition.0 + MAX_GUARD_DISTANCE > id.0))
        .find(|&guard| cx.iter_guard_comparisons(guard).any(excludes_index) && is_in_same_iteration(guard.condition));
    // A second test that contradicts the first makes the subscript unreachable.
    let is_tested_again = |first: ExprId| {
        let mut later = cx.iter_nearest_guards(id).take_while(|guard| guard.condition > first);
        later.any(|guard| {
            cx.iter_reads_in(guard.condition, list).any(|read| lengths::estimate_tested_length(cx.model, read) > index)
        })
    };
    if let Some(guard) = guard.filter(|guard| !is_tested_again(guard.condition))
        && cx.mark_seen(guard.condition)
    {
        let message = format!("`{}` has no index {index} here", cx.quote_code(list));
        cx.report_with_related(cx.span(id), message, cx.span(guard.condition), "its length is tested here")
            .cap_severity(Severity::Warning);
    }
}

/// Reports `items[index]` where the only upper bound is `index <= items.len`.
fn check_inclusive_bound(cx: &mut Context, id: ExprId, list: ExprId, index: ExprId) {
    let is_inclusive = |(left, op, right): (ExprId, BinaryOp, ExprId)| {
        op == BinaryOp::LessOrEqual && cx.model.has_same_value(left, index) && is_current_length(cx, right, list)
    };
    let guard = (cx.iter_nearest_guards(id).take_while(|guard| guard.condition.0 + MAX_GUARD_DISTANCE > id.0))
        .find(|&guard| cx.iter_guard_comparisons(guard).any(is_inclusive));
    let Some(bound) = guard else { return };
    let may_exclude_length = |guard: ghlint_semantic::Guard| {
        let is_lower_bound = cx.iter_guard_comparisons(guard).any(|(_, op, right)| {
            matches!(op, BinaryOp::Greater | BinaryOp::GreaterOrEqual | BinaryOp::NotEqual) && cx.is_literal(right)
        });
        let is_test = |read| {
            cx.parent_expr(read).is_none_or(|parent| match cx.kind(parent) {
                ExprKind::Index { .. } => false,
                ExprKind::Binary { op, .. } => op != BinaryOp::Isa,
                _ => cx.as_call_to(parent, "typeof").is_none(),
            })
        };
        guard != bound && !is_lower_bound && cx.iter_reads_in(guard.condition, index).any(is_test)
    };
    if !cx.iter_nearest_guards(id).any(may_exclude_length) && cx.mark_seen(bound.condition) {
        let message = format!(
            "`{}` may equal the length of `{}`, which is one past the end",
            cx.quote_code(index),
            cx.quote_code(list)
        );
        cx.report_with_related(cx.span(id), message, cx.span(bound.condition), "this admits the length")
            .cap_severity(Severity::Warning);
    }
}
