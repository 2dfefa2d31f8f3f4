use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "member-for-index",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An assignment to `map.key`, where `key` is a parameter that was meant as the key.",
    explanation: "`map.key` is the member with the name \"key\". The entry for the value of the parameter is \
        `map[key]`. The rule reports the assignment of another parameter, if the function never reads `key` or \
        passes it to a method of the same map.",
    invalid_example: "put = function(cache, slot, value)\n    cache.slot = value\nend function\nput({}, \"a\", 1)\n",
    valid_example: "put = function(cache, slot, value)\n    cache[slot] = value\nend function\nput({}, \"a\", 1)\n",
    checks: &[Check::Stmt(OnStmt::Assign, check)],
};

fn check(cx: &mut Context, id: StmtId) {
    if let StmtKind::Assign { target, value, .. } = cx.tree[id].kind
        && let ExprKind::Member { object, name, .. } = cx.kind(target)
        && let Some((_, assigned)) = cx.model.same_file_variable(syntax::skip_reference(cx.tree, value))
        && assigned.is_parameter()
        && assigned.name != name
        && (cx.is_unread_parameter(target, name) || is_used_as_key(cx, object, name))
    {
        let name = cx.name(target);
        let edit = Edit::replace(Span::new(cx.span(object).end, cx.span(target).end), format!("[{name}]"));
        let message =
            format!("this assigns a member called `{name}`; for the key that the parameter contains, write `[{name}]`");
        cx.report(cx.tree.name_span(target), message).set_fix(Fix::new(
            Applicability::Unsafe,
            format!("Write `[{name}]`"),
            [edit],
        ));
    }
}

/// Whether the function passes its parameter `name` to a builtin method of `map`, as in `map.hasIndex(name)`.
fn is_used_as_key(cx: &Context, map: ExprId, name: Symbol) -> bool {
    let mut calls =
        cx.model.iter_reads(map).filter_map(|read| cx.as_builtin_call(cx.parent_expr(cx.parent_expr(read)?)?));
    calls.any(|call| {
        let key = call.arguments.first().and_then(|&key| cx.model.same_file_variable(key));
        !call.builtin.is_global() && key.is_some_and(|(_, key)| key.name == name && key.is_parameter())
    })
}
