use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "in-place-result",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "The result of a call that works in place and returns null.",
    explanation: "`reverse`, `shuffle` and a list's `remove` change the list itself. Call them on a line of their \
        own, then use the list.",
    invalid_example: "ports = [21, 22]\nports = ports.reverse\nprint(ports)\n",
    valid_example: "ports = [21, 22]\nports.reverse\nprint(ports)\n",
    checks: &[Check::Builtin(&["reverse", "shuffle", "remove"], check)],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    let is_discarded = || matches!(cx.parent_stmt(call.id), Some(StmtKind::Expr(_) | StmtKind::Return(_)));
    if call.builtin.success == TypeFlags::NULL && !is_discarded() {
        cx.report_at(
            call.id,
            format!("`{}` works in place and returns null; call it on a line of its own", call.builtin.name),
        );
    }
}
