//! Repairs of a variable that is read before it has a value.

use ghlint_semantic::Variable;

use crate::rules::prelude::*;

/// The outermost statement of `scope` that contains `offset`.
fn find_outermost_statement(cx: &Context, scope: ScopeId, offset: u32) -> Option<StmtId> {
    let body = scope.function().map_or(cx.tree.body(), |function| cx.tree[function].body);
    cx.consume_search_budget().then(|| cx.tree.block(body).find(|&id| offset < cx.tree[id].span.end))?
}

/// The start of `statement`, or of the comments on the lines directly above it.
fn find_start_with_comments(cx: &Context, statement: StmtId) -> u32 {
    let (source, comments) = (cx.tree.source(), cx.tree.comments());
    let mut start = cx.tree[statement].span.start;
    for comment in comments[..comments.partition_point(|comment| comment.end <= start)].iter().rev() {
        let gap = cx.tree.text(Span::new(comment.end, start));
        if !gap.trim().is_empty()
            || gap.matches('\n').count() > 1
            || text::find_indentation(source, comment.start).is_none()
        {
            break;
        }
        start = comment.start;
    }
    start
}

/// Assigns `value` to `variable` before its first assignment and `read`, outside any branch and loop.
pub(super) fn build_initial_value_fix(cx: &Context, variable: &Variable, read: ExprId, value: &str) -> Option<Fix> {
    let statement = find_outermost_statement(cx, variable.scope, variable.span().start.min(cx.span(read).start))?;
    let assignment = format!("{} = {value}", cx.tree.text(variable.span()));
    let line = format!("{assignment}{}", cx.build_line_break(statement)?);
    let edit = Edit::insert(find_start_with_comments(cx, statement), line);
    Some(Fix::new(Applicability::Unsafe, format!("Start with `{assignment}`"), [edit]))
}

/// Initializes `variable` to null, if `read` tests it for truth or for null.
pub(super) fn build_null_fix(cx: &Context, variable: &Variable, read: ExprId) -> Option<Fix> {
    let is_tested = match cx.parent_expr(read).map(|parent| cx.kind(parent)) {
        Some(ExprKind::Binary { op, left, right }) if op.is_equality() => cx.is_literal(left) || cx.is_literal(right),
        Some(ExprKind::Binary { op, .. }) => op.is_logical(),
        Some(ExprKind::Unary { op, .. }) => op == UnaryOp::Not,
        Some(_) => cx.parent_expr(read).is_some_and(|parent| cx.is_type_test(parent)),
        None => matches!(cx.parent_stmt(read), Some(StmtKind::If { .. })),
    };
    // With null, the loop may never start.
    let is_loop_condition =
        cx.model.find_statement(read).is_some_and(|id| matches!(cx.tree[id].kind, StmtKind::While { .. }));
    (is_tested && !is_loop_condition).then(|| build_initial_value_fix(cx, variable, read, "null"))?
}

/// Initializes `variable` to an empty value, if `read` starts the sum in `variable = variable + ..`.
pub(super) fn build_accumulator_fix(cx: &Context, variable: &Variable, read: ExprId) -> Option<Fix> {
    let StmtKind::Assign { target, op, value } = cx.tree[cx.model.find_statement(read)?].kind else { return None };
    let mut operands = cx.flatten_operands(value, BinaryOp::Add);
    let is_sum = op == Some(BinaryOp::Add) && target == read || operands.len() > 1 && operands.remove(0) == read;
    let has_operand = |flags| operands.iter().any(|&operand| cx.type_flags(operand).is(flags));
    let initial = match () {
        _ if !is_sum || cx.kind(target) != cx.kind(read) => return None,
        _ if has_operand(TypeFlags::LIST) => "[]",
        _ if has_operand(TypeFlags::ANY_STRING) => "\"\"",
        _ if has_operand(TypeFlags::NUMBER) => "0",
        _ => return None,
    };
    build_initial_value_fix(cx, variable, read, initial)
}

/// Moves the only definition of the function `variable` above `read`, if it needs no variable that is assigned later.
pub(super) fn build_move_fix(cx: &Context, variable: &Variable, read: ExprId) -> Option<Fix> {
    let value = variable.single_value().filter(|&value| matches!(cx.kind(value), ExprKind::Function(_)))?;
    let definition = cx.model.find_statement(value).filter(|&id| cx.is_alone_on_line(id))?;
    let reader = find_outermost_statement(cx, variable.scope, cx.span(read).start)?;
    let (source, span) = (cx.tree.source(), cx.tree[definition].span);
    let is_assigned_later = |(id, _)| {
        cx.model.same_file_variable(id).is_some_and(|(_, other)| {
            other.scope == variable.scope
                && other.name != variable.name
                && other.span().start >= cx.tree[reader].span.start
        })
    };
    if reader >= definition
        || find_outermost_statement(cx, variable.scope, span.start) != Some(definition)
        || cx.iter_exprs_in(span).any(is_assigned_later)
    {
        return None;
    }
    let moved = Span::new(find_start_with_comments(cx, definition), text::find_line_end(source, span.end));
    let insertion = format!("{}{}", cx.tree.text(moved), cx.build_line_break(reader)?);
    let edits = [Edit::insert(find_start_with_comments(cx, reader), insertion), text::delete_with_line(source, moved)];
    Some(Fix::new(Applicability::Unsafe, format!("Define `{}` first", cx.text(read)), edits))
}
