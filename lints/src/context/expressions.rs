//! Accessors and syntactic patterns of expressions.

use ghlint_parser::{BinaryOp, Expr, ExprId, ExprKind, Span, UnaryOp, text};
use ghlint_semantic::{ScopeId, syntax};

use super::Context;

/// `get_sibling_operands` ignores longer chains, so that calling it for every operand takes linear time.
const MAX_CHAIN_DEPTH: usize = 16;
const MAX_CHAIN_BYTES: usize = 800;

impl<'a> Context<'a> {
    pub fn kind(&self, id: ExprId) -> ExprKind {
        self.tree[id].kind
    }

    pub fn span(&self, id: ExprId) -> Span {
        self.tree[id].span
    }

    pub fn text(&self, id: ExprId) -> &'a str {
        self.tree.text(self.tree[id].span)
    }

    /// The member name if `id` is a member access, else the text of `id`.
    pub fn name(&self, id: ExprId) -> &'a str {
        self.tree.text(self.tree.name_span(id))
    }

    /// The innermost scope that contains `id`.
    pub fn scope(&self, id: ExprId) -> ScopeId {
        self.model.scope(id)
    }

    /// Returns the text of `id`, truncated for a message. Truncated text ends before its first string literal, since
    /// a partial password could not be redacted.
    pub fn quote_code(&self, id: ExprId) -> String {
        let code = self.text(id);
        match (text::truncate_code(code), code.find('"')) {
            (truncated, Some(quote)) if truncated != code && quote < truncated.len() => format!("{}…", &code[..quote]),
            (truncated, _) => truncated,
        }
    }

    /// Whether `id` is `null`, a boolean, a string, or a number with an optional sign.
    pub fn is_literal(&self, id: ExprId) -> bool {
        matches!(self.kind(id), ExprKind::Null | ExprKind::Bool(_) | ExprKind::String)
            || syntax::is_number(self.tree, id)
    }

    /// Returns the operator and operands of `id`, ignoring parentheses around it.
    pub fn as_binary(&self, id: ExprId) -> Option<(BinaryOp, ExprId, ExprId)> {
        match self.kind(self.tree.skip_parentheses(id)) {
            ExprKind::Binary { op, left, right } => Some((op, left, right)),
            _ => None,
        }
    }

    /// Iterates from right to left over the operands of the chain `a op b op c`. Any other `id` is its own operand.
    pub fn iter_operands_reversed(&self, id: ExprId, op: BinaryOp) -> impl Iterator<Item = ExprId> + use<'a> {
        let (tree, mut rest) = (self.tree, Some(id));
        std::iter::from_fn(move || match tree[rest?].kind {
            ExprKind::Binary { op: actual_op, left, right } if actual_op == op => {
                rest = Some(left);
                Some(right)
            }
            _ => rest.take(),
        })
    }

    /// Returns the operands of the chain `a op b op c`, in source order.
    pub fn flatten_operands(&self, id: ExprId, op: BinaryOp) -> Vec<ExprId> {
        let mut operands: Vec<_> = self.iter_operands_reversed(id, op).collect();
        operands.reverse();
        operands
    }

    /// Returns the other operands of the `and` or `or` chain that contains `id`, without their parentheses.
    pub fn get_sibling_operands(&self, id: ExprId) -> Vec<ExprId> {
        let get_binary_parent = |id| self.parent_expr(id).and_then(|parent| Some((parent, self.as_binary(parent)?.0)));
        let Some((parent, op)) = get_binary_parent(id).filter(|(_, op)| op.is_logical()) else { return Vec::new() };
        let ancestors = std::iter::successors(Some(parent), |&id| {
            get_binary_parent(id).and_then(|(parent, parent_op)| (parent_op == op).then_some(parent))
        });
        let chain = ancestors.take(MAX_CHAIN_DEPTH).last().filter(|&chain| self.text(chain).len() < MAX_CHAIN_BYTES);
        let operands = chain.into_iter().flat_map(|chain| self.flatten_operands(chain, op));
        operands.map(|operand| self.tree.skip_parentheses(operand)).filter(|&operand| operand != id).collect()
    }

    /// Whether `test` is `subject` or `not subject`.
    pub fn is_truthiness_test(&self, test: ExprId, subject: ExprId) -> bool {
        self.has_equal_text(syntax::as_unary_operand(self.tree, test, UnaryOp::Not).unwrap_or(test), subject)
    }

    /// Iterates over the expressions within `span`, children before parents.
    pub fn iter_exprs_in(&self, span: Span) -> impl Iterator<Item = (ExprId, &'a Expr)> + use<'a> {
        let exprs = self.tree.exprs();
        let first = exprs.partition_point(|expr| expr.span.end <= span.start);
        let later = (first as u32..).map(ExprId).zip(&exprs[first..]);
        later.take_while(move |(_, expr)| expr.span.end <= span.end).filter(move |(_, expr)| span.contains(expr.span))
    }
}
