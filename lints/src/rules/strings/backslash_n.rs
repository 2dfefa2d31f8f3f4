use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "backslash-n",
    category: Category::Style,
    severity: Severity::Warning,
    group: RuleGroup::Strict,
    fixable: true,
    summary: "`\\n` in a string.",
    explanation: "A style rule: it works in `print` and in patterns, but `char(10)` is right everywhere. The fix \
        is safe where it keeps the meaning: in text that is printed, and as the whole pattern of `split`.",
    invalid_example: "print(\"one\\ntwo\")\n",
    valid_example: "print(\"one\" + char(10) + \"two\")\n",
    checks: &[Check::Expr(OnExpr::StringWithEscape, check)],
};

/// The number of `+` ancestors that are searched for the enclosing call.
const MAX_CONCATENATION_DEPTH: usize = 64;

fn check(cx: &mut Context, id: ExprId) {
    let literal = cx.text(id);
    if !literal.contains("\\n") {
        return;
    }
    let is_concatenation = |id| matches!(cx.kind(id), ExprKind::Binary { op: BinaryOp::Add, .. });
    let mut ancestors =
        std::iter::successors(cx.parent_expr(id), |&ancestor| cx.parent_expr(ancestor)).take(MAX_CONCATENATION_DEPTH);
    let call =
        ancestors.find(|&ancestor| !is_concatenation(ancestor)).and_then(|ancestor| cx.as_builtin_call(ancestor));
    let preserves_behavior = call.is_some_and(|call| match call.builtin.name {
        "print" | "exit" => call.arguments.len() == 1 && !literal.contains("\\\\"),
        "split" => literal == "\"\\n\"" && call.argument("pattern") == Some(id),
        _ => false,
    });
    let fix = super::build_concatenation_fix(cx, id, "\\n", "char(10)", Applicability::safe_if(preserves_behavior));
    cx.report_at(id, "write `char(10)` in place of `\\n`").set_fix(fix);
}
