//! Whether the path through one input of a phi may be infeasible, because conditions depend on each other.

use ghlint_parser::{BinaryOp, ExprId, ExprKind, StmtKind};

use super::{Guard, SemanticModel};
use crate::TypeFlags;
use crate::use_def::{BlockId, ValueId, ValueKind};

/// The conditions of this many blocks before a phi are compared with the later ones.
const MAX_REGION_BLOCK_COUNT: usize = 1024;

impl SemanticModel<'_> {
    /// Whether a condition after `phi`, on the way to the block `later`, may depend on which input `phi` took.
    ///
    /// It does if it reads a place that the branches before `phi` tested or assigned, as in `if a then x = 1` followed by
    /// `if a then print x`. The path through one input may then never reach `later`.
    pub(super) fn is_correlated(&self, phi: ValueId, later: BlockId) -> bool {
        let use_def = &self.use_def;
        let (first, last, join) = match use_def.value(phi).kind {
            ValueKind::Phi { block, .. } => (self.iter_dominators(block).nth(1).unwrap_or(block), block, block),
            ValueKind::LoopPhi { loop_id, .. } => {
                (use_def.loops[loop_id].header, use_def.loops[loop_id].latch, use_def.loops[loop_id].header)
            }
            _ => return false,
        };
        if self.is_exit_flag_correlated(join, later) {
            return true;
        }
        let place = use_def.value(phi).place;
        let is_other_place = |&read: &ExprId| use_def.value_id(read).is_some_and(|id| use_def.value(id).place != place);
        let iter_reads = |guard: Guard| {
            let source = use_def.resolve_alias(self.tree, guard.condition);
            let stored = self.iter_operands(source).take_while(move |_| source != guard.condition);
            let reads = self.iter_operands(guard.condition).chain(stored).filter(is_other_place);
            reads.filter(|&read| {
                self.resolution(read).as_builtin().is_none() || self.type_of(read).flags() != TypeFlags::FUNCTION
            })
        };
        let is_assigned = |root: ValueId| match use_def.value(root).kind {
            ValueKind::Phi { block, .. } => first < block && block <= later,
            ValueKind::LoopPhi { loop_id, .. } => first <= use_def.loops[loop_id].latch,
            _ => false,
        };
        // `x` and `locals.x` have different value numbers, and one root.
        let identify = |read| {
            let root = use_def.root(read).filter(|&root| use_def.place(root).is_variable);
            root.ok_or_else(|| self.value_number(read))
        };
        let mut later_reads = rustc_hash::FxHashSet::default();
        for (_, guard) in self.iter_block_guards(later).take_while(|&(block, _)| block > join) {
            for read in iter_reads(guard) {
                if use_def.root(read).is_some_and(is_assigned) {
                    return true;
                }
                later_reads.insert(identify(read));
            }
        }
        // The two branches of a condition are adjacent, and have the same reads.
        let region = (first.index() + 1..=last.index()).take(MAX_REGION_BLOCK_COUNT).map(BlockId::new);
        let mut previous = None;
        let mut guards = region
            .filter_map(|block| self.as_guard(block))
            .filter(|guard| previous.replace(guard.condition) != Some(guard.condition));
        !later_reads.is_empty()
            && guards.any(|guard| iter_reads(guard).any(|read| later_reads.contains(&identify(read))))
    }

    /// Whether `later` follows a `while` loop that ends on a flag which the branches that meet at `join` assign.
    fn is_exit_flag_correlated(&self, join: BlockId, later: BlockId) -> bool {
        let use_def = &self.use_def;
        let Some(enclosing) = self.find_block_loop(join).filter(|enclosing| enclosing.latch < later) else {
            return false;
        };
        let StmtKind::While { condition, .. } = self.tree[enclosing.statement].kind else { return false };
        self.iter_operands(condition).filter_map(|read| use_def.root(read)).any(|flag| {
            matches!(use_def.value(flag).kind, ValueKind::LoopPhi { back_edge, .. }
                if matches!(use_def.value(use_def.value(back_edge).root).kind, ValueKind::Phi { block, .. } if block >= join))
        })
    }

    /// Whether `edge` passes `input` to `phi` from the missing `else` of a chain of cases, whose author may know that one
    /// of its conditions always holds.
    pub(super) fn is_implicit_else(&self, phi: ValueId, input: ValueId, edge: BlockId) -> bool {
        let guard = self.iter_block_guards(edge).next().filter(|_| self.use_def.value(phi).root == phi);
        let statement = guard.and_then(|(_, guard)| Some((guard, self.find_statement(guard.condition)?)));
        let Some((guard, StmtKind::If { clauses, .. })) = statement.map(|(guard, id)| (guard, self.tree[id].kind))
        else {
            return false;
        };
        let is_last_edge = matches!(self.use_def.value(phi).kind, ValueKind::Phi { block, .. } if block == edge + 1);
        let is_in_last = |last: ExprId| self.tree[last].span.contains(self.tree[guard.condition].span);
        is_last_edge
            && (matches!(self.tree.clauses(clauses), [_, .., last] if last.condition.is_some_and(is_in_last))
                || !guard.is_positive && self.is_next_case(input, guard.condition))
    }

    /// Whether `input` is the phi after `if x == a`, and `condition`, which follows it at once, is `x == b`.
    fn is_next_case(&self, input: ValueId, condition: ExprId) -> bool {
        let get_subject = |condition| match self.tree[self.tree.skip_parentheses(condition)].kind {
            ExprKind::Binary { op: BinaryOp::Equal | BinaryOp::Isa, left, .. } => Some(left),
            _ => None,
        };
        let ValueKind::Phi { block, .. } = self.use_def.value(input).kind else { return false };
        let previous =
            self.iter_block_guards(block - 1).next().filter(|_| self.use_def.facts(condition).block == block);
        let subjects = previous.and_then(|(_, previous)| get_subject(previous.condition)).zip(get_subject(condition));
        subjects.is_some_and(|(first, second)| self.has_same_value(first, second))
    }
}
