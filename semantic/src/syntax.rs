//! Syntactic patterns that both the analysis and the rules match.

use ghlint_parser::{Block, ExprId, ExprKind, Span, Stmt, StmtKind, Symbol, Tree, UnaryOp};

/// A member that is named in the source, as `object.name` or `object["name"]`.
#[derive(Clone, Copy, Debug)]
pub struct MemberAccess {
    pub object: ExprId,
    pub name: Symbol,
    /// The name, without quotes.
    pub span: Span,
}

#[inline]
pub fn as_member_access(tree: &Tree, id: ExprId) -> Option<MemberAccess> {
    match tree[id].kind {
        ExprKind::Member { object, name, .. } => Some(MemberAccess { object, name, span: tree.name_span(id) }),
        ExprKind::Index { object, index } => {
            as_string_key(tree, index).map(|(name, span)| MemberAccess { object, name, span })
        }
        _ => None,
    }
}

/// Returns the string literal `id` as a member name, with the span inside its quotes.
pub fn as_string_key(tree: &Tree, id: ExprId) -> Option<(Symbol, Span)> {
    let span = tree[id].span;
    tree.string_literal(id).map(|text| (Symbol::from_name(text), Span::new(span.start + 1, span.end - 1)))
}

pub fn as_name(tree: &Tree, id: ExprId) -> Option<Symbol> {
    match tree[id].kind {
        ExprKind::Name(name) => Some(name),
        _ => None,
    }
}

/// Returns the last name of a path such as `a.b.c`.
pub fn get_last_name(tree: &Tree, id: ExprId) -> Option<Symbol> {
    as_name(tree, id).or_else(|| as_member_access(tree, id).map(|access| access.name))
}

/// Returns the operand of `id` if its prefix operator is `expected_op`.
pub fn as_unary_operand(tree: &Tree, id: ExprId, expected_op: UnaryOp) -> Option<ExprId> {
    match tree[id].kind {
        ExprKind::Unary { op, operand } if op == expected_op => Some(operand),
        _ => None,
    }
}

/// Returns `id` without a leading `@`.
#[inline]
pub fn skip_reference(tree: &Tree, id: ExprId) -> ExprId {
    as_unary_operand(tree, id, UnaryOp::Reference).unwrap_or(id)
}

/// Returns the callee and the arguments of `id`. A bare name or member is a call with no arguments.
#[inline]
pub fn split_call(tree: &Tree, id: ExprId) -> (ExprId, &[ExprId]) {
    match tree[id].kind {
        ExprKind::Call { callee, arguments, .. } => (callee, tree.list(arguments)),
        _ => (id, &[]),
    }
}

/// `x`, where the expression is `x.len` or `len(x)`.
#[inline]
pub fn as_length_operand(tree: &Tree, id: ExprId) -> Option<ExprId> {
    let (callee, arguments) = split_call(tree, tree.skip_parentheses(id));
    match (tree[callee].kind, arguments) {
        (ExprKind::Member { object, name: crate::names::LEN, .. }, []) => Some(object),
        (ExprKind::Name(crate::names::LEN), &[argument]) => Some(argument),
        _ => None,
    }
}

/// The value of a number literal, which may be negated.
pub fn as_number(tree: &Tree, id: ExprId) -> Option<f64> {
    let (sign, digits) = split_sign(tree, id)?;
    // Most literals are integers, which parse faster.
    let text = tree.text(digits);
    text.parse::<u32>().map(f64::from).or_else(|_| text.parse()).ok().map(|value| sign * value)
}

pub fn is_number(tree: &Tree, id: ExprId) -> bool {
    split_sign(tree, id).is_some()
}

#[inline]
fn split_sign(tree: &Tree, id: ExprId) -> Option<(f64, Span)> {
    let id = tree.skip_parentheses(id);
    let (sign, digits) = as_unary_operand(tree, id, UnaryOp::Negate).map_or((1.0, id), |digits| (-1.0, digits));
    matches!(tree[digits].kind, ExprKind::Number).then(|| (sign, tree[digits].span))
}

/// Iterates over the statements of `block`, including nested blocks and excluding function bodies.
pub fn iter_scope_statements(tree: &Tree, block: Block) -> impl Iterator<Item = &Stmt> {
    let mut index = block.start;
    std::iter::from_fn(move || {
        let stmt = (index < block.end).then(|| &tree.stmts()[index as usize])?;
        let has_blocks = matches!(stmt.kind, StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::For { .. });
        index = if has_blocks { index + 1 } else { stmt.next };
        Some(stmt)
    })
}

/// Iterates over the identifiers in `text`.
pub fn split_identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !ghlint_parser::is_name_character(character)).filter(|word| !word.is_empty())
}
