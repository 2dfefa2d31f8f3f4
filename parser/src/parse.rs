//! Runs the parser's passes in order.

use ghlint_lexer::{Span, tokenize};

use crate::blocks::{nest_blocks, parse_one_line_ifs, recover_blocks, try_nest_balanced_blocks};
use crate::builder::{FlatStatement, TreeBuilder};
use crate::dialect::{report_comments, report_unsupported_syntax};
use crate::recovery::{UncertainLines, parse_with_recovery};
use crate::syntax::{Expr, ExprId, ExprKind, MAX_NESTING, Stmt, StmtKind, SyntaxError, SyntaxErrorKind, TooDeep, Tree};

/// Parses `source`. Syntax errors are in [`Tree::errors`].
pub fn parse(source: String) -> Tree {
    let mut tree = match run_passes(&source) {
        Ok((tree, _)) => tree,
        Err(TooDeep(span)) => build_unparsed_tree(&source, span),
    };
    tree.errors.sort_by_key(|error| error.span.start);
    // The trees of all files stay in memory, so their unused capacity adds up.
    tree.exprs.shrink_to_fit();
    tree.stmts.shrink_to_fit();
    tree.source = source;
    tree
}

/// Returns the tree, without its source text, and the flat statements that it was nested from.
pub(crate) fn run_passes(source: &str) -> Result<(Tree, Vec<FlatStatement>), TooDeep> {
    let tokens = tokenize(source);
    let mut builder = parse_with_recovery(source, &tokens)?;
    let uncertain_lines = UncertainLines::from_recovery(&builder.tree);
    report_unsupported_syntax(&mut builder, source);
    let TreeBuilder { mut tree, statements, .. } = builder;
    report_comments(&mut tree, source, tokens.comments);
    let mut statements = parse_one_line_ifs(&mut tree, &statements, source)?;
    if !try_nest_balanced_blocks(&mut tree, &statements, source) {
        statements = recover_blocks(&mut tree, statements, source, &uncertain_lines)?;
        nest_blocks(&mut tree, &statements, source)?;
    }
    uncertain_lines.mark_fixes_unsafe(&mut tree.errors);
    Ok((tree, statements))
}

/// A tree whose only statement is all of `source`, unparsed, with a nesting error at `error_span`.
fn build_unparsed_tree(source: &str, error_span: Span) -> Tree {
    let span = Span::new(0, source.len() as u32);
    let message = format!("this is nested more than {MAX_NESTING} levels deep, so the file was not checked");
    Tree {
        exprs: vec![Expr { kind: ExprKind::Error, span }],
        stmts: vec![Stmt { kind: StmtKind::Expr(ExprId(0)), span, next: 1 }],
        errors: vec![SyntaxError::new(SyntaxErrorKind::TooDeep, error_span, message)],
        recovered_ranges: vec![span],
        ..Tree::default()
    }
}
