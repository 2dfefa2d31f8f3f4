//! The severity that the origin of a failure supports: a builtin, a `null`, a test or a `return`.

use ghlint_semantic::{Flow, Origin, SemanticModel, Step};

use super::builtin_calls::compute_builtin_call_severity;
use super::indirect_guards::is_null_excluded;
use crate::rules::prelude::*;

pub(super) fn compute_origin_severity(cx: &Context, flow: &Flow, failures: TypeFlags) -> Option<Severity> {
    let model = cx.model.for_file(flow.file);
    let has_step = |select: fn(Step) -> bool| flow.steps.iter().any(|&(_, step)| select(step));
    let is_stored = has_step(|step| matches!(step, Step::Store(_)));
    // An author who tests the value and continues expects it to fail.
    let is_tested = has_step(|step| matches!(step, Step::Test(_)));
    let returning_call = flow.steps.iter().rev().find_map(|&(file, step)| match step {
        Step::Result(call) => Some((cx.model.for_file(file), call)),
        _ => None,
    });
    match flow.origin {
        // `return print(message)` is the usual way to report a failure and return null.
        Origin::Expression(call)
            if model.builtin_call(call).is_some_and(|builtin| builtin.success == TypeFlags::NULL) =>
        {
            let Parent::Stmt(statement) = model.parent(call) else { return None };
            let call = returning_call.filter(|_| !is_stored)?;
            if is_tested { Some(Severity::Warning) } else { compute_null_return_severity(model, statement, call) }
        }
        Origin::Expression(call) if let Some(builtin) = model.builtin_call(call) => {
            let passes_input = |(caller, call): (&SemanticModel, ExprId)| {
                syntax::split_call(caller.tree, call)
                    .1
                    .iter()
                    .any(|&id| caller.builtin_call(id).is_some() && caller.is_user_input(id))
            };
            let is_result_tested = returning_call.is_none_or(|call| is_tested && passes_input(call))
                && match builtin.tags.contains(Tags::FAILS_RARELY) {
                    true => is_tested && model.find_excluded_failures(call).contains(failures),
                    false => is_tested && !is_stored || !model.find_excluded_failures(call).is_empty(),
                };
            compute_builtin_call_severity(model, call, builtin, is_result_tested)
        }
        // A null that is stored is a placeholder, and nothing shows that the use runs before it is replaced.
        Origin::Expression(literal) if is_stored && is_reset(model, literal) => Some(Severity::Note),
        _ if is_stored => None,
        Origin::Test(subject) => {
            (returning_call.is_none() && !is_null_excluded(model, subject)).then_some(Severity::Warning)
        }
        Origin::Expression(literal) if model.tree[literal].kind == ExprKind::Null => {
            match (model.parent(literal), returning_call) {
                _ if is_tested && returning_call.is_none() => Some(Severity::Warning),
                (Parent::Stmt(statement), Some(call)) if matches!(model.tree[statement].kind, StmtKind::Return(_)) => {
                    compute_null_return_severity(model, statement, call)
                }
                (Parent::Stmt(statement), None) if is_shared_target(model, statement) => Some(Severity::Note),
                (_, None) if !has_step(|step| step == Step::Loop) => Some(Severity::Warning),
                _ => Some(Severity::Note),
            }
        }
        Origin::EmptyReturn(statement) => compute_null_return_severity(model, statement, returning_call?),
        Origin::EndOfFunction(_) if is_tested => Some(Severity::Warning),
        Origin::Expression(_) | Origin::EndOfFunction(_) | Origin::MissingArgument(_) | Origin::Unbound => None,
    }
}

/// Whether `statement` assigns a member, or a variable that a function assigns too, so that a call may replace it.
fn is_shared_target(model: &SemanticModel, statement: StmtId) -> bool {
    matches!(model.tree[statement].kind, StmtKind::Assign { target, .. }
        if model.same_file_variable(target).is_none_or(|(_, variable)| variable.has_nonlocal_assignment))
}

/// Whether `literal` is all that a function assigns, as opposed to one of the initial values in a constructor.
fn is_reset(model: &SemanticModel, literal: ExprId) -> bool {
    let function = model.scope(literal).function();
    function.is_some_and(|function| {
        let body = model.tree[function].body;
        body.end - body.start == 1
            && !model.has_unknown_callers(model.file, function)
            && model.parent(literal) == Parent::Stmt(StmtId(body.start))
    })
}

/// A function that returns null after a builtin failed passes that failure on. One that returns null for a bad argument
/// does so only for some callers.
fn compute_null_return_severity(
    model: &SemanticModel,
    statement: StmtId,
    (caller, call): (&SemanticModel, ExprId),
) -> Option<Severity> {
    let guard = model.iter_statement_guards(statement).next();
    let failed_call = guard.and_then(|guard| {
        let mut sources = model.iter_operands(guard.condition).filter_map(|operand| model.find_source_call(operand));
        sources.find(|(_, builtin)| builtin.failure.intersects(TypeFlags::NULL | TypeFlags::ERROR_STRING))
    });
    let arguments = syntax::split_call(caller.tree, call).1;
    let has_input = arguments.iter().any(|&argument| caller.is_user_input(argument));
    // The callers of the calling function may have validated what they pass to it.
    let is_top_level = || caller.scope(call) == ScopeId::GLOBAL;
    let has_own_input =
        || arguments.iter().any(|&id| caller.is_user_input(id) && (is_top_level() || !caller.depends_on_parameter(id)));
    let depends_on_argument = guard.is_none_or(|guard| model.depends_on_parameter(guard.condition));
    match failed_call {
        Some((failed, builtin)) if !builtin.tags.contains(Tags::FAILS_ON_CONTENT) => {
            // The author expects a call to fail whose arguments no caller controls, or the user does.
            if !model.depends_on_parameter(failed) || has_own_input() {
                Some(Severity::Warning)
            } else {
                compute_builtin_call_severity(model, failed, builtin, false).or(Some(Severity::Note))
            }
        }
        _ if guard.is_some() && depends_on_argument && !has_input => None,
        None if depends_on_argument && has_own_input() => Some(Severity::Warning),
        _ => Some(Severity::Note),
    }
}
