//! The whole-program solver: infers the type of every expression in one component of the import graph.
//!
//! One evaluator runs the instructions of a scope (see [`crate::use_def`]). It reads and writes **cells**: parameters,
//! results, globals, and the members and elements of the heap's objects. A cell or a value that grows marks the
//! instructions that read it as **dirty**, and only those run again, until nothing changes. The call graph grows
//! meanwhile, because in this language reading a name may call it.
//!
//! Solving has three stages, each run to its fixed point:
//!
//! 1. The top levels, and every function that they call.
//! 2. Each function that nothing has called, with unknown arguments.
//! 3. A read that no flow has supplied becomes unknown, so that an empty type never hides in a union.
//!
//! The analysis is context-insensitive, except that a function which returns a parameter returns each caller's own
//! argument.

mod builtins;
mod calls;
mod cells;
mod expressions;
mod heap;
mod instructions;
mod map_search;
mod members;
mod narrowing;
mod references;
mod scheduling;
mod scopes;
mod setup;
mod variables;

use std::sync::{Arc, OnceLock};

use ghlint_parser::{ExprId, StmtId, Symbol, Tree};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::calls::Argument;
use self::cells::{Cell, Reader};
pub(crate) use self::cells::{CellId, Writer};
use self::heap::MemberName;
pub use self::heap::{Object, ObjectId};
use self::map_search::CachedSearch;
use self::references::ReferenceTable;
pub(crate) use self::references::{Reference, ReferenceSet};
use self::scopes::Worklist;
pub(crate) use self::scopes::{SolverScope, SolverScopeId};
use self::variables::GlobalTable;
use crate::batches::Batch;
use crate::linked_lists::LinkedLists;
use crate::use_def::UseDefMap;
use crate::{FileId, Program, Project, Resolution, ScopeId, SemanticIndex, Type, TypeFlags, VariableId};

/// A component may cost this many evaluations of each instruction, on average. Real programs need up to 4.
const BUDGET_PER_INSTRUCTION: usize = 40;
const MIN_BUDGET: usize = 1_000_000;

/// What the solver inferred for one expression.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub ty: Type,
    pub resolution: Resolution,
    /// The functions that evaluating the expression calls.
    pub callees: ReferenceSet,
    /// A cell that the value was read from: one that contains a failure, if any does.
    pub source_cell: CellId,
    /// The expression is a call that never returns.
    pub diverges: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct ValueState {
    pub ty: Type,
    /// The earliest instruction that supplies the value. After a later side effect, the place may have changed.
    defined_at: u32,
}

/// Where the entries of one file start in the tables of a [`Solution`].
pub(crate) struct FileLayout {
    pub id: FileId,
    pub use_def: Arc<UseDefMap>,
    pub program: Arc<Program>,
    first_instruction: u32,
    pub first_node: usize,
    pub first_value: usize,
    pub first_block: usize,
    pub first_variable: usize,
    pub first_name: usize,
    pub first_scope: SolverScopeId,
}

/// The fixed point of one component.
#[derive(Default)]
pub(crate) struct Solution {
    /// Sorted by id.
    pub files: Arc<[FileLayout]>,
    pub nodes: Vec<Node>,
    pub values: Vec<ValueState>,
    /// For each basic block, whether control may reach its end.
    pub reaches_block_end: Vec<bool>,
    /// The first of two cells for each global or captured variable: all its values, and those from other scopes.
    pub variable_cells: Vec<CellId>,
    pub scopes: IndexVec<SolverScopeId, SolverScope>,
    pub cells: IndexVec<CellId, Cell>,
    pub objects: IndexVec<ObjectId, Object>,
    pub member_cells: FxHashMap<(ObjectId, Symbol), CellId>,
    /// Each name that the component defines as a member of some map.
    pub member_names: FxHashMap<Symbol, MemberName>,
    pub references: ReferenceTable,
    writers: LinkedLists<(FileId, Writer)>,
    /// Solving was stopped, and everything that is read from a cell is unknown.
    pub is_over_budget: bool,
    /// The failures for which the component tests each global or member, by name. Computed when a rule asks.
    pub tested_names: OnceLock<crate::model::TestedNames>,
}

impl Solution {
    pub fn file_index(&self, file: FileId) -> usize {
        self.files.partition_point(|layout| layout.id < file)
    }

    pub fn layout(&self, file: FileId) -> &FileLayout {
        &self.files[self.file_index(file)]
    }

    /// `None` if `file` is in another batch or component.
    pub fn find_layout(&self, file: FileId) -> Option<&FileLayout> {
        self.files.get(self.file_index(file)).filter(|layout| layout.id == file)
    }

    /// The first cell of the global `variable` of `file`.
    fn get_global_cell(&self, file: FileId, variable: VariableId) -> CellId {
        let get_cell = |layout: &FileLayout| self.variable_cells[layout.first_variable + variable.0 as usize];
        self.find_layout(file).map_or(CellId::UNKNOWN_VARIABLE, get_cell)
    }
}

impl FileLayout {
    pub fn solver_scope(&self, scope: ScopeId) -> SolverScopeId {
        self.first_scope + scope.index()
    }
}

