//! The current value of each place, and the joins that merge those values into phis.
//!
//! Every change is appended to a log. A join compares only the part of the log since its previous edge, so an edge
//! costs as much as the code before it changed, however many places and edges there are.

use smallvec::SmallVec;

use super::builder::Builder;
use super::*;

#[derive(Default)]
pub(super) struct FlowState {
    slots: IndexVec<PlaceId, Slot>,
    /// Each changed place with the value that it had before.
    log: Vec<(PlaceId, ValueId)>,
    scan_count: u32,
}

struct Slot {
    value: ValueId,
    last_scan: u32,
}

/// The edges that lead to a block which has not been started yet.
#[derive(Default)]
pub(super) struct Join {
    edges: SmallVec<BlockId, 4>,
    changes: SmallVec<Change, 4>,
    /// The length of the log at the last edge.
    log_length: usize,
}

/// A place whose value on the edge `edge` differs from its value on the edge before.
#[derive(Clone, Copy)]
struct Change {
    place: PlaceId,
    edge: u32,
    previous: ValueId,
    value: ValueId,
}

impl FlowState {
    pub fn start_scope(&mut self) {
        self.log.clear();
    }

    #[inline]
    pub fn current_value(&self, place: PlaceId) -> ValueId {
        self.slots[place].value
    }

    pub fn log_length(&self) -> usize {
        self.log.len()
    }

    fn set_value(&mut self, place: PlaceId, value: ValueId) {
        let previous = std::mem::replace(&mut self.slots[place].value, value);
        self.log.push((place, previous));
    }

    /// Calls `visit` once for each place that differs from its value when the log had `log_length` entries.
    fn visit_changes(&mut self, log_length: usize, mut visit: impl FnMut(&mut Self, PlaceId, ValueId)) {
        self.scan_count += 1;
        for index in log_length..self.log.len() {
            let (place, previous) = self.log[index];
            let slot = &mut self.slots[place];
            if std::mem::replace(&mut slot.last_scan, self.scan_count) != self.scan_count && slot.value != previous {
                visit(self, place, previous);
            }
        }
    }

    /// Gives each place the value that it had when the log had `log_length` entries.
    pub fn restore(&mut self, log_length: usize) {
        self.visit_changes(log_length, Self::set_value);
    }
}

impl Builder<'_> {
    pub fn add_place(&mut self, place: Place) -> PlaceId {
        let id = self.map.places.push(place);
        let value = self.push_value(id, ValueKind::Entry);
        self.map.values[value].may_be_unbound = true;
        self.state.slots.push(Slot { value, last_scan: 0 })
    }

    #[inline]
    fn push_value(&mut self, place: PlaceId, kind: ValueKind) -> ValueId {
        let root = self.map.values.next_idx();
        self.map.values.push(Value {
            kind,
            place,
            root,
            last_use: NO_USE,
            users: ListHead::EMPTY,
            may_be_unbound: false,
        })
    }

    /// Makes a new value the current one of `place`. The value is its own root.
    #[inline]
    pub fn define_value(&mut self, place: PlaceId, kind: ValueKind) -> ValueId {
        let value = self.push_value(place, kind);
        self.emit(Instruction::Define(value));
        self.state.set_value(place, value);
        value
    }

    /// The current value of `place`, which the next instruction reads.
    #[inline]
    pub fn use_place(&mut self, place: PlaceId) -> ValueId {
        let value = self.state.current_value(place);
        self.use_value(value);
        value
    }

    /// Adds an edge from the current block to `join`.
    pub fn add_edge(&mut self, join: &mut Join) {
        if matches!(self.map.blocks[self.block], BasicBlock::Unreachable) {
            return;
        }
        if !join.edges.is_empty() {
            let edge = join.edges.len() as u32;
            self.state.visit_changes(join.log_length, |state, place, previous| {
                join.changes.push(Change { place, edge, previous, value: state.current_value(place) });
            });
        }
        join.log_length = self.state.log_length();
        join.edges.push(self.block);
    }

    /// [`Self::enter_join`], which stays in the current block if that is the only edge of `join`.
    pub fn continue_at_join(&mut self, join: Join) {
        if join.edges[..] != [self.block] {
            self.enter_join(join);
        }
    }

    /// Starts the block that the edges of `join` lead to.
    pub fn enter_join(&mut self, mut join: Join) {
        if join.edges.is_empty() {
            self.start_block(BasicBlock::Unreachable);
            return;
        }
        self.state.restore(join.log_length);
        let first_edge = self.map.edges.len() as u32;
        self.map.edges.extend_from_slice(&join.edges);
        let block = self.start_block(BasicBlock::Join { edges: first_edge..self.map.edges.len() as u32 });
        join.changes.sort_unstable_by_key(|change| (change.place, change.edge));
        for changes in join.changes.chunk_by(|left, right| left.place == right.place) {
            self.define_phi(block, changes);
        }
    }

    fn define_phi(&mut self, block: BlockId, changes: &[Change]) {
        let first_input = self.map.phi_inputs.len();
        self.map.phi_inputs.push(PhiInput { first_edge: 0, value: changes[0].previous });
        self.map
            .phi_inputs
            .extend(changes.iter().map(|change| PhiInput { first_edge: change.edge, value: change.value }));
        let kind = ValueKind::Phi { block, first_input: first_input as u32, input_count: changes.len() as u32 + 1 };
        let mut common_root = Some(self.map.values[changes[0].previous].root);
        let mut may_be_unbound = false;
        for index in first_input..self.map.phi_inputs.len() {
            let input = self.map.phi_inputs[index].value;
            self.use_value(input);
            let value = &self.map.values[input];
            may_be_unbound |= value.may_be_unbound;
            common_root = common_root.filter(|&root| root == value.root);
        }
        let phi = self.define_value(changes[0].place, kind);
        let value = &mut self.map.values[phi];
        (value.root, value.may_be_unbound) = (common_root.unwrap_or(phi), may_be_unbound);
    }
}
