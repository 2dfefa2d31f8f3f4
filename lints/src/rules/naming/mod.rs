//! Rules on names, members and scopes.

mod candidates;
pub(super) mod dead_store;
pub(super) mod deprecated_function;
pub(super) mod duplicate_function;
pub(super) mod duplicate_parameter;
pub(super) mod foreign_statement;
mod initialization;
pub(super) mod lost_global_write;
pub(super) mod lost_member_write;
pub(super) mod misspelled_assignment;
mod name_fixes;
pub(super) mod possibly_unassigned;
mod probes;
pub(super) mod removed_api;
pub(super) mod self_assignment;
pub(super) mod self_outside_method;
pub(super) mod shadowed_builtin;
pub(super) mod shadowed_name;
pub(super) mod typographic_name;
pub(super) mod undefined_name;
pub(super) mod unknown_member;
pub(super) mod unused_function;
pub(super) mod unused_parameter;
pub(super) mod unused_variable;
pub(super) mod used_before_assignment;

/// Formats the `replacement` of an unavailable name, which is either an identifier or a description.
fn format_advice(replacement: &str) -> String {
    let is_name = replacement.chars().all(ghlint_parser::is_name_character);
    if is_name { format!("write `{replacement}`") } else { format!("instead: {replacement}") }
}

pub(super) use name_fixes::find_self_path;
pub(super) use shadowed_builtin::shadows_builtin;
