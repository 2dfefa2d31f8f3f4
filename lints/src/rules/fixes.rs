//! Fixes that several rules offer.

use ghlint_parser::{Applicability, BinaryOp, Edit, ExprId, ExprKind, Fix, Span, text};
use ghlint_semantic::api;

use crate::context::Context;

impl Context<'_> {
    /// Returns the fix that turns `test`, if it is `value isa ..`, into a comparison of `typeof` with `type_name`.
    pub fn build_typeof_fix(&self, test: ExprId, type_name: &str) -> Option<Fix> {
        let ExprKind::Binary { op: BinaryOp::Isa, left, .. } = self.kind(test) else { return None };
        let comparison = format!(") == \"{}\"", api::find_type(type_name)?.type_of);
        let edits = [
            Edit::insert(self.span(left).start, "typeof("),
            Edit::replace(Span::new(self.span(left).end, self.span(test).end), comparison),
        ];
        let operation = self.parent_expr(test).and_then(|parent| self.as_binary(parent));
        (operation.is_none_or(|(op, ..)| op.is_logical()) && self.is_builtin_visible("typeof", test))
            .then(|| Fix::new(Applicability::Unsafe, "Compare the result of `typeof`", edits))
    }

    /// Returns the fix that quotes the name `id`, if it is a key in a map literal.
    pub fn build_quoted_key_fix(&self, id: ExprId) -> Option<Fix> {
        let following_text = &self.tree.source()[self.span(id).end as usize..];
        let is_key = following_text.trim_start_matches(text::INLINE_WHITESPACE).starts_with(':')
            && self.parent_expr(id).is_some_and(|parent| matches!(self.kind(parent), ExprKind::Map(_)));
        let quoted = is_key.then(|| format!("\"{}\"", self.text(id)))?;
        Some(Fix::new(Applicability::Unsafe, format!("Write `{quoted}`"), [Edit::replace(self.span(id), &quoted)]))
    }
}
