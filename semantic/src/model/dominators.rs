//! The dominator tree, and the conditions that dominate an expression.

use ghlint_parser::{ExprId, StmtId};
use oxc_index::IndexVec;

use super::SemanticModel;
use crate::use_def::{BasicBlock, BlockId};

/// A query looks at this many dominating blocks, which keeps a rule linear in a very long function.
const MAX_DOMINATOR_DEPTH: usize = 1024;

/// A condition with no `and`, `or` or `not` at its top, and the result that it has on every path to some code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub condition: ExprId,
    pub is_positive: bool,
}

impl SemanticModel<'_> {
    /// The conditions whose result is fixed on every path to `id`, nearest first. An early exit counts.
    pub fn iter_guards(&self, id: ExprId) -> impl Iterator<Item = Guard> {
        self.iter_block_guards(self.use_def.facts(id).block).map(|(_, guard)| guard)
    }

    /// [`Self::iter_guards`] for the start of `statement`.
    pub fn iter_statement_guards(&self, statement: StmtId) -> impl Iterator<Item = Guard> {
        self.iter_block_guards(self.use_def.block_by_statement[statement.0 as usize]).map(|(_, guard)| guard)
    }

    pub(super) fn iter_block_guards(&self, block: BlockId) -> impl Iterator<Item = (BlockId, Guard)> {
        self.iter_dominators(block).filter_map(|block| Some((block, self.as_guard(block)?)))
    }

    pub(super) fn as_guard(&self, block: BlockId) -> Option<Guard> {
        match self.use_def.blocks[block] {
            BasicBlock::Branch { condition, is_positive, .. } if !self.is_assignment_target(condition) => {
                Some(Guard { condition, is_positive })
            }
            _ => None,
        }
    }

    /// Whether every path to `later` evaluates `earlier` first. Both are in one scope.
    pub fn dominates(&self, earlier: ExprId, later: ExprId) -> bool {
        let block = self.use_def.facts(earlier).block;
        let mut dominators = self.iter_dominators(self.use_def.facts(later).block).skip_while(|&other| other > block);
        earlier < later && dominators.next() == Some(block)
    }

    /// Whether no condition and no loop decides if `id` is evaluated, in its scope.
    pub fn is_unconditional(&self, id: ExprId) -> bool {
        let mut dominators = self.iter_dominators(self.use_def.facts(id).block);
        dominators
            .all(|block| !matches!(self.use_def.blocks[block], BasicBlock::Branch { .. } | BasicBlock::Unreachable))
    }

    pub(super) fn iter_dominators(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let dominators = self.dominators.get_or_init(|| self.compute_dominators());
        std::iter::successors(Some(block), |&block| dominators[block]).take(MAX_DOMINATOR_DEPTH)
    }

    /// The immediate dominator of each block, over the edges that are reachable.
    fn compute_dominators(&self) -> IndexVec<BlockId, Option<BlockId>> {
        let mut dominators: IndexVec<BlockId, Option<BlockId>> = IndexVec::with_capacity(self.use_def.blocks.len());
        for block in &self.use_def.blocks {
            let intersect = |mut left: BlockId, mut right: BlockId| {
                while left != right {
                    let later = if left > right { &mut left } else { &mut right };
                    *later = dominators[*later]?;
                }
                Some(left)
            };
            let dominator = match block {
                BasicBlock::Start | BasicBlock::Unreachable => None,
                BasicBlock::Branch { predecessor, .. } => Some(*predecessor),
                BasicBlock::Join { edges } => {
                    let mut edges =
                        self.use_def.edges(edges).iter().rev().copied().filter(|&edge| self.reaches_block_end(edge));
                    edges.next().and_then(|last| edges.try_fold(last, intersect))
                }
            };
            dominators.push(dominator);
        }
        dominators
    }
}
