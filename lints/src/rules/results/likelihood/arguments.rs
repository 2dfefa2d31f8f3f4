//! Where the argument of a builtin comes from, and whether earlier code has validated it.

use ghlint_semantic::{Argument, Crossing, Flow, Markers, SemanticModel, Step};

use crate::rules::prelude::*;

/// Whether the game supplied `id`, such as the address of a machine or the path of a file.
pub(super) fn is_existing_location(model: &SemanticModel, id: ExprId) -> bool {
    let source = model.use_def.resolve_alias(model.tree, id);
    let ExprKind::Member { name, .. } = model.tree[syntax::split_call(model.tree, source).0].kind else {
        return model.find_source_call(id).is_some_and(|(_, builtin)| builtin.tags.contains(Tags::RETURNS_LOCATION));
    };
    api::find_by_name(name).iter().any(|builtin| builtin.tags.contains(Tags::RETURNS_LOCATION))
}

/// Whether `call` gets a string, and all its arguments are strings or numbers that its author wrote.
pub(super) fn has_only_literal_arguments(tree: &Tree, call: ExprId) -> bool {
    let arguments = syntax::split_call(tree, call).1;
    arguments.iter().any(|&id| tree[id].kind == ExprKind::String)
        && arguments.iter().all(|&id| matches!(tree[id].kind, ExprKind::String | ExprKind::Number))
}

/// Whether an earlier call gets `argument` of `call`, and may have stopped the script if that names nothing.
pub(super) fn is_validated(model: &SemanticModel, call: ExprId, argument: ExprId) -> bool {
    model.iter_reads(argument).filter(|&read| read < argument).any(|read| {
        let Parent::Expr(earlier) = model.parent(read) else { return false };
        match (model.builtin_call(earlier), model.callee(earlier)) {
            (Some(builtin), _) if Some(builtin) == model.builtin_call(call) => {
                !model.find_excluded_failures(earlier).is_empty()
            }
            // The argument is one of a list of known values.
            (Some(builtin), _) if builtin.name == "indexOf" && builtin.owner != "string" => {
                model.is_tested(earlier) && model.dominates(read, argument)
            }
            (Some(builtin), _) => {
                // With a further argument, such as a port, `call` can fail at an address that exists.
                let has_other_input = syntax::split_call(model.tree, call).1.last() != Some(&argument);
                builtin.tags.contains(Tags::PROBES)
                    && !has_other_input
                    && (model.is_tested(earlier) || !model.find_excluded_failures(earlier).is_empty())
                    && model.dominates(read, argument)
            }
            (None, Some(Callee::Function(file, function))) if model.dominates(read, argument) => {
                let mut arguments = model.iter_arguments(earlier, file, function);
                let index = arguments.find(|&(_, passed)| passed == Argument::Positional(read)).map(|(index, _)| index);
                let mut uses = index.into_iter().flat_map(|index| model.find_required_uses(file, function, index));
                uses.any(|&(file, read)| is_looked_up(model.for_file(file), read))
            }
            _ => false,
        }
    })
}

/// Whether `read` is the argument of a builtin that fails for a path or an address that names nothing.
fn is_looked_up(model: &SemanticModel, read: ExprId) -> bool {
    matches!(model.parent(read), Parent::Expr(call)
        if model.builtin_call(call).is_some_and(|builtin| builtin.tags.intersects(Tags::PROBES | Tags::FAILS_ON_INPUT)))
}

/// Whether the user input in `argument` is the result of a user-defined function, which may have validated it.
pub(super) fn is_returned_input(model: &SemanticModel, argument: ExprId) -> bool {
    let is_input = |ty: Type| ty.markers().contains(Markers::USER_INPUT);
    let flows = model.trace_value_across(argument, is_input, |_, crossing| crossing != Crossing::Parameter);
    !flows.is_empty() && flows.iter().all(|flow| flow.steps.iter().any(|(_, step)| matches!(step, Step::Result(_))))
}

/// Whether user input reaches `path` only through arguments and results. A helper that handles paths also gets paths
/// that exist, and its taint is that of all its callers.
pub(super) fn is_indirect_input(model: &SemanticModel, path: ExprId) -> bool {
    let flows = model.trace_value(path, |ty| ty.markers().contains(Markers::USER_INPUT));
    let is_indirect =
        |flow: &Flow| flow.steps.iter().any(|(_, step)| matches!(step, Step::Result(_) | Step::Argument(_)));
    !flows.is_empty() && flows.iter().all(is_indirect)
}
