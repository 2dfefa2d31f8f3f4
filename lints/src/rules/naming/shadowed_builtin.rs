use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "shadowed-builtin",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A builtin that is used while a variable shadows it.",
    explanation: "Variables shadow builtins. That is harmless until the builtin is called, or used with `isa`: the \
        script then gets the variable. Rename the variable.",
    invalid_example: "str = \"Port \"\nprint(str + str(22))\n",
    valid_example: "label = \"Port \"\nprint(label + str(22))\n",
    checks: &[Check::Expr(OnExpr::UnresolvedCall, check_call), Check::Expr(OnExpr::Isa, check_isa)],
};

/// Whether `id` names a variable that shadows a builtin, and whose type is none of `required`.
pub(in crate::rules) fn shadows_builtin(cx: &Context, id: ExprId, required: TypeFlags) -> bool {
    let flags = cx.type_flags(id) - TypeFlags::UNKNOWN;
    // The type of a global that shadows a builtin includes `UNKNOWN`, since the global may not be assigned yet.
    let has_known_single_value = || {
        cx.model
            .same_file_variable(id)
            .is_some_and(|(_, variable)| variable.single_value().is_some_and(|value| cx.type_flags(value).is_known()))
    };
    syntax::as_name(cx.tree, id).is_some_and(|name| api::find_global(name).is_some())
        && matches!(cx.model.resolution(id), Resolution::Variable(..))
        && !flags.may_be(required)
        && (cx.type_flags(id).is_known() || has_known_single_value())
}

fn check_call(cx: &mut Context, id: ExprId) {
    let (callee, arguments) = syntax::split_call(cx.tree, id);
    if !arguments.is_empty() && shadows_builtin(cx, callee, TypeFlags::FUNCTION) {
        report_shadowing(cx, callee);
    }
}

fn check_isa(cx: &mut Context, id: ExprId) {
    if let Some((_, _, prototype)) =
        cx.as_binary(id).filter(|&(_, _, right)| shadows_builtin(cx, right, TypeFlags::MAP | TypeFlags::FUNCTION))
    {
        report_shadowing(cx, prototype);
    }
}

fn report_shadowing(cx: &mut Context, id: ExprId) {
    let flags = cx.type_flags(id);
    let message = format!(
        "`{}` is {} here, since a variable shadows the builtin; rename the variable",
        cx.text(id),
        (flags - TypeFlags::UNKNOWN).display_with_article()
    );
    let definition = cx.model.find_definitions(id).first().copied();
    let is_always_assigned = || {
        (cx.model.same_file_variable(id))
            .is_none_or(|(_, variable)| variable.values().any(|value| cx.model.is_unconditional(value)))
    };
    let is_certain = flags.is_known()
        && (cx.model.use_def.find_assigned_source(id).is_some() || cx.is_entry_program() && is_always_assigned());
    let violation =
        cx.report_at(id, message).cap_severity(if is_certain { Severity::Error } else { Severity::Warning });
    if let Some((file, span)) = definition {
        violation.add_related(file, span, "shadowed here");
    }
}
