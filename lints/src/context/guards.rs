//! Queries about the conditions that dominate an expression.

use ghlint_parser::{BinaryOp, ExprId};
use ghlint_semantic::Guard;

use super::Context;

/// Farther guards are ignored, so that a query for each statement of a long function takes linear time.
const MAX_GUARD_COUNT: usize = 64;

impl Context<'_> {
    /// The conditions whose result is fixed on every path to `id`, nearest first.
    pub fn iter_nearest_guards(&self, id: ExprId) -> impl Iterator<Item = Guard> {
        self.model.iter_guards(id).take(MAX_GUARD_COUNT)
    }

    /// The operands of `condition`, and of the expressions that its variables were assigned, that equal `subject`.
    pub fn iter_reads_in(&self, condition: ExprId, subject: ExprId) -> impl Iterator<Item = ExprId> {
        let model = self.model;
        let with_source = move |operand| {
            let source = Some(model.use_def.resolve_alias(model.tree, operand)).filter(|&source| source != operand);
            std::iter::once(operand).chain(source.into_iter().flat_map(|source| model.iter_operands(source)))
        };
        model.iter_operands(condition).flat_map(with_source).filter(move |&read| model.has_same_value(read, subject))
    }

    /// Whether a guard of `id` reads `subject`.
    pub fn is_guarded_by(&self, id: ExprId, subject: ExprId) -> bool {
        self.iter_nearest_guards(id).any(|guard| self.iter_reads_in(guard.condition, subject).next().is_some())
    }

    /// The comparison that holds where `guard` does, in both orders of its operands.
    pub fn iter_guard_comparisons(&self, guard: Guard) -> impl Iterator<Item = (ExprId, BinaryOp, ExprId)> + use<> {
        let comparison = self.as_binary(guard.condition).filter(|(op, ..)| op.is_comparison());
        comparison.into_iter().flat_map(move |(op, left, right)| {
            let op = if guard.is_positive { op } else { op.negate() };
            [(left, op, right), (right, op.swap_operands(), left)]
        })
    }
}
