//! Queries about the types, values and side effects of code.

use ghlint_parser::{ExprId, ExprKind, StmtId, Symbol};
use ghlint_semantic::api::BuiltinFunction;
use ghlint_semantic::{Resolution, TypeFlags, names};

use super::Context;

impl<'a> Context<'a> {
    pub fn type_flags(&self, id: ExprId) -> TypeFlags {
        self.model.type_of(id).flags()
    }

    /// Like [`Self::type_flags`], but includes the `rare_failure` types of the builtin that returned the value.
    pub fn possible_type_flags(&self, id: ExprId) -> TypeFlags {
        self.type_flags(id) | self.source_builtin(id).map_or(TypeFlags::empty(), |builtin| builtin.rare_failure)
    }

    /// The builtin that returned the value of `id`.
    pub fn source_builtin(&self, id: ExprId) -> Option<&'static BuiltinFunction> {
        self.model.find_source_call(id).map(|(_, builtin)| builtin)
    }

    /// Whether `id` is the predefined `params`, and not a variable that shadows it.
    pub fn is_params(&self, id: ExprId) -> bool {
        matches!(self.kind(id), ExprKind::Name(names::PARAMS)) && self.model.resolution(id) == Resolution::Predefined
    }

    /// Returns the assigned value if `id` names a variable that is assigned once, else `id` without parentheses.
    pub fn resolve_constant(&self, id: ExprId) -> ExprId {
        let id = self.tree.skip_parentheses(id);
        let variable = self.model.same_file_variable(id).filter(|_| self.type_flags(id).is_known());
        variable.and_then(|(_, variable)| variable.single_value()).unwrap_or(id)
    }

    /// Iterates over the first `max_count` values that are assigned to the same-file variable that `id` names.
    pub fn iter_assigned_values(&self, id: ExprId, max_count: usize) -> impl Iterator<Item = ExprId> + use<'a> {
        self.model.same_file_variable(id).into_iter().flat_map(move |(_, variable)| variable.values().take(max_count))
    }

    /// Whether evaluating `id` twice has no effect and returns the same value.
    pub fn is_pure(&self, id: ExprId) -> bool {
        self.model.is_pure(id)
    }

    /// Whether the statement `id` is a jump or a call that never returns.
    pub fn is_terminator(&self, id: StmtId) -> bool {
        self.model.is_terminator(id)
    }

    /// Whether the function that contains `id` has a parameter `name` and never reads it.
    pub fn is_unread_parameter(&self, id: ExprId, name: Symbol) -> bool {
        let scope = self.scope(id);
        let variable = self.index.variable(scope, name).filter(|_| !self.index[scope].has_escaped);
        variable.is_some_and(|variable| {
            let usage = self.model.usage(variable);
            self.index[variable].is_parameter() && usage.read_count == 0 && !usage.is_captured
        })
    }
}
