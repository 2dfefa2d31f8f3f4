//! Selects the fixes that can be applied together.

use std::cmp::Reverse;

use ghlint_parser::{Fix, Span};

use crate::Diagnostic;

/// The `diagnostics` whose fixes can be applied together, in source order.
///
/// A fix's range extends from its first edit to its last. Of two fixes whose ranges overlap or touch, the one that
/// starts first is selected, then the shorter, then that of the inner diagnostic.
pub fn select_non_overlapping_fixes<'a>(
    text: &str,
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
) -> Vec<&'a Diagnostic> {
    let with_range = |diagnostic: &'a Diagnostic| Some((get_fix_range(text, diagnostic.fix.as_ref()?)?, diagnostic));
    let mut candidates: Vec<_> = diagnostics.into_iter().filter_map(with_range).collect();
    candidates.sort_by_key(|(range, diagnostic)| (*range, Reverse(diagnostic.span.start)));
    let mut previous_end = None;
    candidates.retain(|(range, _)| {
        let is_disjoint = previous_end.is_none_or(|end| end < range.start);
        if is_disjoint {
            previous_end = Some(range.end);
        }
        is_disjoint
    });
    candidates.into_iter().map(|(_, diagnostic)| diagnostic).collect()
}

/// `None` if the edits of `fix` are out of order, are outside `text`, or change nothing.
fn get_fix_range(text: &str, fix: &Fix) -> Option<Span> {
    let is_ordered = fix.edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start);
    let is_in_bounds = fix.edits.iter().all(|edit| text.get(edit.span.range()).is_some());
    let changes_text = || fix.edits.iter().any(|edit| text[edit.span.range()] != edit.text);
    let range = fix.edits.first()?.span.to(fix.edits.last()?.span);
    (is_ordered && is_in_bounds && changes_text()).then_some(range)
}
