//! Scopes, names, flow and types of GreyScript, and the game's builtins.
//!
//! A [`ParsedFile`] is a single file, analyzed without its imports. A [`Project`] connects files by their imports, and
//! [`Project::analyze`] returns the [`SemanticModel`] of one file.
//! A type that cannot be inferred is unknown, never guessed.

// This crate does no I/O; `clippy.toml` lists what that excludes.
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

pub mod api;
mod batches;
mod cache;
mod components;
mod doc_comment;
mod import_resolution;
mod interval;
mod linked_lists;
mod model;
mod name_index;
pub mod names;
pub mod operators;
mod program;
mod project;
mod semantic_index;
mod solver;
pub mod spelling;
pub mod syntax;
mod type_annotation;
mod type_flags;
mod types;
pub mod use_def;

pub use doc_comment::DocComment;
pub use import_resolution::ImportResolution;
pub use interval::Interval;
pub use model::MemberLookup;
pub use model::{Crossing, Flow, Guard, Origin, SemanticModel, Step, Unreachable, VisibleSymbol};
pub use name_index::NameIndex;
pub use program::Program;
pub use project::{FileId, ParsedFile, Project, Target};
pub use semantic_index::{
    Definition, DefinitionKind, MemberDefinition, Scope, ScopeId, SemanticIndex, Variable, VariableId,
};
pub use solver::{Argument, Object, ObjectId};
pub use type_flags::TypeFlags;
pub use types::{Callee, Markers, Resolution, Type};
