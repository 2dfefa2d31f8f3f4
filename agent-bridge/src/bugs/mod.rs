//! Bug reports: one Markdown file per bug in `logs/bugs`, and the `ghlint bugs` commands.

mod filter;
mod located_diagnostic;
mod manual;
pub(crate) mod memory;
mod milestones;
mod plan;
mod report;
mod scan;
mod scan_cache;
mod status;
mod store;
mod sync;

use std::path::Path;

use miette::Result;
use serde_json::json;

pub use self::filter::ReportFilter;
pub(crate) use self::located_diagnostic::{LocatedDiagnostic, collect_diagnostics};
pub use self::manual::{NewReport, close_reports, create_report};
pub(crate) use self::milestones::strip_milestone_prefix;
pub use self::plan::{PlanRequest, plan_milestone};
pub(crate) use self::report::{REPORTS_DIRECTORY, Report, ReportSummary};
pub(crate) use self::scan::{scan_and_save, update_reports};
pub use self::status::Status;
pub(crate) use self::store::ReportStore;
pub use self::sync::sync_issues;
use crate::Project;
use crate::support::console;

/// Updates the reports from the sources. Returns whether every source file could be read.
pub fn scan_project(project: &Project, quick: bool) -> Result<bool> {
    let _lock = project.acquire_lock("bugs scan")?;
    let (store, changes) = scan::scan_and_save(project, quick)?;
    console::print_result(changes.format_summary(&store));
    project.workspace.errors().iter().for_each(|error| console::print_note(error.to_string()));
    Ok(project.workspace.errors().is_empty())
}

/// Formats the reports that satisfy `filter`, sorted by priority.
pub fn list_reports(root: &Path, filter: &ReportFilter, as_json: bool) -> Result<String> {
    let store = ReportStore::load(root)?;
    let reports = store.list_by_priority(|report| filter.matches_report(report));
    if as_json {
        return Ok(format!("{}\n", json!(reports.iter().map(|report| report.to_summary()).collect::<Vec<_>>())));
    }
    if reports.is_empty() {
        console::print_note(format!("No matching report in {REPORTS_DIRECTORY}. `ghlint bugs scan` creates reports."));
    }
    Ok(reports.iter().map(|report| report.format_row() + "\n").collect())
}

pub fn show_report(root: &Path, id: u32) -> Result<String> {
    Ok(ReportStore::load(root)?.get_report(id)?.text().to_owned())
}
