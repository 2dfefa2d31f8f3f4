//! Rejects edits outside a bug's function, its flow, and the code that the fix needs to change.

use std::collections::{BTreeMap, BTreeSet};

use ghlint_parser::{Edit, StmtKind};
use ghlint_workspace::{Category, FileId, Workspace};

use super::file_diff::FileDiff;
use super::source::{Source, Statement};
use super::target_bug::TargetBug;
use super::{PatchAnalysis, ValidationResult, compare_diagnostics};
use crate::pipeline::patch::apply_text_edits;

/// Bounds the number of analyses that test whether a distant change is needed.
const MAX_TESTED_UNITS: usize = 12;

/// The distant changes of one function or top-level statement, with the edits that undo them.
struct DistantChange<'a> {
    file: &'a FileDiff<'a>,
    statement: &'a Statement<'a>,
    undo_edits: Vec<Edit>,
}

pub(super) fn check_scope(analysis: &PatchAnalysis, result: &mut ValidationResult) {
    let mut changes = BTreeMap::new();
    for (file, statement) in analysis.iter_added().filter(|_| !analysis.bugs.is_empty()) {
        if analysis.bugs.iter().any(|bug| is_in_bug_unit(bug, file, statement)) {
            continue;
        }
        let is_related = analysis.bugs.iter().any(|bug| is_in_flow(analysis, bug, file, statement));
        match build_undo_edit(file, statement).filter(|_| !is_related) {
            Some(edit) => {
                let key = (&file.name, find_unit(&file.new, statement).id);
                changes
                    .entry(key)
                    .or_insert(DistantChange { file, statement, undo_edits: Vec::new() })
                    .undo_edits
                    .push(edit);
            }
            None => result
                .add_remark(format!("{} is a change away from the finding", file.new.describe_statement(statement))),
        }
    }
    let changes: Vec<_> = changes.values().collect();
    let is_none_needed = !changes.is_empty() && !is_needed(analysis, &changes);
    for (index, change) in changes.iter().enumerate() {
        let location = change.file.new.describe_statement(change.statement);
        if is_none_needed || changes.len() > 1 && index < MAX_TESTED_UNITS && !is_needed(analysis, &[change]) {
            result.add_problem(format!(
                "unrelated change: {location} is outside the finding's function and flow; undo it"
            ));
        } else {
            result.add_remark(format!("{location} is a change away from the finding, on which the fix depends"));
        }
    }
}

/// Returns the definition of the innermost function around `statement`, or else its top-level statement.
fn find_unit<'s, 'a>(source: &'s Source<'a>, statement: &'s Statement<'a>) -> &'s Statement<'a> {
    let function = source.iter_ancestors(statement).find(|ancestor| ancestor.defined_function.is_some());
    function.or_else(|| source.iter_ancestors(statement).last()).unwrap_or(statement)
}

/// Whether the new `statement` is in the unit of `bug`, or is inserted directly beside the flagged statement.
fn is_in_bug_unit<'a>(bug: &TargetBug, file: &FileDiff<'a>, statement: &Statement<'a>) -> bool {
    if bug.file.name != file.name {
        return false;
    }
    let Some(flagged) = bug.statement.map(|flagged| &file.old.statements[flagged.index]) else {
        return bug.is_syntax_error();
    };
    let unit_id = find_unit(&file.old, flagged).id;
    let is_in_unit = |old: &Statement<'a>| file.old.iter_ancestors(old).any(|ancestor| ancestor.id == unit_id);
    let is_beside = |hunk: &similar::DiffOp| {
        let old_range = hunk.old_range();
        hunk.new_range().contains(&statement.index)
            && (old_range.start.saturating_sub(1)..=old_range.end).contains(&flagged.index)
    };
    file.new.iter_ancestors(statement).filter_map(|ancestor| file.get_predecessor(ancestor)).any(is_in_unit)
        || file.get_predecessor(statement).is_none()
            && statement.function.is_none()
            && statement.defined_function.is_none()
            && file.hunks.iter().any(is_beside)
}

