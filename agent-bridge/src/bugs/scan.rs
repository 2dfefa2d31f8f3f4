//! Matches the current diagnostics to the stored reports.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ghlint_workspace::{Category, FileId, Rule, Severity, Workspace, pluralize_count};
use miette::Result;

use super::scan_cache::ScanCache;
use super::{LocatedDiagnostic, REPORTS_DIRECTORY, Report, ReportStore, Status, collect_diagnostics};
use crate::Project;

#[derive(Default)]
pub(crate) struct ScanChanges {
    pub file_count: usize,
    pub created: Vec<u32>,
    pub fixed: Vec<u32>,
    pub reopened: Vec<u32>,
}

impl ScanChanges {
    pub fn format_summary(&self, store: &ReportStore) -> String {
        let safe_fix_count =
            store.list_by_priority(|report| report.status().is_pending() && report.has_safe_fix()).len();
        let (files, created, fixed, reopened) =
            (pluralize_count(self.file_count, "file"), self.created.len(), self.fixed.len(), self.reopened.len());
        format!(
            "Scanned {files}: {created} new, {fixed} fixed, {reopened} reopened.\nOpen in {REPORTS_DIRECTORY}: {}; {safe_fix_count} mechanical.",
            store.format_counts()
        )
    }
}

pub(crate) fn scan_and_save(project: &Project, quick: bool) -> Result<(ReportStore, ScanChanges)> {
    let mut store = ReportStore::load(&project.root)?;
    let cache = ScanCache::from_project(project)?;
    let files = if quick { cache.find_outdated_files(project, &store)? } else { project.workspace.sources() };
    let changes = update_reports(&mut store, &project.workspace, &files);
    store.save()?;
    cache.save(project, &store)?;
    Ok((store, changes))
}

/// Updates the reports in `store` that refer to `files` or to deleted files.
pub(crate) fn update_reports(store: &mut ReportStore, workspace: &Workspace, files: &[FileId]) -> ScanChanges {
    let located_diagnostics = collect_diagnostics(workspace, files);
    let scanned: BTreeMap<_, _> = files.iter().map(|&id| (workspace.name(id), id)).collect();
    let is_deleted = |path: &str| {
        !scanned.contains_key(path) && workspace.root().join(path).try_exists().is_ok_and(|exists| !exists)
    };
    let is_in_scope = |report: &&Report| {
        report.get_field("rule").is_some()
            && report.get_field("path").is_some_and(|path| scanned.contains_key(&path) || is_deleted(&path))
    };
    let mut unmatched: BTreeSet<u32> = store.reports.values().filter(is_in_scope).map(|report| report.id).collect();

    // Match by fingerprint, then by code in a renamed file, then by message on an edited line.
    let mut matches = vec![None; located_diagnostics.len()];
    let is_unfixed = |report: &Report| report.status() != Status::Fixed;
    type KeyExtractors<'a> = (&'a dyn Fn(&Report) -> Option<String>, fn(&LocatedDiagnostic) -> String);
    let passes: [KeyExtractors; 3] = [
        (&|report| report.get_field("fingerprint"), |located| located.fingerprint.to_string()),
        (
            &|report| {
                report.get_field("codeprint").filter(|_| report.get_field("path").is_some_and(|path| is_deleted(&path)))
            },
            format_codeprint,
        ),
        (
            &|report| {
                let key = build_similarity_key(
                    &report.get_field("path")?,
                    report.get_field("function"),
                    &report.get_field("message")?,
                );
                is_unfixed(report).then_some(key)
            },
            |located| {
                build_similarity_key(&located.path, located.fingerprint.function.clone(), &located.format_message())
            },
        ),
    ];
    for (get_report_key, get_diagnostic_key) in passes {
        let mut ids_by_key = HashMap::<_, Vec<_>>::new();
        unmatched
            .iter()
            .rev()
            .filter_map(|id| Some((get_report_key(&store.reports[id])?, *id)))
            .for_each(|(key, id)| ids_by_key.entry(key).or_default().push(id));
        for (located, matched_id) in located_diagnostics
            .iter()
            .zip(&mut matches)
            .filter(|(_, matched_id)| matched_id.is_none() && !ids_by_key.is_empty())
            .collect::<Vec<_>>()
        {
            *matched_id =
                ids_by_key.get_mut(&get_diagnostic_key(located)).and_then(Vec::pop).filter(|id| unmatched.remove(id));
        }
    }

    let mut changes = ScanChanges { file_count: files.len(), ..ScanChanges::default() };
    for (located, id) in located_diagnostics.iter().zip(matches) {
        match id.and_then(|id| store.reports.get_mut(&id)) {
            Some(report) => refresh_report(report, located, &mut changes),
            None if located.is_suppressed => {}
            None => {
                let report = store.add_report(located.diagnostic.severity.priority(), &located.render_report_body());
                report.set_title(&located.format_message());
                changes.created.push(report.id);
                refresh_report(report, located, &mut changes);
            }
        }
    }
    let unparsed: BTreeSet<_> = located_diagnostics
        .iter()
        .filter(|located| {
            located.diagnostic.rule.category == Category::Syntax && located.diagnostic.severity == Severity::Error
        })
        .map(|located| located.file)
        .collect();
    for report in
        store.reports.values_mut().filter(|report| unmatched.contains(&report.id) && report.status().is_pending())
    {
        let was_checked = |&file: &FileId| {
            let rule = report.get_field("rule").and_then(|name| Rule::from_name(&name));
            workspace.file(file).is_analyzed()
                && rule.is_some_and(|rule| {
                    workspace.is_rule_enabled(file, rule)
                        && (rule.category == Category::Syntax || !unparsed.contains(&file))
                })
        };
        if report.get_field("path").and_then(|path| scanned.get(&path)).is_none_or(was_checked) {
            report.set_status(Status::Fixed);
            changes.fixed.push(report.id);
        }
    }
    changes
}

fn format_codeprint(located: &LocatedDiagnostic) -> String {
    format!("{:016x}", located.fingerprint.id_in_file)
}

fn build_similarity_key(path: &str, function: Option<String>, message: &str) -> String {
    format!("{path}\n{}\n{message}", function.unwrap_or_default())
}

fn refresh_report(report: &mut Report, located: &LocatedDiagnostic, changes: &mut ScanChanges) {
    let LocatedDiagnostic { diagnostic, path, line, fingerprint, .. } = located;
    // A manually set priority is kept until the diagnostic's severity changes.
    if report.get_field("severity").is_some_and(|severity| severity != diagnostic.severity.as_str()) {
        report.set_field("priority", diagnostic.severity.priority());
    }
    report.set_field("rule", diagnostic.rule.name);
    report.set_field("severity", diagnostic.severity.as_str());
    report.set_field("message", located.format_message());
    report.set_field("path", path);
    report.set_field("line", line);
    fingerprint.function.iter().for_each(|function| report.set_field("function", function));
    report.set_field("mechanical", diagnostic.has_safe_fix());
    report.set_quoted_field("fingerprint", fingerprint);
    report.set_quoted_field("codeprint", format_codeprint(located));

    let was_suppressed = report.get_field("suppressed").is_some_and(|value| value == "true");
    if located.is_suppressed != was_suppressed {
        report.set_field("suppressed", located.is_suppressed);
    }
    if located.is_suppressed {
        report.set_status(Status::Wontfix);
    } else if report.status() == Status::Fixed || was_suppressed {
        report.set_status(Status::Open);
        changes.reopened.push(report.id);
    }
}
