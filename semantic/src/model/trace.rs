//! Follows a value backwards, from a use to the code that created it.
//!
//! Types say what may reach an expression, and not by which path. A rule that has found a suspicious type asks for the
//! flows behind it, to decide whether one is feasible and to show it to the user.

use ghlint_parser::{ExprId, ExprKind, FunctionId, StmtId};
use rustc_hash::FxHashSet;

use super::SemanticModel;
use crate::api::BuiltinFunction;
use crate::solver::{CellId, Writer};
use crate::use_def::{BlockId, ValueId, ValueKind};
use crate::{Argument, Callee, FileId, Markers, Resolution, Type, TypeFlags, syntax};

/// A trace stops after this many values, and at this length of a flow.
const MAX_VISITED_COUNT: usize = 400;
const MAX_FLOW_LENGTH: usize = 48;
const MAX_SOURCE_DEPTH: u32 = 4;

/// Where a flow starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A literal, an operation or a call of a builtin.
    Expression(ExprId),
    /// This expression was tested for a type that no other flow supplies, and the branch for it continues.
    Test(ExprId),
    /// This call leaves out an argument.
    MissingArgument(ExprId),
    EmptyReturn(StmtId),
    EndOfFunction(FunctionId),
    /// The scope starts with the variable unassigned.
    Unbound,
}

/// One edge of a flow. Each names an expression in [`Flow::steps`]' file for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// This name, member or subscript yields the value.
    Read(ExprId),
    /// This operand of a condition tests the value for truth, null or its type, and the value passes.
    Test(ExprId),
    /// Branches meet, and only some supply the value.
    Join,
    /// The value enters a loop, or comes from its previous iteration.
    Loop,
    /// This expression is stored in a global, a member or an element, which other code reads.
    Store(ExprId),
    /// This expression is passed to a function.
    Argument(ExprId),
    /// This call returns the value.
    Result(ExprId),
}

/// An edge from a read to the code in other scopes that supplies its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// From a parameter to the arguments of the callers.
    Parameter,
    /// From this read of a global, a member or an element to the stores.
    Load(ExprId),
}

#[derive(Clone, Debug)]
pub struct Flow {
    pub file: FileId,
    pub origin: Origin,
    /// From the use back to the origin.
    pub steps: Vec<(FileId, Step)>,
    /// The flow may be infeasible: a later condition may exclude a branch that it takes, or it skips every branch of
    /// a chain of `else if`.
    pub is_correlated: bool,
}

struct Tracer<'m, 'a> {
    root: &'m SemanticModel<'a>,
    selects: &'m dyn Fn(Type) -> bool,
    follows: &'m dyn Fn(&SemanticModel, Crossing) -> bool,
    steps: Vec<(FileId, Step)>,
    /// The blocks that the flow passes later in the current scope.
    later_blocks: Vec<BlockId>,
    is_correlated: bool,
    visited: FxHashSet<(FileId, ValueId, bool)>,
    visited_cells: FxHashSet<CellId>,
    flows: Vec<Flow>,
}

impl<'a> SemanticModel<'a> {
    /// The flows to `id` along which `selects` accepts the type of each value.
    pub fn trace_value(&self, id: ExprId, selects: impl Fn(Type) -> bool) -> Vec<Flow> {
        self.trace_value_across(id, selects, |_, _| true)
    }

    /// [`Self::trace_value`] without the flows that take a crossing which `follows` rejects.
    pub fn trace_value_across(
        &self,
        id: ExprId,
        selects: impl Fn(Type) -> bool,
        follows: impl Fn(&SemanticModel, Crossing) -> bool,
    ) -> Vec<Flow> {
        let mut tracer = Tracer { follows: &follows, ..Tracer::new(self, &selects) };
        tracer.visit_expression(self, id);
        tracer.flows
    }

    /// The paths to the variable read `id` that have not assigned it.
    pub fn trace_unbound(&self, id: ExprId) -> Vec<Flow> {
        let selects = |ty: Type| ty.markers().contains(Markers::UNBOUND);
        let mut tracer = Tracer::new(self, &selects);
        tracer.later_blocks.push(self.use_def.facts(id).block);
        self.use_def.value_id(id).into_iter().for_each(|value| tracer.visit_value(self, value));
        tracer.flows
    }

    /// The call of a builtin whose result `id` is, directly or through variables that contain nothing else but null.
    pub fn find_source_call(&self, id: ExprId) -> Option<(ExprId, &'static BuiltinFunction)> {
        self.find_source_call_at_depth(id, 0)
    }

    /// Whether each condition between `phi` and the block `later` repeats a guard of `edge`, with the same result.
    fn implies_later_guards(&self, phi: ValueId, edge: BlockId, later: BlockId) -> bool {
        let ValueKind::Phi { block: join, .. } = self.use_def.value(phi).kind else { return false };
        let mut later_guards = self.iter_block_guards(later).take_while(|&(block, _)| block > join);
        later_guards.all(|(_, guard)| {
            self.iter_block_guards(edge).take(MAX_FLOW_LENGTH).any(|(_, earlier)| {
                earlier.is_positive == guard.is_positive && self.has_same_value(earlier.condition, guard.condition)
            })
        })
    }

