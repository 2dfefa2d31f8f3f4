//! Selects the reports that are sent to models, and groups related ones into tasks.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::request::Backlog;
use crate::Project;
use crate::bugs::{Report, ReportStore, Status};

/// The maximum number of bugs in one task.
const MAX_BATCH_SIZE: usize = 12;

/// `get-shell-arguments` is excluded: removing the arguments changes the logged-in user, which no check detects.
pub(super) fn is_eligible_for_model(report: &Report) -> bool {
    !report.has_safe_fix() && report.get_field("rule").as_deref() != Some("get-shell-arguments")
}

/// Returns the report ids of each task of `backlog` among the reports that satisfy `predicate`. Tasks are sorted by the
/// priority, the importer count and the age of their most urgent bug.
pub(super) fn select_tasks(
    project: &Project,
    store: &ReportStore,
    backlog: &Backlog,
    predicate: impl Fn(&Report) -> bool,
) -> Vec<Vec<u32>> {
    let workspace = &project.workspace;
    let mut reports = store.list_by_priority(|report| {
        let is_urgent = *report.priority() <= *backlog.min_priority;
        report.status() == Status::Open && is_eligible_for_model(report) && is_urgent && predicate(report)
    });
    let count_importers = |report: &Report| {
        let file = report.get_field("path").and_then(|path| workspace.find_file_by_name(&path));
        file.map_or(0, |id| workspace.project().importers(id).len())
    };
    reports.sort_by_cached_key(|report| (report.priority(), Reverse(count_importers(report))));
    let mut tasks = Vec::from_iter(reports.into_iter().map(|report| vec![report]));
    // Without a limit all tasks are run anyway, so bugs of one rule can share their calls too.
    let fields = ["path", "message"].into_iter().chain(backlog.task_limit.is_none().then_some("rule"));
    for field in fields {
        tasks = merge_tasks(tasks, field);
    }
    tasks.truncate(backlog.task_limit.unwrap_or(usize::MAX));
    for task in &mut tasks {
        task.sort_by_cached_key(|report| (report.get_field("path"), report.get_number("line")));
    }
    tasks.into_iter().map(|task| task.iter().map(|report| report.id).collect()).collect()
}

/// Merges each task into an earlier one that has room and a report with the same value of `field`.
///
/// A report with no diagnostic stays alone, and P2 reports are not mixed with more urgent ones.
fn merge_tasks<'a>(tasks: Vec<Vec<&'a Report>>, field: &str) -> Vec<Vec<&'a Report>> {
    let (mut merged, mut indices_by_key) = (Vec::<Vec<&Report>>::new(), BTreeMap::<_, Vec<usize>>::new());
    for task in tasks {
        let get_key = |report: &&Report| {
            report.get_field("rule").and(report.get_field(field)).map(|value| (value, report.priority() == "P2"))
        };
        let keys: Vec<_> = task.iter().filter_map(get_key).collect();
        let candidates = keys.iter().filter_map(|key| indices_by_key.get(key)).flatten().copied();
        let index = candidates.filter(|&index| merged[index].len() + task.len() <= MAX_BATCH_SIZE).min();
        let index = index.unwrap_or(merged.len());
        merged.resize(merged.len().max(index + 1), Vec::new());
        merged[index].extend(task);
        for key in keys {
            let indices = indices_by_key.entry(key).or_default();
            indices.retain(|&other| other != index && merged[other].len() < MAX_BATCH_SIZE);
            indices.push(index);
        }
    }
    merged
}
