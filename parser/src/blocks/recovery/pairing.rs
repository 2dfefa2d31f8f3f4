//! Pairs headers with ends, and can resume at any earlier statement after an edit.
//!
//! The statements form a gap buffer: `paired` precedes the cursor and `pending` follows it. An edit moves the cursor
//! back to its index and undoes the pairing steps in between, so its cost is that distance, not the file's length.

use std::collections::VecDeque;

use crate::builder::{BlockKind, FlatStatement, FlatStatementKind};

#[derive(Clone, Copy)]
pub(super) struct OpenBlock {
    pub block: BlockKind,
    /// The index of the block's header.
    pub header: usize,
    pub has_else: bool,
    /// The header of an inner block that, by its indentation, consumed this block's end.
    pub unclosed_inner_block: Option<usize>,
}

/// The state before one step. A step changes at most the two innermost open blocks.
struct UndoRecord {
    unchanged_depth: usize,
    innermost: [Option<OpenBlock>; 2],
    overindented_count: usize,
}

pub(super) struct Pairing<'a> {
    source: &'a str,
    paired: Vec<FlatStatement>,
    pending: VecDeque<FlatStatement>,
    /// One record for each statement of `paired`.
    undo_log: Vec<UndoRecord>,
    /// The blocks that are open at the cursor, innermost last.
    pub open: Vec<OpenBlock>,
    /// The paired ends that are indented more than their headers, as (header, end).
    pub overindented_ends: Vec<(usize, usize)>,
    /// The count of headers minus the count of ends in the whole file, by `BlockKind`.
    unclosed_counts: [i32; 4],
    /// How many steps have been undone in total.
    pub undone_count: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(source: &'a str, statements: Vec<FlatStatement>) -> Self {
        let mut pairing = Self {
            source,
            paired: Vec::new(),
            pending: VecDeque::new(),
            undo_log: Vec::new(),
            open: Vec::new(),
            overindented_ends: Vec::new(),
            unclosed_counts: [0; 4],
            undone_count: 0,
        };
        pairing.splice(0, 0, &statements);
        pairing
    }

    pub fn into_statements(mut self) -> Vec<FlatStatement> {
        self.paired.extend(self.pending);
        self.paired
    }

    pub fn paired(&self) -> &[FlatStatement] {
        &self.paired
    }

    /// The index of the first statement that is not paired yet.
    pub fn cursor(&self) -> usize {
        self.paired.len()
    }

    pub fn get(&self, index: usize) -> Option<FlatStatement> {
        self.paired.get(index).or_else(|| self.pending.get(index - self.cursor())).copied()
    }

    pub fn count_unclosed_blocks(&self, block: BlockKind) -> i32 {
        self.unclosed_counts[block as usize]
    }

    /// Pairs the statement at the cursor and advances. Returns false at the end of the file or at a mismatch.
    pub fn pair_next(&mut self) -> bool {
        let (Some(&statement), innermost_block) = (self.pending.front(), self.open.last().copied()) else {
            return false;
        };
        let is_match = match statement.kind {
            FlatStatementKind::End(block) => {
                innermost_block.is_some_and(|innermost_block| block == Some(innermost_block.block))
            }
            _ if statement.is_clause() => innermost_block
                .is_some_and(|innermost_block| innermost_block.block == BlockKind::If && !innermost_block.has_else),
            _ => true,
        };
        if !is_match {
            return false;
        }
        let unchanged_depth = self.open.len().saturating_sub(2);
        let innermost = [0, 1].map(|offset| self.open.get(unchanged_depth + offset).copied());
        self.undo_log.push(UndoRecord { unchanged_depth, innermost, overindented_count: self.overindented_ends.len() });
        if let Some(block) = statement.opened_block() {
            self.open.push(OpenBlock { block, header: self.cursor(), has_else: false, unclosed_inner_block: None });
        } else if let Some(innermost_block) = innermost_block.filter(|_| statement.is_end() || statement.is_clause()) {
            self.close_block(innermost_block, statement);
        }
        self.paired.extend(self.pending.pop_front());
        true
    }

    /// Applies `statement`, an end or a clause, to `innermost_block`.
    fn close_block(&mut self, innermost_block: OpenBlock, statement: FlatStatement) {
        let (width, header_width) =
            (statement.indent_width(self.source), self.paired[innermost_block.header].indent_width(self.source));
        self.open.pop();
        if let Some(outer) = self.open.last_mut().filter(|outer| outer.block == innermost_block.block)
            && width < header_width
            && width <= self.paired[outer.header].indent_width(self.source)
        {
            outer.unclosed_inner_block =
                outer.unclosed_inner_block.or(innermost_block.unclosed_inner_block).or(Some(innermost_block.header));
        }
        if statement.is_clause() {
            self.open.push(OpenBlock { has_else: statement.kind == FlatStatementKind::Else, ..innermost_block });
        } else if width > header_width {
            self.overindented_ends.push((innermost_block.header, self.cursor()));
        }
    }

    /// Moves the cursor back to `index`, if it is past it.
    fn rewind(&mut self, index: usize) {
        while self.cursor() > index
            && let Some((statement, record)) = self.paired.pop().zip(self.undo_log.pop())
        {
            self.pending.push_front(statement);
            self.open.truncate(record.unchanged_depth);
            self.open.extend(record.innermost.into_iter().flatten());
            self.overindented_ends.truncate(record.overindented_count);
            self.undone_count += 1;
        }
    }

    /// Replaces `removed_count` statements at `index` with `inserted`.
    pub fn splice(&mut self, index: usize, removed_count: usize, inserted: &[FlatStatement]) {
        self.rewind(index);
        let offset = index - self.cursor();
        for _ in 0..removed_count {
            if let Some(statement) = self.pending.remove(offset) {
                self.update_counts(statement, -1);
            }
        }
        for &statement in inserted.iter().rev() {
            self.pending.insert(offset, statement);
            self.update_counts(statement, 1);
        }
    }

    /// Moves the cursor back to `index` and calls `read` with the statements before and after it. `read` may append to
    /// the first list, for context; what it appends is discarded.
    pub fn split_at<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(&mut Vec<FlatStatement>, &VecDeque<FlatStatement>) -> T,
    ) -> T {
        self.rewind(index);
        let result = read(&mut self.paired, &self.pending);
        self.paired.truncate(index);
        result
    }

    fn update_counts(&mut self, statement: FlatStatement, sign: i32) {
        if let Some(block) = statement.opened_block() {
            self.unclosed_counts[block as usize] += sign;
        } else if let FlatStatementKind::End(Some(block)) = statement.kind {
            self.unclosed_counts[block as usize] -= sign;
        }
    }
}
