//! Parses GreyScript into a syntax tree and typed syntax errors. Parsing always returns a tree.
//!
//! Like the game's compiler, the parser works on one logical line at a time. The modules are listed in the order of
//! the data flow, and each depends only on modules above it.
//!
//! | Module | Job |
//! | --- | --- |
//! | `source` | edits, and queries on the source text |
//! | `syntax` | the tree and its errors: the output |
//! | `builder` | a tree under construction, and the flat list of statements that the passes share |
//! | `grammar` | tokens to flat statements, for lines that parse |
//! | `recovery` | diagnoses and repairs a line that does not parse |
//! | `dialect` | reports what the grammar accepts and the game rejects |
//! | `blocks` | one-line `if`s, unbalanced blocks, and the nesting of statements |
//! | `parse` | runs these passes |
//!
//! A new syntax error is a variant of [`SyntaxErrorKind`], a function in `recovery/diagnosers` and a rule in `lints`.

// This crate does no I/O; `clippy.toml` lists what that excludes.
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod blocks;
mod builder;
mod dialect;
mod grammar;
mod one_line_if_expander;
mod parse;
mod recovery;
mod source;
mod syntax;

pub use ghlint_lexer::{Span, TokenKind, Tokens, is_name_character, keywords, tokenize};
pub use one_line_if_expander::OneLineIfExpander;
pub use parse::parse;
pub use source::{Applicability, Edit, Fix, text, typography};
pub use syntax::{
    Assumption, BinaryOp, Block, Clause, Clauses, Expr, ExprId, ExprKind, ExprList, Function, FunctionId, IfForm,
    Import, ImportId, ImportKind, MAX_NESTING, Parameter, SliceBounds, Stmt, StmtId, StmtKind, Symbol, SyntaxError,
    SyntaxErrorKind, Tree, UnaryOp,
};
