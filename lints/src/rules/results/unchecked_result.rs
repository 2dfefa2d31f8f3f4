use ghlint_semantic::{Argument, Origin, SemanticModel, Step};

use super::fixes::build_failure_guard_fix;
use super::likelihood::{UncheckedFailure, find_likely_failures, select_unguarded_failure};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unchecked-result",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A value that may be null or an error string, used as an object.",
    explanation: "Builtins report failure through their result, and reading a member of it then raises a runtime \
        error. An error string is truthy, so it needs a test with `typeof`; `ghlint api NAME` tells how a call can \
        fail. The failure is followed through variables, results, members and elements, until a guard excludes it.\n\n\
        Each failure is reported once in a function. It is a warning if there is evidence that it is likely: the call \
        logs in or connects, its path or address is user input, its path is a literal that the script never creates or \
        deletes first, it reads `/etc/passwd` with no test of the permissions, or the author tests the value and \
        continues. Otherwise it is a note, as is a login with literal credentials, a path or an address that an \
        earlier call has looked up, and a loop over an error string that could handle its characters. Nothing is \
        reported for the lookup of a standard path such as `/home`, for a file that the script has just created, for a \
        member or a global that any code tests, where a later condition may exclude the failing branch, or after a \
        test that a function such as `assert` may turn into an exit.\n\n\
        The fix adds a guard that exits, returns or continues. It is unsafe, because the script may need another \
        reaction.",
    invalid_example: "router = get_router(user_input(\"IP: \"))\nprint(router.local_ip)\n",
    valid_example: "router = get_router(user_input(\"IP: \"))\nif not router then exit(\"No router there\")\nprint(router.local_ip)\n",
    checks: &[
        Check::Expr(OnExpr::MemberOfFailure, check_member),
        Check::Expr(OnExpr::UserFunctionCall, check_arguments),
        Check::Stmt(OnStmt::For, check_sequence),
    ],
};

pub(super) fn has_method(model: &SemanticModel, receiver: TypeFlags, name: Symbol) -> bool {
    api::has_method(receiver, name) || model.project.name_index().extends_prototype(receiver, name)
}

/// The failures of a receiver of type `ty` that lack the member `id`.
fn find_failures_without_member(model: &SemanticModel, ty: Type, id: ExprId) -> TypeFlags {
    let ExprKind::Member { name, .. } = model.tree[id].kind else { return TypeFlags::empty() };
    let is_method = |flags| has_method(model, flags, name);
    // A member that success lacks too is reported by `unknown-member`, and a certain failure by `null-member`.
    if model.resolution(id) == Resolution::Undefined || ty.is(TypeFlags::NULL | TypeFlags::ERROR_STRING) {
        return TypeFlags::empty();
    }
    // A falsy value of unknown type may be an empty string, list or map.
    let may_be_empty = !ty.flags().is_known()
        && (ty.flags() - TypeFlags::UNKNOWN).is(TypeFlags::NULL)
        && is_method(TypeFlags::HAS_LENGTH);
    let null = if may_be_empty { TypeFlags::NULL } else { TypeFlags::empty() };
    ty.unchecked_failures()
        - null
        - if is_method(TypeFlags::STRING) { TypeFlags::ERROR_STRING } else { TypeFlags::empty() }
}

fn check_member(cx: &mut Context, id: ExprId) {
    let ExprKind::Member { object, .. } = cx.kind(id) else { return };
    let failures = find_failures_without_member(cx.model, cx.model.type_of(object), id);
    if let Some(failure) = find_new_failure(cx, object, failures) {
        report(cx, cx.tree.name_span(id), object, &failure, &format!("which has no `{}`", cx.name(id)));
    }
}

fn check_arguments(cx: &mut Context, call: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(call) else { return };
    let model = cx.model;
    for (index, argument) in model.iter_arguments(call, file, function) {
        let Argument::Positional(argument) = argument else { continue };
        let ty = model.type_of(argument);
        if ty.unchecked_failures().is_empty() {
            continue;
        }
        let required = model.find_required_uses(file, function, index).iter().copied().find_map(|(file, read)| {
            let callee = model.for_file(file);
            let Parent::Expr(member) = callee.parent(read) else { return None };
            Some((callee, member, find_failures_without_member(callee, ty, member)))
                .filter(|(.., failures)| !failures.is_empty())
        });
        if let Some((callee, member, failures)) = required
            && let Some(failure) = find_new_failure(cx, argument, failures)
        {
            let member_span = callee.tree.name_span(member);
            let callee_name = cx.name(syntax::split_call(cx.tree, call).0);
            let consequence = format!("which has no `{}` for `{callee_name}` to read", callee.tree.text(member_span));
            report(cx, cx.span(argument), argument, &failure, &consequence).add_related(
                callee.file,
                member_span,
                "read here",
            );
        }
    }
}

