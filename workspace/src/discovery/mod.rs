//! Finds the project that a path belongs to, and the project's files.

mod git_index;
mod project_root;
mod walker;

pub(crate) use self::project_root::ProjectKind;
pub use self::project_root::ProjectRoot;
pub(crate) use self::walker::discover_files;
