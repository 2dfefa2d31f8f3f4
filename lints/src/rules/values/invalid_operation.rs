use crate::rules::prelude::*;
use ghlint_semantic::Origin;
use ghlint_semantic::operators::{self, OperatorResult};

pub static RULE: Rule = Rule {
    name: "invalid-operation",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An operator on types that it does not work with.",
    explanation: "Some combinations raise a runtime error, such as a list plus a number. Most silently return \
        null, such as `\"5\" > 3` or null plus a number; those are warnings. Convert a string with `to_int` or \
        `val`, and start a sum at 0.",
    invalid_example: "if user_input(\"Age: \") > 17 then print(\"welcome\")\n",
    valid_example: "if user_input(\"Age: \").val > 17 then print(\"welcome\")\n",
    checks: &[
        Check::Expr(OnExpr::Arithmetic, check_binary),
        Check::Expr(OnExpr::Ordering, check_binary),
        Check::Expr(OnExpr::Index, check_index),
        Check::Expr(OnExpr::Unary, check_unary),
        Check::Stmt(OnStmt::For, check_loop_sequence),
    ],
};

fn check_binary(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return };
    let (left_flags, right_flags) = (cx.type_flags(left), cx.type_flags(right));
    // In `a < b < c` the second comparison is between `b` and `c`.
    if op.is_ordering() && matches!(cx.kind(left), ExprKind::Binary { op, .. } if op.is_comparison()) {
        return;
    }
    if !left_flags.is_known() || !right_flags.is_known() || op == BinaryOp::Add && left_flags.is(TypeFlags::ANY_STRING)
    {
        return;
    }
    // A result that may be null is reported by another rule, and the null must not hide a wrong type.
    let without_optional_null =
        |flags: TypeFlags| if flags == TypeFlags::NULL { flags } else { flags - TypeFlags::NULL };
    let iter_results =
        || operators::infer_results(op, without_optional_null(left_flags), without_optional_null(right_flags));
    let is_discarded = || cx.is_expression_statement(id);
    if iter_results().any(|result| matches!(result, OperatorResult::Value(_))) || is_discarded() {
        return;
    }
    let raises_error = iter_results().all(|result| result == OperatorResult::Error);
    let operands = [(left, without_optional_null(left_flags)), (right, without_optional_null(right_flags))];
    let evidence = operands.map(|(operand, flags)| cx.find_type_evidence(operand, flags));
    let is_guarded = |index: usize| evidence[index].is_argument && cx.has_opaque_type_guard(operands[index].0);
    // The null that an invalid operation returns is reported there.
    let is_consequence = |index: usize| {
        let flow = evidence[index].flow.as_ref().filter(|_| operands[index].1 == TypeFlags::NULL);
        flow.is_some_and(|flow| match flow.origin {
            Origin::Expression(origin) => {
                origin != id && matches!(cx.project.tree(flow.file)[origin].kind, ExprKind::Binary { .. })
            }
            _ => false,
        })
    };
    if (0..2).any(|index| is_guarded(index) || is_consequence(index)) {
        return;
    }
    let message = format!(
        "`{}` on {} and {} {}",
        op.as_str(),
        operands[0].1.display_with_article(),
        operands[1].1.display_with_article(),
        if raises_error { "raises a runtime error" } else { "returns null" }
    );
    let severity = cx.get_evidence_severity(&evidence[0]).min(cx.get_evidence_severity(&evidence[1]));
    let suspect = usize::from(operands[0].1.is(TypeFlags::NUMBER) || cx.is_literal(left));
    let fix = build_fix(cx, op, left, right);
    cx.report_with_type_flow(cx.span(id), message, operands[suspect].0, evidence[suspect].flow.as_ref())
        .set_fix(fix)
        .cap_severity(if raises_error { severity } else { Severity::Warning });
}

