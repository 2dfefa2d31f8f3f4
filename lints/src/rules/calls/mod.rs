//! Rules on calls, their arguments and their results.

mod argument_fixes;
pub(super) mod argument_type;
pub(super) mod call_of_non_function;
pub(super) mod discarded_result;
pub(super) mod doc_type_mismatch;
pub(super) mod get_shell_arguments;
pub(super) mod in_place_result;
pub(super) mod infinite_recursion;
pub(super) mod invalid_argument;
pub(super) mod invalid_doc_comment;
pub(super) mod misplaced_reference;
pub(super) mod missing_path_separator;
pub(super) mod missing_reference;
pub(super) mod missing_return_value;
pub(super) mod regex_pattern;
pub(super) mod swapped_arguments;
pub(super) mod too_few_arguments;
pub(super) mod too_many_arguments;
pub(super) mod wrong_sentinel_check;

use ghlint_semantic::FileId;

pub(super) use self::argument_fixes::has_local_variable;
use crate::rules::prelude::*;

/// Returns `Warning` if `call` may run a user-defined function that has the builtin's name, else `Error`.
fn get_max_severity(cx: &Context, call: BuiltinCall) -> Severity {
    let is_assumed = matches!(cx.model.resolution(call.callee), Resolution::AssumedBuiltin(_));
    let may_be_shadowed = call.builtin.is_global() && cx.is_project_global(call.builtin.symbol);
    if is_assumed || may_be_shadowed { Severity::Warning } else { Severity::Error }
}

/// Returns the user-defined function that `call` runs, its file, and the parameters that the arguments bind to.
fn resolve_user_function<'a>(cx: &Context<'a>, call: ExprId) -> Option<(FileId, &'a Function, &'a [Parameter])> {
    let Callee::Function(file, function) = cx.model.callee(call)? else { return None };
    let function = &cx.project.tree(file)[function];
    let is_method_call = matches!(cx.kind(syntax::split_call(cx.tree, call).0), ExprKind::Member { .. });
    let takes_receiver = is_method_call && function.parameters.first().is_some_and(|first| first.name == names::SELF);
    function.parameters_known.then(|| (file, function, &function.parameters[usize::from(takes_receiver)..]))
}

/// `id`, and the reads of the variable that it is assigned to which get no other value.
fn iter_result_reads(cx: &Context, id: ExprId) -> impl Iterator<Item = ExprId> {
    let target = cx.get_assignment_target(id).filter(|&target| syntax::as_name(cx.tree, target).is_some());
    let root = target.and_then(|target| cx.model.use_def.root(target));
    std::iter::once(id).chain(root.into_iter().flat_map(|root| cx.model.use_def.iter_uses(root)))
}