    fn find_source_call_at_depth(&self, id: ExprId, depth: u32) -> Option<(ExprId, &'static BuiltinFunction)> {
        let id = self.tree.skip_parentheses(id);
        if self.may_call(id) || depth == MAX_SOURCE_DEPTH {
            return self.builtin_call(id).map(|builtin| (id, builtin));
        }
        let root = self.use_def.root(id)?;
        let variable = self.same_file_variable(id).map(|(_, variable)| variable);
        match self.use_def.value(root).kind {
            _ if variable
                .is_some_and(|variable| variable.has_nonlocal_assignment && variable.definitions.len() > 1) =>
            {
                None
            }
            ValueKind::Entry
                if self.type_of(id).flags().is_known() && matches!(self.resolution(id), Resolution::Variable(..)) =>
            {
                self.find_source_call_at_depth(variable?.single_value()?, depth + 1)
            }
            _ => self.find_value_source_call(root, depth),
        }
    }

    fn find_value_source_call(&self, value: ValueId, depth: u32) -> Option<(ExprId, &'static BuiltinFunction)> {
        let root = self.use_def.value(value).root;
        match self.use_def.value(root).kind {
            ValueKind::Assignment { source, .. } => self.find_source_call_at_depth(source?, depth + 1),
            ValueKind::Phi { input_count: ..=4, .. } if depth < MAX_SOURCE_DEPTH => {
                let inputs = self.use_def.iter_phi_inputs(root).map(|(input, _)| input);
                let inputs = inputs.filter(|&input| !(self.value_type(input).flags() - TypeFlags::NULL).is_empty());
                let mut sources = inputs.map(|input| self.find_value_source_call(input, depth + 1));
                let first = sources.next()??;
                sources.all(|source| source.is_some_and(|(_, builtin)| builtin == first.1)).then_some(first)
            }
            _ => None,
        }
    }
}

impl<'m, 'a> Tracer<'m, 'a> {
    fn new(root: &'m SemanticModel<'a>, selects: &'m dyn Fn(Type) -> bool) -> Self {
        Self {
            root,
            selects,
            follows: &|_, _| true,
            steps: Vec::new(),
            later_blocks: Vec::new(),
            is_correlated: false,
            visited: FxHashSet::default(),
            visited_cells: FxHashSet::default(),
            flows: Vec::new(),
        }
    }

    fn finish(&mut self, file: FileId, origin: Origin) {
        self.flows.push(Flow { file, origin, steps: self.steps.clone(), is_correlated: self.is_correlated });
    }

    fn with_step(&mut self, file: FileId, step: Step, visit: impl FnOnce(&mut Self)) {
        if self.steps.len() < MAX_FLOW_LENGTH
            && self.visited.len() + self.visited_cells.len() + self.flows.len() < MAX_VISITED_COUNT
        {
            self.steps.push((file, step));
            visit(self);
            self.steps.pop();
        }
    }

