//! The rules of ghlint, with their diagnostics and fixes.
//!
//! A [`Rule`] is one file under `rules/` and one line in [`RULES`]. Its checks query a `Context` and report
//! `Violation`s to it. [`check_file`] runs the enabled checks and turns their violations into [`Diagnostic`]s.

// This crate does no I/O; `clippy.toml` lists what that excludes.
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod apply;
mod check;
mod checker;
mod context;
mod diagnostic;
mod documentation;
mod rule;
mod rules;
mod secrets;
mod selector;
mod settings;
mod suppression;
mod violation;

pub use apply::select_non_overlapping_fixes;
pub use checker::check_file;
pub use diagnostic::Diagnostic;
pub use ghlint_parser::{Applicability, Edit, Fix};
pub use rule::{Category, Rule, RuleGroup};
pub use rules::RULES;
pub use rules::files::FileError;
pub use rules::syntax::greybel_rs_syntax::report_unchecked_dialect;
pub use secrets::{SecretLiteral, find_reported_secrets, find_secret_literals};
pub use selector::Selector;
pub use settings::{Preset, Settings};
pub use suppression::{apply_suppressions, find_suppression_directives, suppress_in_file, suppress_on_line};
pub use violation::{RelatedLocation, Severity};
