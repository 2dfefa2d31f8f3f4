//! Imports, in all their spellings.

use ghlint_lexer::Span;

use super::expr::ExprId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImportId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// `import_code("path")` as a statement.
    Code,
    /// `import_code("path")` inside a comment, where the game's text scan still finds it.
    CodeInComment,
    /// `#include "path"`.
    Include,
    /// `#/path/file.src` on a line of its own: an include for the project's own preprocessor.
    Preprocessor,
    /// `#import Name from "path"`. The name is a [`crate::ExprKind::Name`].
    Module { name: ExprId },
}

/// An import with a literal path. `import_code` with any other argument is an ordinary call.
#[derive(Clone, Debug)]
pub struct Import {
    pub kind: ImportKind,
    pub span: Span,
    /// The path, without its quotes.
    pub path: Span,
    /// Spelled `//include` or `//import`: a directive to greybel and a comment to the game.
    pub is_greybel_comment: bool,
}
