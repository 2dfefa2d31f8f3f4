use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "range-step",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A `range` whose step points away from its end.",
    explanation: "The list is then empty, and a step of 0 raises a runtime error. `range` counts down by itself \
        when its end is below its start.",
    invalid_example: "print(range(10, 0, 2))\n",
    valid_example: "print(range(10, 0, -2))\n",
    checks: &[Check::Builtin(&["range"], check)],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    let &[from, to, step] = call.arguments else { return };
    let Some(step_size) = syntax::as_number(cx.tree, step) else { return };
    let is_length = |end| cx.as_length_operand(cx.as_binary(end).map_or(end, |(_, left, _)| left)).is_some();
    let direction = match (syntax::as_number(cx.tree, from), syntax::as_number(cx.tree, to)) {
        (Some(from), Some(to)) => to - from,
        (Some(0.0), None) if is_length(to) => 1.0,
        (None, Some(0.0)) if is_length(from) => -1.0,
        _ => 0.0,
    };
    if step_size == 0.0 {
        cx.report_at(step, "a step of 0 raises a runtime error");
    } else if direction * step_size < 0.0 {
        let fix = Fix::new(
            Applicability::Unsafe,
            format!("Write `{}`", -step_size),
            [Edit::replace(cx.span(step), (-step_size).to_string())],
        );
        cx.report_at(step, "the step points away from the end, so the range is empty").set_fix(fix);
    }
}
