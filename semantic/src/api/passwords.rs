//! The builtins that take a password.

use ghlint_parser::{ExprId, ExprKind, Tree};

use super::BuiltinFunction;

use crate::syntax;

/// If `call` has the name of a builtin that takes a password, returns that builtin and the password argument.
pub fn find_password_argument(tree: &Tree, call: ExprId) -> Option<(&'static BuiltinFunction, ExprId)> {
    let (callee, arguments) = syntax::split_call(tree, call);
    let (name, is_global) = match tree[callee].kind {
        ExprKind::Name(name) => (name, true),
        ExprKind::Member { name, .. } => (name, false),
        _ => return None,
    };
    let builtin = super::find_by_name(name)
        .iter()
        .find(|builtin| builtin.is_global() == is_global && builtin.password.is_some())?;
    // Scripts often define functions with these names.
    let may_be_user_defined = is_global && matches!(builtin.name, "encrypt" | "decrypt");
    arguments.get(builtin.password?).filter(|_| !may_be_user_defined).map(|&argument| (builtin, argument))
}
