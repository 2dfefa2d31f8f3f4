//! The code that a flag variable with a constant value disables.

use ghlint_parser::{BinaryOp, ExprId, ExprKind, Span, StmtKind, UnaryOp};

use super::SemanticModel;
use crate::use_def::{BasicBlock, Parent, ValueKind};
use crate::{Markers, TypeFlags};

impl SemanticModel<'_> {
    /// The branches, and the rests of `and` and `or`, that need a flag variable to have a value that it never has.
    pub fn find_statically_false_ranges(&self) -> Vec<Span> {
        let branches = self.use_def.blocks.iter().filter_map(|block| match *block {
            BasicBlock::Branch { condition, is_positive, .. } => Some((condition, is_positive)),
            _ => None,
        });
        let impossible =
            branches.filter(|&(condition, is_positive)| self.as_constant_flag(condition) == Some(!is_positive));
        let mut ranges = Vec::new();
        impossible
            .for_each(|(condition, is_positive)| self.collect_guarded_ranges(condition, !is_positive, &mut ranges));
        ranges
    }

    /// The truth of a variable that its own scope has assigned a constant, or that contains a list which stays empty.
    fn as_constant_flag(&self, id: ExprId) -> Option<bool> {
        let value = self.use_def.value_id(id).filter(|_| matches!(self.tree[id].kind, ExprKind::Name(_)))?;
        let ty = self.type_of(id);
        if self.may_call(id) || self.is_assignment_target(id) {
            return None;
        }
        if ty.is(TypeFlags::LIST) && self.find_fixed_length(ty) == Some(0) {
            return Some(false);
        }
        let is_assigned_in_scope =
            matches!(self.use_def.value(self.use_def.value(value).root).kind, ValueKind::Assignment { .. });
        match ty.flags() {
            _ if !is_assigned_in_scope || self.value_type(value).markers().contains(Markers::UNBOUND) => None,
            TypeFlags::ZERO | TypeFlags::NULL => Some(false),
            TypeFlags::ONE => Some(true),
            _ => None,
        }
    }

    /// Collects the code that does not run because `condition` is always `truth`.
    fn collect_guarded_ranges(&self, mut condition: ExprId, mut truth: bool, ranges: &mut Vec<Span>) {
        let tree = self.tree;
        while let Parent::Expr(parent) = self.parent(condition) {
            match tree[parent].kind {
                ExprKind::Parenthesized(_) => {}
                ExprKind::Unary { op: UnaryOp::Not, .. } => truth = !truth,
                ExprKind::Binary { op, left, right } if op.is_logical() && truth == (op == BinaryOp::Or) => {
                    ranges.extend((left == condition).then(|| tree[right].span));
                }
                _ => return,
            }
            condition = parent;
        }
        if let Parent::Stmt(statement) = self.parent(condition)
            && let StmtKind::If { clauses, .. } = tree[statement].kind
        {
            let clauses = tree.clauses(clauses);
            let position = clauses.partition_point(|clause| clause.condition.is_some_and(|other| other < condition));
            let skipped = if truth { &clauses[position + 1..] } else { &clauses[position..=position] };
            ranges.extend(
                skipped.iter().filter(|clause| !clause.body.is_empty()).map(|clause| tree.block_span(clause.body)),
            );
        }
    }
}
