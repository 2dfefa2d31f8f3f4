//! Lowers expressions, and gives each its value number.

use ghlint_parser::{BinaryOp, Expr, ExprId, ExprKind, Symbol, UnaryOp};

use super::builder::Builder;
use super::joins::Join;
use super::*;
use crate::{TypeFlags, syntax};

/// Chains of members and operators have no length limit, so the stack grows. It is checked at this interval.
const STACK_CHECK_INTERVAL: u32 = 16;
const STACK_RESERVE: usize = 256 * 1024;
const STACK_SEGMENT: usize = 4 * 1024 * 1024;

/// Mixes two hashes. The order of the arguments matters.
#[inline]
pub(super) fn combine(left: u64, right: u64) -> u64 {
    let product = u128::from(left ^ 0x9e37_79b9_7f4a_7c15) * u128::from(right.rotate_left(23) ^ 0xd6e8_feb8_6659_fd93);
    (product >> 64) as u64 ^ product as u64
}

impl Builder<'_> {
    #[inline]
    pub fn with_stack_space(&mut self, lower: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if self.depth.is_multiple_of(STACK_CHECK_INTERVAL) {
            stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || lower(self));
        } else {
            lower(self);
        }
        self.depth -= 1;
    }

    #[inline]
    pub fn record_position(&mut self, id: ExprId, parent: Parent) {
        let facts = &mut self.map.expressions[id.0 as usize];
        (facts.parent, facts.block) = (parent, self.block);
    }

    pub fn lower_expression(&mut self, id: ExprId, parent: Parent) {
        let Expr { kind, span } = self.tree[id];
        let literal_type = match kind {
            ExprKind::Null => Type::UNCHECKED_NULL,
            ExprKind::Bool(value) => Type::from_number(value.into()),
            ExprKind::Number => syntax::as_number(self.tree, id).map_or(Type::NUMBER, Type::from_number),
            ExprKind::String if span.range().len() == 2 => Type::from_flags(TypeFlags::EMPTY_STRING),
            ExprKind::String => Type::from_flags(TypeFlags::NON_EMPTY_STRING),
            ExprKind::Binary { op, .. } if op.is_logical() => return self.lower_logical_value(id, parent),
            _ => return self.lower_computed_value(id, parent),
        };
        self.record_position(id, parent);
        self.set_value_number(id, Symbol::from_name(self.tree.text(span)).bits());
        self.map.constants.push((id, literal_type));
    }

    #[inline(always)]
    fn lower_computed_value(&mut self, id: ExprId, parent: Parent) {
        self.lower_read(id, parent);
        match self.tree[id].kind {
            ExprKind::Binary { op: BinaryOp::Isa | BinaryOp::Equal | BinaryOp::NotEqual, .. } => {
                self.map.constants.push((id, Type::from_flags(TypeFlags::BOOLEAN)));
            }
            ExprKind::Unary { op: UnaryOp::Not, .. } => self.map.constants.push((id, Type::TRUTH_VALUE)),
            _ => self.emit_expression(id, Instruction::Evaluate(id)),
        }
    }

    /// Lowers an `and` or an `or` whose result is used as a value.
    #[inline(never)]
    fn lower_logical_value(&mut self, id: ExprId, parent: Parent) {
        let (mut when_true, mut when_false) = (Join::default(), Join::default());
        self.lower_condition(id, parent, &mut when_true, &mut when_false);
        let mut exit = Join::default();
        for join in [when_true, when_false] {
            self.enter_join(join);
            self.add_edge(&mut exit);
        }
        self.enter_join(exit);
    }

    /// Lowers a callee or the operand of `@`, where a name or a member is not called.
    fn lower_reference(&mut self, id: ExprId, parent: Parent) {
        if !matches!(self.tree[id].kind, ExprKind::Name(_) | ExprKind::Member { .. }) {
            return self.lower_expression(id, parent);
        }
        self.lower_read(id, parent);
        self.emit_expression(id, Instruction::Load(id));
    }

    /// Lowers what an assignment to `target` evaluates.
    pub fn lower_target_operands(&mut self, target: ExprId, parent: Parent) {
        match self.tree[target].kind {
            ExprKind::Name(_) => self.record_position(target, parent),
            ExprKind::Member { .. } | ExprKind::Index { .. } => {
                self.lower_operands(target);
                self.record_position(target, parent);
                self.set_value_number(target, self.compute_value_number(target));
            }
            _ => self.lower_expression(target, parent),
        }
    }

    /// Lowers the operands of `id`, and finds the value that it reads.
    #[inline(always)]
    pub fn lower_read(&mut self, id: ExprId, parent: Parent) {
        self.record_position(id, parent);
        match self.tree[id].kind {
            ExprKind::Name(name) => {
                let place = self.get_variable_place(name);
                self.read_place(id, place, name.bits());
            }
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Call { .. } => {
                self.lower_operands(id);
                let value_number = self.compute_value_number(id);
                let qualified = self.get_qualified_place(id).map(|(place, _)| place);
                match qualified.or_else(|| self.places.find_derived(value_number)) {
                    Some(place) => self.read_place(id, place, value_number),
                    None => self.set_value_number(id, value_number),
                }
            }
            _ => {
                self.lower_operands(id);
                self.set_value_number(id, self.compute_value_number(id));
            }
        }
    }

    fn lower_operands(&mut self, id: ExprId) {
        let (tree, parent) = (self.tree, Parent::Expr(id));
        self.with_stack_space(|builder| match tree[id].kind {
            ExprKind::Call { callee, arguments, .. } => {
                builder.lower_reference(callee, parent);
                tree.list(arguments).iter().for_each(|&argument| builder.lower_expression(argument, parent));
            }
            ExprKind::Unary { op: UnaryOp::Reference, operand } => builder.lower_reference(operand, parent),
            kind => tree.visit_children(kind, |operand| builder.lower_expression(operand, parent)),
        });
    }

    /// `entry_number` is the value number of the read while the scope has not assigned `place`.
    #[inline(always)]
    fn read_place(&mut self, id: ExprId, place: PlaceId, entry_number: u64) {
        let value = self.use_place(place);
        self.count_read(value);
        let root_id = self.map.values[value].root;
        let root = &mut self.map.values[root_id];
        let value_number = if matches!(root.kind, ValueKind::Entry) {
            entry_number
        } else {
            combine(entry_number, root_id.raw().into())
        };
        let facts = &mut self.map.expressions[id.0 as usize];
        (facts.value, facts.previous_use) = (value, std::mem::replace(&mut root.last_use, id.0));
        self.set_value_number(id, value_number);
    }

    #[inline]
    pub fn set_value_number(&mut self, id: ExprId, value_number: u64) {
        self.value_numbers[id.0 as usize] = value_number;
        self.map.expressions[id.0 as usize].value_number = value_number as u32;
    }

    /// The value number of the compound expression `id`, from those of its operands.
    pub fn compute_value_number(&self, id: ExprId) -> u64 {
        let number_of = |id: ExprId| self.value_numbers[id.0 as usize];
        let kind = self.tree[id].kind;
        let mut value_number = match kind {
            ExprKind::Member { object, name, .. } => return combine(number_of(object), name.bits()),
            ExprKind::Index { object, index } => {
                let key = syntax::as_string_key(self.tree, index).map(|(name, _)| name.bits());
                return combine(number_of(object), key.unwrap_or_else(|| combine(1, number_of(index))));
            }
            ExprKind::Parenthesized(inner) => return number_of(inner),
            ExprKind::Call { .. } => 2,
            ExprKind::List(_) => 3,
            ExprKind::Map(_) => 4,
            ExprKind::Slice { bounds, .. } => 5 + u64::from(bounds.get()[0].is_some()),
            ExprKind::Unary { op, .. } => 16 + op as u64,
            ExprKind::Binary { op, .. } => 32 + op as u64,
            _ => return combine(7, id.0.into()),
        };
        self.tree.visit_children(kind, |operand| value_number = combine(value_number, number_of(operand)));
        value_number
    }
}
