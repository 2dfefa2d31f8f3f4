use ghlint_semantic::Guard;

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "index-as-condition",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "The result of `indexOf` used as a condition.",
    explanation: "A match at index 0 is falsy, like no match. Compare with null. A search for a constant substring is \
        not reported, since its author may know that it never comes first. Neither is a list literal that starts with \
        null, nor a map, for which the result is a key, nor a match that is then moved to the front of a list. It is a \
        note where the same condition also passes the value to another builtin, which may exclude the first element.",
    invalid_example: "seen = [\"root\"]\nif not seen.indexOf(active_user) then seen.push(active_user)\n",
    valid_example: "seen = [\"root\"]\nif seen.indexOf(active_user) == null then seen.push(active_user)\n",
    checks: &[Check::Expr(OnExpr::Condition, check)],
};

/// The number of expressions after a search that are examined for a use of its element.
const MAX_EXPRESSION_COUNT: usize = 64;

fn check(cx: &mut Context, id: ExprId) {
    let Some(call) =
        cx.as_builtin_call(id).filter(|call| call.builtin.name == "indexOf" && call.builtin.owner != "map")
    else {
        return;
    };
    let Some(needle) = call.argument("value").filter(|_| call.argument("after").is_none()) else { return };
    if cx.as_binary(needle).is_some_and(|(op, ..)| op.is_equality()) {
        cx.report_at(id, "the comparison is inside `indexOf`, which therefore looks for 0 or 1");
        return;
    }
    let Some(receiver) = cx.receiver(call) else { return };
    let is_constant_text = cx
        .model
        .iter_operands(needle)
        .any(|part| cx.kind(part) == ExprKind::String || cx.as_call_to(part, "char").is_some());
    let receiver_type = cx.model.type_of(receiver);
    let is_character_list = cx
        .as_call_to(receiver, "values")
        .and_then(|values| cx.receiver(values))
        .is_some_and(|text| !cx.type_flags(text).intersects(TypeFlags::LIST | TypeFlags::MAP));
    // Only one constant can be the first element of a list.
    let is_first_constant =
        |cx: &mut Context| receiver_type.is(TypeFlags::LIST) && cx.mark_seen(cx.model.value_number(receiver));
    if is_constant_text && (is_character_list || !is_first_constant(cx))
        || starts_with_padding(cx, receiver)
        || receiver_type.flags().contains(TypeFlags::MAP)
        || is_prepended_on_match(cx, id, needle)
    {
        return;
    }
    let negation =
        cx.parent_expr(id).filter(|&parent| syntax::as_unary_operand(cx.tree, parent, UnaryOp::Not) == Some(id));
    let edits = match negation {
        Some(not) => vec![
            Edit::delete(Span::new(cx.span(not).start, cx.span(id).start)),
            Edit::insert(cx.span(id).end, " == null"),
        ],
        None => vec![Edit::insert(cx.span(id).end, " != null")],
    };
    let fix = Fix::new(Applicability::Unsafe, "Compare with null", edits);
    let is_other_test = |test| {
        cx.as_builtin_call(syntax::as_unary_operand(cx.tree, test, UnaryOp::Not).unwrap_or(test)).is_some_and(|other| {
            other.builtin != call.builtin
                && other.first_argument().is_some_and(|value| cx.model.has_same_value(value, needle))
        })
    };
    let may_be_covered = cx.get_sibling_operands(negation.unwrap_or(id)).into_iter().any(is_other_test);
    cx.report_at(id, "a match at index 0 is falsy, so this misses the first element; compare with null")
        .set_fix(fix)
        .downgrade_to_note_if(may_be_covered);
}

/// Whether code that `search` guards puts `element` first in a list, which is unnecessary for a match at index 0.
fn is_prepended_on_match(cx: &Context, search: ExprId, element: ExprId) -> bool {
    let is_prepended = |read: ExprId| {
        cx.parent_expr(read).is_some_and(|parent| match cx.kind(parent) {
            ExprKind::List(_) => cx
                .parent_expr(parent)
                .and_then(|sum| cx.as_binary(sum))
                .is_some_and(|(op, left, _)| op == BinaryOp::Add && left == parent),
            _ => {
                cx.as_call_to(parent, "insert").and_then(|call| syntax::as_number(cx.tree, call.first_argument()?))
                    == Some(0.0)
            }
        })
    };
    let guard = Guard { condition: search, is_positive: true };
    let later = (search.0..cx.tree.exprs().len() as u32).take(MAX_EXPRESSION_COUNT).map(ExprId);
    later
        .filter(|&read| cx.model.has_same_value(read, element) && is_prepended(read))
        .any(|read| cx.iter_nearest_guards(read).any(|other| other == guard))
}

/// Whether `list` is a literal whose first element is null, which its author put there to skip index 0.
fn starts_with_padding(cx: &Context, list: ExprId) -> bool {
    matches!(cx.kind(cx.resolve_constant(list)), ExprKind::List(elements)
        if cx.tree.list(elements).first().is_some_and(|&first| cx.kind(first) == ExprKind::Null))
}
