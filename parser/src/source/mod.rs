//! Edits, and queries on the source text. Nothing here depends on the syntax tree.

mod edit;
mod import_paths;
pub mod text;
pub mod typography;

pub use self::edit::{Applicability, Edit, Fix};
pub(crate) use self::import_paths::{
    IMPORT_CALL, find_override_path, find_preprocessor_path, split_directive, trim_path,
};
