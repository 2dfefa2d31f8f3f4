//! One iteration of the fix loop on one file. It never adds a syntax error, nor pushes the file past the game's size limit.

use std::sync::Arc;

use ghlint_lints::{Category, Diagnostic, select_non_overlapping_fixes};
use ghlint_parser::text::{apply_edits, exceeds_size_limit};
use ghlint_parser::{Span, SyntaxErrorKind};

use crate::{File, FileChange, FileReport};

/// How many times an iteration may parse a file while it searches for the fixes that break it.
const MAX_ATTEMPTS: usize = 64;

/// Applies the fixes that `should_apply` selects. Safe syntax fixes come first and unsafe ones second, since all other
/// diagnostics are based on a recovered tree.
pub(super) fn fix_once(
    report: &FileReport,
    should_apply: &impl Fn(&FileReport, &Diagnostic) -> bool,
) -> Option<FileChange> {
    let before = report.file();
    let fixable =
        report.diagnostics.iter().filter(|diagnostic| diagnostic.fix.is_some() && should_apply(report, diagnostic));
    let (syntax, others): (Vec<_>, Vec<_>) =
        fixable.partition(|diagnostic| diagnostic.rule.category == Category::Syntax);
    let (safe_fixes, unsafe_fixes) = syntax.into_iter().partition(|diagnostic| diagnostic.has_safe_fix());
    [safe_fixes, unsafe_fixes, others]
        .into_iter()
        .find_map(|diagnostics| apply_valid_fixes(report, &select_non_overlapping_fixes(before.text(), diagnostics)))
}

/// Applies the fixes of `diagnostics`, and bisects them if the result has new syntax errors. Later batches are applied
/// first, so that the spans of earlier ones stay valid.
fn apply_valid_fixes(report: &FileReport, diagnostics: &[&Diagnostic]) -> Option<FileChange> {
    let before = report.file();
    let mut change = FileChange::new(&report.snapshot, report.id, Arc::clone(before));
    let mut batches = Vec::from_iter((!diagnostics.is_empty()).then_some(diagnostics));
    for _ in 0..MAX_ATTEMPTS {
        let Some(batch) = batches.pop() else { break };
        let edits = batch.iter().flat_map(|diagnostic| &diagnostic.fix).flat_map(|fix| &fix.edits);
        let after =
            File::from_text(before.path(), before.origin, apply_edits(change.after.text(), edits), before.encoding);
        if after.is_analyzed() && is_valid_result(&change.after, &after, batch) {
            change.after = Arc::new(after);
            change.fixed_rules.extend(batch.iter().map(|diagnostic| diagnostic.rule));
        } else if batch.len() > 1 {
            let (earlier, later) = batch.split_at(batch.len() / 2);
            batches.extend([earlier, later]);
        }
    }
    (!change.fixed_rules.is_empty()).then_some(change)
}

/// No kind of syntax error may become more frequent. Only a single syntax fix may replace its error with
/// another, which the first one had hidden.
fn is_valid_result(before: &File, after: &File, batch: &[&Diagnostic]) -> bool {
    let becomes_too_large = exceeds_size_limit(after.tree().source()) && !exceeds_size_limit(before.tree().source());
    if becomes_too_large || before.iter_trees().count() != after.iter_trees().count() {
        return false;
    }
    let [before, after] = [before, after].map(list_syntax_errors);
    // A syntax fix that changes no error would be applied in every iteration.
    let is_unchanged = before.iter().map(|error| error.message).eq(after.iter().map(|error| error.message));
    if is_unchanged
        && batch[0].rule.category == Category::Syntax
        && before.iter().any(|error| error.span == batch[0].span)
    {
        return false;
    }
    if matches!(batch, [only] if only.rule.category == Category::Syntax) {
        return after.len() <= before.len();
    }
    let count =
        |errors: &[LocatedError], kind: SyntaxErrorKind| errors.iter().filter(|error| error.kind == kind).count();
    let mut kinds = Vec::new();
    for error in &after {
        if !kinds.contains(&error.kind) {
            kinds.push(error.kind);
        }
    }
    kinds.into_iter().all(|kind| count(&after, kind) <= count(&before, kind))
}

/// A syntax error whose span is relative to the file, even if it is in a code block.
struct LocatedError<'a> {
    kind: SyntaxErrorKind,
    span: Span,
    message: &'a str,
}

fn list_syntax_errors(file: &File) -> Vec<LocatedError<'_>> {
    let errors = file.iter_trees().flat_map(|(offset, tree)| {
        tree.errors().iter().map(move |error| LocatedError {
            kind: error.kind,
            span: Span::new(offset + error.span.start, offset + error.span.end),
            message: &error.message,
        })
    });
    errors.collect()
}
