//! Rules on lines that compile, but not as their layout suggests.

pub(super) mod accidental_continuation;
pub(super) mod code_in_comment;
pub(super) mod misleading_one_line_if;
pub(super) mod one_line_if;
pub(super) mod run_on_statement;
pub(crate) mod swallowed_keyword;

pub(super) use accidental_continuation::is_decrement;
