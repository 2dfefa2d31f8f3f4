//! Shows the flow of a value as related locations.

use ghlint_parser::Span;
use ghlint_semantic::{FileId, Flow, Origin, Step};

use super::Context;
use crate::violation::Violation;

/// A longer flow keeps its origin and the steps nearest to the use.
const MAX_STEP_COUNT: usize = 4;

impl Context<'_> {
    /// Reports a violation at `span`, with the origin of `flow` labelled `origin_label`, and then its steps.
    pub fn report_with_flow(&mut self, span: Span, message: String, flow: &Flow, origin_label: &str) -> &mut Violation {
        let origin = self.get_origin_span(flow).map(|span| (flow.file, span, origin_label));
        let mut steps: Vec<_> = flow.steps.iter().filter_map(|&(file, step)| self.describe_step(file, step)).collect();
        steps.truncate(MAX_STEP_COUNT);
        let file = self.file;
        let violation = self.report(span, message);
        let mut shown: Vec<(FileId, Span)> = Vec::new();
        for (other_file, other, label) in origin.into_iter().chain(steps.into_iter().rev()) {
            let is_inline = other_file == file && other.end <= span.start && span.start - other.end <= 1;
            if !is_inline && !shown.contains(&(other_file, other)) {
                shown.push((other_file, other));
                violation.add_related(other_file, other, label);
            }
        }
        violation
    }

    fn get_origin_span(&self, flow: &Flow) -> Option<Span> {
        let tree = self.project.tree(flow.file);
        match flow.origin {
            Origin::Expression(id) | Origin::Test(id) | Origin::MissingArgument(id) => Some(tree[id].span),
            Origin::EmptyReturn(statement) => Some(tree[statement].span),
            Origin::EndOfFunction(function) => Some(tree[function].header),
            Origin::Unbound => None,
        }
    }

    fn describe_step(&self, file: FileId, step: Step) -> Option<(FileId, Span, &'static str)> {
        let (id, label) = match step {
            Step::Test(id) => (id, "checked here"),
            Step::Store(id) => (id, "stored here"),
            Step::Argument(id) => (id, "passed here"),
            Step::Result(id) => (id, "returned by this call"),
            Step::Read(_) | Step::Join | Step::Loop => return None,
        };
        Some((file, self.project.tree(file)[id].span, label))
    }
}
