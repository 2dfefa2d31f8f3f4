//! One path through the body of a `while` loop, and whether the next iteration must take it again.

use crate::rules::prelude::*;

/// A test is followed through this many variables that the iteration assigns.
const MAX_SOURCE_DEPTH: u32 = 3;
/// A path that tests or changes more is assumed to make progress, so that comparing the two takes linear time.
const MAX_ACCESS_COUNT: usize = 128;

pub(super) struct Iteration<'c, 'a> {
    cx: &'c Context<'a>,
    condition: ExprId,
    /// The body of the clause that the path enters.
    branch: Option<Block>,
    /// The conditions in the body that select the path.
    tests: Vec<ExprId>,
    /// The variables and members that the path may assign.
    assigned_names: Vec<Symbol>,
    /// The lists and maps that the path may change.
    changed_objects: Vec<ExprId>,
    has_input_or_output: bool,
    waits: bool,
    has_continued: bool,
}

impl<'c, 'a> Iteration<'c, 'a> {
    /// The path that enters `branch` and avoids every other jump. `None` if it may leave the loop or run unknown code.
    pub fn from_branch(cx: &'c Context<'a>, condition: ExprId, body: Block, branch: Option<Block>) -> Option<Self> {
        let mut path = Self {
            cx,
            condition,
            branch,
            tests: Vec::new(),
            assigned_names: Vec::new(),
            changed_objects: Vec::new(),
            has_input_or_output: false,
            waits: false,
            has_continued: false,
        };
        path.is_invariant(condition, 0).then_some(())?;
        path.add_block(body)?;
        Some(path)
    }

    /// Whether the path changes nothing that selects it, and is not meant to run forever.
    pub fn repeats(&self) -> bool {
        let scope = &self.cx.index[self.cx.scope(self.condition)];
        let is_intended = self.has_input_or_output && self.is_flag_condition() || self.is_polling();
        // A test of anything else may be a setting, or may always leave the loop.
        let is_selected_by_state = || {
            !self.waits
                && !self.cx.has_syntax_errors()
                // The comparisons of a state machine may cover every value that its variable takes.
                && self.tests.iter().filter(|&&test| self.is_state_comparison(test)).count() < 2
                && self.tests.iter().any(|&test| self.reads_condition_variable(test, 0))
        };
        !is_intended
            && !scope.has_dynamic_bindings
            && !scope.is_aliased
            && self.tests.iter().chain([&self.condition]).all(|&test| self.is_invariant(test, 0))
            && (self.tests.is_empty() || is_selected_by_state())
    }

    /// Whether the path waits, and the condition reads a member or a parameter that other code may update.
    fn is_polling(&self) -> bool {
        let cx = self.cx;
        let is_external = |operand| match cx.kind(operand) {
            ExprKind::Member { .. } | ExprKind::Index { .. } => cx.as_builtin_call(operand).is_none(),
            _ => cx.model.is_parameter_read(operand) && !cx.type_flags(operand).is_known(),
        };
        let left = cx.as_binary(self.condition).map_or(self.condition, |(_, left, _)| left);
        self.waits && cx.model.iter_operands(left).any(is_external)
    }

    /// Whether the condition is constant, or a truth test, or a comparison with a number or null for equality.
    fn is_flag_condition(&self) -> bool {
        let cx = self.cx;
        cx.as_binary(self.condition).is_none_or(|(op, _, right)| {
            op.is_equality() && cx.is_literal(right) && cx.kind(right) != ExprKind::String
                || cx.model.iter_operands(self.condition).all(|operand| syntax::as_name(cx.tree, operand).is_none())
        })
    }

    fn add_block(&mut self, block: Block) -> Option<()> {
        let tree = self.cx.tree;
        for id in tree.block(block) {
            match tree[id].kind {
                _ if self.has_continued => break,
                StmtKind::Continue if self.branch == Some(block) => self.has_continued = true,
                StmtKind::Continue | StmtKind::Break | StmtKind::Return(_) | StmtKind::Import(_) => return None,
                StmtKind::If { clauses, .. } => self.add_clauses(tree.clauses(clauses))?,
                StmtKind::While { body, .. } | StmtKind::For { body, .. } => {
                    let leaves = |nested: &Stmt| matches!(nested.kind, StmtKind::Return(_) | StmtKind::Import(_));
                    (!self.contains_branch(body) && !syntax::iter_scope_statements(tree, body).any(leaves))
                        .then_some(())?;
                    self.add_effects(tree[id].span)?;
                }
                _ => self.add_effects(tree[id].span)?,
            }
        }
        Some(())
    }

