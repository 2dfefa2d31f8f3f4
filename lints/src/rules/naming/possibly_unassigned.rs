use crate::rules::prelude::*;
use ghlint_semantic::use_def::ValueKind;
use ghlint_semantic::{Guard, Markers, Origin};

pub static RULE: Rule = Rule {
    name: "possibly-unassigned",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A variable that only some paths assign before it is read.",
    explanation: "On the other paths the script raises \"Undefined Identifier\". Give the variable an initial value, \
        or leave before the read. The fix assigns null first, where the read is a test.\n\n\
        It is a note where a caller or earlier code may exclude those paths: the assignment is in an `if` with no \
        `else`, outside a search loop, whose condition depends on a parameter, tests whether a builtin failed, or \
        reads a value that an earlier condition has tested. It is also a note if only an earlier iteration \
        can have assigned the variable, or an earlier condition has found the value that a loop searches for.\n\n\
        A path is not reported if a later condition may exclude it, if it skips every branch of an `else if` chain, \
        if it needs a loop to run zero times, or if a counter or an accumulator of a loop selects it.",
    invalid_example: "if params then label = params[0]\nprint(label)\n",
    valid_example: "label = \"none\"\nif params then label = params[0]\nprint(label)\n",
    checks: &[Check::File(check)],
};

/// The number of reads of one value that are traced.
const MAX_READ_COUNT: usize = 8;

fn check(cx: &mut Context) {
    let model = cx.model;
    for (id, value) in model.use_def.iter_values().filter(|&(id, value)| value.may_be_unbound && value.root == id) {
        let Some(variable) = model.use_def.place(id).local.filter(|_| value.kind != ValueKind::Entry) else { continue };
        if !model.value_type(id).markers().contains(Markers::UNBOUND) || cx.is_seen(variable) {
            continue;
        }
        let reads: Vec<_> = model.use_def.iter_uses(id).collect();
        if reads.is_empty() || super::used_before_assignment::may_be_bound_elsewhere(cx, variable) {
            continue;
        }
        let is_failing = |&read: &ExprId| {
            model.is_reachable(read)
                && model.is_unbound_after_loops(read)
                && model.trace_unbound(read).iter().any(|flow| flow.origin == Origin::Unbound && !flow.is_correlated)
        };
        let Some(read) = reads.into_iter().rev().take(MAX_READ_COUNT).find(is_failing) else { continue };
        cx.mark_seen(variable);
        if super::used_before_assignment::is_never_bound(cx, id) {
            continue;
        }
        let mut values = model.list_reaching_values(id).into_iter().flatten();
        let assignment = values.find_map(|value| match model.use_def.value(value).kind {
            ValueKind::Assignment { target, .. } => Some(target),
            _ => None,
        });
        let message = format!("`{}` is not assigned on every path to here", cx.name(read));
        let is_uncertain = assignment.is_none_or(|assignment| may_always_run(cx, assignment, read));
        let span = assignment.map_or(cx.index[variable].span(), |target| cx.span(target));
        let fix = super::initialization::build_null_fix(cx, &cx.index[variable], read);
        cx.report_with_related(cx.span(read), message, span, "assigned only if this runs")
            .set_fix(fix)
            .downgrade_to_note_if(is_uncertain);
    }
}

/// Whether callers or earlier code may ensure that `assignment` runs before `read`.
fn may_always_run(cx: &Context, assignment: ExprId, read: ExprId) -> bool {
    let model = cx.model;
    let enclosing_loop = model.find_expression_loop(assignment);
    let is_search = enclosing_loop.is_some_and(|id| !cx.tree[id].span.contains(cx.span(read)));
    let shared_guards: Vec<_> = cx.iter_nearest_guards(read).collect();
    let has_else = |condition| {
        model.find_statement(condition).is_some_and(|statement| {
            matches!(cx.tree[statement].kind, StmtKind::If { clauses, .. } if cx.tree.clauses(clauses).len() > 1)
        })
    };
    let is_tested_earlier = |operand| {
        matches!(cx.kind(operand), ExprKind::Name(_))
            && model.resolution(operand).as_builtin().is_none()
            && shared_guards.iter().any(|guard| cx.iter_reads_in(guard.condition, operand).next().is_some())
    };
    let may_always_hold = |condition| {
        !has_else(condition)
            && (cx.source_builtin(condition).is_some_and(|builtin| !builtin.failure.is_empty())
                || model.iter_operands(condition).any(|id| model.depends_on_parameter(id) || is_tested_earlier(id)))
    };
    let own_guards: Vec<_> =
        cx.iter_nearest_guards(assignment).filter(|guard| !shared_guards.contains(guard)).collect();
    let needs_earlier_iteration = read < assignment
        || own_guards.iter().any(|own_guard| shared_guards.iter().any(|guard| guard.condition == own_guard.condition));
    let get_needle = |id| cx.as_call_to(id, "indexOf").and_then(|call| call.first_argument());
    let is_found_earlier = |guard: &Guard| {
        let mut needles = model.iter_operands(guard.condition).filter_map(get_needle);
        needles.any(|needle| {
            shared_guards.iter().any(|shared| cx.iter_reads_in(shared.condition, needle).next().is_some())
        })
    };
    match is_search {
        true => own_guards.iter().any(is_found_earlier),
        false => needs_earlier_iteration || own_guards.iter().all(|guard| may_always_hold(guard.condition)),
    }
}
