//! Reads and writes of variables: locals, the variables of the enclosing function, globals and builtins.

use std::ops::Range;

use ghlint_parser::{ExprId, ExprKind, Symbol};

use super::members::builtin_type;
use super::*;
use crate::api::{self, Tags};
use crate::use_def::{NameId, ValueId, ValueKind};
use crate::{Interval, Markers, Target, TypeFlags, VariableId, names};

/// What each name of each file denotes in the global scope. An entry is computed when it is first read.
pub(super) struct GlobalTable {
    bindings: Vec<Option<GlobalBinding>>,
    /// The file of each global variable and its first cell.
    definitions: Vec<(FileId, CellId)>,
}

#[derive(Clone)]
struct GlobalBinding {
    /// The variables of that name in the programs of the file. Separate programs do not share a cell.
    definitions: Range<u32>,
    resolution: Resolution,
    /// Code that the solver does not track may assign it.
    is_open: bool,
    /// Files outside the program assign it too, or the program is incomplete, so a constant may be a placeholder.
    may_be_replaced: bool,
    /// What the name denotes if no variable has it.
    predefined: (Type, Resolution),
}

impl GlobalTable {
    pub fn new(name_count: usize) -> Self {
        Self { bindings: vec![None; name_count], definitions: Vec::new() }
    }
}

