//! What is in scope at an offset.

use ghlint_semantic::{VisibleSymbol, syntax};

use super::occurrences::Occurrence;
use crate::FileAnalysis;

impl<'a> FileAnalysis<'a> {
    /// Returns the names of the variables that are visible at `offset`, innermost scope first.
    pub fn list_visible_variables(&self, offset: u32) -> Vec<&'a str> {
        let symbols = self.model.list_visible_symbols(offset).into_iter();
        symbols.filter(|symbol| matches!(symbol, VisibleSymbol::Variable { .. })).map(|symbol| symbol.name()).collect()
    }

    /// If `occurrence` is a member access, returns the names of the members that its receiver is known to have.
    pub fn list_receiver_members(&self, occurrence: &Occurrence) -> Option<Vec<&'a str>> {
        let receiver = syntax::as_member_access(self.tree, occurrence.expr?)?.object;
        Some(self.model.list_members(self.model.type_of(receiver)).iter().map(VisibleSymbol::name).collect())
    }

    /// Returns the name that the innermost function around `offset` is assigned to.
    pub fn find_enclosing_function_name(&self, offset: u32) -> Option<Occurrence> {
        let index = self.project.semantic_index(self.file);
        let scope = Some(index.scope_at(offset)).filter(|scope| scope.function().is_some())?;
        self.classify_expr(index[scope].target?)
    }
}
