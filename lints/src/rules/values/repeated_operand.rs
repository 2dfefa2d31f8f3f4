use ghlint_semantic::Argument;

use crate::rules::calls::has_local_variable;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "repeated-operand",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "The same operand twice in `and`, `or`, a comparison or a call.",
    explanation: "The second one changes nothing, so something else was meant there. A variable that is passed \
        for two parameters is reported only if it has the name of one, and a local variable has the name of the other.",
    invalid_example: "if active_user == \"root\" or active_user == \"root\" then print(\"welcome\")\n",
    valid_example: "if active_user == \"root\" or active_user == \"admin\" then print(\"welcome\")\n",
    checks: &[
        Check::Expr(OnExpr::Logical, check_logical),
        Check::Expr(OnExpr::Equality, check_comparison),
        Check::Expr(OnExpr::Ordering, check_comparison),
        Check::Expr(OnExpr::UserFunctionCall, check_call),
    ],
};

/// The number of preceding operands that each operand is compared with.
const MAX_LOOKBEHIND: usize = 24;

fn check_logical(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return };
    let mut earlier = cx.iter_operands_reversed(left, op).take(MAX_LOOKBEHIND);
    if let Some(first) = earlier.find(|&operand| cx.model.has_same_value(operand, right)).filter(|_| cx.is_pure(right))
    {
        let copy = Span::new(cx.span(left).end, cx.span(right).end);
        cx.report_with_related(
            cx.span(right),
            format!("`{}` is tested twice", cx.quote_code(right)),
            cx.span(first),
            "first here",
        )
        .set_fix(Fix::new(Applicability::Unsafe, "Remove the copy", [Edit::delete(copy)]));
    }
}

pub(in crate::rules) fn compares_with_itself(cx: &Context, id: ExprId) -> bool {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return false };
    // `x != x` is the test for "not a number".
    cx.model.has_same_value(left, right) && op != BinaryOp::NotEqual && !cx.is_literal(left) && cx.is_pure(left)
}

fn check_comparison(cx: &mut Context, id: ExprId) {
    if compares_with_itself(cx, id)
        && let ExprKind::Binary { left, .. } = cx.kind(id)
    {
        let is_discarded = cx.is_expression_statement(id);
        cx.report_at(id, format!("`{}` is compared with itself", cx.quote_code(left)))
            .downgrade_to_note_if(is_discarded);
    }
}

fn check_call(cx: &mut Context, call: ExprId) {
    let arguments = syntax::split_call(cx.tree, call).1;
    let arguments = &arguments[..arguments.len().min(MAX_LOOKBEHIND)];
    let tree = cx.tree;
    let count_passed = |name| arguments.iter().filter(|&&id| syntax::as_name(tree, id) == Some(name)).count();
    let Some(name) = arguments.iter().filter_map(|&id| syntax::as_name(tree, id)).find(|&name| count_passed(name) > 1)
    else {
        return;
    };
    let Some(Callee::Function(file, function)) = cx.model.callee(call) else { return };
    let callee_tree = cx.project.tree(file);
    let bindings = cx.model.iter_arguments(call, file, function).filter_map(|(index, argument)| match argument {
        Argument::Positional(id) if syntax::as_name(tree, id) == Some(name) => {
            Some((callee_tree[function].parameters[index], id))
        }
        _ => None,
    });
    let (matching, others): (Vec<_>, Vec<_>) = bindings.partition(|(parameter, _)| parameter.name == name);
    // A recursive call may narrow a range, as in `search(low, low)`.
    let is_recursive = file == cx.file && cx.scope(call).function() == Some(function);
    if let ([(_, first)], [(parameter, copy)]) = (&matching[..], &others[..])
        && !is_recursive
        && count_passed(parameter.name) == 0
        && has_local_variable(cx, call, parameter.name)
    {
        let expected = callee_tree.text(parameter.span);
        let message = format!("`{}` is passed twice, here for the parameter `{expected}`", cx.text(*copy));
        let fix =
            Fix::new(Applicability::Unsafe, format!("Pass `{expected}`"), [Edit::replace(cx.span(*copy), expected)]);
        cx.report_with_related(cx.span(*copy), message, cx.span(*first), "also passed here").set_fix(fix);
    }
}
