use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-reference",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A function that is called where it was meant to be passed or stored.",
    explanation: "Reading a variable that refers to a function calls it. Write `@name` for the function itself. That also holds for \
        a test of whether a variable contains a function, before it is called with arguments, for a callback \
        parameter that is stored, and for a closure that is returned.",
    invalid_example: "say = function(text)\n    print(text)\nend function\ncommands = {\"say\": say}\ncommands.say(\"hi\")\n",
    valid_example: "say = function(text)\n    print(text)\nend function\ncommands = {\"say\": @say}\ncommands.say(\"hi\")\n",
    checks: &[
        Check::Expr(OnExpr::UserFunctionCall, check),
        Check::Expr(OnExpr::Condition, check_tested_value),
        Check::Expr(OnExpr::Equality, check_null_comparison),
        Check::Expr(OnExpr::Map, check_map_values),
        Check::Builtin(&["push"], |cx, call| call.arguments.iter().for_each(|&id| check_stored_callback(cx, id))),
        Check::Stmt(OnStmt::Assign, check_member_assignment),
    ],
};

/// Whether `id` is a bare name or member that is stored or passed, although calling it has no useful result.
pub(super) fn is_missing_reference(cx: &Context, id: ExprId) -> bool {
    let Some(Callee::Function(file, function)) =
        cx.model.callee(id).filter(|_| !matches!(cx.kind(id), ExprKind::Call { .. }))
    else {
        return false;
    };
    if is_intended_as_value(cx, id, file, function) || is_returned_closure(cx, id) {
        return true;
    }
    let requires_arguments = super::resolve_user_function(cx, id)
        .is_some_and(|(_, _, parameters)| parameters.first().is_some_and(|first| first.default.is_none()));
    let returns_null = cx.model.return_type(file, function).flags() == TypeFlags::NULL;
    if !requires_arguments && !returns_null {
        return false;
    }
    let member_target = cx.get_assignment_target(id).filter(|&target| !matches!(cx.kind(target), ExprKind::Name(_)));
    match cx.parent_expr(id).map(|parent| (parent, cx.kind(parent))) {
        Some((_, ExprKind::Map(_) | ExprKind::List(_))) => returns_null,
        Some((parent, ExprKind::Call { .. })) => {
            returns_null
                && cx.model.builtin_call(parent).map_or(requires_arguments, |builtin| builtin.symbol == names::PUSH)
        }
        Some(_) => false,
        None if member_target.is_some_and(|target| cx.name(target) == cx.name(id)) => true,
        None => {
            returns_null && (member_target.is_some() || requires_arguments && cx.get_assignment_target(id).is_some())
        }
    }
}

/// Whether `id` is a parameter or a field that contains `function`, and is compared with null or used as a key.
fn is_intended_as_value(cx: &Context, id: ExprId, file: ghlint_semantic::FileId, function: FunctionId) -> bool {
    let Some(parent) = cx.parent_expr(id) else { return false };
    let is_data = cx.model.is_parameter_read(id) || cx.type_flags(id) != cx.model.return_type(file, function).flags();
    let is_inspected = match cx.kind(parent) {
        ExprKind::Binary { op, right, .. } if op.is_equality() => {
            cx.kind(right) == ExprKind::Null && has_required_parameter(&cx.project.tree(file)[function])
        }
        ExprKind::Binary { op: BinaryOp::Isa, right, .. } => syntax::as_name(cx.tree, right) == Some(names::FUNC_REF),
        _ => {
            cx.model.is_parameter_read(id)
                && cx
                    .model
                    .builtin_call(parent)
                    .is_some_and(|builtin| matches!(builtin.symbol, names::HAS_INDEX | names::TYPEOF))
        }
    };
    is_data && is_inspected
}

