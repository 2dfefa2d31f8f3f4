//! The context that the reports of this module share.

use ghlint_lexer::Span;

use crate::builder::FlatStatement;
use crate::syntax::Tree;

/// The input of the functions that turn unsupported syntax into errors.
pub(super) struct Reporter<'a> {
    pub tree: &'a Tree,
    pub statements: &'a [FlatStatement],
    pub source: &'a str,
}

impl Reporter<'_> {
    pub(super) fn text(&self, span: Span) -> &str {
        &self.source[span.range()]
    }
}
