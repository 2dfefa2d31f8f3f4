//! Rules on conditions, loops and code that never runs.

pub(super) mod comparison_as_statement;
pub(super) mod constant_condition;
pub(super) mod duplicate_condition;
pub(super) mod endless_loop;
mod iteration;
pub(super) mod list_changed_in_loop;
pub(super) mod no_effect;
pub(super) mod single_iteration_loop;
pub(super) mod top_level_return;
pub(crate) mod unreachable_code;
