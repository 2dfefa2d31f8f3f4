//! The single pass over a file that all rules share.

use ghlint_parser::{BinaryOp, ExprId, ExprKind, IfForm, StmtId, StmtKind, UnaryOp};
use ghlint_semantic::{Callee, Resolution, TypeFlags};

use super::dispatch::{DISPATCH_TABLE, DispatchTable};
use super::unreachable::UnreachableRanges;
use crate::check::{OnExpr, OnStmt};
use crate::context::{Context, RuleIndex};
use crate::rules::RULES;
use crate::settings::Settings;

/// Runs the checks that `settings` enable: first on statements, then on expressions, then on the whole file.
pub(super) fn visit_file(cx: &mut Context, settings: &Settings, unreachable: &UnreachableRanges) {
    let (tree, table) = (cx.tree, &*DISPATCH_TABLE);
    let is_enabled = RULES.iter().map(|rule| settings.is_enabled(rule)).collect();
    let mut visitor = Visitor { cx, table, is_enabled };
    tree.stmts_with_ids().for_each(|(id, _)| visitor.visit_stmt(id));
    // Unreachable code is visited last, so that a rule that reports a bug only once reports it in reachable code.
    let mut deferred = Vec::new();
    for (id, expr) in tree.exprs_with_ids() {
        match expr.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number | ExprKind::Parenthesized(_) => {}
            _ if unreachable.contains(expr.span) => deferred.push(id),
            _ => visitor.visit_expr(id),
        }
    }
    deferred.into_iter().for_each(|id| visitor.visit_expr(id));
    visitor.run_checks(&table.file, |check, cx| check(cx));
}

struct Visitor<'c, 'a> {
    cx: &'c mut Context<'a>,
    table: &'static DispatchTable,
    /// Indexed by `RuleIndex`.
    is_enabled: Vec<bool>,
}

impl<'a> Visitor<'_, 'a> {
    fn run_checks<F: Copy>(&mut self, checks: &[(RuleIndex, F)], run: impl Fn(F, &mut Context<'a>)) {
        for &(rule, check) in checks {
            if self.is_enabled[rule] {
                self.cx.set_current_rule(rule);
                run(check, self.cx);
            }
        }
    }

    fn check_stmt(&mut self, node: OnStmt, id: StmtId) {
        self.run_checks(&self.table.stmt[node as usize], |check, cx| check(cx, id));
    }

    fn check_expr(&mut self, node: OnExpr, id: ExprId) {
        self.run_checks(&self.table.expr[node as usize], |check, cx| check(cx, id));
    }

    fn visit_stmt(&mut self, id: StmtId) {
        let tree = self.cx.tree;
        match tree[id].kind {
            StmtKind::Assign { .. } => self.check_stmt(OnStmt::Assign, id),
            StmtKind::Expr(expr) => self.check_expr(OnExpr::Statement, expr),
            StmtKind::Return(_) => self.check_stmt(OnStmt::Return, id),
            StmtKind::For { .. } => self.check_stmt(OnStmt::For, id),
            StmtKind::While { condition, .. } => {
                self.visit_condition(condition);
                self.check_stmt(OnStmt::While, id);
            }
            kind @ StmtKind::If { form, .. } => {
                tree.visit_exprs(kind, |condition| self.visit_condition(condition));
                self.check_stmt(if form == IfForm::OneLine { OnStmt::OneLineIf } else { OnStmt::If }, id);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Import(_) => {}
        }
    }

    #[inline(always)]
    fn visit_expr(&mut self, id: ExprId) {
        let model = self.cx.model;
        match self.cx.kind(id) {
            ExprKind::Name(_) => match model.resolution(id) {
                Resolution::Undefined | Resolution::Unbound(_) => self.cx.unresolved.push(id),
                _ => self.visit_call(id),
            },
            ExprKind::Member { object, .. } => {
                let is_unresolved = matches!(model.resolution(id), Resolution::Undefined | Resolution::Unknown);
                if self.cx.type_flags(object) == TypeFlags::NULL {
                    self.check_expr(OnExpr::MemberOfNull, id);
                } else if is_unresolved && !model.is_assignment_target(id) {
                    self.check_expr(OnExpr::UnresolvedMember, id);
                }
                if !model.is_assignment_target(id) {
                    self.check_expr(OnExpr::Member, id);
                }
                if !model.type_of(object).unchecked_failures().is_empty() {
                    self.check_expr(OnExpr::MemberOfFailure, id);
                }
                self.visit_call(id);
            }
            ExprKind::Call { .. } if model.callee(id).is_none() => self.check_expr(OnExpr::UnresolvedCall, id),
            ExprKind::Call { .. } => self.visit_call(id),
            ExprKind::Binary { op, left, right } if op.is_logical() => {
                self.visit_condition(left);
                self.visit_condition(right);
                self.check_expr(OnExpr::Logical, id);
            }
            ExprKind::Binary { op, .. } if op.is_equality() => self.check_expr(OnExpr::Equality, id),
            ExprKind::Binary { op, .. } if op.is_ordering() => self.check_expr(OnExpr::Ordering, id),
            ExprKind::Binary { op: BinaryOp::Isa, .. } => self.check_expr(OnExpr::Isa, id),
            ExprKind::Binary { op, .. } if !op.is_bitwise() => self.check_expr(OnExpr::Arithmetic, id),
            ExprKind::Unary { op: UnaryOp::Not, operand } => self.visit_condition(operand),
            ExprKind::Unary { .. } => self.check_expr(OnExpr::Unary, id),
            ExprKind::Index { .. } => self.check_expr(OnExpr::Index, id),
            ExprKind::Slice { .. } => self.check_expr(OnExpr::Slice, id),
            ExprKind::Map(_) => self.check_expr(OnExpr::Map, id),
            ExprKind::String if has_escape(self.cx.text(id)) => self.check_expr(OnExpr::StringWithEscape, id),
            _ => {}
        }
    }

    fn visit_condition(&mut self, id: ExprId) {
        let id = self.cx.tree.skip_parentheses(id);
        if !matches!(self.cx.kind(id), ExprKind::Binary { .. } | ExprKind::Unary { op: UnaryOp::Not, .. }) {
            self.check_expr(OnExpr::Condition, id);
        }
    }

    #[inline]
    fn visit_call(&mut self, id: ExprId) {
        if self.cx.model.may_call(id) {
            self.visit_callee(id);
        }
    }

    /// Does nothing unless `id` calls a known function.
    fn visit_callee(&mut self, id: ExprId) {
        if let Some(Callee::Function(..)) = self.cx.model.callee(id) {
            self.check_expr(OnExpr::UserFunctionCall, id);
        } else if let Some(call) = self.cx.as_builtin_call(id).filter(|&call| !self.cx.may_call_missing_import(call)) {
            if !call.arguments.is_empty() || call.builtin.required_arguments > 0 {
                self.run_checks(&self.table.any_builtin, |check, cx| check(cx, call));
            }
            if let Some(checks) = self.table.builtin_by_name.get(&call.builtin.symbol) {
                self.run_checks(checks, |check, cx| check(cx, call));
            }
        }
    }
}

/// Whether `literal` contains a backslash or `char(`.
fn has_escape(literal: &str) -> bool {
    memchr::memchr2_iter(b'\\', b'(', literal.as_bytes())
        .any(|offset| literal.as_bytes()[offset] == b'\\' || literal[..offset].ends_with("char"))
}
