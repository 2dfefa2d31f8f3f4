use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "new-after-call",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`new Class.init(..)`, which initializes the class and not the instance.",
    explanation: "`new` applies to the result of the call. `init` runs with the class as `self`, so all instances \
        inherit the values of the last call. Write `(new Class).init(..)`.\n\n\
        It is a warning where the function still reads an instance after it has created the next, and otherwise a note.",
    invalid_example: "Host = {}\nHost.init = function(ip)\n    self.ip = ip\n    return self\nend function\n\
        web = new Host.init(\"10.0.0.1\")\nmail = new Host.init(\"10.0.0.2\")\nprint(web.ip + mail.ip)\n",
    valid_example: "Host = {}\nHost.init = function(ip)\n    self.ip = ip\n    return self\nend function\n\
        web = (new Host).init(\"10.0.0.1\")\nmail = (new Host).init(\"10.0.0.2\")\nprint(web.ip + mail.ip)\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let instances = cx.tree.exprs_where(|_, kind| matches!(kind, ExprKind::Unary { op: UnaryOp::New, .. }));
    let mut found: Vec<_> = instances.filter_map(|id| Some((find_initialized_class(cx, id)?, id))).collect();
    let get_key = |cx: &Context, class| (cx.scope(class).index(), cx.model.value_number(class));
    found.sort_by_key(|&(class, _)| get_key(cx, class));
    let groups: Vec<_> = found.chunk_by(|a, b| get_key(cx, a.0) == get_key(cx, b.0)).collect();
    for group in groups {
        let is_harmless = !group.array_windows().any(|&[(_, earlier), (_, later)]| is_read_after(cx, earlier, later));
        for &(class, id) in group {
            if !is_harmless || cx.mark_seen(syntax::get_last_name(cx.tree, class)) {
                report(cx, id, class, is_harmless);
            }
        }
    }
}

/// Whether the variable that `instance` is assigned to is read after `later` has run.
fn is_read_after(cx: &Context, instance: ExprId, later: ExprId) -> bool {
    let use_def = &cx.model.use_def;
    let root = cx.get_assignment_target(instance).and_then(|target| use_def.root(target));
    root.and_then(|root| use_def.iter_uses(root).next()).is_some_and(|last_read| cx.model.dominates(later, last_read))
}

/// Returns `Class` if `id` is `new Class.method`, and the method assigns members of `self` and returns it.
fn find_initialized_class(cx: &Context, id: ExprId) -> Option<ExprId> {
    let call = syntax::as_unary_operand(cx.tree, id, UnaryOp::New)?;
    let Callee::Function(file, function) = cx.model.callee(call)? else { return None };
    let ExprKind::Member { object, .. } = cx.kind(syntax::split_call(cx.tree, call).0) else { return None };
    let tree = cx.project.tree(file);
    let is_self = |id: ExprId| tree[id].kind == ExprKind::Name(names::SELF);
    let iter_statements = || syntax::iter_scope_statements(tree, tree[function].body);
    let assigns_member = iter_statements().any(|statement| match statement.kind {
        StmtKind::Assign { target, .. } => {
            syntax::as_member_access(tree, target).is_some_and(|access| is_self(access.object))
        }
        _ => false,
    });
    let returns_self =
        iter_statements().any(|statement| matches!(statement.kind, StmtKind::Return(Some(value)) if is_self(value)));
    let iter_maps = |id| cx.model.iter_objects(cx.model.type_of(id));
    let returns_class = iter_maps(call).next().is_some() && iter_maps(call).eq(iter_maps(object));
    (assigns_member && returns_self && returns_class).then_some(object)
}

fn report(cx: &mut Context, id: ExprId, class: ExprId, is_harmless: bool) {
    let name = cx.quote_code(class);
    let edits = [Edit::insert(cx.span(id).start, "("), Edit::insert(cx.span(class).end, ")")];
    // After the callee of a command call, a parenthesis would start an argument list.
    let is_command_argument =
        cx.parent_expr(id).is_some_and(|parent| matches!(cx.kind(parent), ExprKind::Call { parenthesized: false, .. }));
    let fix = (!is_command_argument).then(|| Fix::new(Applicability::Unsafe, format!("Write `(new {name})`"), edits));
    let message = format!("this initializes `{name}` itself, whose members all instances share; write `(new {name})`");
    cx.report_at(id, message).set_fix(fix).downgrade_to_note_if(is_harmless);
}
