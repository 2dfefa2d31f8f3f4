//! Infers the type of one expression from the types of its operands.

use ghlint_parser::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};

use super::*;
use crate::use_def::{Parent, ValueId};
use crate::{Interval, Markers, TypeFlags, names, operators, syntax};

impl Solver<'_> {
    /// `is_read` is false for a callee and for the operand of `@`, where a function is not called.
    #[inline(always)]
    pub(super) fn evaluate_expression(&mut self, id: ExprId, is_read: bool) -> Type {
        let tree = self.frame.tree;
        match tree[id].kind {
            ExprKind::Name(_) if let Some(ty) = self.evaluate_local_data(id) => ty,
            ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Call { .. } => {
                self.evaluate_access(id, is_read)
            }
            ExprKind::Parenthesized(inner) => self.type_of(inner),
            ExprKind::Binary { op, left, right } => self.infer_binary(op, self.type_of(left), self.type_of(right)),
            ExprKind::Unary { op, operand } => self.infer_unary(id, op, operand),
            ExprKind::List(elements) => self.infer_list_literal(id, tree.list(elements)),
            ExprKind::Map(entries) => self.infer_map_literal(id, tree.list(entries)),
            ExprKind::Slice { object, bounds } => self.infer_slice(object, bounds.get()),
            ExprKind::Function(function) => {
                let scope = self.frame.file.solver_scope(ScopeId::from_function(function));
                Type::from_references(TypeFlags::FUNCTION, Reference::Function(scope).into())
            }
            // A literal is a constant of the use-def map, and is evaluated only as an invalid assignment target.
            ExprKind::Directive
            | ExprKind::Error
            | ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number
            | ExprKind::String => Type::UNKNOWN,
        }
    }

    /// The most frequent case of [`Self::evaluate_access`]: the first evaluation of a local that has no function.
    #[inline(always)]
    fn evaluate_local_data(&mut self, id: ExprId) -> Option<Type> {
        let value = self.frame.use_def.facts(id).value;
        let (ty, resolution) = self.load_local(value, self.value_state(value))?;
        let is_plain = !self.is_repeated() && !ty.is_never() && !ty.flags().contains(TypeFlags::FUNCTION);
        is_plain.then(|| {
            self.node_mut(id).resolution = resolution;
            ty
        })
    }

    /// Evaluates a name, a member, a subscript or a call: whatever may read a place or call a function.
    fn evaluate_access(&mut self, id: ExprId, is_read: bool) -> Type {
        let Frame { tree, use_def, .. } = self.frame;
        let (value, kind) = (use_def.facts(id).value, &tree[id].kind);
        let state = self.value_state(value);
        self.source_cell = CellId::NONE;
        let (stored, resolution) = match *kind {
            _ if value != ValueId::NONE && use_def.place(value).is_variable => self.load_variable(id, value, state),
            ExprKind::Call { callee, .. } => (self.type_of(callee), Resolution::Unknown),
            _ => self.load_derived_place(id, value, state),
        };
        let (source_cell, node) = (self.source_cell, self.node_mut(id));
        (node.resolution, node.callees, node.source_cell) = (resolution, ReferenceSet::EMPTY, source_cell);
        let is_function = is_read && stored.flags().contains(TypeFlags::FUNCTION);
        let mut ty = match *kind {
            ExprKind::Call { callee, arguments, .. } => self.call(id, callee, stored, tree.list(arguments)),
            ExprKind::Name(_) | ExprKind::Member { .. } if is_function => self.call(id, id, stored, &[]),
            // A subscript calls the function that it yields only as a statement.
            _ if is_function
                && let Parent::Stmt(statement) = use_def.facts(id).parent
                && matches!(tree[statement].kind, StmtKind::Expr(_)) =>
            {
                self.call(id, id, stored, &[])
            }
            _ => {
                self.set_diverges(id, false);
                return self.fill_empty_read(stored);
            }
        };
        if state.ty.markers().contains(Markers::CHECKED_CALL) {
            ty = ty.without_failures();
        }
        if self.node(id).diverges { ty } else { self.fill_empty_read(ty) }
    }

    /// In stage 3, replaces an empty type with the unknown one. Before it, notes that the instruction needs that stage.
    #[inline]
    pub(super) fn fill_empty_read(&mut self, ty: Type) -> Type {
        match (ty.is_never(), self.fills_empty_reads) {
            (false, _) => ty,
            (true, true) => Type::UNKNOWN,
            (true, false) => {
                self.empty_reads.push(self.get_reader());
                Type::NEVER
            }
        }
    }

    /// [`Self::fill_empty_read`] for a type that other scopes supply. If that is only null, it is a placeholder.
    #[inline]
    pub(super) fn fill_placeholder(&mut self, ty: Type) -> Type {
        if ty.flags() == TypeFlags::NULL { ty.join_primitive(self.fill_empty_read(Type::NEVER)) } else { ty }
    }

    /// Reads a cell as the source of the expression that is being evaluated.
    #[inline]
    pub(super) fn load_from_cell(&mut self, cell: CellId) -> Type {
        let ty = self.read_cell(cell);
        if !ty.is_never() && (self.source_cell == CellId::NONE || !ty.unchecked_failures().is_empty()) {
            self.source_cell = cell;
        }
        ty
    }

    /// Combines the flow-sensitive type of a place with `stored`, the type of everything that is stored there.
    ///
    /// `stored` matters on a path that has not assigned the place, and after code that may have changed it. In the
    /// second case it adds runtime values but no failure, since the guard or assignment is the better evidence.
    #[inline]
    pub(super) fn merge_with_stored(&mut self, state: ValueState, stored: Type) -> Type {
        let tracked = state.ty.without_markers(Markers::UNBOUND | Markers::CHECKED_CALL | Markers::ASSUMED);
        if state.ty.markers().contains(Markers::UNBOUND) {
            self.join(tracked, stored)
        } else if self.is_current(state) || stored.is_never() {
            tracked
        } else {
            let stored = if tracked.unchecked_failures().is_empty() { stored.without_failures() } else { stored };
            // A length guard still holds for the list that it tested.
            let interval = tracked.is(TypeFlags::HAS_LENGTH) && !stored.flags().intersects(TypeFlags::NUMBER);
            let merged = self.join(tracked.without_markers(Markers::UNCHECKED_NULL), stored);
            if interval { merged.with_interval(tracked.interval) } else { merged }
        }
    }

    fn load_derived_place(&mut self, id: ExprId, value: ValueId, state: ValueState) -> (Type, Resolution) {
        let (stored, resolution) = match self.frame.tree[id].kind {
            ExprKind::Member { object, name, .. } => self.lookup_member(id, self.type_of(object), name),
            ExprKind::Index { object, index } => self.lookup_subscript(id, self.type_of(object), index),
            _ => (Type::UNKNOWN, Resolution::Unknown),
        };
        let stored = self.fill_placeholder(stored);
        (if value == ValueId::NONE { stored } else { self.merge_with_stored(state, stored) }, resolution)
    }

    /// `op` is an ordering or an arithmetic operator. The results of the others are constants of the use-def map.
    pub(super) fn infer_binary(&mut self, op: BinaryOp, left: Type, right: Type) -> Type {
        let (left_flags, right_flags) = (left.flags(), right.flags());
        let ty = match op {
            BinaryOp::Add if left_flags.is(TypeFlags::ANY_STRING) || right_flags.is(TypeFlags::ANY_STRING) => {
                Type::STRING
            }
            _ if left_flags.is_empty() || right_flags.is_empty() => return Type::NEVER,
            _ if op.is_ordering() => return Type::from_flags(operators::infer_result(op, left_flags, right_flags)),
            _ if left_flags.is(TypeFlags::NUMBER) && right_flags.is(TypeFlags::NUMBER) => {
                Type::NUMBER.with_interval(left.interval.apply(op, right.interval))
            }
            _ => {
                // A combined list or map shares the objects of its operands, which have all its contents.
                let flags = operators::infer_result(op, left_flags, right_flags);
                let operands = self.join(left, right).filter(flags & TypeFlags::REFERENCE);
                self.mark_resized(operands);
                Type::from_references(flags, operands.references)
            }
        };
        ty.with_taint_of(left).with_taint_of(right)
    }

    fn infer_unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> Type {
        let ty = self.type_of(operand);
        match op {
            UnaryOp::Negate => self.infer_binary(BinaryOp::Subtract, Type::from_number(0.0), ty),
            UnaryOp::New => {
                let instance = self.get_site_object(id, false);
                let instance = self.solution.object_type(instance);
                self.store_member(instance, names::ISA, ty.without_failures(), Writer::Value(operand));
                instance
            }
            // Apart from its receiver, a builtin method takes other arguments.
            _ if self.node(operand).resolution.as_builtin().is_some_and(|builtin| !builtin.is_global()) => {
                Type::from_flags(TypeFlags::FUNCTION)
            }
            _ => ty,
        }
    }

    fn infer_list_literal(&mut self, id: ExprId, elements: &[ExprId]) -> Type {
        let list = self.get_site_object(id, true);
        let cell = self.solution.objects[list].elements();
        for &element in elements {
            self.store_in_cell(cell, self.type_of(element), Writer::Value(element));
        }
        self.solution.object_type(list).with_interval(Interval::from_constant(elements.len() as f64))
    }

    fn infer_map_literal(&mut self, id: ExprId, entries: &[ExprId]) -> Type {
        let map = self.get_site_object(id, false);
        let map = self.solution.object_type(map);
        for &[key, value] in entries.as_chunks().0 {
            let (ty, writer) = (self.type_of(value), Writer::Value(value));
            match syntax::as_string_key(self.frame.tree, key) {
                Some((name, _)) => self.store_member(map, name, ty, writer),
                None => self.store_element(map, self.type_of(key), ty, writer),
            }
        }
        map
    }

    fn infer_slice(&mut self, object: ExprId, [start, end]: [Option<ExprId>; 2]) -> Type {
        let sequence = self.type_of(object);
        let skipped = start.map_or(Interval::from_constant(0.0), |start| self.type_of(start).interval);
        let is_suffix = end.is_none() && skipped.min() >= 0.0 && sequence.is(TypeFlags::LIST);
        let min_length = if is_suffix { (sequence.interval.min() - skipped.max()).max(0.0) } else { 0.0 };
        let slice = slice_sequence(sequence);
        if slice.is(TypeFlags::LIST) { slice.with_interval(Interval::new(min_length, f64::INFINITY)) } else { slice }
    }
}

/// A slice of `sequence`. A slice of a list shares its object, which has all its elements.
pub(super) fn slice_sequence(sequence: Type) -> Type {
    let flags = sequence.flags();
    let mut result = flags & (TypeFlags::LIST | TypeFlags::UNKNOWN);
    if flags.intersects(TypeFlags::STRING) || flags == TypeFlags::ERROR_STRING {
        result |= TypeFlags::STRING;
    }
    if !(flags - TypeFlags::LIST - TypeFlags::ANY_STRING - TypeFlags::UNKNOWN).is_empty() {
        result |= TypeFlags::NULL;
    }
    Type::from_references(result, sequence.filter(TypeFlags::LIST).references).with_taint_of(sequence)
}
