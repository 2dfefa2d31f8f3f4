//! Decides whether a failure that flows to a use is likely enough to report. A warning needs evidence.

mod arguments;
mod builtin_calls;
mod file_lookups;
mod indirect_guards;
mod origins;
mod steps;

use ghlint_semantic::{Crossing, Flow, Origin, SemanticModel};

use self::indirect_guards::has_indirect_guard;
use self::origins::compute_origin_severity;
use self::steps::compute_max_flow_severity;
use crate::rules::prelude::*;

/// A failure that may reach a use, with the flow that is the best evidence for it.
pub(super) struct UncheckedFailure {
    pub flow: Flow,
    pub severity: Severity,
    /// `NULL`, `ERROR_STRING` or both.
    pub flags: TypeFlags,
}

/// The failures that flow to the expression `value` and are likely at their origin, whatever guards the use.
pub(super) fn find_likely_failures(cx: &Context, value: ExprId, failures: TypeFlags) -> Vec<UncheckedFailure> {
    let should_follow = |model: &SemanticModel, crossing| match crossing {
        // The call is reported instead, where the callee needs the argument unconditionally.
        Crossing::Parameter => false,
        Crossing::Load(read) => !model.find_tested_failures(read).contains(failures),
    };
    let flows = cx.model.trace_value_across(value, |ty| ty.unchecked_failures().intersects(failures), should_follow);
    let to_failure = |flow: Flow| {
        let flags = match flow.origin {
            Origin::Expression(call) => {
                let model = cx.model.for_file(flow.file);
                let tags = model.builtin_call(call).map_or(Tags::empty(), |builtin| builtin.tags);
                // Where success is a string too, a use that fails for the error string also fails for success.
                let indistinct =
                    if tags.contains(Tags::SAME_TYPE) { TypeFlags::ERROR_STRING } else { TypeFlags::empty() };
                let flags = (failures & model.type_of(call).unchecked_failures()) - indistinct;
                // Of two rare failures, only the one that the author tests for is expected.
                let is_ambiguous = tags.contains(Tags::FAILS_RARELY) && flags.bits().count_ones() > 1;
                let tested = is_ambiguous.then(|| flags & model.find_excluded_failures(call));
                tested.filter(|tested| !tested.is_empty()).unwrap_or(flags)
            }
            _ => TypeFlags::NULL,
        };
        let severity = if flags.is_empty() { None } else { compute_origin_severity(cx, &flow, flags) }?;
        Some(UncheckedFailure { flow, severity, flags })
    };
    flows.into_iter().filter_map(to_failure).collect()
}

/// Returns the most likely of the `candidates` that no other code excludes at the expression `value`.
pub(super) fn select_unguarded_failure(
    cx: &Context,
    value: ExprId,
    candidates: Vec<UncheckedFailure>,
) -> Option<UncheckedFailure> {
    let apply_guards = |failure: UncheckedFailure| {
        let severity = failure.severity.min(compute_max_flow_severity(cx, &failure.flow, failure.flags)?);
        let is_guarded = (failure.flags == TypeFlags::ERROR_STRING || cx.has_type_guard(value))
            && cx.has_opaque_type_guard(value)
            || has_indirect_guard(cx, value, &failure.flow);
        (!is_guarded).then_some(UncheckedFailure { severity, ..failure })
    };
    let feasible = candidates.into_iter().filter(|failure| !failure.flow.is_correlated);
    feasible.filter_map(apply_guards).min_by_key(|failure| std::cmp::Reverse(failure.severity))
}
