//! Recognizes calls of builtins.

use ghlint_parser::{ExprId, ExprKind, Symbol};
use ghlint_semantic::api::BuiltinFunction;
use ghlint_semantic::{Resolution, names, syntax};

use super::Context;

/// A call of a builtin, with or without an argument list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuiltinCall<'a> {
    pub id: ExprId,
    /// Equal to `id` if there is no argument list.
    pub callee: ExprId,
    pub builtin: &'static BuiltinFunction,
    pub arguments: &'a [ExprId],
}

impl BuiltinCall<'_> {
    /// The argument for the parameter called `name`. Its index differs between a method and its function form.
    pub fn argument(&self, name: &str) -> Option<ExprId> {
        self.arguments.get(self.builtin.parameters.iter().position(|parameter| parameter.name == name)?).copied()
    }

    /// The first argument, not counting the receiver that the function form of a method takes.
    pub fn first_argument(&self) -> Option<ExprId> {
        self.arguments.get(usize::from(self.argument("self").is_some())).copied()
    }
}

impl<'a> Context<'a> {
    pub fn as_builtin_call(&self, id: ExprId) -> Option<BuiltinCall<'a>> {
        let builtin = self.model.builtin_call(id)?;
        let (callee, arguments) = syntax::split_call(self.tree, id);
        Some(BuiltinCall { id, callee, builtin, arguments })
    }

    /// Whether the receiver of `call` comes from an unresolved import, whose own method may have the builtin's name.
    pub(crate) fn may_call_missing_import(&self, call: BuiltinCall) -> bool {
        const MAX_CHAIN_LENGTH: usize = 8;
        let get_operand = |&id: &ExprId| match self.kind(id) {
            ExprKind::Member { object: operand, .. }
            | ExprKind::Call { callee: operand, .. }
            | ExprKind::Unary { operand, .. } => Some(self.model.use_def.resolve_alias(self.tree, operand)),
            _ => None,
        };
        self.model.program.is_incomplete
            && matches!(self.model.resolution(call.callee), Resolution::AssumedBuiltin(_))
            && std::iter::successors(Some(call.callee), get_operand)
                .take(MAX_CHAIN_LENGTH)
                .any(|id| self.model.resolution(id) == Resolution::Undefined)
    }

    /// Returns `id`, without parentheses, as a call of the builtin `name`.
    pub fn as_call_to(&self, id: ExprId, name: &str) -> Option<BuiltinCall<'a>> {
        self.as_builtin_call(self.tree.skip_parentheses(id)).filter(|call| call.builtin.name == name)
    }

    /// The receiver of `call`: `x` in both `x.len` and `len(x)`.
    pub fn receiver(&self, call: BuiltinCall) -> Option<ExprId> {
        match self.kind(call.callee) {
            ExprKind::Member { object, .. } => Some(object),
            _ => call.argument("self"),
        }
    }

    /// Returns `x` if `id` is `x.len` or `len(x)`.
    pub fn as_length_operand(&self, id: ExprId) -> Option<ExprId> {
        match self.kind(syntax::split_call(self.tree, self.tree.skip_parentheses(id)).0) {
            ExprKind::Member { object, name: names::LEN, .. } => Some(object),
            _ => self.receiver(self.as_call_to(id, "len")?),
        }
    }

    /// Whether `id` is `char(10)`.
    pub fn is_line_feed(&self, id: ExprId) -> bool {
        self.as_call_to(id, "char").and_then(|call| syntax::as_number(self.tree, *call.arguments.first()?))
            == Some(10.0)
    }

    /// Whether no variable shadows the builtin `name` at the expression `id`.
    pub fn is_builtin_visible(&self, name: &str, id: ExprId) -> bool {
        let (name, scope) = (Symbol::from_name(name), self.scope(id));
        let mut scopes = [scope].into_iter().chain(self.index.outer_scope(scope));
        let mut definers = self.project.name_index().files_defining_global(name).iter();
        let may_shadow = |&file| self.model.program.contains(file) || !self.is_entry_program();
        !definers.any(may_shadow) && scopes.all(|scope| self.index.variable(scope, name).is_none())
    }
}