/// Groups the arithmetic in `"text" + a - b`, or converts the string that is combined with a number.
fn build_fix(cx: &Context, op: BinaryOp, left: ExprId, right: ExprId) -> Option<Fix> {
    let is_number = |id| cx.type_flags(id).is(TypeFlags::NUMBER);
    if let (BinaryOp::Subtract, ExprKind::Binary { op: BinaryOp::Add, right: minuend, .. }) = (op, cx.kind(left)) {
        let edits = [Edit::insert(cx.span(minuend).start, "("), Edit::insert(cx.span(right).end, ")")];
        let is_arithmetic = is_number(right) && cx.type_flags(minuend).may_be(TypeFlags::NUMBER);
        return is_arithmetic.then(|| Fix::new(Applicability::Unsafe, "Subtract before joining", edits));
    }
    let (text, number) = if is_number(left) { (right, left) } else { (left, right) };
    let member = match cx.type_flags(text) - TypeFlags::NULL {
        flags if flags.is(TypeFlags::STRING) && !cx.is_literal(text) => "val",
        TypeFlags::LIST if op.is_ordering() => "len",
        _ => return None,
    };
    let edit = Edit::insert(cx.span(text).end, format!(".{member}"));
    (is_number(number) && cx.kind(text).precedence() == u16::MAX)
        .then(|| Fix::new(Applicability::Unsafe, format!("Add `.{member}`"), [edit]))
}

/// Reports a misuse of the type of `value`, unless a guard that narrowing does not follow may exclude that type.
fn report_misuse(cx: &mut Context, id: ExprId, value: ExprId, message: String, max_severity: Severity) {
    let flags = cx.type_flags(value);
    let evidence = cx.find_type_evidence(value, flags);
    let is_placeholder = evidence.is_stored && flags.is(TypeFlags::ALWAYS_FALSY);
    if !is_placeholder && !(evidence.is_argument && cx.has_opaque_type_guard(value)) {
        let severity = cx.get_evidence_severity(&evidence).min(max_severity);
        cx.report_with_type_flow(cx.span(id), message, value, evidence.flow.as_ref()).cap_severity(severity);
    }
}

fn check_index(cx: &mut Context, id: ExprId) {
    let ExprKind::Index { object, index } = cx.kind(id) else { return };
    let flags = cx.type_flags(object) - TypeFlags::NULL;
    if cx.model.is_assignment_target(id) && flags.is(TypeFlags::ANY_STRING) {
        let message = "a string cannot be changed; build a new one from slices".to_owned();
        report_misuse(cx, id, object, message, Severity::Error);
    } else if flags.is(TypeFlags::NUMBER) && !cx.type_flags(index).may_be(TypeFlags::STRING) {
        let message = format!("`{}` is a number, which has no elements", cx.quote_code(object));
        report_misuse(cx, id, object, message, Severity::Warning);
    } else if flags.is(TypeFlags::LIST) && cx.type_flags(index).is(TypeFlags::STRING) && !cx.is_literal(index) {
        let message = "this is a string, and a list needs a number as its index; use `to_int`".to_owned();
        report_misuse(cx, index, index, message, Severity::Warning);
    }
}

fn check_unary(cx: &mut Context, id: ExprId) {
    let Some(parent) = syntax::as_unary_operand(cx.tree, id, UnaryOp::New) else { return };
    let (callee, arguments) = syntax::split_call(cx.tree, parent);
    if !cx.type_flags(parent).may_be(TypeFlags::ANY_MAP) {
        let message = format!("`new` takes a map, and this is {}", cx.type_flags(parent).display_with_article());
        report_misuse(cx, id, parent, message, Severity::Warning);
    } else if cx.model.builtin_call(parent).is_some_and(|builtin| is_primitive_prototype(builtin.symbol)) {
        let message = format!("`new {0}` creates a map, and not a {0}; write a literal", cx.name(parent));
        cx.report_at(id, message).cap_severity(Severity::Warning);
    } else if !arguments.is_empty()
        && cx.model.same_file_variable(callee).is_some()
        && cx.type_flags(callee) == TypeFlags::UNKNOWN
    {
        let message = format!(
            "there are no constructors: this calls `{}` first, and applies `new` to its result",
            cx.quote_code(callee)
        );
        cx.report_at(id, message).cap_severity(Severity::Note);
    }
}

fn is_primitive_prototype(name: Symbol) -> bool {
    matches!(name, names::LIST | names::STRING | names::NUMBER)
}

fn check_loop_sequence(cx: &mut Context, id: StmtId) {
    if let StmtKind::For { sequence, .. } = cx.tree[id].kind
        && cx.type_flags(sequence).is(TypeFlags::NUMBER)
    {
        let message = "a loop over a number never runs; use `range`".to_owned();
        report_misuse(cx, sequence, sequence, message, Severity::Warning);
    }
}
