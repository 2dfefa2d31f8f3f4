//! Builds the statements for `import_code`, `#include` and `#import`.

use ghlint_lexer::Span;

use super::state::ParserState;
use crate::builder::UnsupportedSyntax;
use crate::source::{IMPORT_CALL, find_override_path, split_directive, trim_path};
use crate::syntax::{ExprKind, Import, ImportId, ImportKind, StmtKind, Symbol, Tree};

/// `second` is the path on disk in greybel's old form `import_code("in game":"on disk")`.
pub(super) fn parse_import_code(
    state: &mut ParserState,
    span: Span,
    first: Span,
    second: Option<Span>,
) -> Option<StmtKind> {
    let is_exact = first.start == span.start + IMPORT_CALL.len() as u32 && first.end + 1 == span.end;
    match second {
        Some(second) => state.record_unsupported(UnsupportedSyntax::TwoPaths { first, second }),
        None if !is_exact => return None,
        None => {}
    }
    let path =
        find_override_path(state.source, span.end).unwrap_or_else(|| trim_path(state.source, second.unwrap_or(first)));
    Some(push_import(&mut state.builder.tree, Import { kind: ImportKind::Code, span, path, is_greybel_comment: false }))
}

pub(super) fn parse_import_directive(state: &mut ParserState, span: Span) -> StmtKind {
    let Some((name, path)) = split_directive(state.source, Span::new(span.start + 1, span.end)) else {
        state.record_unsupported(UnsupportedSyntax::UnparsedDirective(span));
        return StmtKind::Expr(state.builder.push_expr(ExprKind::Error, span));
    };
    state.record_unsupported(UnsupportedSyntax::ImportDirective { span, path: name.is_none().then_some(path) });
    let name =
        name.map(|name| state.builder.push_expr(ExprKind::Name(Symbol::from_name(&state.source[name.range()])), name));
    let kind = name.map_or(ImportKind::Include, |name| ImportKind::Module { name });
    push_import(&mut state.builder.tree, Import { kind, span, path, is_greybel_comment: false })
}

fn push_import(tree: &mut Tree, import: Import) -> StmtKind {
    tree.imports.push(import);
    StmtKind::Import(ImportId(tree.imports.len() as u32 - 1))
}
