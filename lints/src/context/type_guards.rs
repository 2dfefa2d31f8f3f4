//! Queries about the conditions that test the type of a value.

use ghlint_parser::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};
use ghlint_semantic::{Guard, TypeFlags, names, syntax};

use super::Context;

/// Only the nearest guards of an expression are examined.
const MAX_GUARD_COUNT: usize = 32;
const MAX_OPERAND_COUNT: usize = 64;
const MAX_ASSIGNMENT_COUNT: usize = 4;

impl Context<'_> {
    /// The expressions in the conditions that dominate `id`, and in the values of the variables that those read.
    pub fn iter_guard_operands(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        let model = self.model;
        let iter_operands = |id| model.iter_operands(id).take(MAX_OPERAND_COUNT);
        let operands = model.iter_guards(id).take(MAX_GUARD_COUNT);
        operands.flat_map(move |Guard { condition, .. }| iter_operands(condition)).flat_map(move |operand| {
            let source = Some(model.use_def.resolve_alias(model.tree, operand)).filter(|&source| source != operand);
            [operand].into_iter().chain(source.into_iter().flat_map(iter_operands))
        })
    }

    /// The expressions that read `value` in the conditions that dominate it.
    pub fn iter_guard_reads(&self, value: ExprId) -> impl Iterator<Item = ExprId> {
        self.iter_guard_operands(value).filter(move |&read| self.model.has_same_value(read, value))
    }

    /// Whether a condition that dominates `value` may select its type in a way that narrowing does not follow.
    pub fn has_opaque_type_guard(&self, value: ExprId) -> bool {
        let reads = self.iter_guard_reads(value);
        let is_opaque_test = |parent| match self.kind(parent) {
            ExprKind::Call { .. } => match self.model.builtin_call(parent) {
                Some(builtin) if builtin.symbol == names::TYPEOF => {
                    self.parent_expr(parent).is_some_and(|test| !self.is_comparison_with_string(test))
                }
                Some(builtin) => builtin.symbol == names::HAS_INDEX,
                None => true,
            },
            ExprKind::Binary { op: BinaryOp::Isa, right, .. } => self.model.builtin_call(right).is_none(),
            _ => syntax::as_member_access(self.tree, parent)
                .is_some_and(|access| matches!(access.name, names::CLASS_ID | names::ISA)),
        };
        let mut guards = self.model.iter_guards(value).take(MAX_GUARD_COUNT);
        reads.filter_map(|read| self.parent_expr(read)).any(is_opaque_test)
            || guards.any(|guard| self.is_type_flag(guard.condition, value))
    }

    /// Whether `flag` is a variable that may tell the type of `value`: one that a type test sets, or another parameter.
    fn is_type_flag(&self, flag: ExprId, value: ExprId) -> bool {
        let Some((_, variable)) = self.model.same_file_variable(flag) else { return false };
        let is_parameter = |id| self.model.same_file_variable(id).is_some_and(|(_, variable)| variable.is_parameter());
        let is_set_by_test = |assigned| {
            self.is_literal(assigned) && self.iter_guard_operands(assigned).any(|operand| self.is_type_test(operand))
        };
        !self.model.has_same_value(flag, value)
            && (is_parameter(flag)
                && is_parameter(value)
                && (self.type_flags(flag).intersects(TypeFlags::BOOLEAN)
                    || self.model.iter_reads(flag).all(|read| self.is_condition(read)))
                || variable.values().take(MAX_ASSIGNMENT_COUNT).any(is_set_by_test))
    }

    /// Whether `id` is a call of `typeof` or an `isa` expression.
    pub fn is_type_test(&self, id: ExprId) -> bool {
        matches!(self.kind(id), ExprKind::Binary { op: BinaryOp::Isa, .. }) || self.as_call_to(id, "typeof").is_some()
    }

    /// Whether the scope tests the type of `value` at another read, as a dispatch on types does.
    pub fn has_other_type_test(&self, value: ExprId) -> bool {
        let reads = self.model.iter_reads(value).filter(|&read| read != value);
        reads.filter_map(|read| self.parent_expr(read)).any(|parent| self.is_type_test(parent))
    }

    /// Whether a condition that dominates `value` tests its type.
    pub fn has_type_guard(&self, value: ExprId) -> bool {
        self.iter_guard_reads(value).filter_map(|read| self.parent_expr(read)).any(|parent| self.is_type_test(parent))
    }

    /// Whether `id` is the condition of an `if` or a `while`, or an operand of `not`, `and` or `or`.
    pub fn is_condition(&self, id: ExprId) -> bool {
        match self.parent_expr(id).map(|parent| self.kind(parent)) {
            Some(ExprKind::Binary { op, .. }) => op.is_logical(),
            Some(kind) => matches!(kind, ExprKind::Unary { op: UnaryOp::Not, .. }),
            None => matches!(self.parent_stmt(id), Some(StmtKind::If { .. } | StmtKind::While { .. })),
        }
    }

    fn is_comparison_with_string(&self, id: ExprId) -> bool {
        self.as_binary(id).is_some_and(|(op, left, right)| {
            op.is_equality() && [left, right].iter().any(|&operand| self.kind(operand) == ExprKind::String)
        })
    }
}
