//! Compares code fragments.

use ghlint_parser::{ExprId, ExprKind, Span, TokenKind, Tokens, tokenize};

use super::Context;

/// Spans are not tokenized if one is this much longer than twice the other, so that comparing many small spans with
/// one large span takes linear time.
const MAX_EXTRA_BYTES: usize = 200;

impl Context<'_> {
    /// Whether `a` and `b` have the same source text, whitespace included.
    pub fn has_equal_text(&self, a: ExprId, b: ExprId) -> bool {
        self.text(a) == self.text(b)
    }

    /// Whether `a` and `b` have the same syntax tree, apart from parentheses. Unlike a value number, it is exact,
    /// and it applies to the target of an assignment.
    pub fn has_equal_structure(&self, a: ExprId, b: ExprId) -> bool {
        let describe_node = |id: ExprId| {
            let (label, operand_count) = match self.kind(id) {
                ExprKind::Parenthesized(_) => return None,
                ExprKind::Binary { op, .. } => (op.as_str(), 2),
                ExprKind::Unary { op, .. } => ("", op as usize),
                ExprKind::Index { .. } => ("", 2),
                ExprKind::Slice { bounds, .. } => {
                    let [from, to] = bounds.get().map(|bound| usize::from(bound.is_some()));
                    ("", 2 * from + to)
                }
                ExprKind::List(operands) | ExprKind::Map(operands) | ExprKind::Call { arguments: operands, .. } => {
                    ("", self.tree.list(operands).len())
                }
                _ => (self.name(id), 0),
            };
            Some((std::mem::discriminant(&self.kind(id)), label, operand_count))
        };
        let iter_nodes = |id| self.model.iter_operands(id).filter_map(describe_node);
        iter_nodes(a).eq(iter_nodes(b))
    }

    /// Whether the code in `a` and `b` differs only in whitespace, empty lines and comments.
    pub fn has_equal_tokens(&self, a: Span, b: Span) -> bool {
        let iter_tokens = |span| {
            let code = self.tree.text(span);
            let Tokens { kinds, spans, .. } = tokenize(code);
            kinds.into_iter().zip(spans).map(move |(kind, span)| (kind != TokenKind::Eol).then(|| &code[span.range()]))
        };
        let (a_length, b_length) = (a.range().len(), b.range().len());
        a_length.abs_diff(b_length) <= MAX_EXTRA_BYTES + a_length.min(b_length) && iter_tokens(a).eq(iter_tokens(b))
    }
}
