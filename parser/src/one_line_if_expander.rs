//! Rewrites one-line `if`s as blocks.

use crate::builder::{FlatStatement, split_into_lines};
use crate::parse::run_passes;
use crate::source::Edit;
use crate::syntax::{StmtId, Tree};

/// Builds the edits that expand the one-line `if`s of one tree.
///
/// A tree does not keep its flat statements, so [`Self::new`] parses the file again. Use one expander for each file.
pub struct OneLineIfExpander<'a> {
    tree: &'a Tree,
    statements: Vec<FlatStatement>,
}

impl<'a> OneLineIfExpander<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, statements: run_passes(tree.source()).map(|(_, statements)| statements).unwrap_or_default() }
    }

    /// The edits that turn the one-line `if` `id` into a block with the same behaviour.
    pub fn build_edits(&self, id: StmtId) -> Vec<Edit> {
        let offset = self.tree[id].span.start;
        let header =
            self.statements.partition_point(|statement| statement.span.start < offset || statement.span.end == offset);
        split_into_lines(&self.statements, self.tree.source(), header..find_block_end(&self.statements, header))
    }
}

/// The index after the end of the block that opens at `start`.
fn find_block_end(statements: &[FlatStatement], start: usize) -> usize {
    let mut depth = 0;
    let length = statements[start..].iter().position(|statement| {
        depth += statement.depth_change();
        depth <= 0
    });
    length.map_or(statements.len(), |length| start + length + 1)
}
