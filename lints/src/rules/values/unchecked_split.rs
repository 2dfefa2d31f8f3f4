use super::lengths;
use crate::rules::prelude::*;
use crate::rules::results::{GuardPosition, build_guard_fix};

pub static RULE: Rule = Rule {
    name: "unchecked-split",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A part of split input that is read with no check that there are enough parts.",
    explanation: "`split` returns one part if the text lacks the separator, and reading another raises an index \
        error. Test `len` first. The rule reports text that comes from `user_input` or `params`, a result that \
        is tested only for truth, which it always has, and each line of a file in a loop, since a line may be empty. \
        The last is a note unless the script tests `has_permission`, since it may have written the file itself. \
        Each result is reported once.\n\n\
        The fix adds a guard that exits, returns or continues, or replaces the truth test.",
    invalid_example: "parts = user_input(\"user:host \").split(\":\")\nprint(parts[1])\n",
    valid_example: "parts = user_input(\"user:host \").split(\":\")\nif parts.len > 1 then print(parts[1])\n",
    checks: &[Check::Expr(OnExpr::Index, check)],
};

/// How many calls such as `trim` may lie between the input and `split`.
const MAX_CONVERSION_COUNT: usize = 4;

fn check(cx: &mut Context, id: ExprId) {
    let Some((list, index)) = lengths::as_constant_subscript(cx.tree, id).filter(|&(_, index)| index >= 1.0) else {
        return;
    };
    let Some(split) = cx.as_call_to(cx.model.use_def.resolve_alias(cx.tree, list), "split") else { return };
    let Some(text) = cx.receiver(split).filter(|_| !cx.is_seen(split.id)) else { return };
    let is_variable = split.id != cx.tree.skip_parentheses(list);
    let truth_test = cx.iter_nearest_guards(id).next();
    let truth_test = truth_test.filter(|guard| guard.is_positive && cx.model.has_same_value(guard.condition, list));
    let (reason, severity) = match truth_test {
        _ if is_unchecked_input(cx, text, id) => ("the input may have fewer", Severity::Warning),
        Some(_) => ("the result of `split` is truthy with only one", Severity::Warning),
        None if let Some(severity) = compute_empty_line_severity(cx, text, id) => {
            ("an empty line of the file has one", severity)
        }
        None => return,
    };
    if is_variable && lengths::find_insufficient_length(cx.model, list, index).is_none() {
        return;
    }
    let message = format!("this needs at least {} parts, and {reason}; test `len` first", index + 1.0);
    let count = find_required_count(cx, list, index);
    let fix = match truth_test.filter(|_| is_variable) {
        Some(guard) if cx.parent_stmt(guard.condition).is_some() => {
            let edit = Edit::insert(cx.span(guard.condition).end, format!(".len >= {count}"));
            Some(Fix::new(Applicability::Unsafe, "Test the length", [edit]))
        }
        _ => build_guard_fix(cx, list, "parts", GuardPosition::BeforeUse, |parts| {
            (format!("{parts}.len < {count}"), format!("\"Expected at least {count} parts\""))
        }),
    };
    let (file, split_span) = (cx.file, cx.span(split.id));
    cx.mark_seen(split.id);
    let violation = cx.report_at(id, message).set_fix(fix).cap_severity(severity);
    if is_variable {
        violation.add_related(file, split_span, "split here");
    }
}

/// The number of parts that the subscript `index` of `list` needs, with the later ones under the same condition.
fn find_required_count(cx: &Context, list: ExprId, index: f64) -> f64 {
    let get_guard = |read| cx.model.iter_guards(read).next();
    let later =
        cx.model.iter_reads(list).filter(|&read| cx.model.dominates(list, read) && get_guard(read) == get_guard(list));
    let subscripts = later.filter_map(|read| lengths::as_constant_subscript(cx.tree, cx.parent_expr(read)?));
    subscripts.map(|(_, index)| index).fold(index, f64::max) + 1.0
}

/// `None` unless `line` is the variable of a loop over all lines of a file, with no test before `subscript`.
fn compute_empty_line_severity(cx: &Context, line: ExprId, subscript: ExprId) -> Option<Severity> {
    let resolve = |id| cx.model.use_def.resolve_alias(cx.tree, id);
    let lines = cx.model.find_iterated_sequence(line)?;
    let split = cx.as_call_to(resolve(lines), "split")?;
    let file = cx.receiver(cx.as_call_to(resolve(cx.receiver(split)?), "get_content")?)?;
    let pattern = split.argument("pattern")?;
    // Earlier code may remove lines, and a guard inside the loop may select them by their parts or their index.
    let is_unchecked = (cx.is_line_feed(pattern) || cx.tree.string_literal(pattern) == Some("\\n"))
        && cx.model.iter_reads(lines).all(|read| read >= lines)
        && cx.iter_nearest_guards(subscript).next().is_none_or(|guard| guard.condition <= lines);
    let is_permission_test = |id| {
        let receiver = cx.as_call_to(id, "has_permission").and_then(|test| cx.receiver(test));
        receiver.is_some_and(|receiver| cx.model.has_same_value(receiver, file))
    };
    is_unchecked
        .then(|| if cx.iter_guard_operands(lines).any(is_permission_test) { Severity::Warning } else { Severity::Note })
}

/// Whether `text` is typed by the user, and no guard of `subscript` inspects it.
fn is_unchecked_input(cx: &Context, mut text: ExprId, subscript: ExprId) -> bool {
    let mut copies = Vec::new();
    while copies.len() < MAX_CONVERSION_COUNT && cx.model.is_user_input(text) {
        copies.push(text);
        let source = cx.model.use_def.resolve_alias(cx.tree, text);
        match (cx.as_builtin_call(source), cx.kind(source)) {
            (Some(call), _) if matches!(call.builtin.name, "trim" | "lower" | "upper") => {
                let Some(receiver) = cx.receiver(call) else { return false };
                text = receiver;
            }
            (Some(call), _) if call.builtin.name != "user_input" => return false,
            (None, ExprKind::Index { object, .. }) if !cx.is_params(object) => return false,
            (Some(_), _) | (None, ExprKind::Index { .. }) => {
                return !copies.into_iter().any(|copy| is_inspected(cx, copy, subscript));
            }
            _ => return false,
        }
    }
    false
}

/// Whether a guard of `subscript` equates `text` with a value, slices it, or calls another function on it.
fn is_inspected(cx: &Context, text: ExprId, subscript: ExprId) -> bool {
    cx.iter_nearest_guards(subscript).any(|guard| {
        let is_equated = cx
            .iter_guard_comparisons(guard)
            .any(|(left, op, _)| op == BinaryOp::Equal && cx.model.has_same_value(left, text));
        let is_passed = |read| {
            read != text
                && cx.parent_expr(read).is_some_and(|parent| {
                    matches!(cx.kind(parent), ExprKind::Member { .. } | ExprKind::Call { .. } | ExprKind::Slice { .. })
                })
        };
        is_equated || cx.iter_reads_in(guard.condition, text).any(is_passed)
    })
}
