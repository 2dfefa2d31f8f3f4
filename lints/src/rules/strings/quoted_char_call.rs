use crate::rules::prelude::*;

/// Only this many operands of a concatenation are examined, which keeps the rule linear.
const MAX_OPERAND_COUNT: usize = 64;

pub static RULE: Rule = Rule {
    name: "quoted-char-call",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`char(10)` written inside a string.",
    explanation: "In quotes it is eight characters of text, not a line break. Strings that contain source code or \
        explain the call are not reported.",
    invalid_example: "print(params.join(\"char(10)\"))\n",
    valid_example: "print(params.join(char(10)))\n",
    checks: &[Check::Expr(OnExpr::StringWithEscape, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let Some(text) = cx.tree.string_literal(id) else { return };
    let Some((before, rest)) = text.split_once("char(") else { return };
    let Some((code, after)) = rest.split_once(')').filter(|(code, _)| code.parse::<u16>().is_ok()) else { return };
    let call = &text[before.len()..before.len() + "char()".len() + code.len()];
    let is_whole = text == call;
    let is_prose_or_code = before.ends_with([' ', '+', '(', '`', '\'', '='])
        || after.starts_with([' ', '+', ')'])
        || super::looks_like_code(&text.replace(call, ""));
    let parent = cx.parent_expr(id);
    let concatenation = std::iter::successors(parent, |&ancestor| cx.parent_expr(ancestor))
        .take(MAX_OPERAND_COUNT)
        .take_while(|&ancestor| cx.as_binary(ancestor).is_some())
        .last();
    let iter_sibling_strings = || {
        concatenation
            .into_iter()
            .flat_map(|root| cx.flatten_operands(root, BinaryOp::Add))
            .filter(|&operand| operand != id && cx.kind(operand) == ExprKind::String)
    };
    if !is_whole && is_prose_or_code
        || iter_sibling_strings()
            .take(MAX_OPERAND_COUNT)
            .any(|sibling| !cx.has_equal_text(sibling, id) && super::looks_like_code(cx.text(sibling)))
    {
        return;
    }
    let is_concatenated =
        parent.is_some_and(|parent| matches!(cx.kind(parent), ExprKind::Binary { op: BinaryOp::Add, .. }));
    let is_separator = parent.is_some_and(|parent| {
        let (callee, arguments) = syntax::split_call(cx.tree, parent);
        arguments.last() == Some(&id) && matches!(cx.name(callee), "join" | "split" | "print" | "set_content")
    });
    if parent.is_none() || is_concatenated || is_separator {
        let fix =
            super::build_concatenation_fix(cx, id, call, call, Applicability::safe_if(is_whole && parent.is_some()));
        cx.report_at(id, format!("in quotes `{call}` is only text; write the call outside them")).set_fix(fix);
    }
}
