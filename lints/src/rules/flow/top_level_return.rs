use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "top-level-return",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`return` outside a function, with code after it.",
    explanation: "At the top level `return` does not stop the script. `exit` does.",
    invalid_example: "if not params then return\nprint(params)\n",
    valid_example: "if not params then exit\nprint(params)\n",
    checks: &[Check::Stmt(OnStmt::Return, check)],
};

fn check(cx: &mut Context, id: StmtId) {
    let Stmt { kind, span, next } = cx.tree[id];

    // A greybel module is wrapped in a function.
    if cx.index.scope_at(span.start) == ScopeId::GLOBAL
        && (next as usize) < cx.tree.stmts().len()
        && !cx.project.is_module(cx.file)
        && !cx.has_syntax_errors()
    {
        let fix = (kind == StmtKind::Return(None))
            .then(|| Fix::new(Applicability::Unsafe, "Write `exit`", [Edit::replace(span, "exit")]));
        cx.report(span, "outside a function `return` does not stop the script; use `exit`").set_fix(fix);
    }
}
