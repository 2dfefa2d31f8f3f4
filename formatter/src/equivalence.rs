//! Compares two syntax trees, ignoring the positions of their nodes.
//!
//! Equal token streams would not prove enough: a space before `(`, `[` or `-`, and the number of line breaks after
//! nested one-line `if`s, also decide the tree. Nodes are in flat arrays, so the comparison is a linear scan.

use ghlint_parser::{ExprKind, Span, StmtKind, Tree};

/// Returns the span in `before` of a node or a comment that differs in `after`.
pub(crate) fn find_difference(before: &Tree, after: &Tree) -> Option<Span> {
    let has_same_text = |left: Span, right: Span| before.text(left) == after.text(right);
    let expression = find_mismatch(before.exprs(), after.exprs(), |left, right| {
        let is_literal =
            matches!(left.kind, ExprKind::Number | ExprKind::String | ExprKind::Directive | ExprKind::Error);
        (left.kind != right.kind || is_literal && !has_same_text(left.span, right.span)).then_some(left.span)
    });
    let statement = find_mismatch(before.stmts(), after.stmts(), |left, right| {
        let list_clauses = |tree| list_clauses(tree, left.kind);
        (left.kind != right.kind || left.next != right.next || list_clauses(before).ne(list_clauses(after)))
            .then_some(left.span)
    });
    let function = find_mismatch(before.functions(), after.functions(), |left, right| {
        let [left_parameters, right_parameters] = [left, right]
            .map(|function| function.parameters.iter().map(|parameter| (parameter.name, parameter.default)));
        (left.body != right.body || left_parameters.ne(right_parameters)).then_some(left.header)
    });
    let import = find_mismatch(before.imports(), after.imports(), |left, right| {
        (left.kind != right.kind || !has_same_text(left.path, right.path)).then_some(left.span)
    });
    let comment = find_mismatch(before.comments(), after.comments(), |&left, &right| {
        (!has_same_text(left, right)).then_some(left)
    });
    expression.or(statement).or(function).or(import).or(comment)
}

fn list_clauses(tree: &Tree, kind: StmtKind) -> impl Iterator<Item = impl PartialEq> {
    let clauses = match kind {
        StmtKind::If { clauses, .. } => tree.clauses(clauses),
        _ => &[],
    };
    clauses.iter().map(|clause| (clause.condition, clause.body))
}

/// Returns the first span that `compare` returns for a pair, or the start of the file if only the lengths differ.
fn find_mismatch<T>(left: &[T], right: &[T], compare: impl Fn(&T, &T) -> Option<Span>) -> Option<Span> {
    let mismatch = left.iter().zip(right).find_map(|(left, right)| compare(left, right));
    mismatch.or((left.len() != right.len()).then_some(Span::at(0)))
}
