use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "discarded-result",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A call without side effects whose result is discarded.",
    explanation: "Strings are immutable: methods such as `trim` and `replace` return a new string. Assign the \
        result, or print it.",
    invalid_example: "user = user_input(\"User: \")\nuser.trim\nprint(user)\n",
    valid_example: "user = user_input(\"User: \")\nuser = user.trim\nprint(user)\n",
    checks: &[Check::Expr(OnExpr::Statement, check)],
};

/// The number of following statements that are searched for a repetition of a query.
const MAX_REPETITION_DISTANCE: usize = 4;

fn check(cx: &mut Context, id: ExprId) {
    let Some(call) = cx.as_builtin_call(id).filter(|call| call.builtin.tags.contains(Tags::PURE)) else { return };
    let is_bare_global = call.id == call.callee && call.builtin.is_global();
    let may_be_shadowed =
        call.builtin.is_global() && (!cx.is_program_complete() || cx.is_project_global(call.builtin.symbol));
    let is_uncertain = super::get_max_severity(cx, call) != Severity::Error && call.builtin.owner != "string";
    if may_be_shadowed
        || is_uncertain
        || is_bare_global && call.builtin.required_arguments > 0
        || call.arguments.len() > call.builtin.parameters.len()
    {
        return;
    }
    let variable = cx.receiver(call).filter(|&receiver| {
        call.builtin.owner == "string"
            && call.builtin.success.is(TypeFlags::STRING)
            && syntax::as_name(cx.tree, receiver).is_some()
    });
    let fix = variable.map(|receiver| {
        Fix::new(
            Applicability::Unsafe,
            "Assign the result",
            [Edit::insert(cx.span(id).start, format!("{} = ", cx.text(receiver)))],
        )
    });
    let fix = fix.filter(|_| !matches!(cx.kind(id), ExprKind::Call { parenthesized: false, .. }));
    // A constant is a harmless leftover, and so is a query that a following statement repeats and uses.
    let is_constant =
        call.builtin.is_global() && matches!(*call.arguments, [argument] if cx.kind(argument) == ExprKind::Number);
    let is_query = !call.builtin.success.intersects(TypeFlags::STRING | TypeFlags::LIST);
    let later =
        cx.model.find_statement(id).map_or(&[][..], |statement| &cx.tree.stmts()[cx.tree[statement].next as usize..]);
    let mut is_repeated = false;
    for next in later.iter().take(MAX_REPETITION_DISTANCE).filter(|_| is_query) {
        cx.tree.visit_exprs(next.kind, |root| {
            is_repeated |= cx
                .model
                .iter_operands(root)
                .any(|later| cx.model.has_same_value(later, id) && !cx.is_expression_statement(later));
        });
    }
    let message = format!("`{}` changes nothing, and its result is discarded", call.builtin.name);
    cx.report_at(id, message).set_fix(fix).downgrade_to_note_if(is_repeated || is_constant);
}
