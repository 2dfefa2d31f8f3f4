//! Stores the operands of an assignment target in temporary variables, so that a fix can repeat the target.

use crate::rules::prelude::*;

/// The names of the temporaries for a target's object and index.
const NAMES: [&str; 2] = ["target_object", "target_index"];

/// The first of "", "2", "3", ... with which no temporary's name satisfies `is_taken`.
pub(super) fn find_unused_suffix(is_taken: impl Fn(&str) -> bool) -> String {
    let mut suffixes = std::iter::once(String::new()).chain((2..).map(|number: u32| number.to_string()));
    suffixes.find(|suffix| !NAMES.iter().any(|name| is_taken(&format!("{name}{suffix}")))).unwrap_or_default()
}

/// Rewrites `edits`, which repeat the text of `target`, to assign `operands` (object, index) to temporaries first.
/// Returns `None` unless the statement starts its line, since there is no position for another statement otherwise.
pub(super) fn store_operands(
    tree: &Tree,
    target: Span,
    operands: [Option<ExprId>; 2],
    suffix: &str,
    edits: &[Edit],
) -> Option<Vec<Edit>> {
    let start = target.start.min(edits.first()?.span.start);
    let indentation = tree.text(text::find_indentation(tree.source(), start)?);
    let line_ending = text::detect_line_ending(tree.source());
    let (mut assignments, mut substitutions) = (String::new(), Vec::new());
    for (operand, name) in operands.into_iter().zip(NAMES) {
        if let Some(span) = operand.map(|operand| tree[operand].span) {
            assignments += &format!("{name}{suffix} = {}{line_ending}{indentation}", tree.text(span));
            substitutions.push(Edit::replace(span, format!("{name}{suffix}")));
        }
    }
    let new_target = text::apply_edits_within(tree.source(), target, &substitutions);
    let repeat_new_target =
        |edit: &Edit| Edit::replace(edit.span, edit.text.replacen(tree.text(target), &new_target, 1));
    let mut edits: Vec<_> = edits.iter().map(repeat_new_target).chain(substitutions).collect();
    edits.push(Edit::insert(start, assignments));
    edits.sort_by_key(|edit| edit.span);
    Some(edits)
}