fn check_sequence(cx: &mut Context, id: StmtId) {
    let StmtKind::For { variable, sequence, .. } = cx.tree[id].kind else { return };
    if cx.type_flags(sequence).contains(TypeFlags::LIST | TypeFlags::ERROR_STRING)
        && let Some(failure) = find_new_failure(cx, sequence, TypeFlags::ERROR_STRING)
    {
        let uses = cx.model.iter_reads(variable).filter_map(|read| Some((read, cx.parent_expr(read)?)));
        let object_uses = uses.filter(|&(read, parent)| {
            let needs_object = match cx.kind(parent) {
                ExprKind::Member { name, .. } => !has_method(cx.model, TypeFlags::STRING, name),
                ExprKind::Call { .. } => cx.model.builtin_call(parent).is_none(),
                _ => false,
            };
            let is_length_test = |test| {
                matches!(
                    cx.parent_expr(test).map(|parent| cx.kind(parent)),
                    Some(ExprKind::Member { name: names::LEN, .. })
                )
            };
            needs_object && !cx.has_type_guard(read) && !cx.iter_guard_reads(read).any(is_length_test)
        });
        let (file, first_use) = (cx.file, object_uses.last().map(|(_, parent)| cx.span(parent)));
        let violation = report(cx, cx.span(sequence), sequence, &failure, "whose characters this loop would yield");
        match first_use {
            Some(span) => violation.add_related(file, span, "this would get a character"),
            None => violation.cap_severity(Severity::Note),
        };
    }
}

/// Returns the likeliest of the `failures` of `value`, unless the scope already has a finding on it.
fn find_new_failure(cx: &mut Context, value: ExprId, failures: TypeFlags) -> Option<UncheckedFailure> {
    if failures.is_empty() {
        return None;
    }
    // The origins depend only on the SSA value, or on the expression where that has none.
    let (scope, value_number) = (cx.scope(value), cx.model.value_number(value));
    let unlikely_key = (scope, value_number, cx.model.use_def.value_id(value), failures);
    if cx.is_seen((scope, value_number)) || cx.is_seen(unlikely_key) {
        return None;
    }
    let candidates = find_likely_failures(cx, value, failures);
    if candidates.is_empty() {
        cx.mark_seen(unlikely_key);
    }
    let failure = select_unguarded_failure(cx, value, candidates).filter(|_| !cx.is_excluded_by_guards(value))?;
    // A test that cannot detect the failure is reported where it is.
    let has_wrong_test = failure.flow.steps.iter().any(|&(file, step)| match step {
        Step::Test(subject) if file == cx.file => {
            super::truthy_error::is_truthy_on_failure(cx, subject)
                || cx.parent_expr(subject).is_some_and(|comparison| super::is_wrong_failure_check(cx, comparison))
        }
        _ => false,
    });
    cx.mark_seen((scope, value_number));
    let origin = match failure.flow.origin {
        Origin::Expression(id) | Origin::Test(id) => Some(cx.model.for_file(failure.flow.file).value_number(id)),
        _ => None,
    };
    // A stored failure has one cause for all the functions that read it.
    let is_stored = failure.flow.steps.iter().any(|(_, step)| matches!(step, Step::Store(_)));
    let key_scope = if is_stored { ScopeId::GLOBAL } else { scope };
    let is_new = origin.is_none_or(|origin| cx.mark_seen((key_scope, failure.flow.file, origin)));
    (is_new && (is_stored || !has_wrong_test)).then_some(failure)
}

fn report<'c>(
    cx: &'c mut Context,
    span: Span,
    value: ExprId,
    failure: &UncheckedFailure,
    consequence: &str,
) -> &'c mut Violation {
    let UncheckedFailure { flow, severity, flags } = failure;
    let returning_call = flow.steps.iter().find_map(|&(file, step)| match step {
        Step::Result(call) => Some((file, call)),
        _ => None,
    });
    let origin_call = match flow.origin {
        Origin::Expression(call) if cx.model.for_file(flow.file).may_call(call) => Some((flow.file, call)),
        _ => None,
    };
    let callee = returning_call.or(origin_call).map(|(file, call)| {
        let tree = cx.project.tree(file);
        tree.text(tree.name_span(syntax::split_call(tree, call).0))
    });
    let cause =
        callee.map_or_else(|| format!("`{}` can be", cx.quote_code(value)), |name| format!("`{name}` can return"));
    let subject = callee.unwrap_or(cx.name(value));
    let subject = if subject.chars().all(is_name_character) { subject } else { "lookup" };
    // Against an unlikely failure a guard is dead code, and a placeholder needs its assignment instead.
    let needs_guard = *severity > Severity::Note && callee.is_some();
    let fix = needs_guard.then(|| build_failure_guard_fix(cx, value, *flags, subject)).flatten();
    let is_tested = flow.steps.iter().any(|(_, step)| matches!(step, Step::Test(_)));
    let missing_check = match (is_tested, cx.model.find_excluded_failures(value).contains(*flags)) {
        (true, _) => "the check lets that through",
        (false, true) => "nothing checks for that first",
        (false, false) => "nothing checks for that",
    };
    let advice = if flags.contains(TypeFlags::ERROR_STRING) { "; test it with `typeof`" } else { "" };
    let message = format!("{cause} {}, {consequence}, and {missing_check}{advice}", flags.display_with_article());
    let origin_label = match flow.origin {
        _ if origin_call.is_some() => "this call can fail",
        Origin::Test(_) => "this test expects null, and its branch continues",
        Origin::EmptyReturn(_) => "this returns null",
        Origin::EndOfFunction(_) => "this function can end with no `return`",
        _ => "the null comes from here",
    };
    cx.report_with_flow(span, message, flow, origin_label).cap_severity(*severity).set_fix(fix)
}
