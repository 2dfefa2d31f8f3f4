//! Allocates the tables of a component before it is solved.

use std::sync::Arc;

use super::heap::MemberName;
use super::*;
use crate::{Markers, names};

impl Node {
    const UNKNOWN: Self = Self {
        ty: Type::UNKNOWN,
        resolution: Resolution::Unknown,
        callees: ReferenceSet::EMPTY,
        source_cell: CellId::NONE,
        diverges: false,
    };
}

pub(super) fn lay_out_files(project: &Project, files: &[FileId]) -> Arc<[FileLayout]> {
    let (mut nodes, mut values, mut blocks, mut variables, mut names, mut scopes) = (0, 0, 0, 0, 0, 0);
    let mut instructions = 0;
    let reserve = |total: &mut usize, count: usize| std::mem::replace(total, *total + count);
    let lay_out_file = |&id: &FileId| {
        // An edit solves the whole component again, so the maps of its other files are worth their memory.
        let use_def = project.use_def_map(id, files.len() > 1);
        FileLayout {
            id,
            program: project.program(id),
            first_instruction: reserve(&mut instructions, use_def.instructions.len()) as u32,
            first_node: reserve(&mut nodes, use_def.expressions.len()),
            first_value: reserve(&mut values, use_def.values.len()),
            first_block: reserve(&mut blocks, use_def.blocks.len()),
            first_variable: reserve(&mut variables, use_def.usages.len()),
            first_name: reserve(&mut names, use_def.names.len()),
            first_scope: reserve(&mut scopes, project.tree(id).functions().len() + 1).into(),
            use_def,
        }
    };
    files.iter().map(lay_out_file).collect()
}

impl<'a> Frame<'a> {
    pub(super) fn new(project: &'a Project, file: &'a FileLayout, local_scope: ScopeId) -> Self {
        let instructions = &file.use_def.scope_code(local_scope).instructions;
        let [start, end] = [instructions.start, instructions.end].map(|index| file.first_instruction + index);
        Self {
            file,
            tree: project.tree(file.id),
            index: project.semantic_index(file.id),
            use_def: &file.use_def,
            scope: file.solver_scope(local_scope),
            local_scope,
            first_node: file.first_node,
            instruction: start,
            end,
            first_new_instruction: start,
            last_side_effect: start,
            is_control_flow_dirty: false,
            depth: 0,
        }
    }
}

impl<'a> Solver<'a> {
    pub(super) fn new(project: &'a Project, files: &'a Arc<[FileLayout]>) -> Self {
        let sum = |count: fn(&UseDefMap) -> usize| files.iter().map(|file| count(&file.use_def)).sum();
        let solution = Solution {
            files: Arc::clone(files),
            nodes: vec![Node::UNKNOWN; sum(|map| map.expressions.len())],
            // Only the entry values keep this type, since no instruction defines them.
            values: vec![ValueState { ty: Type::UNBOUND, defined_at: u32::MAX }; sum(|map| map.values.len())],
            reaches_block_end: vec![false; sum(|map| map.blocks.len())],
            cells: IndexVec::with_capacity(sum(|map| map.values.len())),
            ..Solution::default()
        };
        let mut solver = Self {
            project,
            files,
            solution,
            frame: Frame::new(project, &files[0], ScopeId::GLOBAL),
            worklist: Worklist::default(),
            readers: LinkedLists::with_capacity(sum(|map| map.expressions.len())),
            failure_writers: FxHashSet::default(),
            site_objects: FxHashMap::default(),
            module_objects: FxHashMap::default(),
            documented_lists: FxHashMap::default(),
            globals: GlobalTable::new(sum(|map| map.names.len())),
            source_cell: CellId::NONE,
            dirty: vec![1; sum(|map| map.instructions.len())],
            side_effects: vec![0; sum(|map| map.instructions.len())],
            diverging_call_counts: vec![0; sum(|map| map.blocks.len())],
            empty_reads: Vec::new(),
            search_count: 0,
            pending_maps: Vec::new(),
            cached_searches: FxHashMap::default(),
            escaped_sets: FxHashSet::default(),
            fills_empty_reads: false,
            remaining_budget: 0,
        };
        solver.allocate_cells(3);
        for cell in [CellId::UNKNOWN_VARIABLE, CellId::UNKNOWN_VARIABLE + 1] {
            solver.write_cell(cell, Type::UNKNOWN);
        }
        solver.allocate_predefined_objects();
        [names::KEY, names::VALUE].into_iter().for_each(|name| solver.register_member_name(name));
        (0..).zip(files.iter()).for_each(|(file_index, file)| solver.initialize_file(file_index, file));
        solver
    }

    fn allocate_predefined_objects(&mut self) {
        for _ in names::PROTOTYPES {
            self.allocate_object(None, false);
        }
        let params = self.allocate_object(None, true);
        self.write_cell(self.solution.objects[params].elements(), Type::STRING.with_markers(Markers::USER_INPUT));
        // Other programs write to it.
        let custom_object = self.allocate_object(None, false);
        self.solution.objects[custom_object].is_resized = true;
    }

    fn initialize_file(&mut self, file_index: u32, file: &FileLayout) {
        let (tree, index) = (self.project.tree(file.id), self.project.semantic_index(file.id));
        let nodes = &mut self.solution.nodes[file.first_node..];
        file.use_def.constants.iter().for_each(|&(id, ty)| nodes[id.0 as usize].ty = ty);
        for ((_, variable), usage) in index.variables().zip(&file.use_def.usages) {
            let is_shared = variable.scope == ScopeId::GLOBAL || usage.is_captured;
            let cell = if is_shared { self.allocate_cells(2) } else { CellId::NONE };
            self.solution.variable_cells.push(cell);
        }
        for scope in index.iter_scope_ids() {
            let parameter_count = scope.function().map_or(0, |function| tree[function].parameters.len() + 1);
            let first_cell = self.allocate_cells(SolverScope::count_cells(parameter_count));
            self.solution.scopes.push(SolverScope {
                file_index,
                scope,
                first_cell,
                parameter_count,
                returned_parameters: 0,
                may_return: false,
                has_unknown_callers: false,
                is_queued: false,
                evaluation_count: 0,
            });
        }
        index.members.keys().for_each(|&name| self.register_member_name(name));
    }

    fn register_member_name(&mut self, name: Symbol) {
        if !self.solution.member_names.contains_key(&name) {
            let cells = MemberName(self.allocate_cells(MemberName::CELL_COUNT));
            self.solution.member_names.insert(name, cells);
        }
    }
}
