//! Finds the parent of an expression.

use ghlint_parser::{ExprId, ExprKind, StmtKind};
use ghlint_semantic::use_def::Parent;

use super::Context;

impl Context<'_> {
    /// The node that contains `id`, skipping parentheses.
    pub fn parent(&self, mut id: ExprId) -> Parent {
        loop {
            match self.model.parent(id) {
                Parent::Expr(parent) if matches!(self.kind(parent), ExprKind::Parenthesized(_)) => id = parent,
                parent => return parent,
            }
        }
    }

    pub fn parent_expr(&self, id: ExprId) -> Option<ExprId> {
        if let Parent::Expr(parent) = self.parent(id) { Some(parent) } else { None }
    }

    pub fn parent_stmt(&self, id: ExprId) -> Option<StmtKind> {
        if let Parent::Stmt(parent) = self.parent(id) { Some(self.tree[parent].kind) } else { None }
    }

    /// Whether `id` is a whole statement, so that its value is discarded.
    pub fn is_expression_statement(&self, id: ExprId) -> bool {
        matches!(self.parent_stmt(id), Some(StmtKind::Expr(_)))
    }

    /// Returns `target` if `id` is the value in `target = value`.
    pub fn get_assignment_target(&self, id: ExprId) -> Option<ExprId> {
        match self.parent_stmt(id)? {
            StmtKind::Assign { target, .. } if target != id => Some(target),
            _ => None,
        }
    }
}
