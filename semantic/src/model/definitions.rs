//! Which assignments reach a read, and which reads an assignment reaches.

use ghlint_parser::{ExprId, ExprKind, StmtKind};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::SemanticModel;
use crate::use_def::{BlockId, Instruction, LoopId, ValueId, ValueKind};
use crate::{Markers, TypeFlags};

/// A walk over the values of one variable stops after this many.
const MAX_VALUE_COUNT: usize = 64;
const MAX_GUARD_COUNT: usize = 32;
const MAX_READ_COUNT: usize = 64;

struct UnboundSearch {
    read: ExprId,
    seen: FxHashSet<ValueId>,
}

impl SemanticModel<'_> {
    /// The last reads in its scope of the SSA value that `id` reads or defines.
    pub fn iter_reads(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        self.use_def.root(id).into_iter().flat_map(|root| self.use_def.iter_uses(root)).take(MAX_READ_COUNT)
    }

    /// Whether a read in its own scope may get `value`, other than to compute a value of the variable that is not live.
    /// A value that flows into very many others counts as live.
    pub fn is_live(&self, value: ValueId) -> bool {
        let use_def = &*self.use_def;
        let (mut values, mut index) = (SmallVec::<_, 16>::from([value]), 0);
        while let Some(&value) = values.get(index) {
            for user in use_def.iter_value_users(value) {
                let successor = match use_def.instructions[user as usize] {
                    Instruction::Define(successor) => Some(successor),
                    Instruction::Evaluate(read) => self.find_update(read),
                    Instruction::EndLoop(id) => use_def.find_loop_phi(id, use_def.value(value).place),
                    _ => None,
                };
                match successor {
                    Some(successor) if values.contains(&successor) => {}
                    Some(successor) if values.len() < MAX_VALUE_COUNT => values.push(successor),
                    _ => return true,
                }
            }
            index += 1;
        }
        false
    }

    /// The value that `n = n + 1` defines, where `read` is the left operand.
    fn find_update(&self, read: ExprId) -> Option<ValueId> {
        let crate::use_def::Parent::Expr(operation) = self.parent(read) else { return None };
        let crate::use_def::Parent::Stmt(statement) = self.parent(operation) else { return None };
        let StmtKind::Assign { target, op: None, .. } = self.tree[statement].kind else { return None };
        let is_update = matches!(self.tree[operation].kind, ExprKind::Binary { left, .. } if left == read)
            && matches!(self.tree[target].kind, ExprKind::Name(_))
            && self.tree[target].kind == self.tree[read].kind;
        self.use_def.value_id(target).filter(|_| is_update)
    }

    /// The roots that the phi `id` merges. Other values have none.
    fn iter_inputs(&self, id: ValueId) -> impl Iterator<Item = ValueId> {
        let loop_inputs = match self.use_def.value(id).kind {
            ValueKind::LoopPhi { entry, back_edge, .. } => Some([entry, back_edge]),
            _ => None,
        };
        let inputs = self.use_def.iter_phi_inputs(id).map(|(input, _)| input).chain(loop_inputs.into_iter().flatten());
        inputs.map(|input| self.use_def.value(input).root)
    }

    /// `root` and the roots that flow into it through phis, or `None` if there are too many.
    pub fn list_reaching_values(&self, root: ValueId) -> Option<Vec<ValueId>> {
        let mut values = vec![root];
        let mut index = 0;
        while let Some(&value) = values.get(index) {
            for input in self.iter_inputs(value) {
                if values.len() == MAX_VALUE_COUNT {
                    return None;
                }
                if !values.contains(&input) {
                    values.push(input);
                }
            }
            index += 1;
        }
        Some(values)
    }

    /// Whether a path reaches `read` with its variable unassigned, even if each loop on the way runs at least once.
    ///
    /// A path that takes a branch which the types or an earlier condition exclude does not count.
    pub fn is_unbound_after_loops(&self, read: ExprId) -> bool {
        let mut search = UnboundSearch { read, seen: FxHashSet::default() };
        self.use_def.value_id(read).is_some_and(|value| self.has_unbound_path(value, &[], &mut search))
    }

    /// `iterated_loops` are those whose back edge the path has taken.
    fn has_unbound_path(&self, id: ValueId, iterated_loops: &[LoopId], search: &mut UnboundSearch) -> bool {
        let kind = self.use_def.value(id).kind;
        if let ValueKind::LoopPhi { loop_id, entry, .. } = kind
            && let Some(position) = iterated_loops.iter().position(|&other| other == loop_id)
        {
            return self.has_unbound_path(entry, &iterated_loops[..position], search);
        }
        let is_unbound = |id| {
            self.use_def.value(id).kind == ValueKind::Entry || self.value_type(id).markers().contains(Markers::UNBOUND)
        };
        if !is_unbound(id) || search.seen.len() == MAX_VALUE_COUNT || !search.seen.insert(id) {
            return false;
        }
        match kind {
            ValueKind::Entry => true,
            ValueKind::Narrowed { input, .. } => self.has_unbound_path(input, iterated_loops, search),
            ValueKind::Phi { .. } => {
                let is_partial = !self.use_def.iter_phi_inputs(id).all(|(input, _)| is_unbound(input));
                !(is_partial && self.is_correlated(id, self.use_def.facts(search.read).block))
                    && self.use_def.iter_phi_inputs(id).any(|(input, edges)| {
                        edges.iter().take(MAX_VALUE_COUNT).any(|&edge| self.is_feasible(edge))
                            && self.has_unbound_path(input, iterated_loops, search)
                    })
            }
            ValueKind::LoopPhi { loop_id, back_edge, .. } => {
                self.has_unbound_path(back_edge, &[iterated_loops, &[loop_id]].concat(), search)
            }
            ValueKind::Parameter(_) | ValueKind::Assignment { .. } => false,
        }
    }

    /// Whether `read` is a counter, an accumulator or an element of a list literal. Its author knows its values, as in
    /// `if index == 0` or `if score > best`.
    fn is_loop_state(&self, read: ExprId) -> bool {
        self.use_def.root(read).is_some_and(|root| match self.use_def.value(root).kind {
            ValueKind::LoopPhi { .. } => true,
            ValueKind::Entry => crate::names::is_loop_counter(self.tree.text(self.tree[read].span)),
            _ => self.find_iterated_sequence(read).is_some_and(|sequence| {
                self.type_of(read).is(TypeFlags::NUMBER) || self.find_fixed_length(self.type_of(sequence)).is_some()
            }),
        })
    }

    /// The sequence of the `for` loop that assigned the value of `read`.
    pub fn find_iterated_sequence(&self, read: ExprId) -> Option<ExprId> {
        let ValueKind::Assignment { target, source: None, .. } = self.use_def.value(self.use_def.root(read)?).kind
        else {
            return None;
        };
        let StmtKind::For { sequence, .. } = self.tree[self.find_statement(target)?].kind else { return None };
        Some(sequence)
    }

    /// Whether control reaches the end of `block`, and its nearest guard agrees with its type and the earlier guards.
    fn is_feasible(&self, block: BlockId) -> bool {
        let mut guards = self.iter_block_guards(block).map(|(_, guard)| guard).take(MAX_GUARD_COUNT);
        self.reaches_block_end(block)
            && guards.next().is_none_or(|nearest| {
                let flags = self.type_of(nearest.condition).flags();
                flags.may_be(if nearest.is_positive { !TypeFlags::ALWAYS_FALSY } else { TypeFlags::MAYBE_FALSY })
                    && !self.iter_operands(nearest.condition).any(|read| self.is_loop_state(read))
                    && !guards.any(|guard| {
                        guard.is_positive != nearest.is_positive
                            && self.has_same_value(guard.condition, nearest.condition)
                    })
            })
    }
}
