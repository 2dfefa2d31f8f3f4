//! The lengths that pass the tests on the way to a read. Unlike an interval, their set may have gaps.

use ghlint_parser::{BinaryOp, ExprId};
use rustc_hash::FxHashSet;

use super::SemanticModel;
use crate::syntax;
use crate::use_def::{Predicate, ValueKind};

/// A search that visits more values finds no path.
const MAX_VALUE_COUNT: usize = 512;

impl SemanticModel<'_> {
    /// Whether the list that `read` yields passes the tests on some path to it, if its length is `length`.
    pub fn admits_length(&self, read: ExprId, length: f64) -> bool {
        let mut pending = Vec::from_iter(self.use_def.value_id(read));
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop().filter(|_| seen.len() < MAX_VALUE_COUNT) {
            let value = self.use_def.value(id);
            match value.kind {
                _ if !seen.insert(id) => {}
                ValueKind::Narrowed { input, predicate, is_positive, .. } => {
                    let passes = self.evaluate_on_length(predicate, length).is_none_or(|result| result == is_positive);
                    pending.extend(passes.then_some(input));
                }
                ValueKind::Phi { .. } if value.root != id => {
                    let inputs = self.use_def.iter_phi_inputs(id);
                    let reachable = inputs.filter(|(_, edges)| edges.iter().any(|&edge| self.reaches_block_end(edge)));
                    pending.extend(reachable.map(|(input, _)| input));
                }
                _ => return true,
            }
        }
        false
    }

    /// The result of `predicate` for a list of `length` elements, if the length decides it.
    fn evaluate_on_length(&self, predicate: Predicate, length: f64) -> Option<bool> {
        let (op, bound) = match predicate {
            Predicate::Truthy | Predicate::Length { other: None, .. } => return Some(length > 0.0),
            Predicate::Length { op, other: Some(other) } => (op, syntax::as_number(self.tree, other)?),
            Predicate::HasIndex(index) => match syntax::as_number(self.tree, index)? {
                index if index < 0.0 => (BinaryOp::GreaterOrEqual, -index),
                index => (BinaryOp::Greater, index),
            },
            _ => return None,
        };
        Some(match op {
            BinaryOp::Equal => length == bound,
            BinaryOp::NotEqual => length != bound,
            BinaryOp::Less => length < bound,
            BinaryOp::LessOrEqual => length <= bound,
            BinaryOp::Greater => length > bound,
            _ => length >= bound,
        })
    }
}
