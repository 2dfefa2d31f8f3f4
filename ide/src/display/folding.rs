use ghlint_parser::{ExprKind, Span, StmtKind, Tree, text};
use ghlint_workspace::File;

/// Lines count from 0, and both ends are inclusive.
#[derive(Clone, Copy, Debug)]
pub struct Fold {
    pub start_line: u32,
    pub end_line: u32,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
}

/// Returns the blocks, literals and runs of comments in `file` that span several lines, sorted by first line.
pub fn list_folds(file: &File) -> Vec<Fold> {
    let (tree, lines) = (file.tree(), file.lines());
    let literals = tree.exprs().iter().filter(|expr| matches!(expr.kind, ExprKind::List(_) | ExprKind::Map(_)));
    // The line that closes a block stays visible.
    let code_folds = list_block_bodies(tree).into_iter().chain(literals.map(|expr| expr.span)).map(|span| Fold {
        start_line: lines.line_at(span.start),
        end_line: lines.line_at(span.end).saturating_sub(1),
        kind: FoldKind::Code,
    });
    let comment_lines: Vec<_> = (tree.comments().iter())
        .filter(|comment| text::find_indentation(tree.source(), comment.start).is_some())
        .map(|comment| (lines.line_at(comment.start), lines.line_at(comment.end)))
        .collect();
    let comment_folds = comment_lines.chunk_by(|above, below| above.1 + 1 == below.0).map(|run| Fold {
        start_line: run[0].0,
        end_line: run[run.len() - 1].1,
        kind: FoldKind::Comment,
    });
    let mut folds: Vec<_> = code_folds.chain(comment_folds).filter(|fold| fold.start_line < fold.end_line).collect();
    folds.sort_by_key(|fold| fold.start_line);
    folds
}

/// Returns each block from the end of its header to the start of the `else`, or the end of the `end`, that closes it.
fn list_block_bodies(tree: &Tree) -> Vec<Span> {
    let functions = tree.functions().iter();
    let mut bodies: Vec<_> = functions.map(|function| Span::new(function.header.end, function.span.end)).collect();
    for stmt in tree.stmts() {
        match stmt.kind {
            StmtKind::While { condition: last, .. } | StmtKind::For { sequence: last, .. } => {
                bodies.push(Span::new(tree[last].span.end, stmt.span.end))
            }
            StmtKind::If { clauses, .. } => {
                let clauses = tree.clauses(clauses);
                let ends = clauses.iter().skip(1).map(|next| next.header.start).chain([stmt.span.end]);
                bodies.extend(clauses.iter().zip(ends).map(|(clause, end)| Span::new(clause.header.end, end)));
            }
            _ => {}
        }
    }
    bodies
}
