use ghlint_semantic::Argument;

use super::argument_fixes::{build_builtin_fix, build_subscript_fix, build_variable_fix};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "too-few-arguments",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A call that omits a required argument.",
    explanation: "A missing argument is null, so the call fails or does nothing. A bare name such as `name` or \
        `size` that is not a variable is a call too: there is a builtin of that name.\n\n\
        A parameter of a user-defined function is required if the function always reads a member of it, or if a \
        recursive call omits it while other calls pass it and nothing tests it.\n\n\
        The fix passes a variable that has the parameter's name, adds the receiver of a method, or splits the path \
        for `touch` and `create_folder`.",
    invalid_example: "get_shell.host_computer.touch(\"/tmp/notes.txt\")\n",
    valid_example: "get_shell.host_computer.touch(\"/tmp\", \"notes.txt\")\n",
    checks: &[Check::Builtin(&[], check_builtin_call), Check::Expr(OnExpr::UserFunctionCall, check_user_function_call)],
};

fn check_builtin_call(cx: &mut Context, call: BuiltinCall) {
    let BuiltinCall { builtin, arguments, .. } = call;
    if builtin.name == "get_shell" && arguments.len() == 1 {
        cx.report_at(call.id, "`get_shell` takes a user and a password, or nothing");
    }
    let Some(missing) =
        builtin.parameters.get(arguments.len()).filter(|_| arguments.len() < builtin.required_arguments)
    else {
        return;
    };
    let is_bare = call.id == call.callee;
    // On a value of unknown type, `read()` more likely comes from another language than from the mail API.
    let may_be_other_method =
        || is_bare || api::find_unavailable_name(TypeFlags::all(), builtin.name).is_some() && arguments.is_empty();
    if is_bare && builtin.is_global() {
        if cx.is_program_complete()
            && !cx.is_project_global(builtin.symbol)
            && cx.mark_seen((cx.scope(call.id), builtin.symbol))
            && cx.text(call.id) == builtin.name
        {
            report_bare_name(cx, call.id);
        }
    } else if builtin.symbol != names::IMPORT_CODE
        && !(may_be_other_method() && super::get_max_severity(cx, call) != Severity::Error)
    {
        let message = format!("`{}` needs the argument `{}`: {}", builtin.name, missing.name, builtin.signature());
        let fix = build_builtin_fix(cx, call);
        cx.report_at(call.id, message).set_fix(fix);
    }
}

/// Reports the name `id` of a builtin, where a key, a type or a variable was intended.
fn report_bare_name(cx: &mut Context, id: ExprId) {
    let (name, mut fix) = (cx.text(id), cx.build_quoted_key_fix(id));
    let operation = cx.parent_expr(id).and_then(|parent| cx.as_binary(parent));
    let message = if fix.is_some() {
        format!("a key needs quotes; without them, `{name}` calls a builtin")
    } else if matches!(operation, Some((BinaryOp::Isa, _, right)) if right == id) {
        format!("`{name}` is a builtin function, not a type; test with `typeof`")
    } else if let Some(path) = crate::rules::naming::find_self_path(cx, id) {
        fix = Some(Fix::new(Applicability::Unsafe, format!("Write `{path}`"), [Edit::replace(cx.span(id), &path)]));
        format!("no variable `{name}` is assigned here, so this calls a builtin; did you mean `{path}`?")
    } else {
        format!("no variable `{name}` is assigned here, so this calls the builtin of that name with no arguments")
    };
    let is_type = matches!(operation, Some((BinaryOp::Isa, _, right)) if right == id);
    let fix = if is_type { cx.parent_expr(id).and_then(|test| cx.build_typeof_fix(test, name)) } else { fix };
    let is_statement = cx.is_expression_statement(id);
    cx.report_at(id, message).set_fix(fix).downgrade_to_note_if(is_statement);
}

/// A parameter of a user-defined function is optional, unless the function unconditionally reads a member of it.
fn check_user_function_call(cx: &mut Context, id: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(id) else { return };
    let (model, tree) = (cx.model, cx.project.tree(file));
    let iter_missing = || {
        let arguments = model.iter_arguments(id, file, function);
        arguments.filter_map(|(index, argument)| (argument == Argument::Missing).then_some(index))
    };
    for index in iter_missing() {
        let parameter = tree[function].parameters[index];
        let has_value = parameter.default.is_some_and(|default| tree[default].kind != ExprKind::Null);
        if has_value || parameter.name == names::SELF || !tree[function].parameters_known {
            continue;
        }
        if model.tests_parameter(file, function, index) {
            continue;
        }
        let is_passed_elsewhere =
            !model.for_file(file).parameter_type(function, index).is(TypeFlags::NULL | TypeFlags::UNKNOWN);
        let is_recursive = (file, Some(function)) == (cx.file, cx.scope(id).function());
        let has_arguments = !syntax::split_call(cx.tree, id).1.is_empty();
        let is_dropped_in_recursion =
            is_recursive && has_arguments && is_passed_elsewhere && parameter.default.is_none();
        let failing_use = if is_dropped_in_recursion {
            let last_read = model.use_def.iter_uses(model.parameter_value(function, index)).next();
            last_read.map(|read| (Severity::Warning, file, read))
        } else {
            let uses = model.find_required_uses(file, function, index).iter().copied();
            uses.filter_map(|(file, read)| Some((compute_null_use_severity(model.for_file(file), read)?, file, read)))
                .min_by_key(|&(severity, ..)| std::cmp::Reverse(severity))
        };
        if let Some((severity, use_file, read)) = failing_use
            && (severity == Severity::Warning || is_passed_elsewhere)
            && !super::missing_reference::is_missing_reference(cx, id)
        {
            let callee = cx.name(syntax::split_call(cx.tree, id).0);
            let message = format!("`{callee}` needs the argument `{}`", tree.text(parameter.span));
            let omitted = iter_missing().map(|index| (index, tree[function].parameters[index]));
            let required = omitted.take_while(|(other, parameter)| *other <= index || parameter.default.is_none());
            let fix = build_subscript_fix(cx, id)
                .or_else(|| build_variable_fix(cx, id, required.map(|(_, parameter)| tree.text(parameter.span))));
            // A recursive call that passes only its own parameters would never end.
            let fix = fix.filter(|_| has_arguments || !is_recursive);
            let span = cx.project.tree(use_file)[read].span;
            cx.report_at(id, message)
                .add_related(use_file, span, "used here, where it is null")
                .cap_severity(severity)
                .set_fix(fix);
            return;
        }
    }
}

/// A warning if the use at `read` fails for null, and a note if it silently gets less text or no iterations.
fn compute_null_use_severity(model: &ghlint_semantic::SemanticModel, read: ExprId) -> Option<Severity> {
    let parent = match model.parent(read) {
        Parent::Expr(parent) => parent,
        Parent::Stmt(statement) => {
            return matches!(model.tree[statement].kind, StmtKind::For { .. }).then_some(Severity::Note);
        }
        Parent::None => return None,
    };
    match model.tree[parent].kind {
        ExprKind::Member { .. } => Some(Severity::Warning),
        // Text after it shows that it is no optional suffix.
        ExprKind::Binary { op: BinaryOp::Add, .. } => {
            matches!(model.parent(parent), Parent::Expr(outer) if matches!(model.tree[outer].kind, ExprKind::Binary { left, .. } if left == parent))
                .then_some(Severity::Note)
        }
        _ => super::argument_type::find_rejecting_parameter(model, parent, read, TypeFlags::NULL)
            .and_then(|(_, parameter)| parameter.default.is_none().then_some(Severity::Warning)),
    }
}
