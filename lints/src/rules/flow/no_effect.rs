use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "no-effect",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A value that is computed and discarded.",
    explanation: "An assignment, a `print` or a `return` is missing, or the line was meant to continue the one \
        before. A line continues only when it ends in an operator, a comma or an opening bracket. A literal on a \
        line of its own and a map at the top level, which authors use as annotations, are notes.",
    invalid_example: "if not params then \"Usage: \" + program_path\n",
    valid_example: "if not params then print(\"Usage: \" + program_path)\n",
    checks: &[Check::Expr(OnExpr::Statement, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let id = cx.tree.skip_parentheses(id);
    let (message, severity) = match cx.kind(id) {
        ExprKind::Binary { op, .. } if op.is_logical() || op.is_comparison() => return,
        // A list of calls is an idiom for several statements in a one-line `if`.
        ExprKind::List(_) if !cx.is_pure(id) => return,
        ExprKind::Binary { right, .. }
            if cx.model.builtin_call(right).is_some_and(|builtin| !builtin.tags.contains(Tags::PURE)) =>
        {
            return;
        }
        ExprKind::Binary { op, left, .. }
            if cx.type_flags(left) == TypeFlags::NULL && cx.model.callee(left).is_some() =>
        {
            (
                format!(
                    "`{}` applies to the result of `{}`, and its own result is discarded; check the parentheses",
                    op.as_str(),
                    cx.quote_code(left)
                ),
                Severity::Warning,
            )
        }
        ExprKind::Binary { .. } if crate::rules::layout::is_decrement(cx, id) => return,
        ExprKind::Unary { op: UnaryOp::Negate, .. } => (
            "this is a statement of its own; to continue the line before, end that one with the `-`".to_owned(),
            Severity::Warning,
        ),
        ExprKind::Map(_) if cx.scope(id) == ScopeId::GLOBAL => ("this value is discarded".to_owned(), Severity::Note),
        ExprKind::Binary { .. } | ExprKind::List(_) | ExprKind::Map(_) | ExprKind::Slice { .. } => {
            ("this value is computed and discarded".to_owned(), Severity::Warning)
        }
        ExprKind::String if text::find_indentation(cx.tree.source(), cx.span(id).start).is_none() => {
            ("this string is discarded".to_owned(), Severity::Warning)
        }
        ExprKind::String | ExprKind::Number | ExprKind::Bool(_) => {
            ("this value is discarded".to_owned(), Severity::Note)
        }
        ExprKind::Name(_) if !cx.model.may_call(id) && cx.type_flags(id).is_known() => {
            (format!("`{}` is not a function, so reading it does nothing", cx.text(id)), Severity::Note)
        }
        _ => return,
    };
    let Parent::Stmt(statement) = cx.parent(id) else { return };
    if super::unreachable_code::follows_bare_return(cx, statement) || follows_swallowed_keyword(cx, id) {
        return;
    }
    let (advice, fix) = match suggest_repair(cx, statement, id) {
        Some((advice, fix)) => (advice, Some(fix)),
        None => ("", None),
    };
    let advice = if message.contains(';') { "" } else { advice };
    cx.report_at(id, message + advice).set_fix(fix).cap_severity(severity);
}

/// The likely cause of the discarded value `id`, as the end of a message, and its fix.
fn suggest_repair(cx: &Context, statement: StmtId, id: ExprId) -> Option<(&'static str, Fix)> {
    let (span, is_string) = (cx.tree[statement].span, cx.type_flags(id).is(TypeFlags::ANY_STRING));
    let first = std::iter::successors(Some(id), |&id| Some(cx.as_binary(id)?.1)).last()?;
    let build_fix = |title: &str, edits: Vec<Edit>| Fix::new(Applicability::Unsafe, title, edits);
    let assigned = find_previous_assigned_value(cx, statement);
    match cx.kind(first) {
        ExprKind::Call { parenthesized: true, arguments, .. }
            if first != id && cx.type_flags(first) == TypeFlags::NULL =>
        {
            let end = cx.span(first).end;
            let edits = vec![Edit::delete(Span::new(end - 1, end)), Edit::insert(cx.span(id).end, ")")];
            (!cx.tree.list(arguments).is_empty()).then(|| ("", build_fix("Move the `)` to the end", edits)))
        }
        ExprKind::Unary { op: UnaryOp::Negate, .. } => {
            let start = cx.span(first).start;
            let edits = vec![Edit::insert(cx.span(assigned?).end, " -"), Edit::delete(Span::new(start, start + 1))];
            (start == span.start).then(|| ("", build_fix("Continue the line before", edits)))
        }
        ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. }
            if first != id && !cx.model.may_call(first) && cx.is_pure(first) =>
        {
            let edits = vec![Edit::insert(span.start, format!("{} = ", cx.text(first)))];
            Some(("; is an assignment missing?", build_fix("Assign the result", edits)))
        }
        _ if !is_string => None,
        _ if let Some(value) = assigned.filter(|&value| is_string_concatenation(cx, value)) => {
            let edits = vec![Edit::insert(cx.span(value).end, " +")];
            Some(("; is a `+` missing at the end of the line before?", build_fix("Continue the line before", edits)))
        }
        _ if !cx.is_builtin_visible("print", id) => None,
        _ => {
            let edits = match span == cx.span(id) {
                true => vec![Edit::insert(span.start, "print("), Edit::insert(span.end, ")")],
                false => vec![Edit::insert(span.start, "print")],
            };
            Some(("; is `print` missing?", build_fix("Print it", edits)))
        }
    }
}

/// The value of the assignment on the line before `statement`, in the same block.
fn find_previous_assigned_value(cx: &Context, statement: StmtId) -> Option<ExprId> {
    let previous = StmtId(statement.0.checked_sub(1)?);
    let StmtKind::Assign { value, .. } = cx.tree[previous].kind else { return None };
    let is_adjacent = cx.is_alone_on_line(previous) && cx.model.is_evaluated_on_entry(statement, value);
    (is_adjacent && !matches!(cx.kind(value), ExprKind::Function(_))).then_some(value)
}

fn is_string_concatenation(cx: &Context, id: ExprId) -> bool {
    cx.iter_operands_reversed(id, BinaryOp::Add).any(|operand| cx.kind(operand) == ExprKind::String)
}

/// Whether `id` follows a keyword that `swallowed-keyword` reports.
fn follows_swallowed_keyword(cx: &Context, id: ExprId) -> bool {
    let start = cx.span(id).start;
    cx.tree
        .warnings()
        .iter()
        .filter(|warning| warning.kind == SyntaxErrorKind::SwallowedKeyword)
        .any(|warning| (warning.span.start..text::find_line_end(cx.tree.source(), warning.span.start)).contains(&start))
}
