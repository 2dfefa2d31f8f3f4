use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "infinite-recursion",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A function that calls itself on every path.",
    explanation: "Reading a function's own name calls it, so a method that reads a member of the same name, or a \
        wrapper that has the name of the builtin which it calls, never returns. A menu that starts itself again as \
        its last step is a loop, and is not reported.",
    invalid_example: "Host = {}\nHost.label = function\n    return self.label + \":\"\nend function\nprint(Host.label)\n",
    valid_example: "Host = {\"name\": \"box\"}\nHost.label = function\n    return self.name + \":\"\nend function\nprint(Host.label)\n",
    checks: &[Check::Expr(OnExpr::UserFunctionCall, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(id) else { return };
    if file != cx.file || !cx.tree[function].span.contains(cx.span(id)) || cx.scope(id).function() != Some(function) {
        return;
    }
    let callee = syntax::split_call(cx.tree, id).0;
    let is_own_member =
        matches!(cx.kind(callee), ExprKind::Member { object, .. } if cx.model.is_single_object_path(object));
    let shadows_builtin = syntax::as_name(cx.tree, callee).is_some_and(|name| api::find_global(name).is_some());
    let body = cx.tree[function].body;
    let is_restart =
        matches!(cx.parent_stmt(id), Some(StmtKind::Expr(_) | StmtKind::Return(_))) && body.end - body.start > 1;
    if (is_own_member || syntax::as_name(cx.tree, callee).is_some())
        && (shadows_builtin || !is_restart)
        && cx.model.is_unconditional(id)
        && cx.mark_seen(function)
    {
        let advice = if shadows_builtin { "; save the builtin with `@` under another name first" } else { "" };
        let message = format!("`{}` calls itself on every path, so it never returns{advice}", cx.name(callee));
        cx.report_with_related(cx.span(id), message, cx.tree[function].header, "the function");
    }
}
