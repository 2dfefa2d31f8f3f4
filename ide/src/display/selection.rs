use ghlint_parser::{Span, Tree};

/// JSON parsers limit the nesting depth of a message.
const MAX_SELECTION_DEPTH: usize = 60;

/// Returns the spans of the nodes that contain `offset`, innermost first. The last is the whole file.
pub fn list_selection_spans(tree: &Tree, offset: u32) -> Vec<Span> {
    let exprs = tree.exprs_with_ids().flat_map(|(id, expr)| [tree.name_span(id), expr.span]);
    let nodes = exprs.chain(tree.stmts().iter().map(|stmt| stmt.span));
    let nodes = nodes.chain(tree.functions().iter().map(|function| function.span));
    let whole_file = Span::new(0, tree.source().len() as u32);
    let mut spans: Vec<_> = nodes.filter(|span| span.contains(Span::at(offset))).chain([whole_file]).collect();
    spans.sort_by_key(|span| span.range().len());
    spans.dedup_by(|outer, inner| outer == inner || !outer.contains(*inner));
    spans.truncate(MAX_SELECTION_DEPTH);
    spans
}
