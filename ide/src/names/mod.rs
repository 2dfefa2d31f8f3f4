//! What a name refers to, and where else it occurs.

mod call_hierarchy;
mod definitions;
mod description;
mod imports;
mod member_groups;
mod occurrences;
mod references;
mod rename;
mod scope;

pub use self::call_hierarchy::CallGraphNode;
pub use self::description::{Signature, SymbolDescription};
pub use self::imports::{ImportLink, find_import_at, iter_import_links};
pub use self::occurrences::{NameClass, Occurrence};
pub use self::references::Reference;
pub(crate) use self::rename::is_identifier;
