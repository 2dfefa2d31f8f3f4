use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "indexof-minus-one",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "The result of `indexOf` assumed to be -1 when nothing is found.",
    explanation: "`indexOf` returns null then, so the test never detects it. `lastIndexOf` is the opposite: it \
        returns -1.",
    invalid_example: "if \"a,b\".indexOf(\",\") == -1 then exit(\"no comma\")\n",
    valid_example: "if \"a,b\".indexOf(\",\") == null then exit(\"no comma\")\n",
    checks: &[Check::Expr(OnExpr::Equality, check), Check::Expr(OnExpr::Ordering, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return };
    let Some(builtin) = cx.source_builtin(left) else { return };
    let (actual_result, test) = match (builtin.name, op, syntax::as_number(cx.tree, right)) {
        ("indexOf", BinaryOp::Equal | BinaryOp::LessOrEqual, Some(-1.0)) | ("indexOf", BinaryOp::Less, Some(0.0)) => {
            ("null, not -1,", "== null")
        }
        ("indexOf", BinaryOp::NotEqual, Some(-1.0)) => ("null, not -1,", "!= null"),
        ("lastIndexOf", BinaryOp::Equal, _) if cx.kind(right) == ExprKind::Null => ("-1, not null,", "== -1"),
        ("lastIndexOf", BinaryOp::NotEqual, _) if cx.kind(right) == ExprKind::Null => ("-1, not null,", "!= -1"),
        _ => return,
    };
    // Another test of the same result, beside this one or before it, handles the real failure.
    let tests_same_result = |test: ExprId| {
        cx.as_binary(test).is_some_and(|(other_op, value, other)| {
            cx.model.has_same_value(value, left)
                && (other_op != op || !cx.model.has_same_value(other, right))
                && cx.is_literal(other)
        })
    };
    if cx.get_sibling_operands(id).into_iter().any(tests_same_result)
        || cx.type_flags(left).is(TypeFlags::NUMBER) && builtin.name == "indexOf"
    {
        return;
    }
    let fix = Fix::new(
        Applicability::Safe,
        format!("Write `{test}`"),
        [Edit::replace(Span::new(cx.span(left).end, cx.span(right).end), format!(" {test}"))],
    );
    cx.report_at(id, format!("`{}` returns {actual_result} when it finds nothing; write `{test}`", builtin.name))
        .set_fix(fix);
}