    fn visit_expression(&mut self, model: &SemanticModel, id: ExprId) {
        let id = syntax::skip_reference(model.tree, model.tree.skip_parentheses(id));
        if !(self.selects)(model.node(id).ty) {
            return;
        }
        self.later_blocks.push(model.use_def.facts(id).block);
        match (model.tree[id].kind, model.use_def.value_id(id)) {
            _ if model.may_call(id) => self.visit_call(model, id),
            (ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. }, value) => {
                self.with_step(model.file, Step::Read(id), |tracer| {
                    let tracked = value.map_or(Type::UNBOUND, |value| model.value_type(value));
                    value.into_iter().for_each(|value| tracer.visit_value(model, value));
                    if (tracked.markers().contains(Markers::UNBOUND) || !(tracer.selects)(tracked))
                        && (tracer.follows)(model, Crossing::Load(id))
                    {
                        tracer.visit_cell(model.node(id).source_cell, Some(Step::Store));
                    }
                });
            }
            _ => self.finish(model.file, Origin::Expression(id)),
        }
        self.later_blocks.pop();
    }

    fn visit_call(&mut self, model: &SemanticModel, call: ExprId) {
        if model.iter_callees(call).any(|callee| matches!(callee, Callee::Builtin(_))) {
            return self.finish(model.file, Origin::Expression(call));
        }
        for callee in model.iter_callees(call) {
            let Callee::Function(file, function) = callee else { continue };
            let scope = model.solver_scope(file, function);
            self.with_step(model.file, Step::Result(call), |tracer| {
                tracer.visit_cell(scope.result(), None);
                for index in scope.iter_returned_parameters() {
                    if let Argument::Positional(argument) = model.bind_argument(call, file, function, index) {
                        tracer.visit_expression(model, argument);
                    }
                }
            });
        }
    }

    /// Continues at the writers of `cell`, which are in other scopes.
    fn visit_cell(&mut self, cell: CellId, make_step: Option<fn(ExprId) -> Step>) {
        let root = self.root;
        if !(self.selects)(root.solution.cells[cell].ty) || !self.visited_cells.insert(cell) {
            return;
        }
        let later_blocks = std::mem::take(&mut self.later_blocks);
        for (file, writer) in root.solution.iter_writers(cell) {
            let model = root.for_file(file);
            let is_null_selected = (self.selects)(Type::UNCHECKED_NULL);
            match (writer, make_step) {
                (Writer::Value(id), _) if !model.is_reachable(id) => {}
                (Writer::Value(id), Some(make_step)) => {
                    self.with_step(file, make_step(id), |tracer| tracer.visit_expression(model, id))
                }
                (Writer::Value(id), None) => self.visit_expression(model, id),
                _ if !is_null_selected => {}
                (Writer::MissingArgument(call), _) => self.finish(file, Origin::MissingArgument(call)),
                (Writer::EmptyReturn(statement), _) => self.finish(file, Origin::EmptyReturn(statement)),
                (Writer::EndOfFunction(function), _) => {
                    if model
                        .reaches_block_end(model.use_def.scope_code(crate::ScopeId::from_function(function)).end_block)
                    {
                        self.finish(file, Origin::EndOfFunction(function));
                    }
                }
            }
        }
        self.later_blocks = later_blocks;
    }

    fn visit_value(&mut self, model: &SemanticModel, id: ValueId) {
        if !(self.selects)(model.value_type(id)) || !self.visited.insert((model.file, id, self.is_correlated)) {
            return;
        }
        match model.use_def.value(id).kind {
            ValueKind::Entry => self.finish(model.file, Origin::Unbound),
            ValueKind::Parameter(index) => {
                if (self.follows)(model, Crossing::Parameter)
                    && let Some(read) = model.use_def.iter_uses(id).next()
                    && let Some(function) = model.scope(read).function()
                {
                    self.visit_cell(
                        model.solver_scope(model.file, function).parameter(index as usize),
                        Some(Step::Argument),
                    );
                }
            }
            ValueKind::Assignment { source: Some(source), .. } => self.visit_expression(model, source),
            ValueKind::Assignment { target, .. } => self.visit_cell(model.node(target).source_cell, Some(Step::Store)),
            ValueKind::Narrowed { input, subject, predicate, .. } => {
                let step =
                    if model.is_failure_test(subject, predicate) { Step::Test(subject) } else { Step::Read(subject) };
                self.with_step(model.file, step, |tracer| {
                    if (tracer.selects)(model.value_type(input)) {
                        tracer.visit_value(model, input);
                    } else if (tracer.selects)(model.node(subject).ty) {
                        tracer.visit_expression(model, subject);
                    } else {
                        tracer.finish(model.file, Origin::Test(subject));
                    }
                })
            }
            ValueKind::Phi { .. } => {
                let inputs = model.use_def.iter_phi_inputs(id);
                let reachable = inputs.filter_map(|(input, edges)| {
                    Some((input, *edges.iter().find(|&&edge| model.reaches_block_end(edge))?))
                });
                self.visit_join(model, id, &reachable.collect::<Vec<_>>());
            }
            ValueKind::LoopPhi { loop_id, entry, back_edge } => {
                let (header, latch) = (model.use_def.loops[loop_id].header, model.use_def.loops[loop_id].latch);
                self.visit_join(
                    model,
                    id,
                    &[(entry, header), (back_edge, latch)][..1 + usize::from(model.reaches_block(latch))],
                );
            }
        }
    }

    fn visit_join(&mut self, model: &SemanticModel, phi: ValueId, inputs: &[(ValueId, BlockId)]) {
        let is_partial = !inputs.iter().all(|&(input, _)| (self.selects)(model.value_type(input)));
        let was_correlated = self.is_correlated;
        // Where all inputs are one value, a branch may still have tested it under a condition that recurs later.
        let correlated_blocks: Vec<_> =
            self.later_blocks.iter().copied().filter(|&later| is_partial && model.is_correlated(phi, later)).collect();
        let step = match model.use_def.value(phi) {
            value if matches!(value.kind, ValueKind::LoopPhi { .. }) => Some(Step::Loop),
            value => (is_partial && value.root == phi).then_some(Step::Join),
        };
        for &(input, edge) in inputs {
            self.is_correlated = was_correlated
                || correlated_blocks.iter().any(|&later| !model.implies_later_guards(phi, edge, later))
                || model.is_implicit_else(phi, input, edge);
            self.later_blocks.push(edge);
            if self.later_blocks.len() > MAX_FLOW_LENGTH {
            } else if let Some(step) = step {
                self.with_step(model.file, step, |tracer| tracer.visit_value(model, input));
            } else {
                self.visit_value(model, input);
            }
            self.later_blocks.pop();
        }
        self.is_correlated = was_correlated;
    }
}
