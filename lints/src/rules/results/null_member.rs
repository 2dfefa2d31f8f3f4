use ghlint_semantic::{Flow, Origin, Step};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "null-member",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A member of a value that is always null there.",
    explanation: "The script raises a type error. This often happens in the branch that handles the failure, or with \
        the result of a function that returns nothing.\n\n\
        It is a warning where the null is the result of a function. A parameter, a member or a global that only ever \
        gets null counts as a placeholder, and is not reported.\n\n\
        For `print(text).upper`, the fix moves the parenthesis so that the method applies to the text.",
    invalid_example: "notes = get_shell.host_computer.File(\"/notes\")\nif not notes then exit(notes.path + \" is missing\")\n",
    valid_example: "notes = get_shell.host_computer.File(\"/notes\")\nif not notes then exit(\"/notes is missing\")\n",
    checks: &[Check::Expr(OnExpr::MemberOfNull, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Member { object, .. } = cx.kind(id) else { return };
    let is_in_place_result = cx.source_builtin(object).is_some_and(|builtin| builtin.tags.contains(Tags::MUTATES));
    if is_in_place_result || !cx.mark_seen((cx.scope(id), cx.model.value_number(object))) {
        return;
    }
    let flows = cx.model.trace_value(object, |ty| ty.flags().contains(TypeFlags::NULL));
    let Some(severity) = flows.iter().map(|flow| get_max_severity(cx, flow)).min().flatten() else { return };
    let returning_call = flows[0].steps.iter().find(|(_, step)| matches!(step, Step::Result(_) | Step::Test(_)));
    let cause = match returning_call {
        Some(&(file, Step::Result(call))) if file == cx.file => {
            format!("`{}` returns nothing, so its result", cx.name(syntax::split_call(cx.tree, call).0))
        }
        _ => format!("`{}` is null here, so it", cx.quote_code(object)),
    };
    let label = match flows[0].origin {
        Origin::EndOfFunction(_) => "this function has no `return` with a value",
        _ => "the null comes from here",
    };
    let fix = build_parenthesis_fix(cx, id, object);
    cx.report_with_flow(cx.span(id), format!("{cause} has no `{}`", cx.name(id)), &flows[0], label)
        .cap_severity(severity)
        .set_fix(fix);
}

/// Turns the statement `call(argument).member(..)` into `call(argument.member(..))`, if the argument has that method.
fn build_parenthesis_fix(cx: &Context, member: ExprId, call: ExprId) -> Option<Fix> {
    let ExprKind::Member { name, .. } = cx.kind(member) else { return None };
    let (_, &[argument]) = syntax::split_call(cx.tree, call) else { return None };
    let whole =
        cx.parent_expr(member).filter(|&parent| syntax::split_call(cx.tree, parent).0 == member).unwrap_or(member);
    let (flags, span) = (cx.type_flags(argument), cx.span(argument));
    let is_applicable = flags.is_known()
        && super::unchecked_result::has_method(cx.model, flags, name)
        && cx.is_expression_statement(whole)
        && !matches!(cx.kind(whole), ExprKind::Call { parenthesized: false, .. });
    // An operation keeps its parentheses, and the call gets a new pair.
    let first = match cx.kind(argument).precedence() {
        u16::MAX => Edit::delete(Span::new(span.end, cx.span(call).end)),
        _ => Edit::insert(span.start, "("),
    };
    let edits = [first, Edit::insert(cx.span(whole).end, ")")];
    is_applicable
        .then(|| Fix::new(Applicability::Unsafe, format!("Apply `{}` to the argument", cx.name(member)), edits))
}

/// `None` if the flow leaves room for other values, which other code supplies.
fn get_max_severity(cx: &Context, flow: &Flow) -> Option<Severity> {
    let mut severity = Severity::Error;
    for &(file, step) in &flow.steps {
        match step {
            // A test has excluded every other value.
            Step::Test(subject) if cx.model.for_file(file).type_of(subject).flags() != TypeFlags::NULL => {
                return Some(severity);
            }
            Step::Argument(_) | Step::Store(_) => return None,
            Step::Result(_) => severity = Severity::Warning,
            Step::Read(_) | Step::Test(_) | Step::Join | Step::Loop => {}
        }
    }
    // An invalid operation is reported where it is.
    let is_operation = matches!(flow.origin, Origin::Expression(id) if cx.project.tree(flow.file)[id].kind != ExprKind::Null
        && cx.model.for_file(flow.file).builtin_call(id).is_none_or(|builtin| builtin.success != TypeFlags::NULL));
    (!is_operation).then_some(severity)
}
