//! `ghlint agent fix`: applies safe fixes first, and sends only the remaining bugs to models.

mod artifacts;
mod attempts;
mod batch;
mod batch_attempt;
mod bug_context;
mod build_check;
mod change;
mod commands;
mod doctor;
mod dry_run;
mod entry_point;
mod finalize;
pub(crate) mod patch;
mod patch_workspace;
mod prompts;
mod push;
mod records;
mod replies;
mod request;
mod review;
mod run;
mod safe_fixes;
mod selection;
mod task;
pub(crate) mod validation;

pub use self::doctor::check_setup;
pub use self::entry_point::fix_bugs;
pub use self::request::{Backlog, BugSelection, FixRequest};
