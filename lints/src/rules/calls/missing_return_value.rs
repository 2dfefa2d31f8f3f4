use ghlint_semantic::FileId;

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-return-value",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "The result of a function that returns nothing, used as a value.",
    explanation: "A function with no `return` of a value returns null, so a test of its result never changes, and \
        arithmetic or a loop on it does nothing. Passing the null on, as in `return log(\"failed\")`, is not reported, \
        nor is a call of an empty function.\n\n\
        The rule also reports a truth test of a function that returns `false` on failure and nothing on success, and \
        a recursive function that computes a result and does not return it.",
    invalid_example: "double = function(n)\n    print(n * 2)\nend function\nif double(2) > 3 then print(\"large\")\n",
    valid_example: "double = function(n)\n    return n * 2\nend function\nif double(2) > 3 then print(\"large\")\n",
    checks: &[Check::Expr(OnExpr::UserFunctionCall, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(id) else { return };
    let flags = cx.type_flags(id);
    if flags == TypeFlags::NULL {
        check_null_result(cx, id, file, function);
    } else if file == cx.file && cx.tree[function].span.contains(cx.span(id)) {
        check_recursive_call(cx, id, function);
    } else if flags == TypeFlags::NULL | TypeFlags::ZERO {
        check_falsy_result(cx, id, file, function);
    }
}

/// Reports a truth test of `call` if `function` has only `return false`, and ends in a statement that is no `return`.
fn check_falsy_result(cx: &mut Context, call: ExprId, file: FileId, function: FunctionId) {
    let is_tested = |id| cx.is_condition(id) && needs_value(cx, id);
    if !super::iter_result_reads(cx, call).any(is_tested) || !cx.mark_seen((cx.scope(call), file, function)) {
        return;
    }
    let model = cx.model.for_file(file);
    let (tree, body) = (model.tree, model.tree[function].body);
    let returns_only_false = syntax::iter_scope_statements(tree, body).all(|statement| match statement.kind {
        StmtKind::Return(value) => value.is_some_and(|value| {
            tree[value].kind == ExprKind::Bool(false) || syntax::as_number(tree, value) == Some(0.0)
        }),
        _ => true,
    });
    // `start_terminal` ends the script.
    let starts_terminal = |statement: &Stmt| {
        matches!(statement.kind, StmtKind::Expr(call)
            if syntax::get_last_name(tree, syntax::split_call(tree, call).0) == Some(Symbol::from_name("start_terminal")))
    };
    if let Some(last) = tree.block(body).last()
        && !model.is_terminator(last)
        && !syntax::iter_scope_statements(tree, body).any(starts_terminal)
        && returns_only_false
        && tree.errors().is_empty()
    {
        let name = cx.name(syntax::split_call(cx.tree, call).0);
        let fix = (file == cx.file).then(|| build_return_fix(cx, last, "true")).flatten();
        cx.report_at(call, format!("`{name}` returns false or nothing, so its result is never true"))
            .add_related(file, tree[last].span, "no `return true` follows this")
            .set_fix(fix);
    }
}

fn build_return_fix(cx: &Context, last: StmtId, value: &str) -> Option<Fix> {
    let edit = Edit::insert(cx.tree[last].span.end, format!("{}return {value}", cx.build_line_break(last)?));
    Some(Fix::new(Applicability::Unsafe, format!("Add `return {value}`"), [edit]))
}

/// Reports a `function` that discards the result of its recursive `call`, or the value that it computes from it.
fn check_recursive_call(cx: &mut Context, call: ExprId, function: FunctionId) {
    let is_discarded = cx.is_expression_statement(call);
    if cx.scope(call).function() != Some(function) || cx.has_syntax_errors() || !cx.mark_seen((function, is_discarded))
    {
        return;
    }
    if is_discarded && has_only_result(cx, function) {
        let name = cx.name(syntax::split_call(cx.tree, call).0);
        let fix = build_propagation_fix(cx, call);
        cx.report_at(call, format!("`{name}` only returns a value, and this recursive call discards it")).set_fix(fix);
    } else if !is_discarded
        && let Some(last) = cx.tree.block(cx.tree[function].body).last()
        && let StmtKind::Assign { target, value, .. } = cx.tree[last].kind
        && let (ExprKind::Name(_), Some((variable, _))) = (cx.kind(target), cx.model.same_file_variable(target))
        && let usage = cx.model.usage(variable)
        && !(usage.is_captured || usage.is_read_before_assignment || usage.may_read_outer)
        && cx.as_binary(value).is_some()
        && cx.model.iter_operands(value).any(|operand| {
            cx.model.callee(cx.model.use_def.resolve_alias(cx.tree, operand))
                == Some(Callee::Function(cx.file, function))
        })
        && !cx.is_project_global(cx.index[variable].name)
    {
        let name = cx.text(target);
        let message = format!("the function ends without returning `{name}`, so its recursive call gets null");
        let fix = build_return_fix(cx, last, name);
        cx.report_with_related(cx.span(target), message, cx.span(call), "the result is used here").set_fix(fix);
    }
}

/// Whether `function` has no effect, apart from calling itself.
fn has_only_result(cx: &Context, function: FunctionId) -> bool {
    let model = cx.model;
    cx.iter_exprs_in(cx.tree.block_span(cx.tree[function].body)).all(|(id, expr)| match model.callee(id) {
        Some(Callee::Function(file, callee)) if (file, callee) == (cx.file, function) => true,
        _ if model.may_call(id) => cx.is_pure(id) && !cx.is_expression_statement(id),
        _ if model.is_assignment_target(id) => matches!(expr.kind, ExprKind::Name(_)),
        _ => !matches!(expr.kind, ExprKind::Call { .. }) && !cx.is_expression_statement(id),
    })
}

/// Returns the result of the statement `call`: at once, or in a loop if it is truthy.
fn build_propagation_fix(cx: &Context, call: ExprId) -> Option<Fix> {
    let (statement, span) = (cx.model.find_statement(call)?, cx.span(call));
    if matches!(cx.kind(call), ExprKind::Call { parenthesized: false, .. }) {
        return None;
    }
    let edits = match cx.model.find_enclosing_loop(statement) {
        None => vec![Edit::insert(span.start, "return ")],
        Some(_) if cx.project.mentions_name(cx.file, Symbol::from_name("found")) => return None,
        Some(_) => vec![
            Edit::insert(span.start, "found = "),
            Edit::insert(span.end, format!("{}if found then return found", cx.build_line_break(statement)?)),
        ],
    };
    Some(Fix::new(Applicability::Unsafe, "Return the result", edits))
}

fn check_null_result(cx: &mut Context, id: ExprId, file: FileId, function: FunctionId) {
    if !super::iter_result_reads(cx, id).any(|read| needs_value(cx, read)) {
        return;
    }
    let tree = cx.project.tree(file);
    let body = tree[function].body;
    let has_value =
        syntax::iter_scope_statements(tree, body).any(|statement| matches!(statement.kind, StmtKind::Return(Some(_))));
    if !has_value && !body.is_empty() && tree.errors().is_empty() && cx.mark_seen((cx.scope(id), file, function)) {
        let message =
            format!("`{}` returns nothing, so this is always null", cx.name(syntax::split_call(cx.tree, id).0));
        cx.report_at(id, message).add_related(
            file,
            tree[function].header,
            "this function has no `return` with a value",
        );
    }
}

/// Whether the code around `id` tests it, computes with it or loops over it. `null-member` reports a member of it.
fn needs_value(cx: &Context, id: ExprId) -> bool {
    match cx.parent(id) {
        Parent::Stmt(statement) => {
            matches!(cx.tree[statement].kind, StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::For { .. })
        }
        // Authors join calls with operators to fit them into one statement.
        Parent::Expr(parent) => match cx.kind(parent) {
            ExprKind::Binary { op, .. } if op.is_logical() => needs_value(cx, parent),
            ExprKind::Binary { op: BinaryOp::Add, .. } => false,
            ExprKind::Binary { .. } | ExprKind::Unary { op: UnaryOp::Not, .. } => !cx.is_expression_statement(parent),
            ExprKind::Index { object, .. } => object == id,
            _ => false,
        },
        Parent::None => false,
    }
}
