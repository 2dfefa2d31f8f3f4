//! Builds a [`UseDefMap`] in one walk over the statements of each scope.

use ghlint_parser::{Block, Clause, ExprId, ExprKind, FunctionId, ImportKind, StmtId, StmtKind, Tree};

use super::joins::{FlowState, Join};
use super::places::PlaceTable;
use super::*;
use crate::{SemanticIndex, names, syntax};

pub(super) struct Builder<'a> {
    pub tree: &'a Tree,
    pub index: &'a SemanticIndex,
    pub map: UseDefMap,
    pub scope: ScopeId,
    pub block: BlockId,
    pub state: FlowState,
    pub places: PlaceTable,
    /// The full value number of each expression; the map keeps 32 bits of it.
    pub value_numbers: Vec<u64>,
    pub depth: u32,
    loop_targets: Vec<LoopTargets>,
}

#[derive(Default)]
struct LoopTargets {
    exit: Join,
    latch: Join,
}

impl UseDefMap {
    pub(crate) fn build(tree: &Tree, index: &SemanticIndex) -> Self {
        let (expression_count, statement_count) = (tree.exprs().len(), tree.stmts().len());
        let block = BlockId::new(0);
        let facts = ExpressionFacts {
            value: ValueId::NONE,
            block,
            value_number: 0,
            parent: Parent::None,
            previous_use: NO_USE,
            instruction: NO_INSTRUCTION,
            users: ListHead::EMPTY,
            is_target: false,
        };
        let map = Self {
            expressions: vec![facts; expression_count],
            block_by_statement: vec![block; statement_count],
            usages: vec![Usage::default(); index.variable_count()],
            instructions: Vec::with_capacity(expression_count + 5 * statement_count),
            constants: Vec::with_capacity(expression_count / 2),
            values: IndexVec::with_capacity(4 * statement_count),
            places: IndexVec::with_capacity(statement_count),
            blocks: IndexVec::with_capacity(3 * statement_count),
            block_starts: IndexVec::with_capacity(3 * statement_count),
            users: LinkedLists::with_capacity(expression_count),
            phi_inputs: Vec::with_capacity(2 * statement_count),
            edges: Vec::with_capacity(2 * statement_count),
            ..Self::default()
        };
        let mut builder = Builder {
            tree,
            index,
            map,
            scope: ScopeId::GLOBAL,
            block,
            state: FlowState::default(),
            places: PlaceTable::with_capacity(index.variable_count()),
            value_numbers: vec![0; expression_count],
            depth: 0,
            loop_targets: Vec::new(),
        };
        // The first place has the value `ValueId::NONE`.
        builder.add_place(Place::default());
        builder.lower_scope(ScopeId::GLOBAL, tree.body());
        for (id, function) in (0..).map(FunctionId).zip(tree.functions()) {
            builder.lower_scope(ScopeId::from_function(id), function.body);
        }
        builder.map
    }
}

