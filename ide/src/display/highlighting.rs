//! Classifies every token, so that an editor without a GreyScript grammar highlights it too.

use ghlint_parser::{ExprKind, Span, TokenKind, tokenize};

use crate::FileAnalysis;
use crate::names::{NameClass, Occurrence};

#[derive(Clone, Copy, Debug)]
pub struct HighlightedToken {
    /// It may cover several lines.
    pub span: Span,
    pub kind: HighlightKind,
    pub is_write: bool,
    pub is_builtin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighlightKind {
    Keyword,
    String,
    Number,
    Comment,
    Directive,
    Function,
    Method,
    Parameter,
    Variable,
    Property,
}

/// Returns disjoint tokens in source order.
pub fn highlight_tokens(analysis: &FileAnalysis) -> Vec<HighlightedToken> {
    let tokens = tokenize(analysis.tree.source());
    let lexical =
        tokens.kinds.iter().zip(&tokens.spans).filter_map(|(&kind, &span)| Some((span, classify_token(kind)?)));
    let lexical = (lexical.chain(tokens.comments.iter().map(|&span| (span, HighlightKind::Comment))))
        .map(|(span, kind)| HighlightedToken { span, kind, is_write: false, is_builtin: false });
    let names = analysis.list_occurrences().into_iter().map(|occurrence| HighlightedToken {
        span: occurrence.span,
        kind: classify_name(analysis, &occurrence),
        is_write: occurrence.is_write,
        is_builtin: matches!(occurrence.class, NameClass::Builtin(_) | NameClass::Predefined),
    });
    let mut highlighted: Vec<_> = lexical.chain(names).collect();
    highlighted.sort_by_key(|token| token.span.start);
    // A quoted key is a name inside a string.
    highlighted.dedup_by(|token, previous| token.span.start < previous.span.end);
    highlighted
}

fn classify_token(kind: TokenKind) -> Option<HighlightKind> {
    use TokenKind::*;
    match kind {
        String | MultilineString | UnclosedString | EscapedString => Some(HighlightKind::String),
        Number => Some(HighlightKind::Number),
        ImportDirective | ValueDirective => Some(HighlightKind::Directive),
        _ => kind.is_keyword().then_some(HighlightKind::Keyword),
    }
}

fn classify_name(analysis: &FileAnalysis, occurrence: &Occurrence) -> HighlightKind {
    let model = &analysis.model;
    let is_function =
        occurrence.expr.is_some_and(|expr| model.callee(expr).is_some() || model.is_function(model.type_of(expr)));
    let is_member = occurrence.expr.is_some_and(|expr| !matches!(analysis.tree[expr].kind, ExprKind::Name(_)));
    match occurrence.class {
        NameClass::Variable(file, id) if analysis.project.semantic_index(file)[id].is_parameter() => {
            HighlightKind::Parameter
        }
        _ if is_function && is_member => HighlightKind::Method,
        _ if is_function => HighlightKind::Function,
        NameClass::Member => HighlightKind::Property,
        _ => HighlightKind::Variable,
    }
}
