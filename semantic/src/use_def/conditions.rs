//! Lowers conditions to branches, and records the predicates that hold on each branch.

use ghlint_parser::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::builder::Builder;
use super::joins::Join;
use super::*;
use crate::{Type, names, syntax};

/// How many variables and operators deep the predicates of a stored condition are followed.
const MAX_ALIAS_DEPTH: u32 = 4;

impl Builder<'_> {
    /// Lowers the condition `id`, and adds the edges for its two results to `when_true` and `when_false`.
    pub fn lower_condition(&mut self, id: ExprId, parent: Parent, when_true: &mut Join, when_false: &mut Join) {
        let inner_parent = Parent::Expr(id);
        let kind = self.tree[id].kind;
        let is_compound = match kind {
            ExprKind::Parenthesized(_) | ExprKind::Unary { op: UnaryOp::Not, .. } => true,
            ExprKind::Binary { op, .. } => op.is_logical(),
            _ => false,
        };
        if !is_compound {
            self.lower_expression(id, parent);
            return self.lower_branches(id, when_true, when_false);
        }
        self.record_position(id, parent);
        self.with_stack_space(|builder| match kind {
            ExprKind::Parenthesized(inner) => builder.lower_condition(inner, inner_parent, when_true, when_false),
            ExprKind::Unary { operand, .. } => builder.lower_condition(operand, inner_parent, when_false, when_true),
            ExprKind::Binary { op, left, right } => {
                let mut right_entry = Join::default();
                if op == BinaryOp::And {
                    builder.lower_condition(left, inner_parent, &mut right_entry, when_false);
                } else {
                    builder.lower_condition(left, inner_parent, when_true, &mut right_entry);
                }
                builder.enter_join(right_entry);
                builder.lower_condition(right, inner_parent, when_true, when_false);
            }
            _ => {}
        });
        self.set_value_number(id, self.compute_value_number(id));
        match kind {
            ExprKind::Parenthesized(_) => self.emit_expression(id, Instruction::Evaluate(id)),
            _ => self.map.constants.push((id, Type::TRUTH_VALUE)),
        }
    }

    fn lower_branches(&mut self, condition: ExprId, when_true: &mut Join, when_false: &mut Join) {
        let (predecessor, log_length) = (self.block, self.state.log_length());
        for (is_positive, join) in [(false, when_false), (true, when_true)] {
            self.state.restore(log_length);
            self.start_block(BasicBlock::Branch { predecessor, condition, is_positive });
            self.record_predicates(condition, is_positive, 0);
            self.add_edge(join);
        }
    }

    /// Narrows the places that `condition` tests. `alias_depth` is 0 unless the condition was stored in a variable.
    fn record_predicates(&mut self, condition: ExprId, is_positive: bool, alias_depth: u32) {
        let tree = self.tree;
        let condition = tree.skip_parentheses(condition);
        if alias_depth > MAX_ALIAS_DEPTH {
            return;
        }
        match tree[condition].kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                self.record_predicates(operand, !is_positive, alias_depth + 1)
            }
            ExprKind::Binary { op, left, right } if op.is_logical() => {
                if is_positive == (op == BinaryOp::And) {
                    self.record_predicates(left, is_positive, alias_depth + 1);
                    self.record_predicates(right, is_positive, alias_depth + 1);
                }
            }
            ExprKind::Binary { op: BinaryOp::Isa, left, right } => {
                self.narrow(left, Predicate::Isa(right), is_positive)
            }
            ExprKind::Binary { op, left, right } if op.is_comparison() => {
                // In `a < b < c`, the second comparison is between `b` and `c`, and a false result tells nothing.
                if !matches!(tree[left].kind, ExprKind::Binary { op, .. } if op.is_comparison()) {
                    self.record_comparison(left, op, right, is_positive);
                    self.record_comparison(right, op.swap_operands(), left, is_positive);
                }
            }
            _ => self.record_truth_test(condition, is_positive, alias_depth),
        }
    }

    fn record_truth_test(&mut self, subject: ExprId, is_positive: bool, alias_depth: u32) {
        let tree = self.tree;
        if let Some(sequence) = syntax::as_length_operand(tree, subject) {
            return self.narrow(sequence, Predicate::Length { op: BinaryOp::Greater, other: None }, is_positive);
        }
        if let (callee, &[key]) = syntax::split_call(tree, subject)
            && let ExprKind::Member { object, name: names::HAS_INDEX, .. } = tree[callee].kind
        {
            return self.narrow(object, Predicate::HasIndex(key), is_positive);
        }
        if alias_depth == 0 || matches!(tree[subject].kind, ExprKind::Name(_)) {
            self.narrow(subject, Predicate::Truthy, is_positive);
        }
        let source = self.map.resolve_alias(tree, subject);
        if source != subject && !matches!(tree[source].kind, ExprKind::Name(_)) {
            self.record_predicates(source, is_positive, alias_depth + 1);
        }
    }

    fn record_comparison(&mut self, operand: ExprId, op: BinaryOp, other: ExprId, is_positive: bool) {
        let tree = self.tree;
        if matches!(tree[operand].kind, ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number | ExprKind::String) {
            return;
        }
        let (source, other_source) = (self.map.resolve_alias(tree, operand), self.map.resolve_alias(tree, other));
        if let Some(sequence) = syntax::as_length_operand(tree, source) {
            return self.narrow(sequence, Predicate::Length { op, other: Some(other) }, is_positive);
        }
        let is_equal = is_positive == (op == BinaryOp::Equal);
        match (syntax::split_call(tree, source), tree[other_source].kind) {
            ((callee, &[argument]), ExprKind::String)
                if op.is_equality() && matches!(tree[callee].kind, ExprKind::Name(_)) =>
            {
                self.narrow(argument, Predicate::TypeName { call: source, name: other_source }, is_equal);
            }
            // `m.hasIndex(k) == true` is a truth test.
            ((callee, [_]), ExprKind::Bool(_) | ExprKind::Number)
                if op.is_equality() && matches!(tree[callee].kind, ExprKind::Member { name: names::HAS_INDEX, .. }) =>
            {
                let is_true = !matches!(tree.text(tree[other_source].span), "false" | "0");
                self.record_truth_test(source, is_equal == is_true, 0);
            }
            _ => self.narrow(operand, Predicate::Comparison { op, other }, is_positive),
        }
    }

    fn narrow(&mut self, subject: ExprId, predicate: Predicate, is_positive: bool) {
        let tree = self.tree;
        let subject = syntax::skip_reference(tree, tree.skip_parentheses(subject));
        let read = self.map.value_id(subject).map(|value| self.map.values[value]);
        let place = match (read, tree[subject].kind) {
            (Some(read), _) => read.place,
            (None, ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Call { .. }) => {
                self.get_derived_place(subject)
            }
            _ => return,
        };
        let input = self.state.current_value(place);
        let Value { root, may_be_unbound, .. } = self.map.values[input];
        // A stored condition says nothing about a place that was assigned since.
        if read.map_or(matches!(self.map.values[root].kind, ValueKind::Entry), |read| read.root == root) {
            self.use_value(input);
            self.use_expression(subject);
            predicate.operand().into_iter().for_each(|operand| self.use_expression(operand));
            let id = self.define_value(place, ValueKind::Narrowed { input, subject, predicate, is_positive });
            let value = &mut self.map.values[id];
            (value.root, value.may_be_unbound) = (root, may_be_unbound);
        }
    }
}
