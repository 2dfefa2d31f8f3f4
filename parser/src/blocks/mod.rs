//! Turns flat statements into nested ones.
//!
//! `one_line_if` runs first. If the result is balanced, `nesting` builds the statements directly; otherwise `recovery`
//! repairs it before.

mod nesting;
mod one_line_if;
mod recovery;

pub(crate) use self::nesting::{nest_blocks, try_nest_balanced_blocks};
pub(crate) use self::one_line_if::parse_one_line_ifs;
pub(crate) use self::recovery::recover_blocks;
