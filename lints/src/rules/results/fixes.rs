//! Fixes that test the result of a call for failure.

use crate::rules::prelude::*;

/// The condition that tells whether `result`, a result of `builtin`, is a success. `is_success` false negates it.
pub(super) fn build_success_test(
    cx: &Context,
    builtin: &api::BuiltinFunction,
    result: ExprId,
    is_success: bool,
) -> Option<String> {
    let (equal, unequal) = if is_success { ("==", "!=") } else { ("!=", "==") };
    let (value, inferred) = (cx.text(result), cx.type_flags(result) & builtin.success);
    let success = if inferred.is(TypeFlags::GAME_OBJECT) { inferred } else { builtin.success };
    let test = match (success, builtin.failure) {
        (TypeFlags::ONE, _) | (TypeFlags::BOOLEAN, _) => format!("{value} {equal} 1"),
        (TypeFlags::EMPTY_STRING, _) => format!("{value} {equal} \"\""),
        (TypeFlags::NULL, _) => format!("{value} {equal} null"),
        (_, TypeFlags::NULL) => format!("{value} {unequal} null"),
        _ if success.intersects(TypeFlags::ANY_STRING) => return None,
        _ if let Some(ty) = api::TYPES.iter().find(|ty| ty.flags == success) => {
            format!("typeof({value}) {equal} \"{}\"", ty.type_of)
        }
        _ if !(builtin.failure | builtin.rare_failure).contains(TypeFlags::NULL) => {
            format!("typeof({value}) {unequal} \"string\"")
        }
        _ if cx.model.may_call(result) => return None,
        _ => {
            let operator = if is_success { "and" } else { "or" };
            format!("({value} {unequal} null {operator} typeof({value}) {unequal} \"string\")")
        }
    };
    cx.is_builtin_visible("typeof", result).then_some(test)
}

