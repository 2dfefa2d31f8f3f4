use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "list-changed-in-loop",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Elements removed from or inserted into a list while a loop runs over it.",
    explanation: "The loop advances by index, so it then skips or repeats elements. Loop over a copy, or build a \
        new list. A loop that leaves after the change, corrects its `__name_idx`, or makes the change in an inner \
        `while` is not reported.",
    invalid_example: "for word in params\n    if word == \"-v\" then params.remove(params.indexOf(word))\nend for\n",
    valid_example: "for word in params[:]\n    if word == \"-v\" then params.remove(params.indexOf(word))\nend for\n",
    checks: &[Check::Stmt(OnStmt::For, check)],
};

fn check(cx: &mut Context, id: StmtId) {
    let StmtKind::For { sequence, body, .. } = cx.tree[id].kind else { return };
    if !matches!(cx.kind(sequence), ExprKind::Name(_) | ExprKind::Member { .. })
        || cx.model.callee(sequence).is_some()
        || !cx.type_flags(sequence).may_be(TypeFlags::LIST)
    {
        return;
    }
    let stmts = &cx.tree.stmts()[body.start as usize..body.end as usize];
    for (index, stmt) in stmts.iter().enumerate() {
        if let StmtKind::Expr(call) = stmt.kind
            && let member = syntax::split_call(cx.tree, call).0
            && let ExprKind::Member { object, .. } = cx.kind(member)
            && cx.model.has_same_value(object, sequence)
            && matches!(cx.name(member), "remove" | "pull" | "pop" | "insert")
        {
            let ends_loop = |stmt: &Stmt| match stmt.kind {
                StmtKind::Break | StmtKind::Return(_) => true,
                StmtKind::Expr(call) => cx.model.type_of(call).is_never(),
                StmtKind::Assign { target, .. } => names::is_loop_counter(cx.name(target)),
                _ => false,
            };
            // An inner loop usually removes the later duplicates of the current element, which skips nothing.
            let is_inner_loop =
                |outer: &Stmt| matches!(outer.kind, StmtKind::While { .. }) && outer.span.contains(stmt.span);
            if !stmts[index..].iter().any(ends_loop) && !stmts[..index].iter().any(is_inner_loop) {
                let fix = cx.type_flags(sequence).is(TypeFlags::LIST).then(|| {
                    Fix::new(Applicability::Unsafe, "Loop over a copy", [Edit::insert(cx.span(sequence).end, "[:]")])
                });
                let message = format!(
                    "`{}` changes while the loop runs over it, so elements are skipped or repeated",
                    cx.quote_code(object)
                );
                cx.report_with_related(cx.span(call), message, cx.span(sequence), "the loop").set_fix(fix);
            }
            return;
        }
    }
}
