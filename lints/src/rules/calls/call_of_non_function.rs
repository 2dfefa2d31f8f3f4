use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "call-of-non-function",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Arguments passed to a value that is not a function.",
    explanation: "The script fails with \"Too Many Arguments\". Two values in a row are a call as well, so a \
        missing operator, dot or line break causes this error.\n\n\
        The fix depends on the value: a subscript for a collection, `*` after a number, `+` after a string, the only \
        method of a map, or another call of the builtin that returned the value.",
    invalid_example: "width = 8\nprint(width(3))\n",
    valid_example: "width = 8\nprint(width * 3)\n",
    checks: &[Check::Expr(OnExpr::UnresolvedCall, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let (callee, &[first, ..]) = syntax::split_call(cx.tree, id) else { return };
    // `undefined-name` reports a name that starts with a digit.
    if cx.kind(callee) == ExprKind::Number && cx.span(callee).end == cx.span(first).start {
        return;
    }
    let flags = cx.type_flags(callee);
    let is_index = matches!(cx.kind(first), ExprKind::List(elements) if matches!(cx.tree.list(elements), &[element] if cx.kind(element) == ExprKind::Number));
    let is_command = matches!(cx.kind(id), ExprKind::Call { parenthesized: false, .. });
    if matches!(cx.kind(callee), ExprKind::Call { .. }) && !flags.contains(TypeFlags::FUNCTION) {
        let message = format!(
            "this is an argument to the result of `{}`; a line break or an operator is missing",
            cx.quote_code(callee)
        );
        cx.report_at(first, message).cap_severity(if flags.is_known() { Severity::Error } else { Severity::Warning });
    } else if !flags.may_be(TypeFlags::FUNCTION)
        && !crate::rules::naming::shadows_builtin(cx, callee, TypeFlags::FUNCTION)
    {
        let fix = build_fix(cx, id);
        let flags = if flags == TypeFlags::NULL { flags } else { flags - TypeFlags::NULL };
        let is_unreachable = cx.is_narrowed_by_impossible_test(&cx.find_type_evidence(callee, flags), flags);
        cx.report_at(
            callee,
            format!("`{}` is {}, so it takes no arguments", cx.quote_code(callee), flags.display_with_article()),
        )
        .set_fix(fix)
        .downgrade_to_note_if(is_unreachable);
    } else if is_index && is_command && cx.model.same_file_variable(callee).is_some() {
        cx.report_at(
            id,
            format!("the space makes this a call of `{}` with a list, not an index", cx.quote_code(callee)),
        )
        .cap_severity(Severity::Note);
    }
}

fn build_fix(cx: &Context, call: ExprId) -> Option<Fix> {
    let (callee, arguments) = syntax::split_call(cx.tree, call);
    let (flags, argument) = (cx.type_flags(callee) - TypeFlags::NULL, *arguments.first()?);
    let (argument_flags, end) = (cx.type_flags(argument), cx.span(callee).end);
    let build = |title: &str, edit: Edit| Some(Fix::new(Applicability::Unsafe, title, [edit]));
    let replace_arguments = |text: String| Edit::replace(Span::new(end, cx.span(call).end), text);
    let is_parenthesized = matches!(cx.kind(call), ExprKind::Call { parenthesized: true, .. });
    if cx.is_expression_statement(call) {
        if let Some(method) = find_only_method(cx, callee, arguments.len()) {
            return build(&format!("Call `{method}`"), Edit::insert(end, format!(".{method}")));
        }
        let builtin = cx.source_builtin(callee).filter(|builtin| {
            builtin.is_global()
                && builtin.success.is(TypeFlags::GAME_OBJECT)
                && (builtin.required_arguments..=builtin.parameters.len()).contains(&arguments.len())
                && cx.is_builtin_visible(builtin.name, call)
                && is_parenthesized
        })?;
        return build(&format!("Call `{}` again", builtin.name), Edit::insert(end, format!(" = {}", builtin.name)));
    }
    // An operator in place of the call must not change the grouping of the expression around it.
    let is_whole_operand = cx.parent_expr(call).is_none_or(|parent| match cx.kind(parent) {
        ExprKind::Binary { op, .. } => op == BinaryOp::Add || op.precedence() < BinaryOp::Add.precedence(),
        ExprKind::Call { callee, .. } => callee != call,
        _ => false,
    });
    let is_index = match flags {
        TypeFlags::MAP => !argument_flags.is(TypeFlags::LIST | TypeFlags::MAP),
        TypeFlags::LIST => argument_flags.may_be(TypeFlags::NUMBER),
        _ => flags.is(TypeFlags::STRING) && argument_flags.is(TypeFlags::NUMBER),
    };
    if arguments.len() != 1 || !is_parenthesized {
        None
    } else if is_index {
        build("Write a subscript", replace_arguments(format!("[{}]", cx.text(argument))))
    } else if is_whole_operand && flags.is(TypeFlags::NUMBER) && argument_flags.is(TypeFlags::NUMBER) {
        build("Insert `*`", Edit::insert(end, " * "))
    } else if is_whole_operand && flags.is(TypeFlags::STRING) && argument_flags.is(TypeFlags::STRING) {
        build("Insert `+`", Edit::insert(end, " + "))
    } else {
        None
    }
}

/// The name of the only function in the map `object`, if that takes `argument_count` arguments.
fn find_only_method<'a>(cx: &Context<'a>, object: ExprId, argument_count: usize) -> Option<&'a str> {
    let model = cx.model;
    let [map] = model.list_maps_with_ancestors(model.type_of(object))[..] else { return None };
    let mut methods = model.iter_own_members(map).filter(|(_, ty)| ty.flags().contains(TypeFlags::FUNCTION));
    let (_, ty) = methods.next().filter(|_| methods.next().is_none())?;
    let Callee::Function(file, function) = model.get_function(ty)? else { return None };
    let (tree, index) = (cx.project.tree(file), cx.project.semantic_index(file));
    let statement = index[ScopeId::from_function(function)].defining_statement;
    let StmtKind::Assign { target, .. } = tree[statement].kind else { return None };
    let parameters = tree[function].parameters.iter().filter(|parameter| parameter.name != names::SELF);
    (matches!(tree[target].kind, ExprKind::Member { .. }) && parameters.count() >= argument_count)
        .then(|| tree.text(tree.name_span(target)))
}
