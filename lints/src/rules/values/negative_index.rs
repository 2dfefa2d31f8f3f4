use crate::rules::prelude::*;

/// The fix repeats the text of the object, so a longer one gets no fix.
const MAX_OBJECT_BYTES: usize = 200;

pub static RULE: Rule = Rule {
    name: "negative-index",
    category: Category::Style,
    severity: Severity::Warning,
    group: RuleGroup::Strict,
    fixable: true,
    summary: "A negative index or slice bound.",
    explanation: "A style rule: counting from the end is valid. The fix is safe only for -1 on a known list or \
        string. `s[-3:]` differs from `s[s.len - 3:]` on short input, and on a map -1 is a key.",
    invalid_example: "parts = current_path.split(\"/\")\nprint(parts[-1])\n",
    valid_example: "parts = current_path.split(\"/\")\nprint(parts[parts.len - 1])\n",
    checks: &[Check::Expr(OnExpr::Index, check), Check::Expr(OnExpr::Slice, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let (object, bounds) = match cx.kind(id) {
        ExprKind::Index { object, index } => (object, [Some(index), None]),
        ExprKind::Slice { object, bounds } => (object, bounds.get()),
        _ => return,
    };
    for bound in bounds.into_iter().flatten() {
        let Some(distance) = syntax::as_unary_operand(cx.tree, cx.tree.skip_parentheses(bound), UnaryOp::Negate) else {
            continue;
        };
        if cx.type_flags(object).is(TypeFlags::ANY_MAP) || syntax::as_number(cx.tree, distance) == Some(0.0) {
            continue;
        }
        let is_variable = syntax::as_name(cx.tree, object).is_some() && cx.model.callee(object).is_none();
        let is_safe = is_variable
            && cx.type_flags(object).is(TypeFlags::LIST | TypeFlags::ANY_STRING)
            && cx.text(distance) == "1"
            && cx.project.name_index().files_defining_member(names::LEN).is_empty();
        let fix = (cx.text(object).len() < MAX_OBJECT_BYTES && cx.is_pure(object)).then(|| {
            let replacement = format!("{}.len - {}", cx.text(object), cx.text(distance));
            Fix::new(Applicability::safe_if(is_safe), "Count with `len`", [Edit::replace(cx.span(bound), replacement)])
        });
        cx.report_at(bound, "this counts from the end with a negative number; use `len`").set_fix(fix);
    }
}