/// Whether the new `statement` takes part in the flow of `bug`, or has the same defect.
fn is_in_flow<'a>(analysis: &PatchAnalysis, bug: &TargetBug, file: &FileDiff<'a>, statement: &Statement<'a>) -> bool {
    let (new, predecessor) = (&file.new, file.get_predecessor(statement));
    let is_related_location = |old: &Statement<'a>| {
        let unit = find_unit(&file.old, old);
        let span = if unit.defined_function.is_some() { file.old.tree[unit.id].span } else { old.span };
        bug.related_locations.iter().any(|(name, related)| *name == file.name && span.contains(*related))
    };
    // A change of how a password is entered also changes the usage text.
    let is_usage_text = |old: &Statement| {
        let list_code = |candidate: &Statement| {
            Vec::from_iter(
                candidate.tokens.iter().filter(|token| !token.starts_with('"')).map(|token| (*token).to_owned()),
            )
        };
        bug.rule().category == Category::Security
            && bug.file.name == file.name
            && list_code(old) == list_code(statement)
    };
    if predecessor.is_some_and(|old| analysis.has_same_diagnostic(file, old) || is_usage_text(old))
        || new
            .iter_ancestors(statement)
            .filter_map(|ancestor| file.get_predecessor(ancestor))
            .take(1)
            .any(is_related_location)
    {
        return true;
    }
    let Some(flagged) = bug.statement.filter(|_| shares_program(analysis.before, bug.located.file, &file.name)) else {
        return false;
    };
    // A statement in a new block belongs to the flow if the header of that block does.
    let headers = new
        .iter_ancestors(statement)
        .take_while(|ancestor| ancestor.index == statement.index || file.get_predecessor(ancestor).is_none());
    let ids: BTreeSet<_> = headers.map(|ancestor| ancestor.id).collect();
    let mut names: BTreeSet<_> = new
        .statements
        .iter()
        .filter(|candidate| ids.contains(&candidate.id))
        .flat_map(|candidate| new.collect_user_names(candidate))
        .collect();
    names.extend(predecessor.iter().flat_map(|old| file.old.collect_user_names(old)));
    let is_shared = |name: &&str| !new.is_local(statement, name) && !bug.file.old.is_local(flagged, name);
    names.iter().any(|name| bug.flow_names.contains(name) && is_shared(name))
        || find_changed_interface(bug).is_some_and(|function| {
            let is_call = |candidate: &&Statement| {
                candidate.tokens.contains(&function) && candidate.function == statement.function
            };
            let mut results =
                new.statements.iter().filter(is_call).filter_map(|candidate| new.get_assignment(candidate));
            names.contains(function) || results.any(|(result, _)| names.contains(result))
        })
}

/// Returns the name of the function around `bug`, if the patch changes its parameters or its returns.
fn find_changed_interface<'a>(bug: &TargetBug<'a>) -> Option<&'a str> {
    let file = bug.file;
    let definition = file
        .get_successor(find_unit(&file.old, bug.statement?))
        .filter(|candidate| candidate.defined_function.is_some())?;
    let is_interface = |added: &Statement| {
        added.index == definition.index
            || added.function == Some(definition.index) && matches!(added.kind, StmtKind::Return(_))
    };
    file.new.get_assignment(definition).filter(|_| file.iter_added().any(is_interface)).map(|(name, _)| name)
}

/// Whether one entry script includes both the file `id` and the file `name`.
fn shares_program(workspace: &Workspace, id: FileId, name: &str) -> bool {
    let importers = workspace.project().find_importer_closure(id);
    let other = workspace.find_file_by_name(name);
    other.is_some_and(|other| {
        workspace.project().find_importer_closure(other).iter().any(|importer| importers.contains(importer))
    })
}

/// Returns the edit that undoes the new `statement`, or `None` if it is a new block around old code.
fn build_undo_edit(file: &FileDiff, statement: &Statement) -> Option<Edit> {
    if let Some(old) = file.get_predecessor(statement) {
        return Some(Edit::replace(statement.span, file.old.tree.text(old.span)));
    }
    let span = file.new.tree[statement.id].span;
    let mut enclosed = file.new.statements.iter().filter(|candidate| span.contains(candidate.span));
    enclosed.all(|candidate| file.get_predecessor(candidate).is_none()).then(|| Edit::delete(span))
}

/// Whether the patch fails without `changes`.
fn is_needed(analysis: &PatchAnalysis, changes: &[&DistantChange]) -> bool {
    let mut reverted = analysis.after.clone();
    for file in analysis.files {
        let own_changes = changes.iter().filter(|change| change.file.name == file.name);
        let mut edits: Vec<_> = own_changes.flat_map(|change| change.undo_edits.clone()).collect();
        edits.sort_by_key(|edit| (edit.span.start, std::cmp::Reverse(edit.span.end)));
        edits.dedup_by(|inner, outer| outer.span.contains(inner.span));
        let Some(text) = apply_text_edits(file.new.tree.source(), edits) else { return true };
        reverted.set_text(file.name.as_ref(), text);
    }
    let targets = Vec::from_iter(analysis.bugs.iter().map(|bug| bug.located));
    // A definition that the remaining changes use may be reported only as a note once it is gone.
    let defines_used_name = changes.iter().any(|change| {
        let name = change
            .file
            .new
            .get_assignment(change.statement)
            .map(|(name, _)| name)
            .filter(|name| analysis.is_new_name(name));
        let mut flagged = analysis.bugs.iter().filter_map(TargetBug::get_new_statement);
        name.is_some_and(|name| flagged.any(|statement| statement.tokens.contains(&name)))
    });
    defines_used_name || !compare_diagnostics(analysis.before, &reverted, &targets).problems.is_empty()
}