/// The scope that is being evaluated.
#[derive(Clone, Copy)]
struct Frame<'a> {
    file: &'a FileLayout,
    tree: &'a Tree,
    index: &'a SemanticIndex,
    use_def: &'a UseDefMap,
    scope: SolverScopeId,
    local_scope: ScopeId,
    first_node: usize,
    /// The instruction that is running. Instructions are numbered across the files of the component.
    instruction: u32,
    /// The end of the scope's instructions.
    end: u32,
    /// The instructions from this one on have never run, so they are all dirty.
    first_new_instruction: u32,
    /// The last instruction with a side effect before the running one.
    last_side_effect: u32,
    /// Each later instruction that depends on reachability is dirty.
    is_control_flow_dirty: bool,
    depth: u32,
}

struct Solver<'a> {
    project: &'a Project,
    files: &'a [FileLayout],
    solution: Solution,
    frame: Frame<'a>,
    worklist: Worklist,
    readers: LinkedLists<Reader>,
    failure_writers: FxHashSet<(CellId, FileId, Writer)>,
    site_objects: FxHashMap<((FileId, ExprId), bool), ObjectId>,
    /// The `module` of each file that greybel's `#import` runs.
    module_objects: FxHashMap<FileId, ObjectId>,
    documented_lists: FxHashMap<(FileId, StmtId, TypeFlags), ObjectId>,
    globals: GlobalTable,
    /// The cell for [`Node::source_cell`] of the expression that is being evaluated.
    source_cell: CellId,
    /// For each instruction, 1 if an input has changed since it ran. The flags are bytes so that `memchr` finds them.
    dirty: Vec<u8>,
    /// For each instruction, 1 if it is a call, a store or the start of a loop, where a place may change other than
    /// through its own assignments.
    side_effects: Vec<u8>,
    /// For each basic block, the number of its calls that never return.
    diverging_call_counts: Vec<i32>,
    /// The instructions that have read something that no flow had supplied.
    empty_reads: Vec<Reader>,
    /// Identifies the running search through maps and their ancestors.
    search_count: u32,
    /// The queue of that search, with the depth of each map in its chain. It is kept for its allocation.
    pending_maps: Vec<(Option<ObjectId>, u32)>,
    cached_searches: FxHashMap<(ReferenceSet, Symbol), CachedSearch>,
    escaped_sets: FxHashSet<ReferenceSet>,
    /// Stage 3 has started.
    fills_empty_reads: bool,
    remaining_budget: usize,
}

pub(crate) fn solve(project: &Project, batch: &Batch) -> Solution {
    let layouts = setup::lay_out_files(project, &batch.solved_files);
    let mut solver = Solver::new(project, &layouts);
    let instruction_count: usize = layouts.iter().map(|file| file.use_def.instructions.len()).sum();
    if !batch.lacks_importers {
        solver.remaining_budget = MIN_BUDGET + BUDGET_PER_INSTRUCTION * instruction_count;
        solver.run_stages();
    }
    if solver.remaining_budget == 0 {
        solver.evaluate_all_as_unknown();
    }
    solver.solution
}

impl Solver<'_> {
    fn run_stages(&mut self) {
        // An entry file evaluates its imports in their order, and a cycle of imports may have no entry file.
        let entry_files = self.files.iter().filter(|file| self.project.importers(file.id).is_empty());
        for file in entry_files.chain(self.files) {
            self.evaluate_if_new(file.first_scope);
        }
        self.drain_worklist();

        // Helpers usually precede their callers or are nested in them, and get better arguments if those run first.
        for includes_nested in [false, true] {
            for id in self.solution.scopes.indices().rev() {
                let SolverScope { file_index, scope, evaluation_count, .. } = self.solution.scopes[id];
                let index = self.project.semantic_index(self.files[file_index as usize].id);
                if evaluation_count == 0 && (includes_nested || index[scope].parent == ScopeId::GLOBAL) {
                    self.open_function(id);
                    self.evaluate_if_new(id);
                }
            }
        }
        self.drain_worklist();

        self.fills_empty_reads = true;
        for reader in std::mem::take(&mut self.empty_reads) {
            self.notify_reader(reader);
        }
        self.drain_worklist();
    }

    fn drain_worklist(&mut self) {
        loop {
            self.propagate_escapes();
            let Some(scope) = self.worklist.pop().filter(|_| self.remaining_budget > 0) else { return };
            if self.solution.scopes[scope].is_queued {
                self.evaluate_scope(scope);
            }
        }
    }

    /// Replaces a solution that is not a fixed point with one that assumes nothing across scopes.
    fn evaluate_all_as_unknown(&mut self) {
        (self.solution.is_over_budget, self.fills_empty_reads) = (true, true);
        for scope in &mut self.solution.scopes {
            (scope.may_return, scope.has_unknown_callers) = (true, true);
        }
        self.dirty.fill(1);
        for scope in self.solution.scopes.indices() {
            self.evaluate_scope(scope);
        }
        for object in &mut self.solution.objects {
            (object.has_escaped, object.is_resized) = (true, true);
        }
    }

    #[inline]
    fn node(&self, id: ExprId) -> &Node {
        &self.solution.nodes[self.frame.first_node + id.0 as usize]
    }

    #[inline]
    fn node_mut(&mut self, id: ExprId) -> &mut Node {
        &mut self.solution.nodes[self.frame.first_node + id.0 as usize]
    }

    #[inline]
    fn type_of(&self, id: ExprId) -> Type {
        self.node(id).ty
    }
}
