use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "accidental-continuation",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A line that continues onto the next one by accident.",
    explanation: "A line that ends in an operator or a comma continues. `i--` is not a decrement: it subtracts the \
        negated next line from `i`.",
    invalid_example: "count = 3\ncount--\nprint(count)\n",
    valid_example: "count = 3\ncount = count - 1\nprint(count)\n",
    checks: &[
        Check::Expr(OnExpr::Statement, check_decrement),
        Check::Builtin(&["print", "exit"], check_continued_call),
    ],
};

pub(in crate::rules) fn is_decrement(cx: &Context, id: ExprId) -> bool {
    let Some((BinaryOp::Subtract, left, _)) = cx.as_binary(id) else { return false };
    let rest = cx.tree.source()[cx.span(left).end as usize..].strip_prefix("--");
    rest.is_some_and(|rest| rest.trim_start_matches(text::INLINE_WHITESPACE).starts_with(['\n', '\r', ';', '/']))
}

fn check_decrement(cx: &mut Context, id: ExprId) {
    if let Some((_, left, _)) = cx.as_binary(id).filter(|_| is_decrement(cx, id)) {
        let operator = Span::new(cx.span(left).end, cx.span(left).end + 2);
        let edit = Edit::replace(operator, format!(" = {} - 1", cx.text(left)));
        let fix = Fix::new(Applicability::safe_if(syntax::as_name(cx.tree, left).is_some()), "Subtract 1", [edit]);
        cx.report(cx.span(left).to(operator), "there is no `--`: this subtracts the next line and drops the result")
            .set_fix(fix);
    }
}

fn check_continued_call(cx: &mut Context, call: BuiltinCall) {
    let (source, start) = (cx.tree.source(), cx.span(call.id).start);
    if cx.parent_expr(call.id).is_some_and(|parent| {
        matches!(cx.kind(parent), ExprKind::Binary { .. } | ExprKind::Call { parenthesized: false, .. })
    }) && text::find_indentation(source, start).is_some()
        && let code = get_code_before(cx.tree, start)
        && code.ends_with([',', '+'])
    {
        let operator_start = code.len() as u32 - 1;
        cx.report(
            Span::new(operator_start, cx.span(call.id).end),
            format!(
                "the line ends in `{}`, so it continues onto the next one",
                cx.tree.text(Span::new(operator_start, operator_start + 1))
            ),
        );
    }
}

/// The source before `offset`, without the whitespace and the comments at its end.
fn get_code_before(tree: &Tree, offset: u32) -> &str {
    let mut code = tree.source()[..offset as usize].trim_end();
    let comments = &tree.comments()[..tree.comments().partition_point(|comment| comment.start < offset)];
    for comment in comments.iter().rev() {
        if (comment.end as usize) < code.len() {
            break;
        }
        code = code[..comment.start as usize].trim_end();
    }
    code
}