    fn contains_branch(&self, block: Block) -> bool {
        self.branch.is_some_and(|branch| block.start <= branch.start && branch.end <= block.end)
    }

    fn add_clauses(&mut self, clauses: &[Clause]) -> Option<()> {
        let cx = self.cx;
        if let Some(index) = clauses.iter().position(|clause| self.contains_branch(clause.body)) {
            self.tests.extend(clauses[..=index].iter().filter_map(|clause| clause.condition));
            return self.add_block(clauses[index].body);
        }
        let (test_count, mut has_jump) = (self.tests.len(), false);
        for clause in clauses {
            clause.condition.map_or(Some(()), |condition| self.add_effects(cx.span(condition)))?;
            match cx.tree.block(clause.body).last().filter(|&last| cx.is_terminator(last)) {
                // Branches that each `continue` may cover all cases.
                Some(last) if cx.tree[last].kind == StmtKind::Continue && self.branch.is_none() => return None,
                Some(_) if clause.condition.is_none() => return None,
                Some(_) => has_jump = true,
                None => self.add_block(clause.body)?,
            }
        }
        if has_jump || self.tests.len() > test_count {
            self.tests.extend(clauses.iter().filter_map(|clause| clause.condition));
        }
        (self.tests.len() <= MAX_ACCESS_COUNT).then_some(())
    }

    /// Records what the code in `span` changes. Returns `None` if that is unknown, or includes the loop's condition.
    fn add_effects(&mut self, span: Span) -> Option<()> {
        let (cx, model) = (self.cx, self.cx.model);
        for (id, expr) in cx.iter_exprs_in(span) {
            match expr.kind {
                _ if let Some(call) = cx.as_builtin_call(id) => match call.builtin.tags {
                    _ if matches!(call.builtin.name, "exit" | "start_terminal") => return None,
                    tags if tags.contains(Tags::MUTATES) => self.changed_objects.push(cx.receiver(call)?),
                    _ if is_computation(call) => {}
                    _ => {
                        self.has_input_or_output = true;
                        self.waits |= matches!(call.builtin.name, "wait" | "yield" | "user_input");
                    }
                },
                // A statement that calls a pure function calls a stub.
                _ if model.may_call(id) => (cx.is_pure(id) && !cx.is_expression_statement(id)).then_some(())?,
                ExprKind::Name(name) if model.is_assignment_target(id) => {
                    (!self.is_in_condition(name)).then_some(())?;
                    self.assigned_names.push(name);
                }
                ExprKind::Index { object, .. } | ExprKind::Member { object, .. } if model.is_assignment_target(id) => {
                    self.assigned_names.extend(syntax::get_last_name(cx.tree, id));
                    self.changed_objects.push(object);
                }
                ExprKind::Call { .. } | ExprKind::Error => return None,
                _ if cx.is_expression_statement(id) || may_be_unknown_call(cx, id) => return None,
                _ => {}
            }
        }
        (self.assigned_names.len() + self.changed_objects.len() <= MAX_ACCESS_COUNT).then_some(())
    }

    /// Whether `test` is `variable == value`, for a variable of the loop's condition.
    fn is_state_comparison(&self, test: ExprId) -> bool {
        matches!(self.cx.as_binary(test), Some((BinaryOp::Equal, left, _))
            if syntax::as_name(self.cx.tree, left).is_some_and(|name| self.is_in_condition(name)))
    }

    fn is_in_condition(&self, name: Symbol) -> bool {
        let mut operands = self.cx.model.iter_operands(self.condition).take(MAX_ACCESS_COUNT);
        operands.any(|operand| self.cx.kind(operand) == ExprKind::Name(name))
    }

    /// The expression that the current iteration has assigned to the variable that `read` names.
    fn find_iteration_source(&self, read: ExprId, depth: u32) -> Option<ExprId> {
        let source = self.cx.model.use_def.find_assigned_source(read)?;
        (source > self.condition && depth < MAX_SOURCE_DEPTH && !self.cx.is_literal(source)).then_some(source)
    }

