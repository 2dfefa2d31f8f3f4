//! Whether evaluating an expression has an effect.

use ghlint_parser::{ExprId, ExprKind, FunctionId, StmtKind};

use super::SemanticModel;
use crate::api::Tags;
use crate::{Callee, syntax};

/// A function that calls deeper than this, or has more statements, counts as impure.
const MAX_CALL_DEPTH: u32 = 2;
const MAX_STATEMENT_COUNT: u32 = 24;

impl SemanticModel<'_> {
    /// Whether evaluating `id` has no effect and, repeated at once, the same result.
    ///
    /// A name or a member of unknown type counts as data, although it may contain a function.
    pub fn is_pure(&self, id: ExprId) -> bool {
        self.is_pure_at_depth(self, id, 0)
    }

    fn is_pure_at_depth(&self, models: &Self, id: ExprId, depth: u32) -> bool {
        self.iter_operands(id).all(|operand| {
            let is_pure_callee = |callee| match callee {
                Callee::Builtin(builtin) => {
                    builtin.get().tags.contains(Tags::PURE) && !builtin.get().tags.contains(Tags::VOLATILE)
                }
                Callee::Function(file, function) => {
                    depth < MAX_CALL_DEPTH
                        && self.callee(operand).is_some()
                        && models.for_file(file).is_pure_function(models, function, depth + 1)
                }
            };
            self.tree[operand].kind != ExprKind::Error
                && !self.has_unknown_callee(operand)
                && self.iter_callees(operand).all(is_pure_callee)
        })
    }

    fn is_pure_function(&self, models: &Self, function: FunctionId, depth: u32) -> bool {
        let (tree, body) = (self.tree, self.tree[function].body);
        body.end - body.start <= MAX_STATEMENT_COUNT
            && syntax::iter_scope_statements(tree, body).all(|statement| {
                let mut is_pure = match statement.kind {
                    StmtKind::Assign { target, .. } => matches!(tree[target].kind, ExprKind::Name(_)),
                    StmtKind::Import(_) => false,
                    _ => true,
                };
                tree.visit_exprs(statement.kind, |id| is_pure = is_pure && self.is_pure_at_depth(models, id, depth));
                is_pure
            })
    }
}
