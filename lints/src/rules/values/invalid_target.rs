use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-target",
    category: Category::Suspicious,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "An assignment to something that cannot take a value.",
    explanation: "Only a name, a member or an index can. The rest compiles, and then raises a runtime error or \
        discards the value; discarding it is a warning. There is no destructuring.",
    invalid_example: "[user, host] = \"root@box\".split(\"@\")\n",
    valid_example: "parts = \"root@box\".split(\"@\")\nprint(parts[0])\n",
    checks: &[Check::Stmt(OnStmt::Assign, check)],
};

fn check(cx: &mut Context, id: StmtId) {
    let StmtKind::Assign { target, .. } = cx.tree[id].kind else { return };
    let severity = match cx.kind(syntax::skip_reference(cx.tree, target)) {
        ExprKind::Name(names::GLOBALS | names::LOCALS)
        | ExprKind::Number
        | ExprKind::String
        | ExprKind::Bool(_)
        | ExprKind::List(_)
        | ExprKind::Map(_) => Severity::Error,
        ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Error => return,
        _ => Severity::Warning,
    };
    cx.report_at(target, format!("`{}` cannot be assigned to", cx.quote_code(target))).cap_severity(severity);
}
