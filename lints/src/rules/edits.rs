//! Edits of whole statements and of operators.

use crate::rules::prelude::*;

impl Context<'_> {
    /// The line break and indentation that start a new line like the one of `statement`, if it starts its line.
    pub fn build_line_break(&self, statement: StmtId) -> Option<String> {
        let source = self.tree.source();
        let indentation = text::find_indentation(source, self.tree[statement].span.start)?;
        Some(format!("{}{}", text::detect_line_ending(source), self.tree.text(indentation)))
    }

    /// Whether no other code is on the first and the last line of `statement`.
    pub fn is_alone_on_line(&self, statement: StmtId) -> bool {
        let (source, span) = (self.tree.source(), self.tree[statement].span);
        let rest = source[span.end as usize..].trim_start_matches(text::INLINE_WHITESPACE);
        text::find_indentation(source, span.start).is_some()
            && (rest.is_empty() || rest.starts_with(['\r', '\n']) || rest.starts_with("//"))
    }

    /// Deletes `statement`, unless it shares its line.
    pub fn delete_statement(&self, statement: StmtId) -> Option<Edit> {
        self.is_alone_on_line(statement).then(|| text::delete_with_line(self.tree.source(), self.tree[statement].span))
    }

    /// Replaces the `and` or `or` that follows `operand` with `op`.
    pub fn replace_logical_operator(&self, operand: ExprId, op: BinaryOp) -> Option<Edit> {
        let source = self.tree.source();
        let rest = source[self.span(operand).end as usize..].trim_start();
        let word = ["and", "or"].into_iter().find(|word| rest.starts_with(word))?;
        let start = (source.len() - rest.len()) as u32;
        Some(Edit::replace(Span::new(start, start + word.len() as u32), op.as_str()))
    }

    /// The operands of the whole chain of `op` that starts with the operation `id`.
    pub fn list_chain_operands(&self, id: ExprId, op: BinaryOp) -> Vec<ExprId> {
        let get_longer_chain = |&id: &ExprId| match self.model.parent(id) {
            Parent::Expr(parent)
                if self.as_binary(parent).is_some_and(|(other, left, _)| other == op && left == id) =>
            {
                Some(parent)
            }
            _ => None,
        };
        self.flatten_operands(std::iter::successors(Some(id), get_longer_chain).last().unwrap_or(id), op)
    }
}
