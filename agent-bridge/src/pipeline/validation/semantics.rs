//! Everything that validation asks of the semantic model.

use std::collections::BTreeMap;

use ghlint_parser::{ExprId, ExprKind, StmtKind};
use ghlint_semantic::api::BuiltinFunction;
use ghlint_semantic::use_def::ValueId;
use ghlint_semantic::{Callee, FileId, Resolution, TypeFlags, syntax};
use ghlint_workspace::Workspace;

/// The results of the analysis of one file. Each vector has one element for each expression.
pub(super) struct FileSemantics {
    resolutions: Vec<Resolution>,
    callees: Vec<Option<Callee>>,
    builtin_calls: Vec<Option<&'static BuiltinFunction>>,
    flags: Vec<TypeFlags>,
    /// The expression that computes the value, after following parentheses and single assignments.
    origins: Vec<ExprId>,
    /// The SSA value that is read or assigned, before any narrowing.
    roots: Vec<Option<ValueId>>,
    /// The known types of names, receivers and returned values, as they are shown to users.
    types: BTreeMap<ExprId, String>,
}

impl FileSemantics {
    pub fn new(workspace: &Workspace, file: FileId) -> Self {
        let (model, tree) = (workspace.project().analyze(file), workspace.file(file).tree());
        let ids = tree.exprs_with_ids().map(|(id, _)| id);
        let names = ids.clone().filter(|&id| matches!(tree[id].kind, ExprKind::Name(_)));
        let receivers = ids.clone().filter_map(|id| Some(syntax::as_member_access(tree, id)?.object));
        let returned = tree.stmts().iter().filter_map(|stmt| match stmt.kind {
            StmtKind::Return(value) => value,
            _ => None,
        });
        let types = names.chain(receivers).chain(returned).map(|id| (id, model.display_type(model.type_of(id))));
        Self {
            resolutions: ids.clone().map(|id| model.resolution(id)).collect(),
            callees: ids.clone().map(|id| model.callee(id)).collect(),
            builtin_calls: ids.clone().map(|id| model.builtin_call(id)).collect(),
            flags: ids.clone().map(|id| model.type_of(id).flags()).collect(),
            origins: ids.clone().map(|id| model.use_def.resolve_alias(tree, id)).collect(),
            roots: ids.clone().map(|id| model.use_def.root(id)).collect(),
            types: types.filter(|(_, text)| text != "any").collect(),
        }
    }

    pub fn resolution(&self, expr: ExprId) -> Resolution {
        self.resolutions[expr.0 as usize]
    }

    pub fn callee(&self, expr: ExprId) -> Option<Callee> {
        self.callees[expr.0 as usize]
    }

    pub fn builtin_call(&self, expr: ExprId) -> Option<&'static BuiltinFunction> {
        self.builtin_calls[expr.0 as usize]
    }

    pub fn type_flags(&self, expr: ExprId) -> TypeFlags {
        self.flags[expr.0 as usize]
    }

    pub fn origin(&self, expr: ExprId) -> ExprId {
        self.origins[expr.0 as usize]
    }

    /// Whether `read` gets the value that the assignment to `target` defines.
    pub fn reads_definition(&self, read: ExprId, target: ExprId) -> bool {
        read != target && self.roots[read.0 as usize].is_some_and(|root| Some(root) == self.roots[target.0 as usize])
    }

    /// Returns the type of a name, a receiver or a returned value, or `None` if it is unknown.
    pub fn describe_type(&self, expr: ExprId) -> Option<&str> {
        self.types.get(&expr).map(String::as_str)
    }

    /// Whether the receiver `expr` is null, or has more than one possible type.
    pub fn is_null_or_union(&self, expr: ExprId) -> bool {
        self.describe_type(expr).is_some_and(|text| text == "null" || text.contains(" | "))
    }
}