/// Inserts a guard against `failures` of `value`. `cause` names what failed.
pub(super) fn build_failure_guard_fix(cx: &Context, value: ExprId, failures: TypeFlags, cause: &str) -> Option<Fix> {
    let success = cx.type_flags(value) - TypeFlags::NULL - TypeFlags::ERROR_STRING;
    let stem = success.type_names().first().copied().filter(|_| success.is(TypeFlags::GAME_OBJECT)).unwrap_or("result");
    // A guard after the assignment would run before the author's own handling of the failure.
    let is_handled = cx.model.find_excluded_failures(value).intersects(failures);
    let position = if is_handled { GuardPosition::BeforeUse } else { GuardPosition::BeforeUseOrAfterAssignment };
    build_guard_fix(cx, value, stem, position, |variable| {
        let (is_null, is_error) = (format!("{variable} == null"), format!("typeof({variable}) == \"string\""));
        let message = format!("\"{cause} failed: \" + {variable}");
        match failures {
            TypeFlags::NULL => (is_null, format!("\"{cause} failed\"")),
            TypeFlags::ERROR_STRING => (is_error, message),
            _ => (format!("{is_null} or {is_error}"), message),
        }
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rules) enum GuardPosition {
    BeforeUse,
    /// For a guard that is right for every use of the value.
    BeforeUseOrAfterAssignment,
}

/// Inserts a guard that exits, returns or continues. `build_test` returns its condition and its message, given the
/// code that reads `value`.
///
/// A call is first assigned to a new variable that is named after `stem`, so that it still runs once.
pub(in crate::rules) fn build_guard_fix(
    cx: &Context,
    value: ExprId,
    stem: &str,
    position: GuardPosition,
    build_test: impl FnOnce(&str) -> (String, String),
) -> Option<Fix> {
    let (tree, source) = (cx.tree, cx.tree.source());
    let used_in = cx.model.find_statement(value)?;
    let is_call = cx.model.may_call(tree.skip_parentheses(value)) || !cx.is_pure(value);
    let assignment = cx.model.use_def.find_assigned_source(value).and_then(|source| cx.model.find_statement(source));
    let (statement, is_after) = match assignment.filter(|_| !is_call && position != GuardPosition::BeforeUse) {
        _ if starts_with_value(cx, used_in, value) => (used_in, false),
        Some(assignment) if text::find_indentation(source, tree[assignment].span.start).is_some() => (assignment, true),
        _ => return None,
    };
    if !["exit", "print", "typeof"].iter().all(|name| cx.is_builtin_visible(name, value)) {
        return None;
    }
    let variable = if is_call { choose_variable_name(cx, stem)? } else { cx.text(value).to_owned() };
    let (condition, message) = build_test(&variable);

    let span = tree[statement].span;
    let indent = tree.text(text::find_indentation(source, span.start)?);
    let newline = format!("{}{indent}", text::detect_line_ending(source));
    // A value that the loop computes fails for one element, and the others can still be handled.
    let is_computed_in = |outer: StmtId| match (assignment, cx.model.same_file_variable(value)) {
        _ if is_call => true,
        (Some(assignment), _) => outer < assignment,
        (None, variable) => variable.is_some_and(|(_, variable)| {
            variable.definitions.iter().all(|definition| tree[outer].span.contains(definition.span))
        }),
    };
    let is_skippable = |outer| is_computed_in(outer) && can_skip_rest(cx, outer, statement, value);
    let guard = if cx.model.find_enclosing_loop(statement).is_some_and(is_skippable) {
        let inner = format!("{newline}{}", text::detect_indent_unit(source));
        format!("if {condition} then{inner}print({message}){inner}continue{newline}end if")
    } else if cx.scope(value) == ScopeId::GLOBAL {
        format!("if {condition} then exit({message})")
    } else {
        format!("if {condition} then return print({message})")
    };
    let edits = match (is_after, is_call) {
        (true, _) => vec![Edit::insert(span.end, format!("{newline}{guard}"))],
        (false, false) => vec![Edit::insert(span.start, format!("{guard}{newline}"))],
        (false, true) => vec![
            Edit::insert(span.start, format!("{variable} = {}{newline}{guard}{newline}", cx.text(value))),
            Edit::replace(cx.span(value), &variable),
        ],
    };
    // A statement after the guard on the same line would look as if it belonged to it.
    let ends_line = || source[span.end as usize..text::find_line_end(source, span.end) as usize].trim().is_empty();
    let title = if is_call { "Store the result and check it".to_owned() } else { format!("Check `{variable}` first") };
    (!is_after || ends_line()).then(|| Fix::new(Applicability::Unsafe, title, edits))
}

/// Whether a `continue` at `statement` leaves the loop `outer` advancing: it skips no counter, and the next iteration
/// gets another `value`, from a sequence or from the user.
fn can_skip_rest(cx: &Context, outer: StmtId, statement: StmtId, value: ExprId) -> bool {
    const MAX_STATEMENT_COUNT: usize = 256;
    let is_input = |id| cx.model.is_user_input(id);
    let source = cx.model.use_def.resolve_alias(cx.tree, value);
    let body = match cx.tree[outer].kind {
        StmtKind::For { body, .. } => body,
        StmtKind::While { body, .. } if cx.model.iter_operands(source).any(is_input) => body,
        _ => return false,
    };
    let is_counter = |id: StmtId| match cx.tree[id].kind {
        StmtKind::Assign { target, op, value } => {
            cx.type_flags(target).is(TypeFlags::NUMBER)
                && (op.is_some() || cx.as_binary(value).is_some_and(|(_, left, _)| cx.kind(left) == cx.kind(target)))
        }
        _ => false,
    };
    !cx.tree.block(body).take(MAX_STATEMENT_COUNT).any(|id| id > statement && is_counter(id))
}

/// Whether `statement` starts a line and evaluates `value` exactly once, before any condition in it.
fn starts_with_value(cx: &Context, statement: StmtId, value: ExprId) -> bool {
    !matches!(cx.tree[statement].kind, StmtKind::While { .. })
        && text::find_indentation(cx.tree.source(), cx.tree[statement].span.start).is_some()
        && cx.model.is_evaluated_on_entry(statement, value)
}

/// A name that starts with `stem` and that the program does not use.
fn choose_variable_name(cx: &Context, stem: &str) -> Option<String> {
    let is_unused = |name: &String| {
        let symbol = Symbol::from_name(name);
        api::find_global(symbol).is_none()
            && !cx.is_project_global(symbol)
            && !cx.project.mentions_name(cx.file, symbol)
    };
    [stem.to_owned()].into_iter().chain((2..100).map(|number| format!("{stem}{number}"))).find(is_unused)
}
