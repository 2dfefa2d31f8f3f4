//! Utilities that depend on nothing else in this crate.

pub mod markdown;
pub mod parallel;
pub mod paths;
pub(crate) mod text;
