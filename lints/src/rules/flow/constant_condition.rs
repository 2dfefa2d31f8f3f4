use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "constant-condition",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A condition that always has the same value.",
    explanation: "`c != \"a\" or c != \"b\"` is always true, since `c` cannot be both; `and` was meant. Likewise \
        `n < 0 and n > 9` is always false. A plain \
        `if true` or `if 0` is a note, as is `len < 0` beside another test of that length, and `while true` is never reported.",
    invalid_example: "if active_user != \"root\" or active_user != \"admin\" then exit(\"denied\")\n",
    valid_example: "if active_user != \"root\" and active_user != \"admin\" then exit(\"denied\")\n",
    checks: &[
        Check::Expr(OnExpr::Logical, check_contradiction),
        Check::Expr(OnExpr::Condition, check_literal),
        Check::Expr(OnExpr::Ordering, check_negative_length),
        Check::Expr(OnExpr::Equality, check_literal_comparison),
    ],
};

/// The number of preceding operands that each operand is compared with.
const MAX_LOOKBEHIND: usize = 8;

/// `subject op literal`.
#[derive(Clone, Copy)]
struct LiteralTest {
    subject: ExprId,
    op: BinaryOp,
    literal: ExprId,
}

/// The comparison with a literal that holds where `id` is `is_true`.
fn as_literal_test(cx: &Context, id: ExprId, is_true: bool) -> Option<LiteralTest> {
    let negated = syntax::as_unary_operand(cx.tree, cx.tree.skip_parentheses(id), UnaryOp::Not);
    let guard = ghlint_semantic::Guard { condition: negated.unwrap_or(id), is_positive: is_true == negated.is_none() };
    let (subject, op, literal) = cx.iter_guard_comparisons(guard).find(|&(_, _, right)| cx.is_literal(right))?;
    Some(LiteralTest { subject, op, literal })
}

/// Whether no value passes both tests.
fn is_contradiction(cx: &Context, a: LiteralTest, b: LiteralTest) -> bool {
    let get_range = |test: LiteralTest| {
        let bound = syntax::as_number(cx.tree, test.literal)?;
        Some(match test.op {
            BinaryOp::Equal => (bound, bound),
            BinaryOp::Less => (f64::NEG_INFINITY, bound.next_down()),
            BinaryOp::LessOrEqual => (f64::NEG_INFINITY, bound),
            BinaryOp::Greater => (bound.next_up(), f64::INFINITY),
            BinaryOp::GreaterOrEqual => (bound, f64::INFINITY),
            _ => return None,
        })
    };
    let (a_kind, b_kind) = (cx.kind(a.literal), cx.kind(b.literal));
    cx.model.has_same_value(a.subject, b.subject)
        && match (get_range(a), get_range(b)) {
            (Some((a_min, a_max)), Some((b_min, b_max))) => a_max < b_min || b_max < a_min,
            _ => {
                (a.op, b.op) == (BinaryOp::Equal, BinaryOp::Equal)
                    && (a_kind == ExprKind::String || b_kind == ExprKind::String)
                    && !cx.model.has_same_value(a.literal, b.literal)
            }
        }
}

fn check_contradiction(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return };
    // An `and` needs all its operands to be true, and an `or` is false only if all are false.
    let is_and = op == BinaryOp::And;
    let Some(test) = as_literal_test(cx, right, is_and) else { return };
    let contradicts = |id| as_literal_test(cx, id, is_and).is_some_and(|other| is_contradiction(cx, test, other));
    if !cx.iter_operands_reversed(left, op).take(MAX_LOOKBEHIND).any(contradicts)
        || !cx.is_pure(test.subject)
        || !cx.mark_seen(cx.span(id).start)
    {
        return;
    }
    let (result, intended_op) = if is_and { ("false", BinaryOp::Or) } else { ("true", BinaryOp::And) };
    let reason = match (test.op, is_and) {
        (BinaryOp::Equal, _) => "cannot be two values at once",
        (_, true) => "cannot be in both ranges",
        (_, false) => "is always in one of the ranges",
    };
    let (subject, intended) = (cx.quote_code(test.subject), intended_op.as_str());
    let operands = cx.list_chain_operands(id, op);
    let tests_subject = |&operand: &ExprId| {
        as_literal_test(cx, operand, is_and).is_some_and(|other| cx.model.has_same_value(other.subject, test.subject))
    };
    let edits = operands[..operands.len() - 1].iter().map(|&operand| cx.replace_logical_operator(operand, intended_op));
    let edits = edits.collect::<Option<Vec<_>>>().filter(|_| operands.iter().all(tests_subject));
    let is_harmless = !is_and && is_harmless_if_true(cx, id);
    cx.report_at(id, format!("this is always {result}, since `{subject}` {reason}; did you mean `{intended}`?"))
        .set_fix(edits.map(|edits| Fix::new(Applicability::Unsafe, format!("Write `{intended}`"), edits)))
        .downgrade_to_note_if(is_harmless);
}

/// Whether `condition` belongs to a final `else if`, which then acts as `else`, or to a loop that has a `break`.
fn is_harmless_if_true(cx: &Context, condition: ExprId) -> bool {
    match cx.parent_stmt(condition) {
        Some(StmtKind::If { clauses, .. }) => {
            matches!(cx.tree.clauses(clauses), [_, .., last] if last.condition.map(|test| cx.tree.skip_parentheses(test)) == Some(condition))
        }
        Some(StmtKind::While { body, .. }) => {
            (body.start..body.end).any(|id| cx.tree[StmtId(id)].kind == StmtKind::Break)
        }
        _ => false,
    }
}

fn check_literal(cx: &mut Context, id: ExprId) {
    let is_toggle = matches!(cx.kind(id), ExprKind::Bool(_) | ExprKind::Number | ExprKind::Null);
    if (is_toggle || matches!(cx.kind(id), ExprKind::String | ExprKind::List(_)))
        && matches!(cx.parent_stmt(id), Some(StmtKind::If { .. }))
    {
        let violation = cx.report_at(id, "this condition is a constant");
        violation.cap_severity(if is_toggle { Severity::Note } else { Severity::Warning });
    }
}

fn check_negative_length(cx: &mut Context, id: ExprId) {
    if let ExprKind::Binary { op: BinaryOp::Less, left, right } = cx.kind(id)
        && syntax::as_number(cx.tree, right) == Some(0.0)
        && cx.as_length_operand(left).is_some()
    {
        let is_redundant =
            cx.get_sibling_operands(id).iter().any(|&other| cx.iter_reads_in(other, left).next().is_some());
        cx.report_at(id, "a length is never below 0, so this is always false").downgrade_to_note_if(is_redundant);
    }
}

fn check_literal_comparison(cx: &mut Context, id: ExprId) {
    if let ExprKind::Binary { left, right, .. } = cx.kind(id)
        && cx.kind(left) == cx.kind(right)
        && cx.is_literal(left)
        && matches!(cx.parent_stmt(id), Some(StmtKind::If { .. }))
    {
        cx.report_at(id, "both sides are constants").cap_severity(Severity::Note);
    }
}
