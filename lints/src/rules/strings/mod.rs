//! Rules on the content of string literals.

pub(super) mod backslash_n;
pub(super) mod literal_backslash_n;
pub(super) mod quoted_char_call;

use crate::rules::prelude::*;

/// Whether `literal`, with its quotes, appears to be part of a script that the program generates.
fn looks_like_code(literal: &str) -> bool {
    let content = literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default();
    content.contains("\"\"")
        || ["print(", " = ", "function", " then", "end if", "get_shell", "+", "join(", "split("]
            .iter()
            .any(|code| content.contains(code))
}

/// Returns the fix that splits `literal` at each `pattern` and concatenates the parts with `call` between them.
fn build_concatenation_fix(
    cx: &Context,
    literal: ExprId,
    pattern: &str,
    call: &str,
    applicability: Applicability,
) -> Option<Fix> {
    let (text, span) = (cx.tree.string_literal(literal)?, cx.span(literal));
    // The default of a parameter must stay a literal.
    if !cx.is_builtin_visible("char", literal) || cx.parent(literal) == Parent::None {
        return None;
    }
    let quoted = |part: &str| (!part.is_empty()).then(|| format!("\"{part}\""));
    let terms: Vec<_> =
        text.split(pattern).flat_map(|part| [Some(call.to_owned()), quoted(part)]).skip(1).flatten().collect();
    let needs_parentheses = cx.parent_expr(literal).is_some_and(|parent| match cx.kind(parent) {
        ExprKind::Binary { op, .. } => op != BinaryOp::Add && op.precedence() >= BinaryOp::Add.precedence(),
        ExprKind::Member { object, .. } | ExprKind::Index { object, .. } | ExprKind::Slice { object, .. } => {
            object == literal
        }
        ExprKind::Unary { op, .. } => op != UnaryOp::Not,
        _ => false,
    });
    let concatenation =
        if needs_parentheses && terms.len() > 1 { format!("({})", terms.join(" + ")) } else { terms.join(" + ") };
    let space = if cx.tree.source()[..span.start as usize].ends_with(is_name_character) { " " } else { "" };
    Some(Fix::new(applicability, format!("Write `{call}`"), [Edit::replace(span, format!("{space}{concatenation}"))]))
}
