//! The queries that rules and editors ask about one file of a solved component.

mod constant_flags;
mod correlation;
mod definitions;
mod display;
mod dominators;
mod failures;
mod lengths;
mod member_lookup;
mod objects;
mod parameters;
mod purity;
mod reachability;
mod symbols;
mod trace;

use std::cell::OnceCell;
use std::sync::Arc;

use ghlint_parser::{ExprId, FunctionId, Tree};
use oxc_index::IndexVec;

pub use self::dominators::Guard;
pub(crate) use self::failures::TestedNames;
pub use self::member_lookup::MemberLookup;
pub use self::reachability::Unreachable;
pub use self::symbols::VisibleSymbol;
pub use self::trace::{Crossing, Flow, Origin, Step};
use crate::api::BuiltinFunction;
use crate::solver::{FileLayout, Node, Reference, ReferenceSet, Solution, SolverScope, SolverScopeId};
use crate::use_def::{BlockId, Parent, Usage, UseDefMap, ValueId};
use crate::{
    Callee, FileId, Markers, Program, Project, Resolution, ScopeId, SemanticIndex, Type, TypeFlags, Variable,
    VariableId,
};

/// What is known about one file, given the whole component of the import graph that it belongs to.
pub struct SemanticModel<'a> {
    pub project: &'a Project,
    pub file: FileId,
    pub tree: &'a Tree,
    pub index: &'a SemanticIndex,
    pub use_def: Arc<UseDefMap>,
    pub program: Arc<Program>,
    solution: Arc<Solution>,
    file_index: usize,
    first_node: usize,
    dominators: OnceCell<IndexVec<BlockId, Option<BlockId>>>,
    failure_tests: OnceCell<failures::FailureTests>,
    effect_calls: OnceCell<Vec<ExprId>>,
    /// The results of [`Self::find_required_uses`] for the parameters of this file.
    required_uses: elsa::FrozenMap<ValueId, Vec<(FileId, ExprId)>>,
    /// The models of the component's other files, created when a query crosses into one.
    other_files: elsa::FrozenMap<FileId, Box<Self>>,
}

impl<'a> SemanticModel<'a> {
    pub(crate) fn new(project: &'a Project, solution: Arc<Solution>, file: FileId) -> Self {
        let file_index = solution.file_index(file);
        let layout = &solution.files[file_index];
        Self {
            project,
            file,
            tree: project.tree(file),
            index: project.semantic_index(file),
            use_def: Arc::clone(&layout.use_def),
            program: Arc::clone(&layout.program),
            file_index,
            first_node: layout.first_node,
            solution,
            dominators: OnceCell::new(),
            failure_tests: OnceCell::new(),
            effect_calls: OnceCell::new(),
            required_uses: elsa::FrozenMap::new(),
            other_files: elsa::FrozenMap::new(),
        }
    }

    /// The model of `file`, which a type, a resolution or a flow of this model has named.
    pub fn for_file(&self, file: FileId) -> &Self {
        if file == self.file {
            return self;
        }
        self.other_files.get(&file).unwrap_or_else(|| {
            let model = match self.solution.find_layout(file) {
                Some(_) => Self::new(self.project, Arc::clone(&self.solution), file),
                None => self.project.analyze(file),
            };
            self.other_files.insert(file, Box::new(model))
        })
    }

    fn layout(&self) -> &FileLayout {
        &self.solution.files[self.file_index]
    }

    #[inline]
    fn node(&self, id: ExprId) -> &Node {
        &self.solution.nodes[self.first_node + id.0 as usize]
    }

    fn solver_scope(&self, file: FileId, function: FunctionId) -> &SolverScope {
        &self.solution.scopes[self.solution.layout(file).solver_scope(ScopeId::from_function(function))]
    }

    /// Whether the solver stopped early, so that every type which comes from another scope is unknown.
    pub fn is_over_budget(&self) -> bool {
        self.solution.is_over_budget
    }

    /// The type of an expression. For a callee and for the operand of `@` it is what they contain, and for the target
    /// of an assignment what is assigned. It is [`Type::NEVER`] only for a call that never returns.
    #[inline]
    pub fn type_of(&self, id: ExprId) -> Type {
        let node = self.node(id);
        if node.diverges { Type::NEVER } else { node.ty.or_unknown() }
    }

    /// Whether the value of `id` may come from the user's input.
    pub fn is_user_input(&self, id: ExprId) -> bool {
        self.type_of(id).markers().contains(Markers::USER_INPUT)
    }

    /// The type of an SSA value. It has [`Markers::UNBOUND`] if a reachable path has not assigned the place.
    pub fn value_type(&self, value: ValueId) -> Type {
        self.solution.values[self.layout().first_value + value.index()].ty
    }

    /// What a name, a member or a string subscript denotes.
    #[inline]
    pub fn resolution(&self, id: ExprId) -> Resolution {
        self.node(id).resolution
    }

    /// What directly contains `id`.
    #[inline]
    pub fn parent(&self, id: ExprId) -> Parent {
        self.use_def.facts(id).parent
    }

    /// `id` and the expressions in it, parents first.
    pub fn iter_operands(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        // The tree stores an expression directly after its operands.
        let start = self.tree[id].span.start;
        (0..id.0 + 1).rev().map(ExprId).take_while(move |&operand| self.tree[operand].span.start >= start)
    }

    /// The statement that `id` belongs to. The default of a parameter has none.
    pub fn find_statement(&self, mut id: ExprId) -> Option<ghlint_parser::StmtId> {
        loop {
            match self.parent(id) {
                Parent::Expr(parent) => id = parent,
                Parent::Stmt(statement) => return Some(statement),
                Parent::None => return None,
            }
        }
    }

