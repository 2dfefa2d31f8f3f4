//! The intermediate representation that the parser's passes share.
//!
//! Until its blocks are nested, a file is a list of [`FlatStatement`]s in source order. Its expressions are already in the tree.

mod flat_statement;
mod layout;
mod tree_builder;
mod unsupported;

pub(crate) use self::flat_statement::{BlockKind, FlatStatement, FlatStatementKind, Separator, StatementForm};
pub(crate) use self::layout::{MAX_ADJACENT_STATEMENTS, skip_trailing_comment, split_into_lines};
pub(crate) use self::tree_builder::{Checkpoint, TreeBuilder};
pub(crate) use self::unsupported::UnsupportedSyntax;