impl Solver<'_> {
    fn variable_cell(&self, variable: VariableId) -> CellId {
        self.solution.variable_cells[self.frame.file.first_variable + variable.0 as usize]
    }

    /// Publishes an assignment to other scopes. `source` is the assigned expression.
    #[inline]
    pub(super) fn store_variable(&mut self, variable: Option<VariableId>, ty: Type, source: Option<ExprId>) {
        let Some(variable) = variable else { return };
        let cell = self.variable_cell(variable);
        let is_nonlocal = self.frame.index[variable].scope != self.frame.local_scope;
        for cell in
            [cell, cell + 1].into_iter().take(if cell == CellId::NONE { 0 } else { 1 + usize::from(is_nonlocal) })
        {
            match source {
                Some(source) => self.store_in_cell(cell, ty, Writer::Value(source)),
                None => _ = self.write_cell(cell, ty),
            }
        }
    }

    /// What the variable place that `id` reads contains, before any function in it is called.
    #[inline]
    pub(super) fn load_variable(&mut self, id: ExprId, value: ValueId, state: ValueState) -> (Type, Resolution) {
        self.load_local(value, state).unwrap_or_else(|| self.load_shared_variable(id, value, state))
    }

    /// [`Self::load_variable`] where only the flow of the current scope can have supplied the value.
    #[inline(always)]
    pub(super) fn load_local(&self, value: ValueId, state: ValueState) -> Option<(Type, Resolution)> {
        let Frame { file, index, use_def, local_scope, .. } = self.frame;
        let value = &use_def.values[value];
        let local = if value.may_be_unbound { None } else { use_def.places[value.place].local }?;
        let is_tracked = (self.is_current(state) || self.variable_cell(local) == CellId::NONE)
            && !index[local_scope].has_dynamic_bindings
            && (index.unparsed_identifiers.is_empty() || !index.appears_in_unparsed_code(index[local].name));
        let ty = state.ty.without_markers(Markers::CHECKED_CALL | Markers::ASSUMED);
        is_tracked.then_some((ty, Resolution::Variable(file.id, local)))
    }

    fn load_shared_variable(&mut self, id: ExprId, value: ValueId, state: ValueState) -> (Type, Resolution) {
        let Frame { file, tree, index, use_def, local_scope, .. } = self.frame;
        let place = *use_def.place(value);
        let is_unassigned = matches!(use_def.values[use_def.values[value].root].kind, ValueKind::Entry);
        let is_unbound = state.ty.markers().contains(Markers::UNBOUND);
        let name = place.global.map(|name| use_def.names[name]);
        if name == Some(names::SELF) && local_scope != ScopeId::GLOBAL && !is_unassigned {
            let resolution = place.local.map_or(Resolution::Predefined, |local| Resolution::Variable(file.id, local));
            return (self.merge_with_stored(state, Type::NEVER), resolution);
        }

        let function_local = place.local.filter(|_| local_scope != ScopeId::GLOBAL);
        let mut stored = Type::NEVER;
        if let Some(cell) = function_local.map(|local| self.variable_cell(local)).filter(|&cell| cell != CellId::NONE) {
            stored = self.load_from_cell(cell + 1);
        }
        let mut resolution = Resolution::Undefined;
        if function_local.is_none() || use_def.values[value].may_be_unbound {
            let (fallback, fallback_resolution) = match (place.outer, place.global) {
                // While this function runs, only nested functions assign the variables of other scopes.
                (Some(outer), _) => {
                    let ty = self.load_from_cell(self.variable_cell(outer) + usize::from(!is_unbound));
                    (ty, Resolution::Variable(file.id, outer))
                }
                (None, Some(name)) => self.load_global(name, is_unbound, matches!(tree[id].kind, ExprKind::Name(_))),
                (None, None) => (Type::NEVER, Resolution::Undefined),
            };
            (stored, resolution) = (self.join(stored, fallback), fallback_resolution);
        }
        let stored = self.fill_placeholder(stored);
        let mut ty = self.merge_with_stored(state, stored);

        let is_dynamic = |scope: ScopeId| scope != ScopeId::GLOBAL && index[scope].has_dynamic_bindings;
        let is_unparsed =
            name.is_some_and(|name| index.appears_in_unparsed_code(name)) && resolution.as_builtin().is_none();
        let may_be_hidden = is_dynamic(local_scope) || index.outer_scope(local_scope).is_some_and(is_dynamic);
        if is_unparsed
            || may_be_hidden && (place.local.or(place.outer).is_some() || resolution == Resolution::Undefined)
        {
            ty = if is_unparsed { Type::UNKNOWN } else { ty.join_primitive(Type::UNKNOWN) };
            resolution = if resolution == Resolution::Undefined { Resolution::Unknown } else { resolution };
        }
        match place.local {
            Some(local) if !is_unassigned || index[local].has_nonlocal_assignment => {
                (ty, Resolution::Variable(file.id, local))
            }
            Some(local) if resolution == Resolution::Undefined => (ty.or_unknown(), Resolution::Unbound(local)),
            _ if resolution == Resolution::Undefined && names::is_loop_counter(tree.text(tree[id].span)) => {
                (Type::NUMBER.with_interval(Interval::NON_NEGATIVE), resolution)
            }
            _ if resolution == Resolution::Undefined => (ty.or_unknown(), resolution),
            _ => (ty, resolution),
        }
    }

    /// The values that the global `name` may have got outside the flow of the current scope.
    fn load_global(&mut self, name: NameId, is_unbound: bool, includes_builtins: bool) -> (Type, Resolution) {
        let Frame { file, tree, local_scope, use_def, .. } = self.frame;
        let binding = self.get_global_binding(name);
        let is_top_level = local_scope == ScopeId::GLOBAL;
        let mut ty = Type::NEVER;
        let mut resolution = None;
        self.spend_budget(binding.definitions.len() / 4);
        for position in binding.definitions.clone() {
            let (defining_file, cell) = self.globals.definitions[position as usize];
            let is_own_flow = is_top_level && defining_file == file.id;
            let needs_all_values = !is_own_flow && (is_unbound || is_top_level && !tree.imports().is_empty());
            let stored = self.load_from_cell(cell + usize::from(!needs_all_values));
            ty = self.join(ty, stored);
            if !is_own_flow {
                resolution = Some(binding.resolution);
            }
        }
        let is_placeholder = ty.is(TypeFlags::NULL | TypeFlags::NUMBER | TypeFlags::STRING) && binding.may_be_replaced;
        if !ty.is(TypeFlags::FUNCTION) && (is_placeholder || binding.is_open && !binding.definitions.is_empty()) {
            ty = ty.join_primitive(Type::UNKNOWN);
        }
        if let Some(resolution) = resolution {
            return (ty, resolution);
        }
        let (predefined, resolution) = match binding.predefined {
            (_, Resolution::Builtin(_) | Resolution::Predefined) if !includes_builtins => {
                (Type::UNKNOWN, Resolution::Unknown)
            }
            (_, Resolution::Predefined) if use_def.names[name] == names::SUPER => {
                (self.infer_super(), Resolution::Predefined)
            }
            predefined => predefined,
        };
        (if is_unbound { self.join(ty, predefined) } else { ty }, resolution)
    }

    #[inline]
    fn get_global_binding(&mut self, name: NameId) -> GlobalBinding {
        let slot = self.frame.file.first_name + name.index();
        self.globals.bindings[slot].clone().unwrap_or_else(|| {
            let binding = self.bind_global(self.frame.use_def.names[name]);
            self.globals.bindings[slot].insert(binding).clone()
        })
    }

    fn bind_global(&mut self, name: Symbol) -> GlobalBinding {
        let (project, file) = (self.project, self.frame.file);
        let (program, name_index) = (&file.program, project.name_index());
        let defining_files = name_index.files_defining_global(name);
        let find_variable = |file| project.semantic_index(file).variable(ScopeId::GLOBAL, name);
        // A module's own variable hides those of the program.
        let is_private = project.is_module(file.id) && find_variable(file.id).is_some();
        let start = self.globals.definitions.len() as u32;
        let mut resolution = Resolution::Undefined;
        for defining_file in program.intersect_files(defining_files).filter(|&other| !is_private || other == file.id) {
            let Some(variable) = find_variable(defining_file) else { continue };
            self.globals.definitions.push((defining_file, self.solution.get_global_cell(defining_file, variable)));
            if resolution == Resolution::Undefined || defining_file == file.id {
                resolution = Resolution::Variable(defining_file, variable);
            }
        }
        let definitions = start..self.globals.definitions.len() as u32;
        // As with `g = globals`, then `g.name = 1`.
        let has_alias =
            program.exposes_globals && program.intersect_files(name_index.files_defining_member(name)).next().is_some();
        let is_defined_elsewhere = defining_files.len() > definitions.len();
        let predefined = match self.find_predefined(name) {
            Some(ty) => (ty, Resolution::Predefined),
            None => match api::find_global(name) {
                // Scripts use names such as `path` for their own variables, also in files that are pasted together.
                Some(builtin) if builtin.tags.contains(Tags::FUNCTION_FORM) && (is_defined_elsewhere || has_alias) => {
                    (Type::UNKNOWN, Resolution::Unknown)
                }
                Some(builtin) => (builtin_type(builtin), Resolution::Builtin(builtin.id)),
                None if has_alias => (Type::UNKNOWN, Resolution::Unknown),
                None => (Type::NEVER, Resolution::Undefined),
            },
        };
        let is_open = has_alias || program.has_dynamic_globals;
        GlobalBinding {
            definitions,
            resolution,
            is_open,
            may_be_replaced: is_defined_elsewhere || program.is_incomplete,
            predefined,
        }
    }

    fn find_predefined(&mut self, name: Symbol) -> Option<Type> {
        Some(match name {
            names::PARAMS => self.solution.object_type(ObjectId::PARAMS).with_markers(Markers::USER_INPUT),
            names::GLOBALS | names::LOCALS | names::OUTER => Type::from_flags(TypeFlags::MAP),
            names::SUPER | names::SELF => Type::UNKNOWN,
            names::MODULE if self.project.target(self.frame.file.id) == Target::Greybel => {
                let module = self.get_module_object(self.frame.file.id);
                self.solution.object_type(module).join_primitive(Type::UNKNOWN)
            }
            _ if self.project.is_extra_global(name) => Type::UNKNOWN,
            _ => return None,
        })
    }

    pub(super) fn get_module_object(&mut self, file: FileId) -> ObjectId {
        self.module_objects.get(&file).copied().unwrap_or_else(|| {
            let object = self.allocate_object(None, false);
            self.module_objects.insert(file, object);
            object
        })
    }

    /// The parents of the maps that have the current function as a member.
    fn infer_super(&mut self) -> Type {
        let owners = self.read_cell(self.solution.scopes[self.frame.scope].owners());
        let mut parents = owners.filter(TypeFlags::UNKNOWN);
        for owner in self.solution.iter_objects(owners.filter(TypeFlags::MAP)) {
            let parent = owner.map_or(Type::UNKNOWN, |owner| self.read_cell(self.solution.objects[owner].parent()));
            parents = self.join(parents, parent);
        }
        parents
    }
}
