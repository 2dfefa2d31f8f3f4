use ghlint_semantic::Variable;

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "self-assignment",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A variable or member that is assigned to itself.",
    explanation: "The statement does nothing; another name was probably meant on one side. `time = time` shadows \
        the builtin instead of saving the current time.",
    invalid_example: "time = time\nprint(time)\n",
    valid_example: "started = time\nprint(time - started)\n",
    checks: &[Check::Stmt(OnStmt::Assign, check)],
};

fn check(cx: &mut Context, id: StmtId) {
    let StmtKind::Assign { target, op: None, value } = cx.tree[id].kind else { return };
    let is_similar = match (cx.kind(target), cx.kind(cx.tree.skip_parentheses(value))) {
        (ExprKind::Name(a), ExprKind::Name(b))
        | (ExprKind::Member { name: a, .. }, ExprKind::Member { name: b, .. }) => a == b,
        (a, b) => matches!((a, b), (ExprKind::Index { .. }, ExprKind::Index { .. })),
    };
    if !is_similar || !cx.has_equal_structure(target, value) {
        return;
    }
    let name = cx.quote_code(target);
    match (cx.kind(value), cx.model.builtin_call(value)) {
        (ExprKind::Name(_), Some(builtin)) if matches!(builtin.name, "time" | "rnd") => {
            cx.report(
                cx.tree[id].span,
                format!("this shadows the builtin `{name}`; save its value under another name"),
            );
        }
        // Copying an outer variable into a local of the same name has an effect.
        (ExprKind::Name(_), _) if cx.model.resolution(value) != cx.model.resolution(target) => {}
        _ if !cx.model.has_known_callee(value) && cx.is_pure(value) => {
            // With a parameter that has no other use, `self.name = name` was intended. Otherwise it is a deliberate no-op.
            let is_otherwise_unused =
                |(id, variable): (_, &Variable)| variable.is_parameter() && cx.model.usage(id).read_count == 1;
            let is_deliberate_no_op = !cx.model.same_file_variable(value).is_some_and(is_otherwise_unused);
            let is_method = cx.index[cx.scope(value)]
                .target
                .is_some_and(|target| syntax::as_member_access(cx.tree, target).is_some());
            let fix = match is_deliberate_no_op {
                true => cx.delete_statement(id).map(|edit| Fix::new(Applicability::Unsafe, "Remove it", [edit])),
                false => is_method.then(|| {
                    Fix::new(
                        Applicability::Unsafe,
                        format!("Write `self.{name}`"),
                        [Edit::insert(cx.span(target).start, "self.")],
                    )
                }),
            };
            cx.report(cx.tree[id].span, format!("`{name}` is assigned to itself"))
                .set_fix(fix)
                .downgrade_to_note_if(is_deliberate_no_op);
        }
        _ => {}
    }
}
