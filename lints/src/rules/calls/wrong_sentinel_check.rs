use ghlint_semantic::SemanticModel;

use crate::rules::assertions::is_in_assertion;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "wrong-sentinel-check",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A test that misses the -1 or `false` which a user-defined function returns on failure.",
    explanation: "Neither value equals null, and -1 is truthy while the index 0 is not. The rule reports a function \
        that ends in `return -1` or `return false` and never returns null, unless another test of the same result \
        may detect the failure.",
    invalid_example: "find = function(word)\n    for i in params.indexes\n        if params[i] == word then return i\n    \
        end for\n    return -1\nend function\nif find(\"-v\") == null then print(\"quiet\")\n",
    valid_example: "find = function(word)\n    for i in params.indexes\n        if params[i] == word then return i\n    \
        end for\n    return -1\nend function\nif find(\"-v\") == -1 then print(\"quiet\")\n",
    checks: &[Check::Expr(OnExpr::UserFunctionCall, check)],
};

fn check(cx: &mut Context, call: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(call) else { return };
    let flags = cx.type_flags(call);
    if flags.may_be(TypeFlags::NULL) || !flags.intersects(TypeFlags::NUMBER) {
        return;
    }
    let (tree, body) = (cx.project.tree(file), cx.project.tree(file)[function].body);
    let last = StmtId(body.end.saturating_sub(1));
    let StmtKind::Return(Some(sentinel)) = tree[last].kind else { return };
    let is_minus_one = syntax::as_number(tree, sentinel) == Some(-1.0);
    // A function with no other statement is a default that others replace.
    if body.end - body.start < 2 || !is_minus_one && tree[sentinel].kind != ExprKind::Bool(false) {
        return;
    }
    let is_comparison = |id| cx.as_binary(id).is_some_and(|(op, ..)| op.is_comparison() || op == BinaryOp::Isa);
    let mut tests = super::iter_result_reads(cx, call)
        .filter(|&read| cx.model.is_tested(read) || cx.parent_expr(read).is_some_and(is_comparison));
    let (Some(read), None) = (tests.next(), tests.next()) else { return };
    drop(tests);
    let is_same_call = |operand| operand != read && cx.model.has_same_value(operand, read);
    let mut neighbors = cx
        .iter_nearest_guards(read)
        .map(|guard| guard.condition)
        .chain([Some(read), cx.parent_expr(read)].into_iter().flatten().flat_map(|test| cx.get_sibling_operands(test)));
    let is_tested_again = neighbors.any(|test| cx.model.iter_operands(test).any(is_same_call));
    drop(neighbors);
    if is_tested_again || is_in_assertion(cx.model, read) || !tree.errors().is_empty() {
        return;
    }
    let (name, value) = (cx.name(syntax::split_call(cx.tree, call).0), if is_minus_one { "-1" } else { "false" });
    let parent = cx.parent_expr(read);
    let (test, problem, edits) = match parent.map(|parent| (parent, cx.kind(parent))) {
        Some((test, ExprKind::Binary { op, right, .. })) if op.is_equality() && cx.kind(right) == ExprKind::Null => {
            (test, "and never null", vec![Edit::replace(cx.span(right), value)])
        }
        _ if !(is_minus_one && cx.is_condition(read) && returns_index(cx.model.for_file(file), body, last)) => {
            return;
        }
        Some((test, ExprKind::Unary { operand, .. })) => {
            let negation = Span::new(cx.span(test).start, cx.span(operand).start);
            (test, "which is truthy", vec![Edit::delete(negation), Edit::insert(cx.span(test).end, " == -1")])
        }
        _ => (read, "which is truthy", vec![Edit::insert(cx.span(read).end, " != -1")]),
    };
    cx.report_at(test, format!("`{name}` returns {value} on failure, {problem}; compare with {value}"))
        .add_related(file, tree[last].span, "returned here")
        .set_fix(Fix::new(Applicability::Unsafe, format!("Compare with {value}"), edits));
}

/// Whether each `return` of `body` before `last` is in a loop, and returns a variable that the function subscripts with.
fn returns_index(model: &SemanticModel, body: Block, last: StmtId) -> bool {
    let is_subscript = |read| {
        matches!(model.parent(read), Parent::Expr(parent)
            if matches!(model.tree[parent].kind, ExprKind::Index { index, .. } if index == read))
    };
    let mut returns = (body.start..last.0).map(StmtId).filter_map(|id| match model.tree[id].kind {
        StmtKind::Return(value) if value.is_none_or(|value| syntax::as_number(model.tree, value) != Some(-1.0)) => {
            Some(
                model.find_enclosing_loop(id).and(value).is_some_and(|value| model.iter_reads(value).any(is_subscript)),
            )
        }
        _ => None,
    });
    returns.next() == Some(true) && returns.all(|is_index| is_index)
}
