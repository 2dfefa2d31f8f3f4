//! How likely a path is to name no file.

use ghlint_semantic::SemanticModel;

use super::arguments::{is_existing_location, is_indirect_input, is_validated};
use crate::rules::prelude::*;

pub(super) fn compute_file_lookup_severity(model: &SemanticModel, call: ExprId, path: ExprId) -> Option<Severity> {
    let tree = model.tree;
    let source = model.use_def.resolve_alias(tree, path);
    let literal = tree.string_literal(source);
    if is_existing_location(model, path)
        || literal.is_some_and(api::is_standard_path)
        || is_created_before(model, call, path, false)
    {
        return None;
    }
    let is_likely = match literal {
        // A script that creates files usually reads its own, and one that logs in to a server knows what is there.
        Some(path) => {
            let is_top_level = |id: ExprId| model.scope(id) == ScopeId::GLOBAL;
            // A script that starts by deleting the output of its last run finds none on the first.
            let is_cleanup = is_top_level(call)
                && matches!(model.parent(call), Parent::Expr(member) if model.builtin_call(member).is_some_and(|builtin| builtin.name == "delete"));
            let may_run_first = |other: ExprId| !is_cleanup || other < call || !is_top_level(other);
            !api::is_system_path(path)
                && !model.iter_builtin_calls(Tags::CREATES_FILE | Tags::CONNECTS).any(may_run_first)
        }
        None => {
            // A name that the user enters, under a literal directory, is one of the script's own records.
            let first = std::iter::successors(Some(source), |&id| match tree[id].kind {
                ExprKind::Binary { op: BinaryOp::Add, left, .. } => Some(left),
                _ => None,
            });
            let is_record =
                first.last().and_then(|first| tree.string_literal(first)).is_some_and(|directory| directory.len() > 1);
            !is_record
                && model.is_user_input(path)
                && !is_validated(model, call, path)
                && !is_created_by_callee(model, call, path)
                && !is_indirect_input(model, path)
        }
    };
    Some(if is_likely { Severity::Warning } else { Severity::Note })
}

/// Whether a call before `lookup` creates a file from a part of `path`. If `is_result_tested`, that call must run on
/// every path to `lookup`.
pub(super) fn is_created_before(model: &SemanticModel, lookup: ExprId, path: ExprId, is_result_tested: bool) -> bool {
    const MAX_CALL_COUNT: usize = 16;
    let tree = model.tree;
    let parts = std::cell::LazyCell::new(|| {
        model
            .iter_operands(path)
            .chain(model.iter_operands(model.use_def.resolve_alias(tree, path)))
            .collect::<Vec<_>>()
    });
    let is_part = |operand: ExprId| match tree.string_literal(operand) {
        Some(name) => {
            name.len() > 1
                && parts.iter().any(|&part| tree.string_literal(part).is_some_and(|text| text.ends_with(name)))
        }
        None => parts.iter().any(|&part| model.has_same_value(part, operand)),
    };
    let earlier =
        model.iter_builtin_calls(Tags::CREATES_FILE).rev().skip_while(|&call| call > lookup).take(MAX_CALL_COUNT);
    earlier
        .filter(|&call| !is_result_tested || model.dominates(call, lookup))
        .flat_map(|call| syntax::split_call(tree, call).1)
        .any(|&argument| model.iter_operands(argument).any(is_part))
}

/// Whether `path` is passed, on every path to `lookup`, to a user-defined function that creates files.
fn is_created_by_callee(model: &SemanticModel, lookup: ExprId, path: ExprId) -> bool {
    model.iter_reads(path).filter(|&read| model.dominates(read, lookup)).any(|read| {
        let Parent::Expr(call) = model.parent(read) else { return false };
        let Some(Callee::Function(file, function)) = model.callee(call) else { return false };
        let callee = model.for_file(file);
        let is_in_callee = |id: ExprId| callee.scope(id).function() == Some(function);
        callee.iter_builtin_calls(Tags::CREATES_FILE).any(is_in_callee)
    })
}
