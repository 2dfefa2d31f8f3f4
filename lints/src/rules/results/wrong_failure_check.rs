use ghlint_semantic::use_def::ValueKind;

use super::fixes::build_success_test;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "wrong-failure-check",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A comparison with a value that the call never returns.",
    explanation: "Builtins report failure in different ways: with null, 0 or an error string. Some return `\"\"` \
        on success. `ghlint api NAME` tells which. It is a note where another test detects the failure: \
        a correct one in the same condition, one with `typeof`, or a later one of the text where success is a string too.",
    invalid_example: "if get_shell.host_computer.touch(\"/tmp\", \"log\") == null then exit(\"failed\")\n",
    valid_example: "if get_shell.host_computer.touch(\"/tmp\", \"log\") != 1 then exit(\"failed\")\n",
    checks: &[Check::Expr(OnExpr::Equality, check)],
};

fn find_invalid_comparison(cx: &Context, id: ExprId) -> Option<(&'static api::BuiltinFunction, ExprId, ExprId)> {
    let (_, left, right) = cx.as_binary(id).filter(|(op, ..)| op.is_equality())?;
    let (value, other) = if cx.source_builtin(left).is_some() { (left, right) } else { (right, left) };
    let builtin = cx
        .source_builtin(value)
        .filter(|builtin| cx.is_literal(other) && !matches!(builtin.name, "indexOf" | "lastIndexOf"))?;
    let compared_flags = match syntax::as_number(cx.tree, other) {
        Some(0.0) => TypeFlags::ZERO,
        Some(1.0) => TypeFlags::ONE,
        Some(_) => TypeFlags::OTHER_NUMBER,
        None if cx.kind(other) == ExprKind::String => TypeFlags::ANY_STRING,
        None => cx.type_flags(other),
    };
    let can_fail = !builtin.failure.is_empty() || builtin.name == "hasIndex";
    let has_correct_check = compared_flags == TypeFlags::NULL
        && !builtin.failure.is_empty()
        && (cx.model.find_excluded_failures(value).contains(builtin.failure)
            || !cx.type_flags(value).intersects(builtin.failure));
    // A rare failure does not justify a check that misses the common one.
    let misses_common_failure = compared_flags == TypeFlags::NULL
        && builtin.failure == TypeFlags::ERROR_STRING
        && !builtin.success.may_be(TypeFlags::NULL);
    let is_impossible = !(builtin.success | builtin.failure | builtin.rare_failure).may_be(compared_flags)
        && cx.type_flags(value).is_known();
    // The function form of a method returns null for a receiver of another type, which authors use as a type test.
    let is_type_probe = builtin.tags.contains(Tags::FUNCTION_FORM) && compared_flags == TypeFlags::NULL;
    let is_wrong = can_fail && !is_type_probe && !has_correct_check && (is_impossible || misses_common_failure);
    (is_wrong && !(compared_flags == TypeFlags::NULL && may_keep_initial_null(cx, value)))
        .then_some((builtin, value, other))
}

/// Whether some path assigns null to the variable that `value` reads, so that a test for null asks if the call ran.
fn may_keep_initial_null(cx: &Context, value: ExprId) -> bool {
    let values = cx.model.use_def.root(value).and_then(|root| cx.model.list_reaching_values(root));
    values.into_iter().flatten().any(|id| {
        matches!(cx.model.use_def.value(id).kind, ValueKind::Assignment { source: Some(source), .. }
            if cx.kind(source) == ExprKind::Null)
    })
}

pub(in crate::rules) fn is_wrong_failure_check(cx: &Context, id: ExprId) -> bool {
    find_invalid_comparison(cx, id).is_some()
}

/// Whether `typeof` tests `value` too, or guards its call by testing an equal one.
fn has_type_test(cx: &Context, value: ExprId) -> bool {
    const MAX_SEARCH_COUNT: usize = 64;
    let model = cx.model;
    let is_tested = |read| cx.parent_expr(read).is_some_and(|test| cx.as_call_to(test, "typeof").is_some());
    let reads = model.use_def.root(value).into_iter().flat_map(|root| model.use_def.iter_uses(root));
    reads.take(MAX_SEARCH_COUNT).any(is_tested)
        || model.find_source_call(value).is_some_and(|(call, _)| {
            let operands = model.iter_guards(call).flat_map(|guard| model.iter_operands(guard.condition));
            operands.take(MAX_SEARCH_COUNT).any(|operand| model.has_same_value(operand, call) && is_tested(operand))
        })
}

/// Whether a later condition searches the text of `value`, which is how an error string is told from another string.
fn has_later_content_test(cx: &Context, value: ExprId) -> bool {
    cx.model.iter_reads(value).filter(|&read| read > value).any(|read| {
        let is_receiver = cx.parent_expr(read).is_some_and(|member| matches!(cx.kind(member), ExprKind::Member { .. }));
        let statement = cx.model.find_statement(read).map(|statement| cx.tree[statement].kind);
        is_receiver && matches!(statement, Some(StmtKind::If { .. }))
    })
}

fn check(cx: &mut Context, id: ExprId) {
    let Some((builtin, value, other)) = find_invalid_comparison(cx, id) else { return };
    let failure =
        builtin.describe_failure().map(|description| format!(", and on failure {description}")).unwrap_or_default();
    let (name, success) = (builtin.name, builtin.success_text.replace('|', " or "));
    let is_truthiness_sufficient =
        TypeFlags::ALWAYS_FALSY.contains(builtin.success) || TypeFlags::ALWAYS_FALSY.contains(builtin.failure);
    let is_correct_test = |test: ExprId| match cx.as_binary(test) {
        Some((_, left, _)) if cx.model.has_same_value(left, value) => !is_wrong_failure_check(cx, test),
        Some((_, left, _)) => cx.as_length_operand(left).is_some_and(|operand| cx.model.has_same_value(operand, value)),
        None => is_truthiness_sufficient && cx.is_truthiness_test(test, value),
    };
    let is_redundant = cx.get_sibling_operands(id).into_iter().any(is_correct_test)
        || cx.type_flags(other) == TypeFlags::NULL && has_type_test(cx, value)
        || builtin.success.intersects(TypeFlags::NON_EMPTY_STRING) && has_later_content_test(cx, value);
    // Authors compare with a truthy constant for success, and with a falsy one for failure.
    let means_success =
        matches!(cx.as_binary(id), Some((BinaryOp::Equal, ..))) != cx.type_flags(other).is(TypeFlags::ALWAYS_FALSY);
    let is_status = cx.type_flags(other).is(TypeFlags::NULL | TypeFlags::BOOLEAN);
    let test = build_success_test(cx, builtin, value, means_success).filter(|_| is_status && !is_redundant);
    let fix = test.map(|test| {
        Fix::new(Applicability::Unsafe, "Compare with what the call returns", [Edit::replace(cx.span(id), test)])
    });
    let message = format!(
        "comparing with `{}` does not tell whether `{name}` worked: it returns {success}{failure}",
        cx.quote_code(other)
    );
    cx.report_at(id, message).set_fix(fix).downgrade_to_note_if(is_redundant);
}
