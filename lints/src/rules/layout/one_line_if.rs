use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "one-line-if",
    category: Category::Style,
    severity: Severity::Warning,
    group: RuleGroup::Strict,
    fixable: true,
    summary: "An `if` on one line.",
    explanation: "A style rule: the form is valid, but a block is less error-prone. The fix keeps the behaviour.",
    invalid_example: "if not params then exit(\"Usage: scan IP\")\n",
    valid_example: "if not params then\n    exit(\"Usage: scan IP\")\nend if\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let (tree, mut expander) = (cx.tree, None);
    for (id, stmt) in tree.stmts_with_ids() {
        if matches!(stmt.kind, StmtKind::If { form: IfForm::OneLine, .. }) {
            let edits = expander.get_or_insert_with(|| OneLineIfExpander::new(tree)).build_edits(id);
            let fix = (!edits.is_empty()).then(|| Fix::new(Applicability::Safe, "Make it a block", edits));
            cx.report(stmt.span, "write this `if` as a block").set_fix(fix);
        }
    }
}
