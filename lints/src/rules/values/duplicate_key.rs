use crate::rules::prelude::*;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A key that appears twice in a map literal.",
    explanation: "The later value replaces the earlier one. Where both values are the same, this is a note, and the \
        fix removes the later entry.",
    invalid_example: "print({\"port\": 21, \"port\": 22})\n",
    valid_example: "print({\"ftp\": 21, \"ssh\": 22})\n",
    checks: &[Check::Expr(OnExpr::Map, check)],
};

/// A constant key. Numbers are compared by value, so `1`, `1.0` and `true` are one key.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Null,
    Number(u64),
    String(&'a str),
}

fn as_key<'a>(cx: &Context<'a>, id: ExprId) -> Option<Key<'a>> {
    match cx.kind(id) {
        ExprKind::Null => Some(Key::Null),
        ExprKind::String => cx.tree.string_literal(id).map(Key::String),
        ExprKind::Bool(value) => Some(Key::Number(f64::from(value).to_bits())),
        _ => syntax::as_number(cx.tree, id).map(|value| Key::Number(value.to_bits())),
    }
}

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Map(entries) = cx.kind(id) else { return };
    let entries = cx.tree.list(entries).as_chunks::<2>().0;
    if entries.len() < 2 {
        return;
    }
    let mut seen = FxHashMap::with_capacity_and_hasher(entries.len(), Default::default());
    for (index, &[key, value]) in entries.iter().enumerate() {
        let Some([earlier_key, earlier_value]) =
            as_key(cx, key).and_then(|identity| seen.insert(identity, [key, value]))
        else {
            continue;
        };
        let is_identical = cx.has_equal_tokens(cx.span(earlier_value), cx.span(value))
            && cx.is_pure(value)
            && cx.model.iter_operands(value).all(|operand| !matches!(cx.kind(operand), ExprKind::Function(_)));
        let fix = is_identical.then(|| build_removal_fix(cx, entries[index - 1][1], value)).flatten();
        let message = format!("the key `{}` is already in this map", cx.quote_code(key));
        cx.report_with_related(cx.span(key), message, cx.span(earlier_key), "first here")
            .set_fix(fix)
            .downgrade_to_note_if(is_identical);
    }
}

/// Removes the entry that ends with `value`, and the comma after `previous_value`, unless that removes a comment.
fn build_removal_fix(cx: &Context, previous_value: ExprId, value: ExprId) -> Option<Fix> {
    let span = Span::new(cx.span(previous_value).end, cx.span(value).end);
    let comments = cx.tree.comments();
    let next_comment = comments.get(comments.partition_point(|comment| comment.start < span.start));
    let is_constant = cx.model.iter_operands(value).all(|operand| cx.type_flags(operand).is_known());
    next_comment
        .is_none_or(|comment| comment.start >= span.end)
        .then(|| Fix::new(Applicability::safe_if(is_constant), "Remove the entry", [Edit::delete(span)]))
}
