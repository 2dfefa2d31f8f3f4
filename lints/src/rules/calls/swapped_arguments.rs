use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "swapped-arguments",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Two arguments that each have the name of the other's parameter.",
    explanation: "Arguments bind by position, whatever their names are. It is a warning for a method of a game object, \
        and a note for a user-defined function, which may be called in both orders. A recursive call and names of one \
        or two letters are not reported.",
    invalid_example: "join_network = function(bssid, essid, key)\n    \
        return get_shell.host_computer.connect_wifi(\"wlan0\", essid, bssid, key)\nend function\n",
    valid_example: "join_network = function(bssid, essid, key)\n    \
        return get_shell.host_computer.connect_wifi(\"wlan0\", bssid, essid, key)\nend function\n",
    checks: &[Check::Builtin(&[], check_builtin), Check::Expr(OnExpr::UserFunctionCall, check_user_function)],
};

/// Later arguments are ignored, since each is compared with every other.
const MAX_ARGUMENT_COUNT: usize = 8;
const MIN_NAME_LENGTH: usize = 3;

fn check_builtin(cx: &mut Context, call: BuiltinCall) {
    if call.arguments.len() < 2 || call.builtin.tags.intersects(Tags::PURE | Tags::MUTATES) {
        return;
    }
    let parameters = call.builtin.parameters;
    // `argument-type` reports an argument of the wrong type.
    if let Some((first, second)) = find_swapped_pair(cx, call.arguments, |index| Some(parameters.get(index)?.name))
        && [first, second].iter().all(|&index| cx.type_flags(call.arguments[index]).may_be(parameters[index].flags))
    {
        report(cx, call.id, call.arguments[first], call.arguments[second]);
    }
}

fn check_user_function(cx: &mut Context, call: ExprId) {
    let (_, arguments @ [_, _, ..]) = syntax::split_call(cx.tree, call) else { return };
    let Some((file, function, parameters)) = super::resolve_user_function(cx, call) else { return };
    let tree = cx.project.tree(file);
    if let Some((first, second)) =
        find_swapped_pair(cx, arguments, |index| Some(tree.text(parameters.get(index)?.span)))
        && !(file == cx.file && function.span.contains(cx.span(call)))
    {
        report(cx, call, arguments[first], arguments[second])
            .add_related(file, function.header, "the parameters")
            .cap_severity(Severity::Note);
    }
}

/// The indexes of two `arguments` that are variables or members with the names of each other's parameters.
fn find_swapped_pair<'n>(
    cx: &Context,
    arguments: &[ExprId],
    get_parameter_name: impl Fn(usize) -> Option<&'n str>,
) -> Option<(usize, usize)> {
    let is_named = |index: usize| matches!(cx.kind(arguments[index]), ExprKind::Name(_) | ExprKind::Member { .. });
    let has_name_of = |argument: usize, parameter| {
        get_parameter_name(parameter).is_some_and(|name| {
            name.len() >= MIN_NAME_LENGTH && name.eq_ignore_ascii_case(cx.name(arguments[argument]))
        })
    };
    let indexes = (1..arguments.len().min(MAX_ARGUMENT_COUNT)).filter(|&index| is_named(index));
    let mut pairs = indexes.flat_map(|second| (0..second).map(move |first| (first, second)));
    pairs.find(|&(first, second)| {
        is_named(first) && has_name_of(first, second) && has_name_of(second, first) && !has_name_of(first, first)
    })
}

fn report<'c>(cx: &'c mut Context, call: ExprId, first: ExprId, second: ExprId) -> &'c mut Violation {
    let edits = [Edit::replace(cx.span(first), cx.text(second)), Edit::replace(cx.span(second), cx.text(first))];
    let callee = cx.name(syntax::split_call(cx.tree, call).0);
    let message = format!("`{callee}` takes `{}` before `{}`", cx.name(second), cx.name(first));
    cx.report_at(first, message).set_fix(Fix::new(Applicability::Unsafe, "Swap the arguments", edits))
}
