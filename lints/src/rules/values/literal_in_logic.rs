use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "literal-in-logic",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A literal as an operand of `or` or `and`.",
    explanation: "These operators return a number, never one of their operands. `x == 1 or 2` is always true, and \
        `name or \"none\"` is 1. Repeat the comparison, or set the default with `if`.",
    invalid_example: "if active_user == \"root\" or \"admin\" then print(\"welcome\")\n",
    valid_example: "if active_user == \"root\" or active_user == \"admin\" then print(\"welcome\")\n",
    checks: &[Check::Expr(OnExpr::Logical, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.kind(id) else { return };
    let right = cx.tree.skip_parentheses(right);
    let last = match cx.as_binary(left) {
        Some((inner, _, last)) if inner == op => last,
        _ => left,
    };
    if !is_value(cx, right) || is_value(cx, last) && last != left {
        return;
    }
    match cx.as_binary(last).filter(|(op, ..)| op.is_comparison()) {
        // `or 0` changes no result, and comparing with that 0 would repeat the comparison.
        Some((.., bound))
            if op == BinaryOp::Or && [bound, right].iter().all(|&id| syntax::as_number(cx.tree, id) == Some(0.0)) => {}
        Some((comparison, subject, _)) => {
            let fix = build_comparison_fix(cx, id, last);
            let (subject, literal) = (cx.quote_code(subject), cx.quote_code(right));
            cx.report_at(
                right,
                format!(
                    "`{literal}` is tested by itself, not compared; write `{subject} {} {literal}`",
                    comparison.as_str()
                ),
            )
            .set_fix(fix);
        }
        None if matches!(syntax::as_number(cx.tree, right), Some(0.0 | 1.0)) => {}
        None => {
            let fix = build_default_fix(cx, id);
            cx.report_at(id, format!("`{}` returns 0 or 1, never one of its operands; use `if`", op.as_str()))
                .set_fix(fix);
        }
    }
}

fn is_value(cx: &Context, id: ExprId) -> bool {
    matches!(cx.kind(id), ExprKind::String | ExprKind::Number | ExprKind::List(_) | ExprKind::Map(_))
}

/// Repeats `comparison` for each literal that follows it in the chain `id`.
fn build_comparison_fix(cx: &Context, id: ExprId, comparison: ExprId) -> Option<Fix> {
    let ((op, ..), (comparison_op, subject, _)) = (cx.as_binary(id)?, cx.as_binary(comparison)?);
    let operands = cx.list_chain_operands(id, op);
    let rest = &operands[operands.iter().position(|&operand| operand == comparison)?..];
    let literal_count =
        rest[1..].iter().take_while(|&&operand| is_value(cx, cx.tree.skip_parentheses(operand))).count();
    let intended_op = match comparison_op {
        BinaryOp::Equal => BinaryOp::Or,
        BinaryOp::NotEqual => BinaryOp::And,
        _ => return None,
    };
    if !cx.is_pure(subject) || cx.is_literal(subject) || op != intended_op && literal_count + 1 != operands.len() {
        return None;
    }
    let prefix = format!("{} {} ", cx.text(subject), comparison_op.as_str());
    let mut edits = Vec::new();
    for &[previous, literal] in rest[..=literal_count].array_windows() {
        if op != intended_op {
            edits.push(cx.replace_logical_operator(previous, intended_op)?);
        }
        edits.push(Edit::insert(cx.span(literal).start, &prefix));
    }
    Some(Fix::new(Applicability::Unsafe, "Repeat the comparison", edits))
}

/// Rewrites `target = value or default` with `if`.
fn build_default_fix(cx: &Context, id: ExprId) -> Option<Fix> {
    let ((BinaryOp::Or, value, default), Parent::Stmt(statement)) = (cx.as_binary(id)?, cx.parent(id)) else {
        return None;
    };
    let StmtKind::Assign { target, op: None, .. } = cx.tree[statement].kind else { return None };
    let is_simple = cx.is_pure(target) && cx.as_binary(value).is_none_or(|(op, ..)| !op.is_logical());
    let line_break = cx.build_line_break(statement).filter(|_| is_simple && cx.is_alone_on_line(statement))?;
    let name = cx.text(target);
    let first = if cx.has_equal_structure(target, value) {
        String::new()
    } else {
        format!("{name} = {}{line_break}", cx.text(value))
    };
    let code = format!("{first}if not {name} then {name} = {}", cx.text(default));
    Some(Fix::new(Applicability::Unsafe, "Set the default with `if`", [Edit::replace(cx.tree[statement].span, code)]))
}
