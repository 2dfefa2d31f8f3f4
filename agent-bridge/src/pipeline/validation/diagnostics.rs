//! Tracks each diagnostic through a patch: the targets must be gone, and no error or warning may be new.

use ghlint_workspace::{Category, Severity, Workspace};

use super::ValidationResult;
use super::file_diff::{FileDiff, compare_files};
use crate::bugs::{LocatedDiagnostic, collect_diagnostics};
use crate::support::text::to_single_line;

const MAX_MESSAGE_LENGTH: usize = 300;

pub(super) struct DiagnosticComparison<'a> {
    pub old_diagnostics: &'a [LocatedDiagnostic],
    pub files: &'a [FileDiff<'a>],
    pub targets: &'a [&'a LocatedDiagnostic],
}

/// Reports the `targets` that remain in `after`, and the errors and warnings that `before` does not have.
pub(crate) fn compare_diagnostics(
    before: &Workspace,
    after: &Workspace,
    targets: &[&LocatedDiagnostic],
) -> ValidationResult {
    let (old_diagnostics, files) = (&collect_all_diagnostics(before), &compare_files(before, after, targets));
    let mut result = ValidationResult::default();
    DiagnosticComparison { old_diagnostics, files, targets }.check(after, &mut result);
    result
}

pub(super) fn collect_all_diagnostics(workspace: &Workspace) -> Vec<LocatedDiagnostic> {
    collect_diagnostics(workspace, &workspace.sources())
}

/// Whether `located` can keep the analysis from seeing other defects.
pub(super) fn blocks_analysis(located: &LocatedDiagnostic) -> bool {
    matches!(located.diagnostic.rule.category, Category::Syntax | Category::Import)
}

impl DiagnosticComparison<'_> {
    pub fn check(&self, after: &Workspace, result: &mut ValidationResult) {
        result.checked_file_count = after.sources().len();
        result.target_locations = self.targets.iter().filter_map(|target| self.find_new_location(target)).collect();
        let new_diagnostics = collect_all_diagnostics(after);
        let count_blocking = |all: &[LocatedDiagnostic]| all.iter().filter(|located| blocks_analysis(located)).count();
        let has_fewer_blocking = count_blocking(&new_diagnostics) < count_blocking(self.old_diagnostics);
        let is_repair = has_fewer_blocking || self.targets.iter().any(|target| blocks_analysis(target));
        for (new, old) in new_diagnostics.iter().zip(self.find_predecessors(&new_diagnostics)) {
            let is_target = match old {
                Some(old) => self.is_target(old),
                None => {
                    self.targets.iter().any(|target| is_same_rule(target, new) && self.has_same_subject(target, new))
                }
            };
            let (rule, severity) = (new.diagnostic.rule.name, new.diagnostic.severity);
            let description = format!(
                "{}:{}: [{rule}] {}",
                new.path,
                new.line,
                to_single_line(&new.diagnostic.message, MAX_MESSAGE_LENGTH)
            );
            // An exposed password counts even as a note. So does `if false`, which disables code as a comment does.
            let is_negligible = severity == Severity::Note
                && rule != "constant-condition"
                && new.diagnostic.rule.category != Category::Security;
            if is_target {
                result.add_problem(format!("the finding is still reported: {description}"));
            } else if is_negligible || old.is_some_and(|old| old.diagnostic.severity >= severity) {
                continue;
            } else if is_repair && self.is_in_old_code(new, has_fewer_blocking) {
                result.add_remark(format!("uncovered by the patch, and reported separately: {description}"));
            } else {
                result.add_problem(format!("new finding: {description}"));
            }
        }
    }

    /// Returns the path and the 1-based line of `target` after the patch, unless that line has another bug too.
    fn find_new_location(&self, target: &LocatedDiagnostic) -> Option<(String, u32)> {
        let is_shared = self.old_diagnostics.iter().any(|other| {
            (&other.path, other.line) == (&target.path, target.line)
                && other.diagnostic.severity > Severity::Note
                && !self.is_target(other)
        });
        let (file, start) = (self.find_file(target).filter(|_| !is_shared)?, target.diagnostic.span.start);
        let offset = file
            .map_offset(start)
            .or_else(|| Some(file.get_successor(file.old.find_statement_at(start)?)?.span.start))?;
        Some((file.name.clone(), file.new.lines.line_at(offset) + 1))
    }

    fn is_target(&self, old: &LocatedDiagnostic) -> bool {
        self.targets.iter().any(|target| target.fingerprint == old.fingerprint)
    }

    fn find_file(&self, located: &LocatedDiagnostic) -> Option<&FileDiff<'_>> {
        self.files.iter().find(|file| file.name == located.path)
    }

    /// Returns the old diagnostic of each of `new_diagnostics`: matched by position, and then by message.
    fn find_predecessors(&self, new_diagnostics: &[LocatedDiagnostic]) -> Vec<Option<&LocatedDiagnostic>> {
        let map_start = |old: &LocatedDiagnostic| match self.find_file(old) {
            Some(file) => file.map_offset(old.diagnostic.span.start),
            None => Some(old.diagnostic.span.start),
        };
        let mut unmatched: Vec<_> = self.old_diagnostics.iter().map(|old| (old, map_start(old))).collect();
        let mut predecessors = vec![None; new_diagnostics.len()];
        // Where the message alone decides, the match is another occurrence before it is the target.
        unmatched.sort_by_key(|(old, _)| self.is_target(old));
        for (needs_position, needs_message) in [(true, true), (true, false), (false, true)] {
            for (new, predecessor) in new_diagnostics.iter().zip(&mut predecessors).filter(|(_, old)| old.is_none()) {
                let index = unmatched.iter().position(|(old, start)| {
                    is_same_rule(old, new)
                        && (!needs_position || *start == Some(new.diagnostic.span.start))
                        && (!needs_message || old.diagnostic.message == new.diagnostic.message)
                });
                *predecessor = index.map(|index| unmatched.remove(index).0);
            }
        }
        predecessors
    }

    /// Whether `new` flags the same code as `target`, which has then moved or has another occurrence.
    fn has_same_subject(&self, target: &LocatedDiagnostic, new: &LocatedDiagnostic) -> bool {
        !blocks_analysis(target)
            && self.find_file(new).is_some_and(|file| {
                file.old.tree.text(target.diagnostic.span) == file.new.tree.text(new.diagnostic.span)
            })
    }

    /// Whether the code that `new` flags is older than the patch, so that a repair only uncovered the defect.
    fn is_in_old_code(&self, new: &LocatedDiagnostic, has_fewer_blocking: bool) -> bool {
        let Some(file) = self.find_file(new) else { return self.old_diagnostics.iter().any(blocks_analysis) };
        let (old, span) = (&file.old, new.diagnostic.span);
        let old_line = file.find_old_line(new.line - 1).map(|line| old.lines.line_span(line));
        if new.diagnostic.rule.category == Category::Syntax {
            // A wrong repair of a block causes an error on an unchanged line that had parsed.
            return old_line.is_some_and(|line| has_fewer_blocking || old.tree.is_recovered(line.end));
        }
        let code = file.new.tree.text(span);
        old_line.is_some() || file.iter_removed().any(|statement| old.tree.text(statement.span).contains(code))
    }
}

fn is_same_rule(old: &LocatedDiagnostic, new: &LocatedDiagnostic) -> bool {
    old.diagnostic.rule == new.diagnostic.rule && old.path == new.path
}
