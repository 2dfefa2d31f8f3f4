//! Fixes that complete the arguments of a call.

use crate::rules::prelude::*;

/// The number of expressions before a call that are searched for a variable.
const MAX_LOOKBEHIND: usize = 512;

/// Completes a `call` of a builtin that lacks arguments.
pub(super) fn build_builtin_fix(cx: &Context, call: BuiltinCall) -> Option<Fix> {
    let missing = &call.builtin.parameters[call.arguments.len()..call.builtin.required_arguments];
    build_receiver_fix(cx, call)
        .or_else(|| build_path_fix(cx, call))
        .or_else(|| build_variable_fix(cx, call.id, missing.iter().map(|parameter| parameter.name)))
}

/// Turns the function form of a method, which is called with no receiver, into a call on an object.
fn build_receiver_fix(cx: &Context, call: BuiltinCall) -> Option<Fix> {
    let receiver_flags = call.builtin.parameters.first().filter(|first| first.name == "self")?.flags;
    let first_flags = cx.type_flags(*call.arguments.first()?);
    if !receiver_flags.is(TypeFlags::GAME_OBJECT)
        || first_flags.intersects(receiver_flags)
        || call.arguments.len() + 1 != call.builtin.required_arguments
    {
        return None;
    }
    let variable =
        iter_earlier_variables(cx, call.id).find(|&id| (cx.type_flags(id) - TypeFlags::NULL).is(receiver_flags));
    let receiver = match variable {
        Some(variable) => cx.text(variable),
        None if receiver_flags.contains(TypeFlags::COMPUTER) && cx.is_builtin_visible("get_shell", call.id) => {
            "get_shell.host_computer"
        }
        None => return None,
    };
    let edit = Edit::insert(cx.span(call.id).start, format!("{receiver}."));
    Some(Fix::new(Applicability::Unsafe, format!("Call it on `{receiver}`"), [edit]))
}

/// Splits the only argument of `touch` or `create_folder` into the directory and the name.
fn build_path_fix(cx: &Context, call: BuiltinCall) -> Option<Fix> {
    let &[path] = call.arguments else { return None };
    if !matches!(call.builtin.name, "touch" | "create_folder") || call.builtin.is_global() {
        return None;
    }
    let (directory, last) = match cx.kind(path) {
        ExprKind::Binary { op: BinaryOp::Add, left, right } => (Some(cx.text(left)), right),
        _ => (None, path),
    };
    let arguments = match (directory, cx.tree.string_literal(last).map(|text| text.rsplit_once('/'))) {
        (_, Some(Some((_, "")) | None)) => return None,
        (Some(directory), Some(Some(("", name)))) => format!("{directory}, \"{name}\""),
        (Some(directory), Some(Some((rest, name)))) => format!("{directory} + \"{rest}\", \"{name}\""),
        (None, Some(Some(("", name)))) => format!("\"/\", \"{name}\""),
        (None, Some(Some((directory, name)))) => format!("\"{directory}\", \"{name}\""),
        (None, None)
            if cx.kind(path).precedence() == u16::MAX
                && cx.is_pure(path)
                && cx.is_builtin_visible("parent_path", path) =>
        {
            format!("parent_path({0}), {0}.split(\"/\")[-1]", cx.text(path))
        }
        _ => return None,
    };
    Some(Fix::new(Applicability::Unsafe, "Pass the directory and the name", [Edit::replace(cx.span(path), arguments)]))
}

/// Appends to `call` the variables that have the `parameter_names`, if all of them are assigned there.
pub(super) fn build_variable_fix<'n>(
    cx: &Context,
    call: ExprId,
    parameter_names: impl Iterator<Item = &'n str>,
) -> Option<Fix> {
    let (callee, arguments) = syntax::split_call(cx.tree, call);
    let is_available = |name: &&str| {
        let symbol = Symbol::from_name(name);
        // A variable that is already passed shows that an earlier argument is the missing one.
        has_local_variable(cx, call, symbol)
            && !arguments.iter().any(|&id| syntax::as_name(cx.tree, id) == Some(symbol))
    };
    let names = parameter_names.map(|name| Some(name).filter(is_available)).collect::<Option<Vec<_>>>()?.join(", ");
    let edit = match arguments.last() {
        Some(&last) => Edit::insert(cx.span(last).end, format!(", {names}")),
        None => Edit::replace(Span::new(cx.span(callee).end, cx.span(call).end), format!("({names})")),
    };
    Some(Fix::new(Applicability::Unsafe, format!("Pass `{names}`"), [edit]))
}

/// Turns `function[value]`, which calls `function` with no argument, into a call with a list.
pub(super) fn build_subscript_fix(cx: &Context, call: ExprId) -> Option<Fix> {
    let subscript = cx.parent_expr(call).filter(|&parent| cx.is_expression_statement(parent))?;
    let is_object = matches!(cx.kind(subscript), ExprKind::Index { object, .. } if object == call);
    let edits = [Edit::insert(cx.span(call).end, "("), Edit::insert(cx.span(subscript).end, ")")];
    (is_object && syntax::split_call(cx.tree, call).0 == call)
        .then(|| Fix::new(Applicability::Unsafe, "Pass the list", edits))
}

/// Whether the scope of `id` has a parameter `name`, or has assigned that variable on every path to `id`.
pub(in crate::rules) fn has_local_variable(cx: &Context, id: ExprId, name: Symbol) -> bool {
    cx.index.variable(cx.scope(id), name).is_some_and(|variable| {
        cx.index[variable].is_parameter()
            || iter_earlier_variables(cx, id).any(|other| cx.kind(other) == ExprKind::Name(name))
    })
}

/// The variables that every path to `id` reads or assigns in an earlier statement, nearest first.
fn iter_earlier_variables(cx: &Context, id: ExprId) -> impl Iterator<Item = ExprId> {
    let statement = cx.model.find_statement(id);
    (0..id.0).rev().take(MAX_LOOKBEHIND).map(ExprId).filter(move |&other| {
        matches!(cx.kind(other), ExprKind::Name(_))
            && cx.model.same_file_variable(other).is_some()
            && !cx.model.may_call(other)
            && cx.model.dominates(other, id)
            && cx.model.find_statement(other) != statement
    })
}
