//! What a call passes to a user-defined function, and what the function does with it.

use ghlint_parser::{ExprId, ExprKind, FunctionId, StmtKind};

use super::SemanticModel;
use crate::use_def::{Parent, ValueId, ValueKind};
use crate::{Argument, Callee, FileId, ScopeId, Type, syntax};

/// How many functions and local copies a parameter is followed through.
const MAX_FORWARDING_DEPTH: u32 = 3;
const MAX_USE_COUNT: usize = 64;

impl SemanticModel<'_> {
    /// What `call` supplies for each declared parameter of `function`, with the parameter's index from 0.
    pub fn iter_arguments(
        &self,
        call: ExprId,
        file: FileId,
        function: FunctionId,
    ) -> impl Iterator<Item = (usize, Argument)> {
        let count = self.project.tree(file)[function].parameters.len();
        (0..count).map(move |index| (index, self.bind_argument(call, file, function, index + 1)))
    }

    /// `index` 0 is the receiver.
    pub fn bind_argument(&self, call: ExprId, file: FileId, function: FunctionId, index: usize) -> Argument {
        let (callee, arguments) = syntax::split_call(self.tree, call);
        let has_receiver = matches!(self.tree[callee].kind, ExprKind::Member { .. } | ExprKind::Index { .. });
        Argument::bind(&self.project.tree(file)[function].parameters, has_receiver, arguments, index)
    }

    /// Whether code that is not tracked may call `function`, or no known code does.
    pub fn has_unknown_callers(&self, file: FileId, function: FunctionId) -> bool {
        self.solver_scope(file, function).has_unknown_callers
    }

    /// Everything that is passed to the declared parameter at `index` of `function`, in this file.
    pub fn parameter_type(&self, function: FunctionId, index: usize) -> Type {
        self.value_type(self.parameter_value(function, index)).or_unknown()
    }

    /// The SSA value of the declared parameter at `index` on entry to `function`, in this file.
    pub fn parameter_value(&self, function: FunctionId, index: usize) -> ValueId {
        self.use_def.parameter_value(ScopeId::from_function(function), index + 1)
    }

    /// The reads of an argument that run whatever its value and the other arguments are, in source order.
    ///
    /// The argument is for the declared parameter at `index` of `function`. It is followed into copies and further calls.
    pub fn find_required_uses(&self, file: FileId, function: FunctionId, index: usize) -> &[(FileId, ExprId)] {
        let model = self.for_file(file);
        let value = model.parameter_value(function, index);
        model.required_uses.get(&value).unwrap_or_else(|| {
            let mut uses = Vec::new();
            model.collect_required_uses(self, value, 0, &mut uses);
            model.required_uses.insert(value, uses)
        })
    }

    /// `models` supplies the models of other files, so that they are shared.
    fn collect_required_uses(&self, models: &Self, value: ValueId, depth: u32, uses: &mut Vec<(FileId, ExprId)>) {
        let mut reads: Vec<_> =
            self.use_def.iter_uses(value).filter(|&read| self.use_def.value_id(read) == Some(value)).collect();
        reads.reverse();
        for read in reads.into_iter().take(MAX_USE_COUNT) {
            if uses.len() >= MAX_USE_COUNT
                || self.may_call(read) && !self.has_unknown_callee(read)
                || !self.is_reachable(read)
            {
                continue;
            }
            if self.iter_guards(read).any(|guard| self.depends_on_parameter(guard.condition)) {
                continue;
            }
            uses.push((self.file, read));
            match self.parent(read) {
                _ if depth == MAX_FORWARDING_DEPTH => {}
                Parent::Expr(call) if let Some(Callee::Function(file, function)) = self.callee(call) => {
                    let mut arguments = self.iter_arguments(call, file, function);
                    if let Some((index, _)) = arguments.find(|&(_, argument)| argument == Argument::Positional(read)) {
                        let callee = models.for_file(file);
                        callee.collect_required_uses(models, callee.parameter_value(function, index), depth + 1, uses);
                    }
                }
                Parent::Stmt(statement)
                    if let StmtKind::Assign { target, op: None, .. } = self.tree[statement].kind
                        && let (ExprKind::Name(_), Some(copy)) =
                            (self.tree[target].kind, self.use_def.value_id(target)) =>
                {
                    self.collect_required_uses(models, copy, depth + 1, uses);
                }
                _ => {}
            }
        }
    }

    /// Whether `id` reads a declared parameter, or a variable that may be computed from one.
    pub fn depends_on_parameter(&self, id: ExprId) -> bool {
        self.depends_on_parameter_at_depth(id, 0)
    }

    fn depends_on_parameter_at_depth(&self, id: ExprId, depth: u32) -> bool {
        self.iter_operands(id).filter_map(|read| self.use_def.root(read)).any(|root| {
            match self.use_def.value(root).kind {
                ValueKind::Entry | ValueKind::Parameter(0) => false,
                ValueKind::Assignment { source: Some(source), .. } if depth < MAX_FORWARDING_DEPTH => {
                    self.depends_on_parameter_at_depth(source, depth + 1)
                }
                _ => true,
            }
        })
    }

    /// Whether `function` tests the declared parameter at `index`, or passes it to a function that may.
    pub fn tests_parameter(&self, file: FileId, function: FunctionId, index: usize) -> bool {
        self.for_file(file).is_value_tested(self, self.for_file(file).parameter_value(function, index), 0)
    }

    /// Whether the value of `id` is compared, tested for truth or type, or passed to a function that may do so.
    pub fn is_tested(&self, id: ExprId) -> bool {
        self.is_read_tested(self, id, 0)
    }

    /// Whether `id` reads a parameter, whose type is only that of the known callers.
    pub fn is_parameter_read(&self, id: ExprId) -> bool {
        let root = self.use_def.root(self.use_def.resolve_alias(self.tree, id));
        root.is_some_and(|root| matches!(self.use_def.value(root).kind, ValueKind::Parameter(_)))
    }

    /// Whether `id` is `self` or a variable of another scope, and so is the same object in a recursive call.
    pub fn is_single_object_path(&self, id: ExprId) -> bool {
        let root = self.use_def.root(id).filter(|&root| self.use_def.place(root).is_variable);
        root.is_some_and(|root| matches!(self.use_def.value(root).kind, ValueKind::Entry | ValueKind::Parameter(0)))
    }

    fn is_value_tested(&self, models: &Self, root: ValueId, depth: u32) -> bool {
        self.use_def.iter_uses(root).take(MAX_USE_COUNT).any(|read| self.is_read_tested(models, read, depth))
    }

    /// Whether the value that `read` yields is compared, tested for truth or type, or passed to a function that may do so.
    pub(super) fn is_read_tested(&self, models: &Self, read: ExprId, depth: u32) -> bool {
        let parent = match self.parent(read) {
            Parent::Expr(parent) => parent,
            Parent::Stmt(statement) => {
                return matches!(self.tree[statement].kind, StmtKind::If { .. } | StmtKind::While { .. });
            }
            Parent::None => return false,
        };
        match (self.tree[parent].kind, self.callee(parent)) {
            (ExprKind::Parenthesized(_) | ExprKind::Unary { op: ghlint_parser::UnaryOp::Reference, .. }, _) => {
                self.is_read_tested(models, parent, depth)
            }
            (ExprKind::Unary { op, .. }, _) => op == ghlint_parser::UnaryOp::Not,
            (ExprKind::Binary { op, .. }, _) => {
                op.is_logical() || op.is_equality() || op == ghlint_parser::BinaryOp::Isa
            }
            (ExprKind::Call { callee, .. }, _) if callee == read => false,
            (ExprKind::Call { .. }, Some(Callee::Builtin(builtin))) => builtin.get().symbol == crate::names::TYPEOF,
            (ExprKind::Call { .. }, Some(Callee::Function(file, function))) if depth < MAX_FORWARDING_DEPTH => {
                let callee = models.for_file(file);
                self.iter_arguments(parent, file, function).any(|(index, argument)| {
                    argument == Argument::Positional(read)
                        && callee.is_value_tested(models, callee.parameter_value(function, index), depth + 1)
                })
            }
            (ExprKind::Call { .. }, _) => true,
            _ => false,
        }
    }
}
