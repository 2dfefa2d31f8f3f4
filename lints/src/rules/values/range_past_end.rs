use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "range-past-end",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A loop over `range(0, x.len)` that uses its variable as an index of `x`.",
    explanation: "`range` includes both ends, so one iteration reads past the end and raises a runtime error. Loop \
        over `x.indexes`, which is also right when `x` is empty. `range(0, x.len - 1)` then counts down from 0 to -1, \
        which is a note where an empty list reaches it.",
    invalid_example: "for i in range(0, params.len)\n    print(params[i])\nend for\n",
    valid_example: "for i in params.indexes\n    print(params[i])\nend for\n",
    checks: &[Check::Stmt(OnStmt::For, check)],
};

fn check(cx: &mut Context, id: StmtId) {
    let StmtKind::For { variable, sequence, body } = cx.tree[id].kind else { return };
    let Some(call) = cx.as_call_to(sequence, "range") else { return };
    // Another step may skip the end.
    let is_unit_step = |&step: &ExprId| syntax::as_number(cx.tree, step).is_some_and(|step| step.abs() == 1.0);
    let bounds = &call.arguments[..call.arguments.len().min(2)];
    let has_step = call.arguments.len() > 2;
    if !call.arguments.get(2).is_none_or(is_unit_step) {
        return;
    }
    let as_measured_list = |end| cx.as_length_operand(cx.model.use_def.resolve_alias(cx.tree, end));
    let as_last_index = |&end: &ExprId| match cx.as_binary(end)? {
        (BinaryOp::Subtract, length, one) if syntax::as_number(cx.tree, one) == Some(1.0) => as_measured_list(length),
        _ => None,
    };
    let counts_from_zero = matches!(bounds, &[from, _] if syntax::as_number(cx.tree, from) == Some(0.0));
    let build_fix = |list| {
        let edit = Edit::replace(cx.span(sequence), format!("{}.indexes", cx.text(list)));
        counts_from_zero.then(|| Fix::new(Applicability::Unsafe, "Loop over `indexes`", [edit]))
    };
    if let Some(list) = bounds.iter().find_map(|&end| as_measured_list(end))
        && let Some(read) = find_unguarded_subscript(cx, variable, list, body)
    {
        let message =
            format!("`range` includes both ends, so this reaches one past the end of `{}`", cx.quote_code(list));
        let fix = build_fix(list).or_else(|| match *bounds {
            [from, to] if syntax::as_number(cx.tree, to) == Some(0.0) => Some(Fix::new(
                Applicability::Unsafe,
                "Start at the last index",
                [Edit::insert(cx.span(from).end, " - 1")],
            )),
            _ => None,
        });
        cx.report_with_related(cx.span(sequence), message, cx.span(read), "used as an index here").set_fix(fix);
    } else if !has_step
        && let Some(list) = bounds.iter().find_map(as_last_index)
        && let Some(flow) = find_empty_list_flow(cx, list)
        && find_unguarded_subscript(cx, variable, list, body).is_some()
        && !cx.is_guarded_by(sequence, list)
    {
        let message =
            format!("if `{}` is empty, this `range` counts down to -1 instead of being empty", cx.quote_code(list));
        let fix = build_fix(list);
        cx.report_with_flow(cx.span(sequence), message, &flow, "this list stays empty")
            .set_fix(fix)
            .cap_severity(Severity::Note);
    }
}

/// The first `list[counter]` in `body`, unless a condition in the loop may exclude an index or the list grows.
fn find_unguarded_subscript(cx: &Context, counter: ExprId, list: ExprId, body: Block) -> Option<ExprId> {
    let (model, span) = (cx.model, cx.tree.block_span(body));
    let is_counter = |id| model.use_def.root(id).is_some_and(|root| Some(root) == model.use_def.value_id(counter));
    let is_bound_test = |id| match cx.kind(id) {
        ExprKind::Member { object, name: names::LEN | names::HAS_INDEX | names::PUSH, .. } => {
            model.has_same_value(object, list)
        }
        _ => {
            is_counter(id)
                && cx.parent_expr(id).and_then(|parent| cx.as_binary(parent)).is_some_and(|(op, ..)| op.is_comparison())
        }
    };
    let is_subscript = |&id: &ExprId| matches!(cx.kind(id), ExprKind::Index { object, index } if is_counter(index) && model.has_same_value(object, list));
    let iter_body = || cx.iter_exprs_in(span).map(|(id, _)| id);
    iter_body()
        .find(is_subscript)
        .filter(|_| !cx.type_flags(list).intersects(TypeFlags::MAP) && !iter_body().any(is_bound_test))
}

/// A flow to `list` from a `[]` that nothing adds to.
fn find_empty_list_flow(cx: &Context, list: ExprId) -> Option<ghlint_semantic::Flow> {
    let flows = cx.model.trace_value(list, |ty| ty.flags().contains(TypeFlags::LIST) && ty.interval.min() <= 0.0);
    flows.into_iter().find(|flow| {
        let (model, ghlint_semantic::Origin::Expression(origin)) = (cx.model.for_file(flow.file), flow.origin) else {
            return false;
        };
        !flow.is_correlated && model.find_fixed_length(model.type_of(origin)) == Some(0)
    })
}
