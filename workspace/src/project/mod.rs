//! A loaded project: an immutable [`Snapshot`], and the [`Workspace`] that replaces it after each edit.

mod loader;
mod snapshot;
mod workspace;

pub(crate) use self::loader::ProjectLoader;
pub use self::snapshot::Snapshot;
pub use self::workspace::Workspace;
