//! Runs the instructions of one scope: control flow, phis and statements.

use ghlint_parser::{ExprId, ExprKind, ImportKind, StmtId, StmtKind};

use super::*;
use crate::use_def::{BasicBlock, BlockId, Instruction, LoopId, ValueId, ValueKind};
use crate::{Markers, TypeFlags, names, syntax};

impl FileLayout {
    /// Whether control may reach the start of `block`.
    #[inline]
    pub(crate) fn reaches_block(&self, solution: &Solution, block: BlockId) -> bool {
        match &self.use_def.blocks[block] {
            BasicBlock::Start => true,
            BasicBlock::Unreachable => false,
            BasicBlock::Branch { predecessor, .. } => self.reaches_block_end(solution, *predecessor),
            BasicBlock::Join { edges } => self.reaches_any_block_end(solution, self.use_def.edges(edges)),
        }
    }

    #[inline]
    pub(crate) fn reaches_block_end(&self, solution: &Solution, block: BlockId) -> bool {
        solution.reaches_block_end[self.first_block + block.index()]
    }

    #[inline]
    pub(crate) fn reaches_any_block_end(&self, solution: &Solution, blocks: &[BlockId]) -> bool {
        blocks.iter().any(|&block| self.reaches_block_end(solution, block))
    }
}

