//! The scopes of a component, and the order in which the solver evaluates them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cells::CellId;
use crate::ScopeId;

oxc_index::define_index_type! {
    /// A top level or a function, numbered across the files of a component.
    pub(crate) struct SolverScopeId = u32;
}

pub(crate) struct SolverScope {
    /// The index of its file in the component.
    pub file_index: u32,
    pub scope: ScopeId,
    pub first_cell: CellId,
    /// It includes the receiver.
    pub parameter_count: usize,
    /// A bit for each parameter that a `return` passes back unchanged.
    pub returned_parameters: u32,
    pub may_return: bool,
    /// Code that the solver does not track may call it, so its known callers are not all its callers.
    pub has_unknown_callers: bool,
    pub is_queued: bool,
    pub evaluation_count: u32,
}

impl SolverScope {
    /// The results, other than those in [`Self::returned_parameter`].
    pub fn result(&self) -> CellId {
        self.first_cell
    }

    /// The maps that have the function as a member.
    pub fn owners(&self) -> CellId {
        self.first_cell + 1
    }

    /// The arguments for the parameter at `index`, where 0 is the receiver.
    pub fn parameter(&self, index: usize) -> CellId {
        self.first_cell + 2 + 2 * index
    }

    /// The values of the parameter at `index` that reach a `return` of it.
    pub fn returned_parameter(&self, index: usize) -> CellId {
        self.parameter(index) + 1
    }

    pub fn count_cells(parameter_count: usize) -> usize {
        2 + 2 * parameter_count
    }

    pub fn iter_returned_parameters(&self) -> impl Iterator<Item = usize> + use<> {
        let bits = self.returned_parameters;
        (0..(u32::BITS - bits.leading_zeros()) as usize).filter(move |index| bits & 1 << index != 0)
    }
}

/// The scopes whose inputs changed. The least evaluated one is next, so that a large scope which reads many others
/// waits until those are stable.
#[derive(Default)]
pub(super) struct Worklist(BinaryHeap<Reverse<(u32, SolverScopeId)>>);

impl Worklist {
    pub fn push(&mut self, id: SolverScopeId, scope: &mut SolverScope) {
        if !std::mem::replace(&mut scope.is_queued, true) {
            self.0.push(Reverse((scope.evaluation_count, id)));
        }
    }

    pub fn pop(&mut self) -> Option<SolverScopeId> {
        self.0.pop().map(|Reverse((_, id))| id)
    }
}
