//! Formats GreyScript source text.
//!
//! The formatter copies the tokens and comments of a file in order, and chooses the whitespace between them. It works
//! on one *logical line* at a time: the tokens up to the line break or `;` that ends a statement or a block header.
//!
//! - [`logical_line`] splits the tokens into logical lines and decides the spacing within each.
//! - [`writer`] writes indentation, blank lines and the comments between logical lines.
//! - [`wrapping`] turns a logical line that is too wide, or that spans lines, into a [`document`] to print.
//! - [`regions`] and [`misleading`] find the layout that has to stay, because a tool or a lint rule reads it.
//! - [`equivalence`] checks that the result has the same syntax tree and the same comments.

// This crate does no I/O; `clippy.toml` lists what that excludes.
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod document;
mod equivalence;
mod logical_line;
mod misleading;
mod output;
mod regions;
mod wrapping;
mod writer;

use std::ops::RangeInclusive;

use ghlint_parser::text::{MAX_FILE_CHARACTERS, exceeds_size_limit};
use ghlint_parser::{ExprKind, Span, SyntaxError, Tree, parse};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IndentStyle {
    #[default]
    Space,
    Tab,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatOptions {
    pub indent_style: IndentStyle,
    /// The columns of one indentation level, which is also the width of a tab. In [`Self::INDENT_WIDTH_RANGE`].
    pub indent_width: u8,
    /// The column after which a line is wrapped. In [`Self::LINE_WIDTH_RANGE`].
    pub line_width: u16,
    /// Whether the syntax that only greybel accepts is valid.
    pub allows_greybel: bool,
}

impl FormatOptions {
    pub const INDENT_WIDTH_RANGE: RangeInclusive<u8> = 2..=8;
    pub const LINE_WIDTH_RANGE: RangeInclusive<u16> = 40..=1000;
}

impl Default for FormatOptions {
    fn default() -> Self {
        Self { indent_style: IndentStyle::Space, indent_width: 4, line_width: 120, allows_greybel: false }
    }
}

/// The reason why a file is not formatted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    /// The file does not compile, or it compiles to something other than what its text says.
    #[error("syntax error: {message}")]
    Syntax { span: Span, message: String },
    #[error("the result would exceed the game's limit of {MAX_FILE_CHARACTERS} characters")]
    SizeLimit,
    /// A defect of the formatter, caught before it reached the file.
    #[error(
        "the result would have a different syntax tree. This is a bug in ghlint; put `// ghlint: format off` and \
         `// ghlint: format on` around the statement"
    )]
    NotEquivalent { span: Span },
}

impl FormatError {
    /// The source range that causes the error, unless the whole file does.
    pub fn span(&self) -> Option<Span> {
        match self {
            Self::Syntax { span, .. } | Self::NotEquivalent { span } => Some(*span),
            Self::SizeLimit => None,
        }
    }
}

/// Returns the tree of the formatted text, or `None` if `tree` is formatted already.
pub fn format_tree(tree: &Tree, options: &FormatOptions) -> Result<Option<Tree>, FormatError> {
    if let Some(error) = find_syntax_error(tree, options) {
        return Err(FormatError::Syntax { span: error.span, message: error.message.clone() });
    }
    if let Some(span) = find_incomplete_directive(tree) {
        return Err(FormatError::Syntax { span, message: format!("`{}` has no argument", tree.text(span).trim_end()) });
    }
    let text = writer::write_file(tree, options)?;
    if text == tree.source() {
        return Ok(None);
    }
    if exceeds_size_limit(&text) && !exceeds_size_limit(tree.source()) {
        return Err(FormatError::SizeLimit);
    }
    let formatted = parse(text);
    let difference = equivalence::find_difference(tree, &formatted);
    match difference.or_else(|| find_syntax_error(&formatted, options).map(|_| Span::at(0))) {
        Some(span) => Err(FormatError::NotEquivalent { span }),
        None => Ok(Some(formatted)),
    }
}

/// A warning of the parser counts too: it marks a token that the compiler drops or attaches to another statement.
fn find_syntax_error<'a>(tree: &'a Tree, options: &FormatOptions) -> Option<&'a SyntaxError> {
    tree.errors().iter().find(|error| !(error.is_greybel && options.allows_greybel)).or(tree.warnings().first())
}

/// Finds an `#envar` or an `#inject` without its argument. The parser accepts it, and it absorbs the spaces after it.
fn find_incomplete_directive(tree: &Tree) -> Option<Span> {
    let directives = tree.exprs().iter().filter(|expression| expression.kind == ExprKind::Directive);
    directives.map(|directive| directive.span).find(|&span| matches!(tree.text(span).trim_end(), "#envar" | "#inject"))
}