impl Solver<'_> {
    #[inline]
    pub(super) fn run_instruction(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Evaluate(expression) => self.update_expression(expression, true),
            Instruction::Load(expression) => self.update_expression(expression, false),
            Instruction::Define(value) => self.define_value(value),
            Instruction::Enter(block) => self.update_reachability(block),
            Instruction::Execute(statement) => {
                self.execute_statement(statement);
                // It defines the value of the target.
                self.invalidate_instruction(1);
            }
            Instruction::Return(statement) => match self.frame.tree[statement].kind {
                _ if !self.is_reachable() => {}
                StmtKind::Return(Some(value)) => self.execute_return(value),
                StmtKind::Return(None) => {
                    self.record_return(Type::UNCHECKED_NULL, Some(Writer::EmptyReturn(statement)))
                }
                _ => self.record_return(Type::UNKNOWN, None),
            },
            Instruction::StartLoop => self.record_side_effect(),
            Instruction::EndLoop(id) => self.merge_back_edges(id),
            Instruction::EndFunction if self.is_reachable() => {
                self.record_return(Type::UNCHECKED_NULL, self.frame.local_scope.function().map(Writer::EndOfFunction));
            }
            Instruction::EndFunction => {}
        }
    }

    #[inline(always)]
    fn update_expression(&mut self, id: ExprId, is_read: bool) {
        if self.is_repeated() {
            return self.reevaluate_expression(id, is_read);
        }
        self.node_mut(id).ty = self.evaluate_expression(id, is_read);
    }

    fn reevaluate_expression(&mut self, id: ExprId, is_read: bool) {
        let previous = *self.node(id);
        let ty = self.evaluate_expression(id, is_read);
        self.node_mut(id).ty = ty;
        // A call also depends on the receiver of its callee.
        let may_be_callee = !is_read || matches!(self.frame.tree[id].kind, ExprKind::Index { .. });
        if ty != previous.ty || self.node(id).callees != previous.callees || may_be_callee {
            self.invalidate_expression_users(id);
        }
    }

    /// Records whether `id`, which the running instruction evaluates, is a call that never returns.
    #[inline]
    pub(super) fn set_diverges(&mut self, id: ExprId, diverges: bool) {
        if std::mem::replace(&mut self.node_mut(id).diverges, diverges) != diverges {
            self.add_diverging_calls(if diverges { 1 } else { -1 });
        }
    }

    #[cold]
    fn add_diverging_calls(&mut self, difference: i32) {
        let block = self.find_current_block();
        self.diverging_call_counts[self.frame.file.first_block + block.index()] += difference;
        self.update_reachability(block);
        self.invalidate_control_flow();
    }

    /// Whether control may reach the running instruction, which is the last of its block.
    fn is_reachable(&self) -> bool {
        self.frame.file.reaches_block_end(&self.solution, self.find_current_block())
    }

    #[inline]
    fn update_reachability(&mut self, block: BlockId) {
        let index = self.frame.file.first_block + block.index();
        self.solution.reaches_block_end[index] =
            self.diverging_call_counts[index] == 0 && self.frame.file.reaches_block(&self.solution, block);
    }

    #[inline]
    pub(super) fn value_state(&self, id: ValueId) -> ValueState {
        self.solution.values[self.frame.file.first_value + id.index()]
    }

    #[inline]
    fn value_state_mut(&mut self, id: ValueId) -> &mut ValueState {
        &mut self.solution.values[self.frame.file.first_value + id.index()]
    }

    fn define_value(&mut self, id: ValueId) {
        let (previous, instruction) = (self.value_state(id), self.frame.instruction);
        let (ty, defined_at) = match self.frame.use_def.values[id].kind {
            ValueKind::Entry => return,
            ValueKind::Parameter(index) => {
                let ty = self.load_parameter(index as usize);
                self.store_variable(self.frame.use_def.place(id).local, ty, None);
                (ty, instruction)
            }
            ValueKind::Assignment { target, source, variable } => {
                let ty = self.type_of(target);
                if let Some(variable) = variable.filter(|_| ty != previous.ty) {
                    self.store_variable(Some(variable), ty, Some(source.unwrap_or(target)));
                }
                if let Some(variable) = variable {
                    self.node_mut(target).resolution = Resolution::Variable(self.frame.file.id, variable);
                }
                (ty, instruction)
            }
            ValueKind::Narrowed { input, subject, predicate, is_positive } => {
                (self.narrow_value(input, subject, predicate, is_positive), instruction)
            }
            ValueKind::Phi { block, .. } => self.merge_phi(id, block),
            // A loop's phi only grows, which bounds the work in nested loops. It is never current.
            ValueKind::LoopPhi { entry, .. } => {
                let entry = widen_in_loop(self.value_state(entry).ty);
                (if self.is_repeated() { self.join(previous.ty, entry) } else { entry }, 0)
            }
        };
        *self.value_state_mut(id) = ValueState { ty, defined_at };
        if self.is_repeated() && (ty, defined_at) != (previous.ty, previous.defined_at) {
            self.invalidate_value_users(id);
        }
    }

    fn merge_phi(&mut self, phi: ValueId, block: BlockId) -> (Type, u32) {
        let Frame { file, use_def, .. } = self.frame;
        // Dead code still gets types.
        let is_dead = !file.reaches_block(&self.solution, block);
        let (mut supplied, mut assumed, mut defined_at) = (Type::NEVER, Type::NEVER, u32::MAX);
        for (input, edges) in use_def.iter_phi_inputs(phi) {
            if is_dead || file.reaches_any_block_end(&self.solution, edges) {
                let state = self.value_state(input);
                let joined = if state.ty.markers().contains(Markers::ASSUMED) { &mut assumed } else { &mut supplied };
                *joined = self.join(*joined, state.ty);
                defined_at = defined_at.min(state.defined_at);
            }
        }
        let is_one_value = use_def.values[phi].root != phi;
        let ty = match (is_one_value, supplied == Type::NEVER) {
            (true, true) => assumed,
            // The other branches still cover the value. A test for null that does not leave shows that it may be null.
            (true, false) if assumed.markers().contains(Markers::UNCHECKED_NULL) => {
                supplied.join_primitive(Type::UNCHECKED_NULL)
            }
            (true, false) => supplied,
            (false, _) => self.join(supplied, assumed.without_markers(Markers::ASSUMED)),
        };
        (ty, defined_at)
    }

    /// Joins the end of an iteration into the loop's phis, and repeats the loop if it reads one that has changed.
    fn merge_back_edges(&mut self, id: LoopId) {
        let Frame { use_def, file, instruction, .. } = self.frame;
        let current = &use_def.loops[id];
        if !file.reaches_block_end(&self.solution, current.latch) {
            return;
        }
        let mut needs_iteration = false;
        for phi in (current.phis.start.index()..current.phis.end.index()).map(ValueId::new) {
            let ValueKind::LoopPhi { back_edge, .. } = use_def.values[phi].kind else { continue };
            let previous = self.value_state(phi).ty;
            let mut ty = self.join(previous, widen_in_loop(self.value_state(back_edge).ty));
            if self.remaining_budget == 0 {
                ty = ty.join_primitive(Type::UNKNOWN);
            }
            if ty != previous {
                self.value_state_mut(phi).ty = ty;
                self.invalidate_value_users(phi);
                let is_unknown = self.remaining_budget == 0 && previous.flags().contains(TypeFlags::UNKNOWN);
                needs_iteration |= !is_unknown
                    && use_def.iter_value_users(phi).any(|user| file.first_instruction + user < instruction);
            }
        }
        self.spend_budget(current.phis.end.index() - current.phis.start.index());
        if needs_iteration {
            self.repeat_loop(current.first_instruction);
        }
    }

    fn execute_statement(&mut self, id: StmtId) {
        let tree = self.frame.tree;
        match tree[id].kind {
            StmtKind::Assign { target, op, value } => {
                let target = syntax::skip_reference(tree, target);
                let ty = match op {
                    Some(op) => {
                        let previous = self.evaluate_expression(target, true);
                        self.node_mut(target).callees = ReferenceSet::EMPTY;
                        self.infer_binary(op, previous, self.type_of(value))
                    }
                    None => self.apply_documented_type(id, self.type_of(value)),
                };
                self.assign(target, ty, value);
            }
            StmtKind::For { variable, sequence, .. } => {
                self.source_cell = CellId::NONE;
                let element = self.infer_loop_element(variable, self.type_of(sequence));
                let element = self.fill_empty_read(element);
                (self.node_mut(variable).ty, self.node_mut(variable).source_cell) = (element, self.source_cell);
            }
            StmtKind::Import(import) => {
                let imported = self.project.import_resolutions(self.frame.file.id)[import.0 as usize].file();
                if let Some(file) = imported {
                    self.evaluate_if_new(self.solution.layout(file).first_scope);
                }
                self.record_side_effect();
                if let ImportKind::Module { name } = tree[import].kind {
                    let exports = imported.map_or(Type::UNKNOWN, |file| {
                        let module = self.get_module_object(file);
                        let cell = self.get_member_cell(module, names::EXPORTS);
                        self.read_cell(cell)
                    });
                    self.node_mut(name).ty = self.fill_empty_read(exports);
                }
            }
            _ => {}
        }
    }

    /// A `@define` comment is a hint for a top-level value whose type is unknown.
    fn apply_documented_type(&mut self, statement: StmtId, ty: Type) -> Type {
        if ty != Type::UNKNOWN || self.frame.local_scope != ScopeId::GLOBAL {
            return ty;
        }
        self.infer_documented_type(statement, |comment| comment.variable_type())
    }

    fn assign(&mut self, target: ExprId, ty: Type, value: ExprId) {
        let Frame { tree, use_def, .. } = self.frame;
        self.node_mut(target).ty = ty;
        let (ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) = tree[target].kind else { return };
        if use_def.value_id(target).is_some_and(|id| use_def.place(id).is_variable) {
            return;
        }
        // Another derived place may be an alias of this one.
        self.record_side_effect();
        let receiver = self.type_of(object);
        match (syntax::as_member_access(tree, target), tree[target].kind) {
            (Some(access), _) => {
                self.node_mut(target).resolution = Resolution::Member;
                self.store_member(receiver, access.name, ty, Writer::Value(value));
            }
            (None, ExprKind::Index { index, .. }) => {
                self.store_element(receiver, self.type_of(index), ty, Writer::Value(value));
            }
            _ => {}
        }
    }

    /// The values that `for variable in sequence` yields.
    fn infer_loop_element(&mut self, variable: ExprId, sequence: Type) -> Type {
        let flags = sequence.flags();
        let mut element = self.load_elements(sequence.filter(TypeFlags::LIST));
        if flags.intersects(TypeFlags::STRING) || flags == TypeFlags::ERROR_STRING {
            element = element.join_primitive(Type::from_flags(TypeFlags::NON_EMPTY_STRING).with_taint_of(sequence));
        }
        if flags.intersects(TypeFlags::UNKNOWN | TypeFlags::GAME_OBJECT) {
            element = element.join_primitive(Type::UNKNOWN);
        }
        if flags.contains(TypeFlags::MAP) {
            let maps = sequence.filter(TypeFlags::MAP);
            let pair = self.get_site_object(variable, false);
            for (name, ty) in [(names::KEY, self.load_keys(maps)), (names::VALUE, self.load_elements(maps))] {
                let cell = self.get_member_cell(pair, name);
                let ty = self.fill_empty_read(ty);
                self.write_cell(cell, ty);
            }
            element = self.join(element, self.solution.object_type(pair));
        }
        element
    }
}

fn widen_in_loop(ty: Type) -> Type {
    let widened = ty.without_markers(Markers::ASSUMED).with_interval(ty.interval.widen());
    match ty.flags() {
        flags if flags.contains(TypeFlags::OTHER_NUMBER) => {
            widened.join_primitive(Type::NUMBER.with_interval(widened.interval))
        }
        _ => widened,
    }
}