    /// Whether two expressions of one scope have the same structure and read the same assignments. If they are also
    /// pure and nothing between them changes the heap, their values are equal.
    #[inline]
    pub fn has_same_value(&self, left: ExprId, right: ExprId) -> bool {
        self.value_number(left) == self.value_number(right)
    }

    /// The innermost scope that contains `id`.
    pub fn scope(&self, id: ExprId) -> ScopeId {
        self.index.scope_at(self.tree[id].span.start)
    }

    /// A hash that is equal for expressions that [`Self::has_same_value`].
    #[inline]
    pub fn value_number(&self, id: ExprId) -> u32 {
        self.use_def.facts(id).value_number
    }

    /// The function that a call, or a bare name or member, runs, if only one is possible.
    #[inline(always)]
    pub fn callee(&self, id: ExprId) -> Option<Callee> {
        self.to_callee(self.node(id).callees.as_single()?)
    }

    /// Whether evaluating `id` may call a function.
    #[inline]
    pub fn may_call(&self, id: ExprId) -> bool {
        self.node(id).callees != ReferenceSet::EMPTY
    }

    /// The known functions that evaluating `id` may call.
    pub fn iter_callees(&self, id: ExprId) -> impl Iterator<Item = Callee> {
        self.solution.references.iter(self.node(id).callees).filter_map(|reference| self.to_callee(reference))
    }

    /// Whether evaluating `id` may call one of [`Self::iter_callees`].
    pub fn has_known_callee(&self, id: ExprId) -> bool {
        self.iter_callees(id).next().is_some()
    }

    /// Whether evaluating `id` may call a function that is not among [`Self::iter_callees`].
    pub fn has_unknown_callee(&self, id: ExprId) -> bool {
        self.solution.references.iter(self.node(id).callees).any(|reference| reference == Reference::Unknown)
    }

    /// The function that a value of type `ty` is, if only one is possible.
    pub fn get_function(&self, ty: Type) -> Option<Callee> {
        self.to_callee(ty.filter(TypeFlags::FUNCTION).references.as_single()?)
    }

    #[inline(always)]
    fn to_callee(&self, reference: Reference) -> Option<Callee> {
        match reference {
            Reference::Builtin(builtin) => Some(Callee::Builtin(builtin)),
            Reference::Function(scope) => {
                self.to_function(scope).map(|(file, function)| Callee::Function(file, function))
            }
            Reference::Object { .. } | Reference::Unknown => None,
        }
    }

    #[inline]
    fn to_function(&self, scope: SolverScopeId) -> Option<(FileId, FunctionId)> {
        let scope = &self.solution.scopes[scope];
        Some((self.solution.files[scope.file_index as usize].id, scope.scope.function()?))
    }

    /// The builtin that a call, or a bare name or member, runs.
    #[inline(always)]
    pub fn builtin_call(&self, id: ExprId) -> Option<&'static BuiltinFunction> {
        match self.node(id).callees.as_single()? {
            Reference::Builtin(builtin) => Some(builtin.get()),
            _ => None,
        }
    }

    #[inline]
    pub fn is_assignment_target(&self, id: ExprId) -> bool {
        self.use_def.facts(id).is_target
    }

    /// The variable of this file that `id` names.
    pub fn same_file_variable(&self, id: ExprId) -> Option<(VariableId, &'a Variable)> {
        match self.resolution(id) {
            Resolution::Variable(file, variable) if file == self.file => Some((variable, &self.index[variable])),
            _ => None,
        }
    }

    pub fn usage(&self, variable: VariableId) -> Usage {
        self.use_def.usages[variable.0 as usize]
    }

    /// What a user-defined function returns to any of its callers. It is [`Type::NEVER`] if it never returns.
    pub fn return_type(&self, file: FileId, function: FunctionId) -> Type {
        let scope = self.solver_scope(file, function);
        let cells =
            scope.iter_returned_parameters().map(|index| scope.returned_parameter(index)).chain([scope.result()]);
        let ty = join_types(cells.map(|cell| self.solution.cells[cell].ty));
        if scope.may_return { ty.or_unknown() } else { Type::NEVER }
    }

    /// Everything that is assigned or passed to `variable`.
    pub fn variable_type(&self, file: FileId, variable: VariableId) -> Type {
        let model = self.for_file(file);
        let is_definition = |value: &crate::use_def::Value| match value.kind {
            crate::use_def::ValueKind::Assignment { variable: assigned, .. } => assigned == Some(variable),
            crate::use_def::ValueKind::Parameter(_) => model.use_def.places[value.place].local == Some(variable),
            _ => false,
        };
        let cell = model.solution.variable_cells[model.layout().first_variable + variable.0 as usize];
        let shared = model.solution.cells[cell].ty;
        if !shared.is_never() {
            return shared;
        }
        let code = model.use_def.scope_code(model.index[variable].scope);
        let values = (code.values.start.index()..code.values.end.index()).map(ValueId::new);
        join_types(values.filter(|&id| is_definition(model.use_def.value(id))).map(|id| model.value_type(id)))
            .or_unknown()
    }
}

/// Joins types after solving, when no set of references can be added. The first set stands for all.
fn join_types(types: impl Iterator<Item = Type>) -> Type {
    types.fold(Type::NEVER, |all, ty| {
        all.join_with_references(ty, if all.references == ReferenceSet::EMPTY { ty.references } else { all.references })
    })
}
