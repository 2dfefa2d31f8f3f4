//! The blocks, statements and loop iterations that control can reach.

use ghlint_parser::{Block, ExprId, StmtId, StmtKind};

use super::SemanticModel;
use crate::use_def::{BlockId, Loop};

/// The search for an enclosing loop examines this many earlier loops, which keeps a rule linear in a very long function.
const MAX_LOOP_LOOKBEHIND: usize = 1024;

/// The rest of a block, which no path reaches.
#[derive(Clone, Copy, Debug)]
pub struct Unreachable {
    pub after: StmtId,
    pub first: StmtId,
    pub block: Block,
}

impl SemanticModel<'_> {
    #[inline]
    pub(super) fn reaches_block(&self, block: BlockId) -> bool {
        self.layout().reaches_block(&self.solution, block)
    }

    #[inline]
    pub(super) fn reaches_block_end(&self, block: BlockId) -> bool {
        self.layout().reaches_block_end(&self.solution, block)
    }

    /// Whether control may reach the basic block of `id`.
    pub fn is_reachable(&self, id: ExprId) -> bool {
        self.reaches_block(self.use_def.facts(id).block)
    }

    /// The loops whose body runs, and never starts a second iteration.
    pub fn iter_single_iteration_loops(&self) -> impl Iterator<Item = StmtId> {
        let loops = self.use_def.loops.iter();
        loops
            .filter(|candidate| self.reaches_block(candidate.header) && !self.reaches_block(candidate.latch))
            .map(|candidate| candidate.statement)
    }

    /// The innermost loop of its scope that contains `statement`.
    pub fn find_enclosing_loop(&self, statement: StmtId) -> Option<StmtId> {
        self.find_block_loop(self.use_def.block_by_statement[statement.0 as usize]).map(|candidate| candidate.statement)
    }

    /// [`Self::find_enclosing_loop`] for the statement that contains the expression `id`.
    pub fn find_expression_loop(&self, id: ExprId) -> Option<StmtId> {
        self.find_enclosing_loop(self.find_statement(id)?)
    }

    pub(super) fn find_block_loop(&self, block: BlockId) -> Option<&Loop> {
        let earlier =
            &self.use_def.loops.raw[..self.use_def.loops.raw.partition_point(|candidate| candidate.header <= block)];
        earlier.iter().rev().take(MAX_LOOP_LOOKBEHIND).find(|candidate| block < candidate.latch)
    }

    /// Whether `statement` evaluates `id` before it branches.
    pub fn is_evaluated_on_entry(&self, statement: StmtId, id: ExprId) -> bool {
        self.use_def.block_by_statement[statement.0 as usize] == self.use_def.facts(id).block
    }

    /// Whether control never passes from `statement` to the statement after it.
    pub fn is_terminator(&self, statement: StmtId) -> bool {
        match self.tree[statement].kind {
            StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue => true,
            StmtKind::Expr(expression) => self.node(expression).diverges,
            _ => false,
        }
    }

    /// The unreachable rest of each reachable block, in source order.
    pub fn find_unreachable(&self) -> Vec<Unreachable> {
        let tree = self.tree;
        let mut found = Vec::new();
        let mut visit_block = |block: Block| {
            let mut previous = None;
            for id in tree.block(block) {
                let is_reachable = self.reaches_block(self.use_def.block_by_statement[id.0 as usize]);
                if !is_reachable || previous.is_some_and(|previous| self.is_terminator(previous)) {
                    return found.extend(previous.map(|after| Unreachable { after, first: id, block }));
                }
                previous = Some(id);
            }
        };
        visit_block(tree.body());
        tree.functions().iter().for_each(|function| visit_block(function.body));
        for statement in tree.stmts() {
            match statement.kind {
                StmtKind::If { clauses, .. } => {
                    tree.clauses(clauses).iter().for_each(|clause| visit_block(clause.body))
                }
                StmtKind::While { body, .. } | StmtKind::For { body, .. } => visit_block(body),
                _ => {}
            }
        }
        found.sort_by_key(|unreachable| unreachable.first);
        found
    }
}
