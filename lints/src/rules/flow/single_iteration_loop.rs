use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "single-iteration-loop",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A loop that always ends in its first iteration.",
    explanation: "Every path through the body leaves the loop, so a search sees only the first element. Usually the \
        last `return` belongs after the loop. It is a warning for a search, and for a loop that returns the value which \
        it accumulates. Any other loop is a note if it contains an `if`. Without one it takes the first element, and \
        is not reported, nor is `while true`.",
    invalid_example: "has_flag = function\n    for word in params\n        if word == \"-v\" then return true\n        return false\n    end for\nend function\nprint(has_flag)\n",
    valid_example: "has_flag = function\n    for word in params\n        if word == \"-v\" then return true\n    end for\n    return false\nend function\nprint(has_flag)\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let (tree, model) = (cx.tree, cx.model);
    for id in model.iter_single_iteration_loops() {
        let (header, body, variable) = match tree[id].kind {
            StmtKind::For { variable, sequence, body } => (sequence, body, Some(variable)),
            StmtKind::While { condition, body } if !cx.is_literal(tree.skip_parentheses(condition)) => {
                (condition, body, None)
            }
            _ => continue,
        };
        let iter_statements = || syntax::iter_scope_statements(tree, body);
        let has_branch = iter_statements().any(|statement| matches!(statement.kind, StmtKind::If { .. }));
        let exits: Vec<_> = (body.start..body.end)
            .map(StmtId)
            .filter(|&exit| cx.is_terminator(exit) && model.find_enclosing_loop(exit) == Some(id))
            .collect();
        let Some(&last) = exits.last().filter(|_| !cx.has_syntax_errors()) else { continue };
        let is_last_statement = tree.block(body).last() == Some(last);
        let is_accumulation = is_last_statement && returns_accumulator(cx, last, header, body);
        if !has_branch && !is_accumulation {
            continue;
        }
        // A search leaves in one way for a match, and in another for a mismatch.
        let tests_element = |variable| {
            let mut guards = model.iter_statement_guards(last).take_while(|guard| guard.condition > header);
            guards
                .any(|guard| model.iter_operands(guard.condition).any(|operand| cx.kind(operand) == cx.kind(variable)))
        };
        let is_search = exits.len() > 1 && variable.is_some_and(tests_element);
        let message = "every path leaves the loop by here, so it never starts a second iteration";
        let is_bug = is_search || is_accumulation;
        let fix = build_move_fix(cx, id, last).filter(|_| is_bug && is_last_statement);
        cx.report_with_related(tree[last].span, message, cx.span(header), "the loop")
            .set_fix(fix)
            .downgrade_to_note_if(!is_bug);
    }
}

/// Whether `exit` returns a variable that is initialized with a literal before `header`, and that `body` adds to.
fn returns_accumulator(cx: &Context, exit: StmtId, header: ExprId, body: Block) -> bool {
    let StmtKind::Return(Some(result)) = cx.tree[exit].kind else { return false };
    let Some((_, variable)) = cx.model.same_file_variable(result) else { return false };
    let is_result = |id| cx.kind(id) == cx.kind(result);
    let is_initializer = |value| {
        value < header && (cx.is_literal(value) || matches!(cx.kind(value), ExprKind::List(_) | ExprKind::Map(_)))
    };
    let accumulates = |statement: &Stmt| match statement.kind {
        StmtKind::Expr(call) => cx.as_call_to(call, "push").and_then(|call| cx.receiver(call)).is_some_and(is_result),
        StmtKind::Assign { target, .. } if let ExprKind::Index { object, .. } = cx.kind(target) => is_result(object),
        StmtKind::Assign { target, op, value } => {
            is_result(target)
                && (op.is_some() || cx.as_binary(value).is_some() && cx.model.iter_operands(value).any(is_result))
        }
        _ => false,
    };
    variable.scope == cx.scope(result)
        && variable.values().next().is_some_and(is_initializer)
        && syntax::iter_scope_statements(cx.tree, body).any(accumulates)
}

/// Moves the `return` statement `exit` after the loop `id`, if that loop is the last statement of its function.
fn build_move_fix(cx: &Context, id: StmtId, exit: StmtId) -> Option<Fix> {
    let (tree, span) = (cx.tree, cx.tree[id].span);
    let function = cx.index.scope_at(span.start).function()?;
    if tree.block(tree[function].body).last() != Some(id) || !matches!(tree[exit].kind, StmtKind::Return(_)) {
        return None;
    }
    let moved = format!("{}{}", cx.build_line_break(id)?, tree.text(tree[exit].span));
    let edits = [cx.delete_statement(exit)?, Edit::insert(span.end, moved)];
    Some(Fix::new(Applicability::Unsafe, "Move the `return` after the loop", edits))
}
