//! The analysis that every front end calls. [`run()`] checks paths once, and a [`Workspace`] keeps one project loaded
//! and tracks edits.
//!
//! In the order of a run: [`config`] resolves the settings, `discovery` finds the files, `source` decodes and parses
//! each, `imports` joins them, `target` decides each program's compiler, `project` stores the result, `report` checks
//! it, and `fix` or `format` rewrites it.

pub mod config;
mod discovery;
mod error;
mod fix;
mod format;
mod imports;
mod project;
mod proposal;
mod redact;
mod report;
mod run;
mod source;
mod support;
mod target;

pub use config::{Config, ConfigSource, FailOn, Options, Preset, TargetChoice, parse_selector};
pub use discovery::ProjectRoot;
pub use error::Error;
pub use fix::{FileChange, FixResult, Patch, diff_lines, write_atomically};
pub use format::{FormatOutcome, FormatSummary, SkipReason};
pub use ghlint_lints::{
    Applicability, Category, Diagnostic, Edit, Fix, RULES, RelatedLocation, Rule, Selector, Severity,
};
pub use ghlint_parser::Span;
pub use ghlint_semantic::{FileId, Target};
pub use project::{Snapshot, Workspace};
pub use proposal::{ConfigProposal, ImportProposal};
pub use redact::{SecretMatch, Secrets};
pub use report::{Baseline, DiagnosticRecord, EditRecord, FileReport, Fingerprint, FixRecord, Region, RelatedRecord};
pub use run::{FixMode, Input, Request, Run, Task, run};
pub use source::{File, LineIndex, Position, PositionEncoding, SIZE_LIMIT};
pub use support::markdown::format_code_block;
pub use support::text::{escape_control_characters, escape_control_characters_multiline, pluralize_count};
pub use support::{markdown, parallel, paths};
pub use target::{TargetDecision, Targets};
