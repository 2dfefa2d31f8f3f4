//! Groups the checks of all rules by the nodes that they subscribe to.

use std::sync::LazyLock;

use ghlint_parser::{ExprId, StmtId, Symbol};
use rustc_hash::FxHashMap;
use strum::EnumCount;

use crate::check::{Check, OnExpr, OnStmt};
use crate::context::{BuiltinCall, Context, RuleIndex};
use crate::rules::RULES;

/// Check functions of type `F`, each with its rule.
type Callbacks<F> = Vec<(RuleIndex, F)>;
type StmtCheck = fn(&mut Context, StmtId);
type ExprCheck = fn(&mut Context, ExprId);
type BuiltinCheck = fn(&mut Context, BuiltinCall);

#[derive(Default)]
pub(super) struct DispatchTable {
    pub file: Callbacks<fn(&mut Context)>,
    pub stmt: [Callbacks<StmtCheck>; OnStmt::COUNT],
    pub expr: [Callbacks<ExprCheck>; OnExpr::COUNT],
    pub any_builtin: Callbacks<BuiltinCheck>,
    pub builtin_by_name: FxHashMap<Symbol, Callbacks<BuiltinCheck>>,
}

pub(super) static DISPATCH_TABLE: LazyLock<DispatchTable> = LazyLock::new(|| {
    let mut table = DispatchTable::default();
    for (index, rule) in RULES.iter().enumerate() {
        rule.checks.iter().for_each(|&check| table.add_check(index, check));
    }
    table
});

impl DispatchTable {
    fn add_check(&mut self, rule: RuleIndex, check: Check) {
        match check {
            Check::SyntaxError(_) => {}
            Check::File(check) => self.file.push((rule, check)),
            Check::Stmt(node, check) => self.stmt[node as usize].push((rule, check)),
            Check::Expr(node, check) => self.expr[node as usize].push((rule, check)),
            Check::Builtin([], check) => self.any_builtin.push((rule, check)),
            Check::Builtin(names, check) => {
                for name in names {
                    self.builtin_by_name.entry(Symbol::from_name(name)).or_default().push((rule, check));
                }
            }
        }
    }
}
