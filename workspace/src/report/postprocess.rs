//! Adjustments to diagnostics that depend on the file as a whole, which a rule does not consider.

use ghlint_lints::{Applicability, Diagnostic, Edit, Fix};
use ghlint_parser::text::detect_line_ending;
use rustc_hash::FxHashSet;

use crate::source::Language;
use crate::{File, Secrets};

/// Removes the fixes if `file` cannot be rewritten, makes them unsafe if it may not be GreyScript, and converts their
/// line endings.
pub(super) fn adapt_fixes(file: &File, diagnostics: &mut [Diagnostic]) {
    if !file.is_rewritable() {
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
    }
    if file.language != Language::GreyScript {
        iter_fixes(diagnostics).for_each(|fix| fix.applicability = Applicability::Unsafe);
    }
    let line_ending = detect_line_ending(file.text());
    if line_ending != "\n" {
        for edit in iter_fixes(diagnostics).flat_map(|fix| &mut fix.edits).filter(|edit| edit.text.contains('\n')) {
            edit.text = edit.text.replace("\r\n", "\n").replace('\n', line_ending);
        }
    }
}

/// Makes a fix unsafe if it splits a line with a `suppressed` diagnostic, which would detach the suppression comment.
pub(super) fn protect_suppressions(file: &File, diagnostics: &mut [Diagnostic], suppressed: &[Diagnostic]) {
    if suppressed.is_empty() {
        return;
    }
    let (lines, comments) = (file.lines(), file.tree().comments());
    let has_comment_on_or_above = |line: &u32| {
        let span = lines.line_span(line.saturating_sub(1)).to(lines.line_span(*line));
        let next_comment = comments.get(comments.partition_point(|comment| comment.start < span.start));
        next_comment.is_some_and(|comment| comment.start < span.end)
    };
    let suppressed_lines = suppressed.iter().map(|diagnostic| lines.line_at(diagnostic.span.start));
    let suppressed_lines: FxHashSet<_> = suppressed_lines.filter(has_comment_on_or_above).collect();
    let splits_line =
        |edit: &Edit| edit.text.contains('\n') && suppressed_lines.contains(&lines.line_at(edit.span.start));
    for fix in iter_fixes(diagnostics).filter(|fix| fix.edits.iter().any(splits_line)) {
        fix.applicability = Applicability::Unsafe;
    }
}

pub(super) fn redact_secrets(secrets: &Secrets, file: &File, diagnostics: &mut [Diagnostic]) {
    if diagnostics.is_empty() || secrets.passwords().is_empty() {
        return;
    }
    let redact = |text: &mut String| *text = secrets.redact_message(text).into_owned();
    for diagnostic in diagnostics {
        redact(&mut diagnostic.message);
        diagnostic.related.iter_mut().for_each(|related| redact(&mut related.message));
        if let Some(fix) = &mut diagnostic.fix {
            redact(&mut fix.title);
            fix.edits =
                fix.edits.iter().flat_map(|edit| secrets.split_edit_around_secrets(file.text(), edit)).collect();
        }
    }
}

fn iter_fixes(diagnostics: &mut [Diagnostic]) -> impl Iterator<Item = &mut Fix> {
    diagnostics.iter_mut().flat_map(|diagnostic| &mut diagnostic.fix)
}
