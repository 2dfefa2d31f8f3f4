use crate::rules::prelude::*;
use ghlint_semantic::VariableId;
use ghlint_semantic::use_def::ValueKind;

pub static RULE: Rule = Rule {
    name: "dead-store",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A value that is assigned to a variable, and that no read gets.",
    explanation: "The variable is assigned again or goes out of scope first. The later assignment may have been \
        meant to extend the value. Initial values such as `null`, a number or `[]`, updates such as `n = n + 1` and \
        results of calls that have an effect are not reported.",
    invalid_example: "text = \"User: \" + active_user\ntext = \" in \" + home_dir\nprint(text)\n",
    valid_example: "text = \"User: \" + active_user\ntext = text + \" in \" + home_dir\nprint(text)\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let model = cx.model;
    if cx.has_syntax_errors() {
        return;
    }
    for (id, value) in model.use_def.iter_values() {
        if let ValueKind::Assignment { target, source: Some(source), variable: Some(variable) } = value.kind
            && model.use_def.iter_uses(id).all(|read| may_be_update(cx, read))
            && matches!(cx.kind(target), ExprKind::Name(_))
            && !is_initial_value(cx, source)
            && model.usage(variable).read_count > 0
            && !model.is_live(id)
            && is_read_only_in_own_scope(cx, variable)
            && !model.iter_operands(source).any(|operand| cx.kind(operand) == cx.kind(target))
            && model.is_reachable(source)
            && cx.is_pure(source)
            && super::lost_global_write::find_intended_scope(cx, variable, &cx.index[variable]).is_none()
            && cx.mark_seen(variable)
        {
            cx.report_at(target, format!("this value of `{}` is never read", cx.text(target)));
        }
    }
}

/// Whether `read` may be the operand in `n = n + 1`. Any other read keeps its value live.
fn may_be_update(cx: &Context, read: ExprId) -> bool {
    matches!(cx.model.parent(read), Parent::Expr(parent) if matches!(cx.model.parent(parent), Parent::Stmt(_)))
}

fn is_initial_value(cx: &Context, id: ExprId) -> bool {
    match cx.kind(id) {
        ExprKind::List(elements) | ExprKind::Map(elements) => cx.tree.list(elements).is_empty(),
        ExprKind::Function(_) => true,
        _ => cx.is_literal(id),
    }
}

/// Whether no other scope can read `id`.
fn is_read_only_in_own_scope(cx: &Context, id: VariableId) -> bool {
    let (variable, usage, program) = (&cx.index[id], cx.model.usage(id), &cx.model.program);
    let is_private = variable.scope != ScopeId::GLOBAL
        || program.files().len() == 1 && cx.is_entry_file() && cx.is_program_complete();
    is_private
        && usage.read_count == usage.own_read_count
        && variable.name != names::SELF
        && !cx.tree.text(variable.span()).starts_with('_')
        && !usage.is_captured
        && !cx.index[variable.scope].has_escaped
}
