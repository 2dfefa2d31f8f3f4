//! Whether code between the origin of a failure and its use may guard the use.

use ghlint_semantic::{Flow, SemanticModel, Step};

use super::arguments::has_only_literal_arguments;
use crate::rules::assertions::may_exit_in_branch;
use crate::rules::prelude::*;

/// The highest severity that the path allows. `None` if other code on it may guard the use.
pub(super) fn compute_max_flow_severity(cx: &Context, flow: &Flow, failures: TypeFlags) -> Option<Severity> {
    let mut severity = Severity::Warning;
    let mut last_read = None;
    let mut is_tested = false;
    for &(file, step) in &flow.steps {
        let model = cx.model.for_file(file);
        match step {
            Step::Read(id) if model.is_tested_by_callee(id) || model.is_tested_in_other_scope(id, failures) => {
                return None;
            }
            Step::Read(id) => last_read = Some((model, id)),
            Step::Test(id) if may_exit_in_branch(model, id) => return None,
            // The use in the storing scope is reported instead, since it usually runs first.
            Step::Store(stored) if is_dereferenced_after_store(model, stored, failures) => return None,
            Step::Store(stored) => {
                // The order of stores and reads in different scopes is unknown, so any test of the name may come between.
                let (reader, read) = last_read?;
                if (reader.find_tested_failures(read) | model.find_excluded_failures(stored)).contains(failures) {
                    return None;
                }
                // Another store may replace the failure first, and the enclosing function may stop before a closure runs.
                let is_captured =
                    reader.same_file_variable(read).is_some_and(|(_, variable)| variable.scope != ScopeId::GLOBAL);
                if is_captured
                    || syntax::get_last_name(reader.tree, read).is_none_or(|name| cx.has_several_definitions(name))
                {
                    severity = Severity::Note;
                }
            }
            // The user input that makes the callee fail comes from its other callers.
            Step::Result(call) if !is_tested && has_only_literal_arguments(model.tree, call) => {
                severity = Severity::Note
            }
            Step::Test(_) => is_tested = true,
            Step::Join | Step::Loop | Step::Argument(_) | Step::Result(_) => {}
        }
    }
    Some(severity)
}

/// Whether the scope that assigns `stored` to a variable or a member reads a member of it, with `failures` unchecked.
fn is_dereferenced_after_store(model: &SemanticModel, stored: ExprId, failures: TypeFlags) -> bool {
    let Parent::Stmt(statement) = model.parent(stored) else { return false };
    let StmtKind::Assign { target, .. } = model.tree[statement].kind else { return false };
    model.iter_reads(target).any(|read| {
        matches!(model.parent(read), Parent::Expr(member) if matches!(model.tree[member].kind, ExprKind::Member { .. }))
            && model.type_of(read).unchecked_failures().contains(failures)
    })
}
