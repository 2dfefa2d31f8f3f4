//! Separates the diagnostics that an edit caused from those that existed before it.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use ghlint_workspace::{Diagnostic, FileId, FileReport, Snapshot, Workspace, diff_lines, parallel};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::DiffTag;

pub(super) struct EditDiagnostics {
    /// The new diagnostics of each affected file.
    pub reports: Vec<FileReport>,
    pub existing_count: usize,
}

/// A line's location that is the same in both versions of a file. Each value is a line index in the old version.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Anchor {
    UnchangedLine(usize),
    Hunk(usize),
}

/// Compares the files that share a program with the edited file `path`. Without `before`, every diagnostic is new.
///
/// Only those programs are solved. Other programs may use the same libraries, so a new diagnostic outside the edited
/// file is confirmed with all of them.
pub(super) fn compare_versions(before: Option<&Workspace>, after: &Workspace, path: &Path) -> EditDiagnostics {
    // A removed import affects the file that is no longer imported, so the programs of both versions count.
    let program_paths: BTreeSet<_> = (before.into_iter().chain([after]))
        .filter_map(|workspace| Some((workspace, workspace.project().program(workspace.file_id(path)?))))
        .flat_map(|(workspace, program)| Vec::from_iter(program.files().iter().map(|&id| workspace.file(id).path())))
        .collect();
    let is_affected =
        |&id: &FileId| program_paths.contains(after.file(id).path()) && !after.file(id).is_other_language();
    let files =
        Vec::from_iter(BTreeSet::from_iter(after.sources().into_iter().filter(is_affected).chain(after.file_id(path))));
    let restrict = |workspace: &Workspace| {
        let ids = BTreeSet::from_iter(program_paths.iter().filter_map(|path| workspace.file_id(path)));
        workspace.restrict_to_files(&Vec::from_iter(ids)).snapshot()
    };
    after.secrets().search_files();
    let restricted = restrict(after);
    let result = compare_files(before.map(restrict).as_ref(), &restricted, &files);
    let is_confirmed = |report: &FileReport| report.diagnostics.is_empty() || report.path() == path;
    if Arc::ptr_eq(&restricted, after) || result.reports.iter().all(is_confirmed) {
        return result;
    }
    compare_files(before.map(Workspace::snapshot).as_ref(), after, &files)
}

/// Checks each of `files` once in `after`. `before` is solved only if one of those diagnostics may be older than the edit.
fn compare_files(before: Option<&Arc<Snapshot>>, after: &Arc<Snapshot>, files: &[FileId]) -> EditDiagnostics {
    let check_file = |snapshot: &Arc<Snapshot>, id: FileId| {
        let mut report = snapshot.check(id);
        report.apply_configured_baseline();
        report
    };
    let compare_file = |id| {
        let mut report = check_file(after, id);
        let total_count = report.diagnostics.len();
        if let Some(before) = before.filter(|_| total_count > 0)
            && let Some(old_id) = before.file_id(report.path())
        {
            let old_text = before.file(old_id).text();
            let anchors = compute_anchors(old_text, report.file().text());
            if !is_all_in_new_lines(&report, old_text, &anchors) {
                remove_existing_diagnostics(&mut report, &check_file(before, old_id), &anchors);
            }
        }
        (total_count - report.diagnostics.len(), report)
    };
    let (existing_counts, reports): (Vec<_>, _) = parallel::map(files.to_vec(), compare_file).into_iter().unzip();
    EditDiagnostics { reports, existing_count: existing_counts.iter().sum() }
}

/// Whether each diagnostic of `report` is on a line that replaces no old line and has the text of none.
fn is_all_in_new_lines(report: &FileReport, old_text: &str, [old_anchors, new_anchors]: &[Vec<Anchor>; 2]) -> bool {
    let (text, lines) = (report.file().text(), report.file().lines());
    let old_anchors: FxHashSet<_> = old_anchors.iter().collect();
    let old_lines: FxHashSet<_> = old_text.split(['\n', '\r']).map(str::trim).collect();
    report.diagnostics.iter().all(|diagnostic| {
        let line = lines.line_at(diagnostic.span.start);
        new_anchors.get(line as usize).is_some_and(|anchor| !old_anchors.contains(anchor))
            && !old_lines.contains(text[lines.line_span(line).range()].trim())
    })
}

/// Removes each diagnostic of `report` that has a counterpart of at least its severity in `old_report`.
fn remove_existing_diagnostics(report: &mut FileReport, old_report: &FileReport, anchors: &[Vec<Anchor>; 2]) {
    let files = [Arc::clone(old_report.file()), Arc::clone(report.file())];
    let mut unmatched = [old_report, &*report].map(|report| Vec::from_iter(&report.diagnostics));

    // On an unchanged line the column identifies a diagnostic, whose message may contain a shifted line number.
    remove_matches(&mut unmatched, |version, diagnostic| {
        let region = files[version].region(diagnostic.span);
        match anchors[version].get(region.line as usize - 1) {
            anchor @ Some(Anchor::UnchangedLine(_)) => (anchor, Some(region.column), None),
            anchor => (anchor, None, Some(&diagnostic.message)),
        }
    });
    // A moved line is in another hunk, but has the same text.
    remove_matches(&mut unmatched, |version, diagnostic| {
        let (text, lines) = (files[version].text(), files[version].lines());
        (text[lines.line_span(lines.line_at(diagnostic.span.start)).range()].trim(), &diagnostic.message)
    });
    report.diagnostics = unmatched[1].iter().copied().cloned().collect();
}

/// Removes the pairs of an old and a new diagnostic with equal rules and keys. `get_key` receives 0 for old, 1 for new.
fn remove_matches<'a, Key: Eq + Hash>(
    [old, new]: &mut [Vec<&'a Diagnostic>; 2],
    get_key: impl Fn(usize, &'a Diagnostic) -> Key,
) {
    let mut old_by_key = FxHashMap::<_, Vec<_>>::default();
    for diagnostic in old.drain(..).rev() {
        old_by_key.entry((diagnostic.rule.name, get_key(0, diagnostic))).or_default().push(diagnostic);
    }
    new.retain(|&diagnostic| {
        let candidates = old_by_key.get_mut(&(diagnostic.rule.name, get_key(1, diagnostic)));
        candidates.and_then(|candidates| candidates.pop_if(|old| old.severity >= diagnostic.severity)).is_none()
    });
    old.extend(old_by_key.into_values().flatten());
}

/// Returns the anchor of each line of `old_text` and of `new_text`.
fn compute_anchors(old_text: &str, new_text: &str) -> [Vec<Anchor>; 2] {
    let mut anchors = [Vec::new(), Vec::new()];
    for operation in diff_lines(old_text, new_text).ops() {
        let (tag, old_lines, new_lines) = operation.as_tag_tuple();
        let get_anchor = |offset| match tag {
            DiffTag::Equal => Anchor::UnchangedLine(old_lines.start + offset),
            _ => Anchor::Hunk(old_lines.start),
        };
        anchors[0].extend((0..old_lines.len()).map(get_anchor));
        anchors[1].extend((0..new_lines.len()).map(get_anchor));
    }
    anchors
}
