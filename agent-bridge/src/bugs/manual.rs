//! `ghlint bugs new` and `ghlint bugs close`.

use std::path::{Path, PathBuf};

use ghlint_workspace::markdown::escape_message;
use ghlint_workspace::{paths, pluralize_count};
use miette::{Result, bail, miette};

use super::{ReportStore, Status};
use crate::Project;
use crate::support::text::{format_bullets, format_today, to_single_line};
use crate::support::{console, files};

pub struct NewReport {
    pub title: String,
    pub priority: String,
    /// Markdown.
    pub description: String,
    pub criteria: Vec<String>,
    /// An absolute path.
    pub path: Option<PathBuf>,
    /// 1-based.
    pub line: Option<u32>,
}

pub fn create_report(project: &Project, new: &NewReport) -> Result<()> {
    let title = to_single_line(&new.title, 300);
    if title.is_empty() {
        bail!("the title is empty");
    }
    let path = new.path.as_ref().map(|path| validate_location(&project.root, path, new.line)).transpose()?;
    let criteria = format_bullets(new.criteria.iter().map(|text| format!("[ ] {}", to_single_line(text, usize::MAX))));
    let criteria = if criteria.is_empty() { criteria } else { format!("## Acceptance criteria\n\n{criteria}") };
    let sections: [&str; 4] = [&format!("# {}", escape_message(&title)), &new.description, &criteria, "## Notes"];
    let body: String =
        sections.map(str::trim).iter().filter(|text| !text.is_empty()).flat_map(|&text| [text, "\n\n"]).collect();

    let _lock = project.acquire_lock("bugs new")?;
    let mut store = ReportStore::load(&project.root)?;
    let report = store.add_report(&new.priority, &body);
    report.set_title(&title);
    path.iter().for_each(|path| report.set_field("path", path));
    new.line.iter().for_each(|line| report.set_field("line", line));
    let message = format!("Created report {}: {}", report.id, report.relative_path());
    store.save()?;
    console::print_result(message);
    Ok(())
}

/// Returns `path` relative to `root`. Fails unless it is a file under `root` that has `line`.
fn validate_location(root: &Path, path: &Path, line: Option<u32>) -> Result<String> {
    let name = paths::to_relative(path, root);
    let text = files::read_text(&files::resolve_inside(root, &name)?)?;
    let line_count = text.ok_or_else(|| miette!("the file {name} does not exist"))?.lines().count();
    if let Some(line) = line.filter(|&line| line as usize > line_count) {
        bail!("there is no line {line} in {name}, which has {}", pluralize_count(line_count, "line"));
    }
    Ok(name)
}

/// Sets the reports `ids` to `status`, and appends `reason` to their notes. An unknown id changes no report.
pub fn close_reports(project: &Project, ids: &[u32], status: Status, reason: Option<&str>) -> Result<()> {
    let _lock = project.acquire_lock("bugs close")?;
    let mut store = ReportStore::load(&project.root)?;
    ids.iter().try_for_each(|&id| store.get_report(id).map(drop))?;
    let mut messages = Vec::new();
    for report in store.reports.values_mut().filter(|report| ids.contains(&report.id)) {
        if report.status() == status {
            messages.push(format!("Report {} is already {}.", report.id, status.as_str()));
            continue;
        }
        report.set_status(status);
        if let Some(reason) = reason {
            let reason = to_single_line(reason, usize::MAX);
            report.append_note(&format!("Closed as {} on {}: {reason}", status.as_str(), format_today()));
        }
        let may_reopen = status == Status::Fixed && report.get_field("rule").is_some();
        let remark = if may_reopen { " The next scan reopens it if its finding remains." } else { "" };
        messages.push(format!("Report {} is now {}.{remark}", report.id, status.as_str()));
    }
    store.save()?;
    console::print_result(messages.join("\n"));
    Ok(())
}