impl Builder<'_> {
    #[inline]
    pub fn emit(&mut self, instruction: Instruction) {
        self.map.instructions.push(instruction);
    }

    #[inline]
    pub fn next_instruction(&self) -> u32 {
        self.map.instructions.len() as u32
    }

    /// Emits `instruction`, which infers the expression `id`.
    #[inline]
    pub fn emit_expression(&mut self, id: ExprId, instruction: Instruction) {
        self.map.expressions[id.0 as usize].instruction = self.next_instruction();
        self.emit(instruction);
    }

    /// Makes the next instruction a user of the expression `id`.
    #[inline]
    pub fn use_expression(&mut self, id: ExprId) {
        let (user, facts) = (self.next_instruction(), &mut self.map.expressions[id.0 as usize]);
        if facts.instruction != NO_INSTRUCTION {
            self.map.users.push_front(&mut facts.users, user);
        }
    }

    /// Makes the next instruction a user of `value`.
    #[inline]
    pub fn use_value(&mut self, value: ValueId) {
        let (user, value) = (self.next_instruction(), &mut self.map.values[value]);
        if !matches!(value.kind, ValueKind::Entry) {
            self.map.users.push_front(&mut value.users, user);
        }
    }

    #[inline]
    pub fn start_block(&mut self, block: BasicBlock) -> BlockId {
        self.map.block_starts.push(self.next_instruction());
        self.block = self.map.blocks.push(block);
        self.emit(Instruction::Enter(self.block));
        self.block
    }

    fn lower_scope(&mut self, scope: ScopeId, body: Block) {
        self.scope = scope;
        self.state.start_scope();
        self.places.start_scope();
        let (first_instruction, first_value) = (self.next_instruction(), self.map.values.next_idx());
        let first_parameter = self.map.parameters.len() as u32;
        self.start_block(BasicBlock::Start);
        if let Some(function) = scope.function() {
            self.lower_parameters(function);
        }
        self.lower_block(body);
        if scope != ScopeId::GLOBAL {
            self.emit(Instruction::EndFunction);
        }
        self.map.scopes.push(ScopeCode {
            instructions: first_instruction..self.next_instruction(),
            values: first_value..self.map.values.next_idx(),
            first_parameter,
            end_block: self.block,
        });
    }

    fn lower_parameters(&mut self, function: FunctionId) {
        let parameters = &self.tree[function].parameters;
        for default in parameters.iter().filter_map(|parameter| parameter.default) {
            self.lower_expression(default, Parent::None);
        }
        let declared = parameters.iter().map(|parameter| (parameter.name, parameter.default));
        for (index, (name, default)) in (0..).zip([(names::SELF, None)].into_iter().chain(declared)) {
            let place = self.get_variable_place(name);
            default.into_iter().for_each(|default| self.use_expression(default));
            let value = self.define_value(place, ValueKind::Parameter(index));
            self.map.parameters.push(value);
        }
    }

    fn lower_block(&mut self, block: Block) {
        for id in self.tree.block(block) {
            self.map.block_by_statement[id.0 as usize] = self.block;
            self.lower_statement(id);
        }
    }

    fn lower_statement(&mut self, id: StmtId) {
        let (tree, parent) = (self.tree, Parent::Stmt(id));
        match tree[id].kind {
            StmtKind::Assign { target, op, value } => self.lower_assignment(id, target, op.is_some(), value),
            StmtKind::Expr(expression) => {
                self.lower_expression(expression, parent);
                if matches!(tree[expression].kind, ExprKind::Error) {
                    self.emit(Instruction::Return(id));
                    let mut next_statement = Join::default();
                    self.add_edge(&mut next_statement);
                    self.enter_join(next_statement);
                }
            }
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    self.lower_expression(value, parent);
                    self.use_expression(value);
                }
                self.emit(Instruction::Return(id));
                // At the top level, `return` does not stop the script, but its author expects that it does.
                self.start_block(BasicBlock::Unreachable);
            }
            StmtKind::Break => self.lower_jump(|targets| &mut targets.exit),
            StmtKind::Continue => self.lower_jump(|targets| &mut targets.latch),
            StmtKind::If { clauses, .. } => self.lower_clauses(tree.clauses(clauses), parent),
            StmtKind::While { condition, body } => self.lower_loop(id, body, |builder, exit| {
                let mut body_entry = Join::default();
                if is_truthy_literal(tree, condition) {
                    return builder.lower_expression(condition, parent);
                }
                builder.lower_condition(condition, parent, &mut body_entry, exit);
                builder.enter_join(body_entry);
            }),
            StmtKind::For { variable, sequence, body } => {
                self.lower_expression(sequence, parent);
                self.lower_loop(id, body, |builder, exit| {
                    builder.add_edge(exit);
                    builder.start_block(BasicBlock::Branch {
                        predecessor: builder.block,
                        condition: variable,
                        is_positive: true,
                    });
                    builder.use_expression(sequence);
                    builder.lower_binding(id, variable);
                });
            }
            StmtKind::Import(import) => match tree[import].kind {
                ImportKind::Module { name } => self.lower_binding(id, name),
                _ => self.emit(Instruction::Execute(id)),
            },
        }
    }

    /// Lowers `statement`, which assigns a value with no expression of its own to the name `target`.
    fn lower_binding(&mut self, statement: StmtId, target: ExprId) {
        self.record_position(target, Parent::Stmt(statement));
        self.emit(Instruction::Execute(statement));
        if let Some((place, variable)) = self.resolve_variable_target(target) {
            self.define_target(target, place, ValueKind::Assignment { target, source: None, variable });
        }
    }

    fn lower_assignment(&mut self, statement: StmtId, written_target: ExprId, is_augmented: bool, value: ExprId) {
        let (tree, parent) = (self.tree, Parent::Stmt(statement));
        let target = syntax::skip_reference(tree, written_target);
        self.record_position(written_target, parent);
        self.lower_expression(value, parent);
        // The instruction of an augmented assignment also reads its target.
        if is_augmented {
            self.lower_read(target, parent)
        } else {
            self.lower_target_operands(target, parent)
        }
        self.use_expression(value);
        self.emit_expression(target, Instruction::Execute(statement));
        self.map.expressions[target.0 as usize].is_target = true;
        let resolved = self.resolve_variable_target(target).or_else(|| Some((self.get_derived_target(target)?, None)));
        if let Some((place, variable)) = resolved {
            let read = self.map.facts(target).value;
            let source = (!is_augmented).then_some(value);
            self.define_target(target, place, ValueKind::Assignment { target, source, variable });
            if is_augmented && read != ValueId::NONE {
                self.map.expressions[target.0 as usize].value = read;
            }
        }
    }

    fn define_target(&mut self, target: ExprId, place: PlaceId, kind: ValueKind) {
        let value = self.define_value(place, kind);
        let facts = &mut self.map.expressions[target.0 as usize];
        (facts.value, facts.is_target) = (value, true);
    }

    fn lower_jump(&mut self, select_join: fn(&mut LoopTargets) -> &mut Join) {
        if let Some(mut targets) = self.loop_targets.pop() {
            self.add_edge(select_join(&mut targets));
            self.loop_targets.push(targets);
        }
        self.start_block(BasicBlock::Unreachable);
    }

    fn lower_clauses(&mut self, clauses: &[Clause], parent: Parent) {
        let mut exit = Join::default();
        for clause in clauses {
            let Some(condition) = clause.condition else {
                self.lower_block(clause.body);
                continue;
            };
            let (mut body_entry, mut next_clause) = (Join::default(), Join::default());
            self.lower_condition(condition, parent, &mut body_entry, &mut next_clause);
            self.continue_at_join(body_entry);
            self.lower_block(clause.body);
            self.add_edge(&mut exit);
            self.enter_join(next_clause);
        }
        self.add_edge(&mut exit);
        self.enter_join(exit);
    }

    /// `lower_header` adds the edges that leave the loop to its argument, and ends at the start of `body`.
    fn lower_loop(&mut self, statement: StmtId, body: Block, lower_header: impl FnOnce(&mut Self, &mut Join)) {
        let assigned_places = self.find_assigned_places(statement);
        self.emit(Instruction::StartLoop);
        let first_instruction = self.next_instruction();
        let mut entry = Join::default();
        self.add_edge(&mut entry);
        self.enter_join(entry);
        let first_phi = self.map.values.next_idx();
        let (header, phis) = (self.block, first_phi..first_phi + assigned_places.len());
        let loop_id = self.map.loops.push(Loop { statement, header, first_instruction, phis, latch: header });
        for &place in &assigned_places {
            let entry = self.use_place(place);
            let phi = self.define_value(place, ValueKind::LoopPhi { loop_id, entry, back_edge: entry });
            self.map.values[phi].may_be_unbound = self.map.values[entry].may_be_unbound;
        }

        let mut targets = LoopTargets::default();
        lower_header(self, &mut targets.exit);
        self.loop_targets.push(targets);
        self.lower_block(body);
        let LoopTargets { exit, mut latch } = self.loop_targets.pop().unwrap_or_default();
        self.add_edge(&mut latch);
        self.enter_join(latch);

        let phis = (0..assigned_places.len()).map(|offset| first_phi + offset);
        for (phi, &place) in phis.zip(&assigned_places) {
            let value = self.use_place(place);
            if let ValueKind::LoopPhi { back_edge, .. } = &mut self.map.values[phi].kind {
                *back_edge = value;
            }
        }
        self.map.loops[loop_id].latch = self.block;
        self.emit(Instruction::EndLoop(loop_id));
        self.enter_join(exit);
    }

    /// The variable places that the loop `statement` assigns, each once.
    fn find_assigned_places(&mut self, statement: StmtId) -> Vec<PlaceId> {
        let tree = self.tree;
        let mut places = Vec::new();
        for nested in syntax::iter_scope_statements(tree, Block { start: statement.0, end: tree[statement].next }) {
            let target = match nested.kind {
                StmtKind::Assign { target, .. } => syntax::skip_reference(tree, target),
                StmtKind::For { variable, .. } => variable,
                _ => continue,
            };
            places.extend(self.resolve_variable_target(target).map(|(place, _)| place));
        }
        places.sort_unstable();
        places.dedup();
        places
    }
}

fn is_truthy_literal(tree: &Tree, id: ExprId) -> bool {
    tree[tree.skip_parentheses(id)].kind == ExprKind::Bool(true)
        || syntax::as_number(tree, id).is_some_and(|number| number != 0.0)
}
