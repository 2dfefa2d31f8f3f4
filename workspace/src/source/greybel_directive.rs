//! Finds the syntax that proves that a file is written for the greybel bundler.

use ghlint_parser::{ExprKind, Import, ImportKind, Span, SyntaxErrorKind, Tree};

/// The options that greybel reads from a comment after `import_code`.
const IMPORT_OPTIONS: [&str; 3] = ["override=", "no-emit", "no-eval"];

/// The first directive or `import_code` option in `tree`. Only greybel reads them.
pub(super) fn find_greybel_directive(tree: &Tree) -> Option<Span> {
    let find_directive = || {
        tree.errors().iter().find(|error| error.is_greybel || error.kind == SyntaxErrorKind::GreybelRsSyntax)?;
        let is_directive = |kind| matches!(kind, ImportKind::Include | ImportKind::Module { .. });
        let import = tree.imports().iter().find(|import| is_directive(import.kind) && !import.is_greybel_comment);
        let find_value = || tree.exprs().iter().find(|expr| matches!(expr.kind, ExprKind::Directive));
        import.map(|import| import.span).or_else(|| find_value().map(|expr| expr.span))
    };
    find_directive().or_else(|| tree.imports().iter().find_map(|import| find_import_option(tree, import)))
}

fn find_import_option(tree: &Tree, import: &Import) -> Option<Span> {
    let comments = tree.comments();
    let comment = *comments.get(comments.partition_point(|comment| comment.start < import.span.end))?;
    let gap = tree.text(Span::new(import.span.end, comment.start));
    if import.kind != ImportKind::Code || !gap.trim_start_matches([' ', '\t', ';']).is_empty() {
        return None;
    }
    let options = tree.text(comment).strip_prefix("//")?.trim_start();
    let option = IMPORT_OPTIONS.iter().find(|option| options.starts_with(**option))?;
    let start = comment.end - options.len() as u32;
    Some(Span::new(start, start + option.len() as u32))
}
