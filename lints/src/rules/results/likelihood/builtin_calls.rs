//! How likely a call of a builtin is to fail, from its tags and its arguments.

use ghlint_semantic::SemanticModel;

use super::arguments::{has_only_literal_arguments, is_existing_location, is_returned_input, is_validated};
use super::file_lookups::{compute_file_lookup_severity, is_created_before};
use crate::rules::prelude::*;

/// `None` where careful authors do not check. `is_result_tested` means that a test of the result exists, but does not
/// guard the use.
pub(super) fn compute_builtin_call_severity(
    model: &SemanticModel,
    call: ExprId,
    builtin: &api::BuiltinFunction,
    is_result_tested: bool,
) -> Option<Severity> {
    let arguments = syntax::split_call(model.tree, call).1;
    // An undefined name raises a runtime error before the call.
    let is_undefined = |&id: &ExprId| {
        syntax::as_name(model.tree, id).is_some()
            && matches!(model.resolution(id), Resolution::Undefined | Resolution::Unbound(_))
    };
    let subject = arguments.get(usize::from(builtin.tags.contains(Tags::FUNCTION_FORM))).copied();
    let is_likely = match subject {
        _ if builtin.tags.contains(Tags::FAILS_ON_CONTENT) || arguments.iter().any(is_undefined) => return None,
        _ if has_succeeded_before(model, call) => return None,
        _ if builtin.tags.contains(Tags::FAILS_RARELY) && !is_result_tested => {
            return compute_file_read_severity(model, call, builtin);
        }
        Some(path) if builtin.tags.contains(Tags::OPENS_PATH) && !is_result_tested => {
            return compute_file_lookup_severity(model, call, path);
        }
        Some(path) if builtin.tags.contains(Tags::OPENS_PATH) && is_created_before(model, call, path, true) => {
            return None;
        }
        Some(path) if builtin.tags.contains(Tags::OPENS_PATH) => !is_existing_location(model, path),
        _ if is_result_tested => true,
        Some(subject) if builtin.tags.contains(Tags::FAILS_ON_INPUT) => {
            model.is_user_input(subject) && !is_validated(model, call, subject) && !is_returned_input(model, subject)
        }
        Some(subject) if is_existing_location(model, subject) || is_validated(model, call, subject) => false,
        // The author has tried these credentials, but a remote service can still be down.
        _ if has_only_literal_arguments(model.tree, call) => builtin.tags.contains(Tags::CONNECTS),
        None if builtin.tags.contains(Tags::ARGS_ONLY) => false,
        _ => !builtin.tags.contains(Tags::FAILS_ON_INPUT),
    };
    Some(if is_likely { Severity::Warning } else { Severity::Note })
}

/// Whether a guard of `call` has found the stored result of an equal call to be truthy.
fn has_succeeded_before(model: &SemanticModel, call: ExprId) -> bool {
    const MAX_GUARD_COUNT: usize = 16;
    model.type_of(call).unchecked_failures() == TypeFlags::NULL
        && model.iter_guards(call).take(MAX_GUARD_COUNT).any(|guard| {
            guard.is_positive && model.has_same_value(model.use_def.resolve_alias(model.tree, guard.condition), call)
        })
}

/// The severity for a `call` that reads the text of a file that the script does not own, with no test of the file's members.
fn compute_file_read_severity(model: &SemanticModel, call: ExprId, builtin: &api::BuiltinFunction) -> Option<Severity> {
    let tree = model.tree;
    let file = get_receiver(model, call).filter(|_| builtin.success.is(TypeFlags::STRING))?;
    let (lookup, _) = model.find_source_call(file).filter(|(_, source)| source.tags.contains(Tags::OPENS_PATH))?;
    let path = *syntax::split_call(tree, lookup).1.last()?;
    let severity = match tree.string_literal(path) {
        Some(path) if api::is_restricted_path(path) => Severity::Warning,
        literal if literal.is_some_and(api::is_standard_path) || model.is_user_input(path) => Severity::Note,
        _ => return None,
    };
    let is_member_of_file = |id| get_receiver(model, id).is_some_and(|object| model.has_same_value(object, file));
    let is_tested = model.iter_guards(call).any(|guard| model.iter_operands(guard.condition).any(is_member_of_file));
    (!is_tested && !may_be_root(model, lookup)).then_some(severity)
}

/// Whether a guard of `lookup` tests the user, or its computer belongs to a shell that has logged in as root.
fn may_be_root(model: &SemanticModel, lookup: ExprId) -> bool {
    let reads_user = |id| model.find_source_call(id).is_some_and(|(_, builtin)| builtin.name == "active_user");
    let find_receiver_source = |call| model.find_source_call(get_receiver(model, call)?).map(|(source, _)| source);
    let login = find_receiver_source(lookup).and_then(find_receiver_source);
    let mut login_arguments = login.into_iter().flat_map(|login| syntax::split_call(model.tree, login).1);
    login_arguments.any(|&argument| model.tree.string_literal(argument) == Some("root"))
        || model.iter_guards(lookup).any(|guard| model.iter_operands(guard.condition).any(reads_user))
}

fn get_receiver(model: &SemanticModel, call: ExprId) -> Option<ExprId> {
    syntax::as_member_access(model.tree, syntax::split_call(model.tree, call).0).map(|access| access.object)
}
