//! Validates a patch statically, by comparing the analysis before and after it.
//!
//! Each check rejects one kind of wrong patch. A change that may be right is a remark for the reviewers instead.

mod constants;
mod deletions;
mod diagnostics;
mod effects;
mod file_diff;
mod hiding;
mod intent;
mod reachability;
mod remarks;
mod scope;
mod semantics;
mod source;
mod target_bug;

use ghlint_workspace::{Workspace, paths};

pub(crate) use self::diagnostics::compare_diagnostics;
use self::diagnostics::{DiagnosticComparison, collect_all_diagnostics};
use self::file_diff::FileDiff;
use self::target_bug::TargetBug;
use super::patch::Patch;
use crate::bugs::LocatedDiagnostic;

#[derive(Default)]
pub(crate) struct ValidationResult {
    /// The reasons to reject the patch. Empty if it passes.
    pub problems: Vec<String>,
    /// Facts for the reviewers about changes that the analysis cannot verify.
    pub remarks: Vec<String>,
    pub checked_file_count: usize,
    /// The path and the 1-based line after the patch of each target whose statement still exists.
    pub target_locations: Vec<(String, u32)>,
}

/// The inputs of the checks.
struct PatchAnalysis<'a> {
    before: &'a Workspace,
    after: &'a Workspace,
    old_diagnostics: &'a [LocatedDiagnostic],
    /// The changed source files, and the files of the targets.
    files: &'a [FileDiff<'a>],
    /// Empty for an issue with no diagnostic.
    bugs: Vec<TargetBug<'a>>,
}

/// Validates `patch`, which turns the workspace `before` into `after` and must fix the diagnostics `targets`.
pub(crate) fn validate_patch(
    before: &Workspace,
    after: &Workspace,
    patch: &Patch,
    targets: &[&LocatedDiagnostic],
) -> ValidationResult {
    let mut result = ValidationResult::default();
    if patch.0.is_empty() {
        result.add_problem("the patch changes nothing".to_owned());
    } else if after.sources().is_empty() {
        result.add_problem("no GreyScript file was checked".to_owned());
    }
    if !result.problems.is_empty() {
        return result;
    }
    // A new file is compared with an empty one.
    let mut baseline = before.clone();
    for name in patch.0.keys().filter(|name| paths::is_source(name.as_ref())) {
        if baseline.find_file_by_name(name).is_none() {
            baseline.set_text(name.as_ref(), String::new());
        }
        if after.find_file_by_name(name).is_some_and(|id| !after.file(id).is_analyzed()) {
            result.add_problem(format!("{name} is no longer GreyScript"));
        }
    }
    let (files, old_diagnostics) =
        (file_diff::compare_files(&baseline, after, targets), collect_all_diagnostics(before));
    DiagnosticComparison { old_diagnostics: &old_diagnostics, files: &files, targets }.check(after, &mut result);
    let bugs = targets.iter().filter_map(|target| TargetBug::locate(before, &files, target)).collect();
    let analysis = PatchAnalysis { before, after, old_diagnostics: &old_diagnostics, files: &files, bugs };

    let has_expected_diagnostics = result.problems.is_empty();
    hiding::check_suppressions(&analysis, &mut result);
    deletions::check_deletions(&analysis, &mut result);
    effects::check_destructive_calls(&analysis, &mut result);
    reachability::check_disabled_code(&analysis, &mut result);
    if has_expected_diagnostics {
        for bug in analysis.bugs.iter().filter(|bug| !bug.is_syntax_error()) {
            hiding::check_hidden_bug(&analysis, bug, &mut result);
            intent::check_intent(&analysis, bug, &mut result);
            reachability::check_length_guard(&analysis, bug, &mut result);
        }
        scope::check_scope(&analysis, &mut result);
    }
    remarks::collect_remarks(&analysis, &mut result);
    result
}

impl ValidationResult {
    fn add_problem(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn add_remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }
}

impl<'a> PatchAnalysis<'a> {
    /// Iterates over the statements that the patch adds or changes, in their new form.
    fn iter_added(&self) -> impl Iterator<Item = (&'a FileDiff<'a>, &'a source::Statement<'a>)> + Clone + use<'a> {
        self.files.iter().flat_map(|file| file.iter_added().map(move |statement| (file, statement)))
    }

    /// Iterates over the statements that the patch removes or changes, in their old form.
    fn iter_removed(&self) -> impl Iterator<Item = (&'a FileDiff<'a>, &'a source::Statement<'a>)> + Clone + use<'a> {
        self.files.iter().flat_map(|file| file.iter_removed().map(move |statement| (file, statement)))
    }

    /// Returns the bug that is reported in the old `statement` of `file`.
    fn find_bug_in(&self, file: &FileDiff, statement: &source::Statement) -> Option<&TargetBug<'a>> {
        self.bugs.iter().find(|bug| {
            bug.file.name == file.name && bug.statement.is_some_and(|flagged| flagged.index == statement.index)
        })
    }

    /// Whether `name` occurs in none of the compared files before the patch.
    fn is_new_name(&self, name: &str) -> bool {
        self.files.iter().all(|file| !file.old.words.contains(name))
    }

    /// Whether the old `statement` of `file` has the same diagnostic as one of the bugs.
    fn has_same_diagnostic(&self, file: &FileDiff, statement: &source::Statement) -> bool {
        self.old_diagnostics.iter().any(|located| {
            located.path == file.name
                && statement.contains_offset(located.diagnostic.span.start)
                && self.bugs.iter().any(|bug| bug.located.diagnostic.message == located.diagnostic.message)
        })
    }
}
