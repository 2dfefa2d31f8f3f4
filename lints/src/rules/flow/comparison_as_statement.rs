use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "comparison-as-statement",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A comparison whose result is discarded.",
    explanation: "`==` compares and changes nothing. To assign, write `=`.",
    invalid_example: "count = params.len\nif count > 9 then count == 9\nprint(count)\n",
    valid_example: "count = params.len\nif count > 9 then count = 9\nprint(count)\n",
    checks: &[Check::Expr(OnExpr::Statement, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return };
    if crate::rules::values::repeated_operand::compares_with_itself(cx, id) {
        return;
    }
    if op == BinaryOp::Equal
        && matches!(cx.kind(left), ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. })
    {
        let fix = Fix::new(
            Applicability::Unsafe,
            "Write `=`",
            [Edit::replace(Span::new(cx.span(left).end, cx.span(right).start), " = ")],
        );
        cx.report_at(id, "this compares and discards the result; to assign, write `=`").set_fix(fix);
    } else if op.is_comparison() {
        cx.report_at(id, "this compares and discards the result");
    }
}