/// Whether `return id` is the only use of a nested function that needs an argument or keeps state between its calls.
fn is_returned_closure(cx: &Context, id: ExprId) -> bool {
    if !matches!(cx.parent_stmt(id), Some(StmtKind::Return(_))) {
        return false;
    }
    let (Some((variable_id, variable)), Some(source)) =
        (cx.model.same_file_variable(id), cx.model.use_def.find_assigned_source(id))
    else {
        return false;
    };
    let ExprKind::Function(function) = cx.kind(source) else { return false };
    let assigns_outer = |statement: &Stmt| {
        let StmtKind::Assign { target, .. } = statement.kind else { return false };
        syntax::as_member_access(cx.tree, target)
            .is_some_and(|member| cx.kind(member.object) == ExprKind::Name(names::OUTER))
    };
    let iter_statements = || syntax::iter_scope_statements(cx.tree, cx.tree[function].body);
    // A function with a loop may compute the whole result in one call.
    let has_loop =
        || iter_statements().any(|nested| matches!(nested.kind, StmtKind::For { .. } | StmtKind::While { .. }));
    variable.scope != ScopeId::GLOBAL
        && cx.model.usage(variable_id).read_count == 1
        && (has_required_parameter(&cx.tree[function]) && !cx.model.tests_parameter(cx.file, function, 0)
            || iter_statements().any(assigns_outer) && !has_loop())
}

fn has_required_parameter(function: &Function) -> bool {
    function.parameters.first().is_some_and(|first| first.default.is_none() && first.name != names::SELF)
}

fn check_map_values(cx: &mut Context, id: ExprId) {
    if let ExprKind::Map(entries) = cx.kind(id) {
        cx.tree.list(entries).iter().skip(1).step_by(2).for_each(|&value| check_stored_callback(cx, value));
    }
}

fn check_member_assignment(cx: &mut Context, id: StmtId) {
    if let StmtKind::Assign { target, value, .. } = cx.tree[id].kind
        && !matches!(cx.kind(target), ExprKind::Name(_))
    {
        check_stored_callback(cx, value);
    }
}

/// Reports the stored parameter `id` if callers pass only functions, and none has a result without arguments.
fn check_stored_callback(cx: &mut Context, id: ExprId) {
    let model = cx.model;
    let is_callback = |callee| match callee {
        Callee::Function(file, function) => {
            has_required_parameter(&cx.project.tree(file)[function])
                || model.return_type(file, function).flags() == TypeFlags::NULL
        }
        Callee::Builtin(_) => false,
    };
    let is_function =
        |value| (model.value_type(value).flags() - TypeFlags::NULL - TypeFlags::UNKNOWN) == TypeFlags::FUNCTION;
    if matches!(cx.kind(id), ExprKind::Name(_))
        && model.may_call(id)
        && model.has_known_callee(id)
        && model.is_parameter_read(id)
        && model.use_def.root(id).is_some_and(is_function)
        && model.iter_callees(id).all(is_callback)
    {
        report(cx, id);
    }
}

fn check(cx: &mut Context, id: ExprId) {
    if is_missing_reference(cx, id) {
        report(cx, id);
    }
}

fn check_null_comparison(cx: &mut Context, id: ExprId) {
    if let ExprKind::Binary { left, right, .. } = cx.kind(id)
        && cx.kind(right) == ExprKind::Null
    {
        check_tested_value(cx, left);
    }
}

/// Reports a test of the variable `id` that guards a call of the same value with arguments.
fn check_tested_value(cx: &mut Context, id: ExprId) {
    let may_be_function = cx.model.may_call(id) || !cx.type_flags(id).is_known();
    if !may_be_function || !matches!(cx.kind(id), ExprKind::Name(_)) {
        return;
    }
    let is_guarded_call = |read: ExprId| {
        cx.parent_expr(read)
            .is_some_and(|call| matches!(syntax::split_call(cx.tree, call), (callee, [_, ..]) if callee == read))
            && cx.iter_nearest_guards(read).any(|guard| cx.span(guard.condition).contains(cx.span(id)))
    };
    // A function that is defined under this name may be meant to run, with its default arguments.
    let is_stored_reference = || {
        let source = cx.model.use_def.find_assigned_source(id);
        cx.model.is_parameter_read(id)
            || source.is_some_and(|source| {
                matches!(cx.kind(source), ExprKind::Index { .. } | ExprKind::Unary { op: UnaryOp::Reference, .. })
            })
    };
    if is_stored_reference() && cx.model.iter_reads(id).any(is_guarded_call) {
        report(cx, id);
    }
}

fn report(cx: &mut Context, id: ExprId) {
    if cx.mark_seen(id) {
        let name = cx.quote_code(id);
        let fix = Fix::new(Applicability::Unsafe, "Add `@`", [Edit::insert(cx.span(id).start, "@")]);
        cx.report_at(id, format!("this calls `{name}` and uses its result; write `@{name}` for the function"))
            .set_fix(fix);
    }
}
