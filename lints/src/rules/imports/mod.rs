//! Rules on imports and their paths.

pub(super) mod commented_import;
pub(super) mod duplicate_import;
pub(super) mod import_cycle;
pub(super) mod import_ending;
pub(super) mod missing_import;
pub(super) mod nested_import;
pub(super) mod non_literal_import;
pub(super) mod relative_import;
pub(super) mod unused_import;
