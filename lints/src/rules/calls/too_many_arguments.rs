use ghlint_semantic::Argument;

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "too-many-arguments",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A call with more arguments than the function has parameters.",
    explanation: "The script fails with \"Too Many Arguments\". Where the type of the receiver is unknown and the \
        method is assumed to be a builtin, this is a warning.",
    invalid_example: "print(typeof(params, 1))\n",
    valid_example: "print(typeof(params))\n",
    checks: &[
        Check::Builtin(&[], check_builtin_call),
        Check::Expr(OnExpr::UserFunctionCall, check_user_function_call),
        Check::Expr(OnExpr::UnresolvedCall, check_indirect_call),
    ],
};

fn check_builtin_call(cx: &mut Context, call: BuiltinCall) {
    if call.arguments.len() > call.builtin.parameters.len() && call.builtin.symbol != names::IMPORT_CODE {
        let severity = super::get_max_severity(cx, call);
        let fix = match *call.arguments {
            [first, second] if call.builtin.tags.contains(Tags::LOST_FIRST_ARGUMENT) => {
                let edit = Edit::delete(Span::new(cx.span(first).start, cx.span(second).start));
                Some(cx.is_pure(first).then(|| Fix::new(Applicability::Unsafe, "Remove the first argument", [edit])))
            }
            _ => None,
        };
        let violation = report_extra_arguments(cx, call.id, call.builtin.parameters.len()).cap_severity(severity);
        if let Some(fix) = fix {
            violation.set_fix(fix);
        }
    }
}

fn check_user_function_call(cx: &mut Context, id: ExprId) {
    if let Some((file, function, parameters)) = super::resolve_user_function(cx, id)
        && syntax::split_call(cx.tree, id).1.len() > parameters.len()
    {
        // Other callers may pass another function.
        let is_callback = cx.model.is_parameter_read(syntax::split_call(cx.tree, id).0);
        let severity = if is_callback { Severity::Warning } else { Severity::Error };
        report_extra_arguments(cx, id, parameters.len())
            .add_related(file, function.header, "defined here")
            .cap_severity(severity);
    }
}

/// A call through a table or a reference that may run several functions, none of which takes all the arguments.
fn check_indirect_call(cx: &mut Context, id: ExprId) {
    let count_accepted = |callee| match callee {
        Callee::Function(file, function) if cx.project.tree(file)[function].parameters_known => {
            let bound =
                cx.model.iter_arguments(id, file, function).filter(|(_, argument)| *argument != Argument::Receiver);
            (bound.count(), Some((file, function)))
        }
        _ => (usize::MAX, None),
    };
    if let Some((count, Some((file, function)))) =
        cx.model.iter_callees(id).map(count_accepted).max_by_key(|&(count, _)| count)
        && count < syntax::split_call(cx.tree, id).1.len()
        && !cx.model.has_unknown_callee(id)
    {
        let header = cx.project.tree(file)[function].header;
        report_extra_arguments(cx, id, count)
            .add_related(file, header, "one of the functions")
            .cap_severity(Severity::Warning);
    }
}

fn report_extra_arguments<'c>(cx: &'c mut Context, id: ExprId, parameter_count: usize) -> &'c mut Violation {
    let (callee, arguments) = syntax::split_call(cx.tree, id);
    let expected = match parameter_count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{parameter_count} arguments"),
    };
    let extra = cx.span(arguments[parameter_count]).to(cx.span(arguments[arguments.len() - 1]));
    let start = match parameter_count.checked_sub(1) {
        Some(last) => cx.span(arguments[last]).end,
        None if matches!(cx.kind(id), ExprKind::Call { parenthesized: true, .. }) => extra.start,
        None => cx.span(callee).end,
    };
    let fix =
        Fix::new(Applicability::Unsafe, "Remove the extra arguments", [Edit::delete(Span::new(start, extra.end))]);
    let fix = arguments[parameter_count..].iter().all(|&argument| cx.is_pure(argument)).then_some(fix);
    cx.report(extra, format!("`{}` takes {expected}, but is passed {}", cx.name(callee), arguments.len())).set_fix(fix)
}
