use ghlint_parser::FunctionId;
use ghlint_semantic::Argument;

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "misplaced-reference",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An `@` that does not produce a function reference.",
    explanation: "`@f(1)` still calls `f`. As the default of a parameter, `@f` compiles and produces a reference \
        that cannot be called; that is a note if every call in the file passes the argument. In `(@a.b).c`, reading `c` raises a type error; the fix removes the `@`.",
    invalid_example: "later = @print(\"hi\")\nlater\n",
    valid_example: "later = @print\nlater(\"hi\")\n",
    checks: &[
        Check::Expr(OnExpr::Unary, check_call),
        Check::Expr(OnExpr::Unary, check_receiver),
        Check::File(check_defaults),
    ],
};

fn check_call(cx: &mut Context, id: ExprId) {
    if let Some(call) = syntax::as_unary_operand(cx.tree, id, UnaryOp::Reference)
        && let (callee, [_, ..]) = syntax::split_call(cx.tree, call)
        && syntax::as_name(cx.tree, callee).is_some()
        && cx.get_assignment_target(id).is_some()
    {
        // If the call may return a function, the `@` is meant to keep that function from being called.
        let severity = if cx.type_flags(call) == TypeFlags::NULL { Severity::Warning } else { Severity::Note };
        cx.report_at(id, "`@` does not prevent a call that has arguments").cap_severity(severity);
    }
}

fn check_receiver(cx: &mut Context, id: ExprId) {
    if let Some(path) = syntax::as_unary_operand(cx.tree, id, UnaryOp::Reference)
        && matches!(cx.kind(path), ExprKind::Member { .. })
        && let Some(member) = cx.parent_expr(id).filter(|&parent| matches!(cx.kind(parent), ExprKind::Member { .. }))
    {
        let edit = Edit::delete(Span::new(cx.span(id).start, cx.span(path).start));
        let fix = (!cx.type_flags(path).contains(TypeFlags::FUNCTION))
            .then(|| Fix::new(Applicability::Unsafe, "Remove the `@`", [edit]));
        let message =
            format!("after a member with `@` in parentheses, reading `{}` raises a type error", cx.name(member));
        cx.report_at(id, message).set_fix(fix);
    }
}

fn check_defaults(cx: &mut Context) {
    for (id, function) in (0..).map(FunctionId).zip(cx.tree.functions()) {
        for (index, parameter) in (1..).zip(&function.parameters) {
            let Some(default) =
                parameter.default.filter(|&default| syntax::skip_reference(cx.tree, default) != default)
            else {
                continue;
            };
            let is_unused = is_always_passed(cx, id, index);
            cx.report_at(
                default,
                "a default with `@` does not pass the function; default to null and assign it in the body",
            )
            .downgrade_to_note_if(is_unused);
        }
    }
}

/// Whether the file calls `function`, and always with an argument for its parameter at `index`, counted from 1.
fn is_always_passed(cx: &Context, function: FunctionId, index: usize) -> bool {
    let callee = Some(Callee::Function(cx.file, function));
    let calls = cx.tree.exprs_where(|id, _| cx.model.callee(id) == callee);
    let mut arguments = calls.map(|call| cx.model.bind_argument(call, cx.file, function, index)).peekable();
    cx.consume_search_budget() && arguments.peek().is_some() && arguments.all(|argument| argument != Argument::Missing)
}
