use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "impossible-comparison",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A comparison of two values that can never be equal.",
    explanation: "`==` converts nothing: `\"1\" == 1` is false, and a file is never equal to its name. Convert one \
        side, or compare the member that was meant.\n\n\
        A comparison beside another test of the same value is a note, as is one of a game object with 0 or `\"\"`. \
        A parameter may be written for several types, so \
        it is reported only where it contains user input.",
    invalid_example: "if user_input(\"Choice: \") == 1 then print(\"one\")\n",
    valid_example: "if user_input(\"Choice: \") == \"1\" then print(\"one\")\n",
    checks: &[Check::Expr(OnExpr::Equality, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return };
    let get_non_null_flags = |id| (cx.type_flags(id) - TypeFlags::NULL).widen_literals();
    let (left_flags, right_flags) = (get_non_null_flags(left), get_non_null_flags(right));
    if !left_flags.is_known() || !right_flags.is_known() || (left_flags | right_flags).contains(TypeFlags::FUNCTION) {
        return;
    }
    let get_comparable_flags = |id| {
        let flags = (cx.possible_type_flags(id) - TypeFlags::NULL).widen_literals();
        if flags.intersects(TypeFlags::MAP) { flags | TypeFlags::ANY_MAP } else { flags }
    };
    let is_chained = matches!(cx.kind(left), ExprKind::Binary { op, .. } if op.is_comparison());
    if get_comparable_flags(left).intersects(get_comparable_flags(right))
        || is_chained
        || crate::rules::results::is_wrong_failure_check(cx, id)
    {
        return;
    }
    let (value, other) = if cx.is_literal(left) { (right, left) } else { (left, right) };
    let evidence = [value, other].map(|operand| cx.find_type_evidence(operand, get_non_null_flags(operand)));
    let is_input = |operand| cx.model.is_user_input(operand);
    // A constant that is stored in a member or a global is a setting, which its users change.
    let is_setting = |operand, is_stored| is_stored && !is_input(operand) && is_placeholder(cx.type_flags(operand));
    if [value, other].into_iter().zip(&evidence).any(|(operand, evidence)| {
        evidence.is_argument && !is_input(operand) || is_setting(operand, evidence.is_stored)
    }) {
        return;
    }
    let is_failure_test = left_flags.union(right_flags).intersects(TypeFlags::GAME_OBJECT)
        && cx.type_flags(other).is(TypeFlags::ALWAYS_FALSY);
    let is_redundant =
        is_failure_test || cx.get_sibling_operands(id).into_iter().any(|test| is_possible_test(cx, test, value));
    let describe_type = |flags: TypeFlags| (flags - TypeFlags::ERROR_STRING).display_with_article();
    let result = if op == BinaryOp::Equal { "false" } else { "true" };
    let message = format!(
        "{} never equals {}, so this is always {result}",
        describe_type(left_flags),
        describe_type(right_flags)
    );
    let fix = build_fix(cx, value, other).filter(|_| !is_redundant);
    cx.report_with_type_flow(cx.span(id), message, value, evidence[0].flow.as_ref())
        .set_fix(fix)
        .downgrade_to_note_if(is_redundant);
}

fn is_placeholder(flags: TypeFlags) -> bool {
    flags.is(TypeFlags::ALWAYS_FALSY | TypeFlags::ONE)
}

/// Whether `test` is a truth test of `value`, a comparison of its length, or a comparison with a value of its type.
fn is_possible_test(cx: &Context, test: ExprId, value: ExprId) -> bool {
    let is_value = |id| cx.model.has_same_value(id, value);
    match cx.as_binary(test) {
        Some((_, left, right)) if is_value(left) => {
            let flags = cx.type_flags(right).widen_literals();
            flags.may_be(cx.possible_type_flags(value) | TypeFlags::NULL)
        }
        Some((_, left, _)) => cx.as_length_operand(left).is_some_and(is_value),
        None => is_value(syntax::as_unary_operand(cx.tree, test, UnaryOp::Not).unwrap_or(test)),
    }
}

/// Converts the literal `other` to the type of `value`, or reads the member of `value` that has the type of `other`.
fn build_fix(cx: &Context, value: ExprId, other: ExprId) -> Option<Fix> {
    let flags = cx.type_flags(value) - TypeFlags::NULL;
    let replace = |text: String| (format!("Write `{text}`"), Edit::replace(cx.span(other), text));
    let append = |member: &str| (format!("Add `.{member}`"), Edit::insert(cx.span(value).end, format!(".{member}")));
    let is_postfix = cx.kind(value).precedence() == u16::MAX;
    let (title, edit) = match (cx.kind(other), cx.tree.string_literal(other)) {
        (ExprKind::Number, _) if flags.is(TypeFlags::STRING) => replace(format!("\"{}\"", cx.text(other))),
        (ExprKind::Number, _) if flags.is(TypeFlags::LIST) && is_postfix => append("len"),
        (_, Some(text)) if flags.is(TypeFlags::NUMBER) => replace(text.parse::<u32>().ok()?.to_string()),
        (_, Some(text)) if flags.is(TypeFlags::FILE) && is_postfix && !text.is_empty() => {
            append(if text.contains('/') { "path" } else { "name" })
        }
        _ => return None,
    };
    Some(Fix::new(Applicability::Unsafe, title, [edit]))
}
