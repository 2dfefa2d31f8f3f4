use ghlint_semantic::{Flow, Markers, Origin, Step};

use crate::rules::assertions::is_in_assertion;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unchecked-key",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A map that is read by user input, with no test that it has the key.",
    explanation: "A missing key does not read as null: the script stops with \"Key Not Found\". Test the key with \
        `hasIndex` first.\n\n\
        The rule reports a map whose keys are all written in the source, and a key from `params` or `user_input`, \
        which may be split or passed to a function first. An earlier comparison of the key, or a call that gets it, \
        counts as a test.",
    invalid_example: "ports = {\"ssh\": 22}\nservice = user_input(\"Service: \")\nprint(ports[service])\n",
    valid_example: "ports = {\"ssh\": 22}\nservice = user_input(\"Service: \")\nif ports.hasIndex(service) then print(ports[service])\n",
    checks: &[Check::Expr(OnExpr::Index, check)],
};

/// The number of reads of one value that are searched for a test.
const MAX_READ_COUNT: usize = 64;

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Index { object, index } = cx.kind(id) else { return };
    let model = cx.model;
    let (map, key) = (model.type_of(object), model.type_of(index));
    if !key.markers().contains(Markers::USER_INPUT)
        || !map.is(TypeFlags::MAP)
        || !(key.flags() - TypeFlags::NULL).is(TypeFlags::STRING)
        || model.is_assignment_target(id)
        || model.has_untracked_object(map)
        || model.list_maps_with_ancestors(map).iter().any(|&map| model.object(map).has_computed_keys)
    {
        return;
    }
    let evidence = cx.find_type_evidence(index, TypeFlags::STRING);
    let is_input = match &evidence.flow {
        Some(flow) if evidence.is_argument => is_passed_untested(cx, object, flow),
        _ => !evidence.is_stored || is_word_of_input(cx, index),
    };
    if !is_input || is_tested(cx, object, index) {
        return;
    }
    if cx.mark_seen((cx.scope(id), model.value_number(id))) {
        let (map, key) = (cx.quote_code(object), cx.quote_code(index));
        let message = format!("`{key}` is user input, and `{map}` may lack that key; test it with `hasIndex` first");
        cx.report_with_type_flow(cx.span(index), message, index, evidence.flow.as_ref());
    }
}

/// Whether `key` is an element of `params`, or of the split result of `user_input`.
fn is_word_of_input(cx: &Context, key: ExprId) -> bool {
    let resolve = |id| cx.model.use_def.resolve_alias(cx.tree, id);
    let words = match cx.kind(resolve(key)) {
        ExprKind::Index { object, .. } => Some(object),
        _ => cx.as_call_to(resolve(key), "pull").and_then(|call| cx.receiver(call)),
    };
    words.is_some_and(|words| {
        let text = cx.as_call_to(resolve(words), "split").and_then(|split| cx.receiver(split));
        cx.is_params(words)
            || text.is_some_and(|text| {
                cx.model.iter_operands(resolve(text)).any(|id| cx.as_call_to(id, "user_input").is_some())
            })
    })
}

/// Whether `flow` takes the result of `user_input` through arguments of this file, none of which is tested.
fn is_passed_untested(cx: &Context, map: ExprId, flow: &Flow) -> bool {
    let is_untested = |&(file, step): &_| match step {
        Step::Read(_) => true,
        Step::Argument(argument) => file == cx.file && !is_tested(cx, map, argument),
        _ => false,
    };
    matches!(flow.origin, Origin::Expression(call) if flow.file == cx.file && cx.as_call_to(call, "user_input").is_some())
        && flow.steps.iter().all(is_untested)
}

/// Whether a condition or a user-defined function may have validated `key`, or a condition has searched `map`.
fn is_tested(cx: &Context, map: ExprId, key: ExprId) -> bool {
    let model = cx.model;
    let source = model.use_def.resolve_alias(cx.tree, key);
    let is_subject = |operand| [map, key, source].iter().any(|&subject| model.has_same_value(operand, subject));
    let is_in_test = |read: ExprId| {
        let is_condition =
            |statement: StmtId| matches!(cx.tree[statement].kind, StmtKind::If { .. } | StmtKind::While { .. });
        read < key && (model.find_statement(read).is_some_and(is_condition) || is_in_assertion(model, read))
    };
    // A branch may have replaced an invalid key.
    let operands = model.iter_operands(key).chain(model.iter_operands(source));
    let roots = operands.filter(|&id| !cx.is_params(id)).filter_map(|id| model.use_def.root(id));
    let values = roots.flat_map(|root| model.list_reaching_values(root).unwrap_or_else(|| vec![root]));
    let mut reads = values.flat_map(|value| model.use_def.iter_uses(value).take(MAX_READ_COUNT));
    cx.iter_guard_operands(key).any(is_subject) || model.is_tested_by_callee(key) || reads.any(is_in_test)
}
