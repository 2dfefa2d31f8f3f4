//! The flows behind the inferred type of an expression, and the severity that they support.

use ghlint_parser::{ExprId, Span};
use ghlint_semantic::{Flow, Origin, Step, TypeFlags};

use super::Context;
use crate::violation::{Severity, Violation};

/// The flows that determine the type of an expression.
pub(crate) struct TypeEvidence {
    /// The shortest flow.
    pub flow: Option<Flow>,
    /// A flow passes through a parameter, so other callers could supply other types.
    pub is_argument: bool,
    /// A flow passes through a global, a member or an element, or no flow is known.
    pub is_stored: bool,
}

impl Context<'_> {
    /// Traces the values with one of `flags` that reach `id`.
    pub fn find_type_evidence(&self, id: ExprId, flags: TypeFlags) -> TypeEvidence {
        let flows = self.model.trace_value(id, |ty| ty.flags().intersects(flags));
        let iter_steps = || flows.iter().flat_map(|flow| &flow.steps).map(|&(_, step)| step);
        TypeEvidence {
            is_argument: iter_steps().any(|step| matches!(step, Step::Argument(_))),
            is_stored: flows.is_empty() || iter_steps().any(|step| matches!(step, Step::Store(_))),
            flow: flows.into_iter().min_by_key(|flow| flow.steps.len()),
        }
    }

    /// An error needs a type that no code outside the program can change.
    pub fn get_evidence_severity(&self, evidence: &TypeEvidence) -> Severity {
        let is_open = evidence.is_argument || evidence.is_stored && !self.is_entry_program();
        if is_open { Severity::Warning } else { Severity::Error }
    }

    /// Whether the type comes from a test for `flags` that is always false, so that the code never runs.
    pub fn is_narrowed_by_impossible_test(&self, evidence: &TypeEvidence, flags: TypeFlags) -> bool {
        evidence.flow.as_ref().is_some_and(|flow| match flow.origin {
            Origin::Test(subject) => {
                let model = self.model.for_file(flow.file);
                !model.type_of(subject).flags().may_be(flags) && !model.depends_on_parameter(subject)
            }
            _ => false,
        })
    }

    /// Reports a violation at `span`, and shows `flow` unless it starts within `subject`.
    pub fn report_with_type_flow(
        &mut self,
        span: Span,
        message: String,
        subject: ExprId,
        flow: Option<&Flow>,
    ) -> &mut Violation {
        match flow.filter(|flow| !flow.steps.is_empty()) {
            Some(flow) => {
                let label = format!("`{}` gets its value from here", self.quote_code(subject));
                self.report_with_flow(span, message, flow, &label)
            }
            None => self.report(span, message),
        }
    }
}
