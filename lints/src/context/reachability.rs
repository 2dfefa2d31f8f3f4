//! Code that its guards exclude, in which a bug causes no error.

use ghlint_parser::{BinaryOp, ExprId};
use ghlint_semantic::{Guard, TypeFlags};

use super::Context;

/// Guards are compared in pairs, so only the nearest ones are.
const MAX_GUARD_COUNT: usize = 16;

impl Context<'_> {
    /// Whether the guards of `id` contradict each other, or one needs a constant to have another value.
    pub fn is_excluded_by_guards(&self, id: ExprId) -> bool {
        let guards: Vec<_> = self.model.iter_guards(id).take(MAX_GUARD_COUNT).collect();
        let is_constant_mismatch = |guard: Guard| {
            let required = if guard.is_positive { !TypeFlags::ALWAYS_FALSY } else { TypeFlags::MAYBE_FALSY };
            let flags = self.type_flags(guard.condition);
            !flags.is_empty() && !flags.may_be(required) && self.is_literal(self.resolve_constant(guard.condition))
        };
        let is_contradicted = |guard: Guard| {
            self.as_variable_test(guard).is_some_and(|(variable, literal, is_true)| {
                let is_opposite = |other: Guard| {
                    self.as_variable_test(other).is_some_and(|(other_variable, other_literal, is_other_true)| {
                        (other_literal, is_other_true) == (literal, !is_true)
                            && self.model.has_same_value(other_variable, variable)
                    })
                };
                self.iter_nearest_guards(guard.condition).any(is_opposite)
            })
        };
        guards.into_iter().any(|guard| is_constant_mismatch(guard) || is_contradicted(guard))
    }

    /// The variable that `guard` tests, the value number of the literal that it is compared with, and whether it is
    /// equal to that, or truthy. `None` if other code can change the result.
    fn as_variable_test(&self, guard: Guard) -> Option<(ExprId, Option<u32>, bool)> {
        let test = match self.as_binary(guard.condition) {
            Some((op, left, right)) if op.is_equality() && self.is_literal(right) => {
                (left, Some(self.model.value_number(right)), guard.is_positive == (op == BinaryOp::Equal))
            }
            // A list or a map can become empty with no assignment.
            None if !self.type_flags(guard.condition).intersects(TypeFlags::LIST | TypeFlags::MAP) => {
                (guard.condition, None, guard.is_positive)
            }
            _ => return None,
        };
        let (_, variable) = self.model.same_file_variable(test.0)?;
        (!variable.has_nonlocal_assignment && !self.model.may_call(test.0)).then_some(test)
    }
}