    fn reads_condition_variable(&self, id: ExprId, depth: u32) -> bool {
        self.cx.model.iter_operands(id).any(|read| {
            syntax::as_name(self.cx.tree, read).is_some_and(|name| {
                self.is_in_condition(name)
                    || (self.find_iteration_source(read, depth))
                        .is_some_and(|source| self.reads_condition_variable(source, depth + 1))
            })
        })
    }

    /// Whether `id` has the same value in each iteration that takes this path.
    fn is_invariant(&self, id: ExprId, depth: u32) -> bool {
        let (cx, model) = (self.cx, self.cx.model);
        model.iter_operands(id).enumerate().all(|(index, operand)| {
            let is_stable = match cx.kind(operand) {
                _ if let Some(call) = cx.as_builtin_call(operand) => is_computation(call),
                _ if model.may_call(operand) || may_be_unknown_call(cx, operand) => false,
                ExprKind::Name(name) if self.assigned_names.contains(&name) => self
                    .find_iteration_source(operand, depth)
                    .is_some_and(|source| self.is_invariant(source, depth + 1)),
                ExprKind::Name(name) => cx.index.resolve_scope_map(name, ScopeId::GLOBAL).is_none(),
                // Other programs can write to the object of `get_custom_object`.
                ExprKind::Member { object, .. } | ExprKind::Index { object, .. } => {
                    let mut maps = model.iter_objects(model.type_of(object).filter(TypeFlags::MAP));
                    maps.all(|map| model.object(map).site.is_some())
                }
                ExprKind::Call { .. } | ExprKind::Function(_) | ExprKind::Error => false,
                _ => true,
            };
            is_stable && index < MAX_ACCESS_COUNT && !self.may_be_changed(operand)
        })
    }

    /// Whether `id` may be one of the lists or maps that the path changes.
    fn may_be_changed(&self, id: ExprId) -> bool {
        let (cx, model) = (self.cx, self.cx.model);
        if self.changed_objects.is_empty() || !cx.type_flags(id).may_be(TypeFlags::LIST | TypeFlags::ANY_MAP) {
            return false;
        }
        let operation = cx.parent_expr(id).and_then(|parent| cx.as_binary(parent));
        let is_scalar = operation.is_some_and(|(op, ..)| op.is_ordering());
        let is_open =
            |ty| model.has_untracked_object(ty) || model.iter_objects(ty).any(|id| model.object(id).has_escaped);
        let ty = model.type_of(id);
        let ancestors = model.list_maps_with_ancestors(ty);
        !is_scalar
            && self.changed_objects.iter().map(|&object| model.type_of(object)).any(|other| {
                model.has_untracked_object(ty) && is_open(other)
                    || model.has_untracked_object(other) && is_open(ty)
                    || model
                        .iter_objects(other)
                        .any(|object| ancestors.contains(&object) || model.iter_objects(ty).any(|own| own == object))
            })
    }
}

/// Whether the result of `call` depends only on its receiver and arguments, and not on the game's state.
fn is_computation(call: BuiltinCall) -> bool {
    let builtin = call.builtin;
    let takes_plain_data = match builtin.is_global() {
        true => builtin.parameters.first().is_some_and(|first| {
            first.flags.intersects(TypeFlags::NUMBER | TypeFlags::LIST)
                || first.name == "self" && first.flags.is(TypeFlags::ANY_STRING)
                || matches!(builtin.name, "typeof" | "str")
        }),
        false => matches!(builtin.owner, "string" | "list" | "map" | "number" | "any"),
    };
    takes_plain_data && builtin.tags.contains(Tags::PURE) && !builtin.tags.contains(Tags::VOLATILE)
}

/// Whether `id` is a name or a member that code outside the program may have defined as a function.
fn may_be_unknown_call(cx: &Context, id: ExprId) -> bool {
    matches!(cx.kind(id), ExprKind::Name(_) | ExprKind::Member { .. })
        && !cx.type_flags(id).is_known()
        && matches!(cx.model.resolution(id), Resolution::Unknown | Resolution::Undefined | Resolution::Unbound(_))
}
