//! Cells: the flow-insensitive storage that connects scopes. A change of a cell makes its readers dirty.

use ghlint_parser::{ExprId, FunctionId, StmtId};

use super::Solver;
use super::references::ReferenceSet;
use super::scopes::SolverScopeId;
use crate::linked_lists::ListHead;
use crate::{FileId, Markers, Type};

oxc_index::define_index_type! { pub(crate) struct CellId = u32; }

impl CellId {
    /// A cell that stays empty.
    pub const NONE: Self = Self::from_raw_unchecked(0);
    /// The first of two cells that stand for each global of another batch.
    pub const UNKNOWN_VARIABLE: Self = Self::from_raw_unchecked(1);
}

const NO_INSTRUCTION: u32 = u32::MAX;
/// In [`Reader::instruction`], marks the id of a cell to which notifications are forwarded.
const FORWARDING_BIT: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub ty: Type,
    /// A list in [`Solver::readers`].
    readers: ListHead,
    /// The first instruction in `readers`, which need not register again.
    last_reader: u32,
    /// A list in [`super::Solution::writers`].
    writers: ListHead,
    /// Code that the solver does not track may read it.
    has_escaped: bool,
}

impl Cell {
    const EMPTY: Self = Self {
        ty: Type::NEVER,
        readers: ListHead::EMPTY,
        last_reader: NO_INSTRUCTION,
        writers: ListHead::EMPTY,
        has_escaped: false,
    };
}

/// The code that wrote a type into a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Writer {
    /// The expression whose value was stored, passed or returned.
    Value(ExprId),
    /// A call that leaves out the argument.
    MissingArgument(ExprId),
    /// A `return` with no value.
    EmptyReturn(StmtId),
    /// The end of a function body.
    EndOfFunction(FunctionId),
}

/// An instruction that has read a cell.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub scope: SolverScopeId,
    pub instruction: u32,
}

impl super::Solution {
    /// The writers that changed `cell` or wrote a failure into it, last first.
    pub(crate) fn iter_writers(&self, cell: CellId) -> impl Iterator<Item = (FileId, Writer)> {
        self.writers.iter(self.cells[cell].writers)
    }
}

impl Solver<'_> {
    /// Allocates `count` consecutive empty cells, and returns the first.
    pub(super) fn allocate_cells(&mut self, count: usize) -> CellId {
        let first = self.solution.cells.next_idx();
        self.solution.cells.resize(first.index() + count, Cell::EMPTY);
        first
    }

    #[inline]
    pub(super) fn join(&mut self, left: Type, right: Type) -> Type {
        left.join_with_references(right, self.solution.references.union(left.references, right.references))
    }

    #[inline]
    pub(super) fn get_reader(&self) -> Reader {
        Reader { scope: self.frame.scope, instruction: self.frame.instruction }
    }

    /// The type in `id`. The running instruction becomes dirty when it changes.
    #[inline]
    pub(super) fn read_cell(&mut self, id: CellId) -> Type {
        let (reader, cell) = (self.get_reader(), &mut self.solution.cells[id]);
        if cell.last_reader != reader.instruction {
            cell.last_reader = reader.instruction;
            self.readers.push_front(&mut cell.readers, reader);
        }
        if self.solution.is_over_budget { Type::UNKNOWN } else { cell.ty }
    }

    /// Joins `ty` into the cell `id`, and returns whether that changed it.
    #[inline(always)]
    pub(super) fn write_cell(&mut self, id: CellId, ty: Type) -> bool {
        let ty = ty.without_markers(Markers::UNBOUND | Markers::CHECKED_CALL | Markers::ASSUMED);
        // The type in a cell is widened, so it contains the widened `ty` if it contains `ty`.
        !self.solution.cells[id].ty.is_obvious_supertype(ty) && self.join_into_cell(id, ty.widen())
    }

    #[inline(never)]
    fn join_into_cell(&mut self, id: CellId, ty: Type) -> bool {
        let previous = self.solution.cells[id].ty;
        let mut joined = self.join(previous, ty);
        if joined == previous {
            return false;
        }
        if joined.interval != previous.interval && !previous.interval.is_empty() {
            joined.interval = joined.interval.join(crate::Interval::new(joined.interval.min(), f64::INFINITY));
        }
        let cell = &mut self.solution.cells[id];
        cell.ty = joined;
        if cell.has_escaped {
            self.escape(ty);
        }
        self.notify_readers(id);
        true
    }

    /// [`Self::write_cell`] that also records `writer`, so that a finding can show where a value came from.
    #[inline]
    pub(super) fn store_in_cell(&mut self, id: CellId, ty: Type, writer: Writer) {
        let file = self.frame.file.id;
        let has_changed = self.write_cell(id, ty);
        let is_recorded = match ty.unchecked_failures().is_empty() {
            true => has_changed,
            false => self.failure_writers.insert((id, file, writer)),
        };
        if is_recorded {
            self.solution.writers.push_front(&mut self.solution.cells[id].writers, (file, writer));
        }
    }

    #[inline]
    pub(super) fn notify_readers(&mut self, id: CellId) {
        let cell = &mut self.solution.cells[id];
        cell.last_reader = NO_INSTRUCTION;
        let mut readers = std::mem::replace(&mut cell.readers, ListHead::EMPTY);
        while let Some(reader) = self.readers.pop_front(&mut readers) {
            self.notify_reader(reader);
        }
    }

    pub(super) fn notify_reader(&mut self, reader: Reader) {
        if reader.instruction & FORWARDING_BIT != 0 {
            return self.notify_readers(CellId::from_raw(reader.instruction & !FORWARDING_BIT));
        }
        self.dirty[reader.instruction as usize] = 1;
        self.worklist.push(reader.scope, &mut self.solution.scopes[reader.scope]);
    }

    /// Whether an instruction has read the cell `id` since its last notification.
    pub(super) fn has_readers(&self, id: CellId) -> bool {
        self.solution.cells[id].readers != ListHead::EMPTY
    }

    /// Runs `read`. A change of a cell that it reads notifies the readers of `dependent`, not the running instruction.
    pub(super) fn read_for_cell<T>(&mut self, dependent: CellId, read: impl FnOnce(&mut Self) -> T) -> T {
        let instruction = std::mem::replace(&mut self.frame.instruction, FORWARDING_BIT | dependent.raw());
        let result = read(self);
        self.frame.instruction = instruction;
        result
    }

    /// Records that code which the solver does not track may get a value of type `ty`.
    #[inline]
    pub(super) fn escape(&mut self, ty: Type) {
        if ty.references != ReferenceSet::EMPTY {
            self.solution.references.dropped.push(ty.references);
        }
    }

    /// Lets all present and future contents of the cell `id` escape.
    pub(super) fn escape_cell(&mut self, id: CellId) {
        let cell = &mut self.solution.cells[id];
        if !std::mem::replace(&mut cell.has_escaped, true) {
            let ty = cell.ty;
            self.escape(ty);
        }
    }
}
