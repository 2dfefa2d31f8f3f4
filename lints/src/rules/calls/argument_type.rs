use ghlint_semantic::{Argument, FileId, Flow, Guard, Origin, SemanticModel, Step};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "argument-type",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An argument of a type that the function cannot use.",
    explanation: "A builtin converts nothing: the call returns null or an error string, or raises a runtime error. A \
        string from `params` or `user_input` needs `to_int` to become a number. An argument is also reported if one \
        branch of its function assigns it such a type and no condition tests it, or if it is the null of a failed \
        call.\n\n\
        An argument of a user-defined function is reported at the call, if the function always reads a member that it \
        lacks, or passes it to such a builtin. The function form of a method, as in `host_computer(value)`, is not \
        reported where its result is tested, since authors use that as a test of the type. Nor is the first \
        argument of a function such as `lower`, which returns a value of another type unchanged.",
    invalid_example: "print(get_shell.connect_service(\"10.0.0.2\", \"22\", \"guest\", user_input(\"Password: \", true)))\n",
    valid_example: "print(get_shell.connect_service(\"10.0.0.2\", 22, \"guest\", user_input(\"Password: \", true)))\n",
    checks: &[Check::Builtin(&[], check_builtin_call), Check::Expr(OnExpr::UserFunctionCall, check_user_function_call)],
};

/// The parameter of the builtin `call` that `argument` is for, if a value with the `actual` flags cannot be passed to it.
pub(super) fn find_rejecting_parameter(
    model: &SemanticModel,
    call: ExprId,
    argument: ExprId,
    actual: TypeFlags,
) -> Option<(&'static api::BuiltinFunction, &'static api::ApiParameter)> {
    let builtin = model.builtin_call(call).filter(|builtin| !builtin.tags.contains(Tags::COERCES))?;
    let arguments = syntax::split_call(model.tree, call).1;
    let parameter = builtin.parameters.get(arguments.iter().position(|&other| other == argument)?)?;
    let is_rejected = (builtin.required_arguments..=builtin.parameters.len()).contains(&arguments.len())
        && parameter.flags.is_known()
        && !actual.may_be(get_accepted_flags(parameter));
    let is_tolerated =
        || parameter.name == "self" && (builtin.tags.contains(Tags::ACCEPTS_ANY_RECEIVER) || model.is_tested(call));
    (is_rejected && !is_tolerated()).then_some((builtin, parameter))
}

fn get_accepted_flags(parameter: &api::ApiParameter) -> TypeFlags {
    // A game object is a map, and a map may wrap one.
    let maps = if parameter.flags.intersects(TypeFlags::ANY_MAP) { TypeFlags::MAP } else { TypeFlags::empty() };
    let objects = if parameter.flags.contains(TypeFlags::MAP) { TypeFlags::GAME_OBJECT } else { TypeFlags::empty() };
    parameter.flags.widen_literals() | maps | objects
}

fn check_builtin_call(cx: &mut Context, call: BuiltinCall) {
    for (&argument, parameter) in call.arguments.iter().zip(call.builtin.parameters) {
        let flags = cx.type_flags(argument);
        let rejected = flags - get_accepted_flags(parameter) - TypeFlags::UNKNOWN;
        if rejected.is_empty() || find_rejecting_parameter(cx.model, call.id, argument, rejected).is_none() {
            continue;
        }
        let is_total = (flags - TypeFlags::NULL).is(rejected);
        let found = match is_total {
            true => find_total_mismatch(cx, argument, flags - TypeFlags::NULL),
            false if flags - TypeFlags::UNKNOWN == TypeFlags::NULL => {
                (parameter.default.is_none() && is_failed_result(cx, argument)).then_some((TypeFlags::NULL, None))
            }
            false => find_partial_mismatch(cx, argument, rejected),
        };
        let Some((actual, flow)) = found else { continue };
        let builtin = call.builtin;
        let advice =
            if builtin.symbol == names::HAS_INDEX { "; to look for a value, test `indexOf(…) != null`" } else { "" };
        let (expected, found) = (parameter.flags.display_with_article(), actual.display_with_article());
        let verb = if is_total || actual == TypeFlags::NULL { "is" } else { "can be" };
        let message =
            format!("`{}` of `{}` must be {expected}, and this {verb} {found}{advice}", parameter.name, builtin.name);
        let fix = build_conversion_fix(cx, argument, actual, parameter.flags).or_else(|| build_index_of_fix(cx, call));
        match flow.filter(|flow| !flow.steps.is_empty()) {
            Some(flow) => cx.report_with_flow(cx.span(argument), message, &flow, "the value comes from here"),
            None => cx.report_at(argument, message),
        }
        .set_fix(fix.filter(|_| is_total));
    }
}

/// The rejected types of an argument, and a flow that supplies them.
type Mismatch = (TypeFlags, Option<Flow>);

/// Describes the mismatch of an `argument` whose `actual` types are all rejected.
fn find_total_mismatch(cx: &Context, argument: ExprId, actual: TypeFlags) -> Option<Mismatch> {
    let flows = cx.model.trace_value(argument, |ty| ty.flags().intersects(actual));
    // The callers that are known may not be all, so a direct call that passes the value is reported instead. A call
    // through a table cannot be, since it runs other functions too.
    let is_passed_directly = |flow: &Flow| {
        let passed = flow.steps.iter().find_map(|&(file, step)| match step {
            Step::Argument(passed) => Some((cx.model.for_file(file), passed)),
            _ => None,
        });
        passed.is_some_and(|(model, passed)| match model.parent(passed) {
            Parent::Expr(call) => model.callee(call).is_some() || cx.has_opaque_type_guard(argument),
            _ => true,
        })
    };
    let is_open = flows.iter().any(is_passed_directly) || flows.is_empty() && cx.model.depends_on_parameter(argument);
    (!is_open).then(|| (actual, flows.into_iter().next()))
}

/// Finds a branch of the same function that assigns `argument` a value which only has `rejected` types.
fn find_partial_mismatch(cx: &Context, argument: ExprId, rejected: TypeFlags) -> Option<Mismatch> {
    // Null and error strings are failures, and the other falsy values are placeholders.
    let failures = TypeFlags::NULL | TypeFlags::ERROR_STRING;
    let selected = rejected - failures - TypeFlags::ALWAYS_FALSY;
    if selected.is_empty() || !cx.type_flags(argument).is_known() {
        return None;
    }
    let flows = cx.model.trace_value(argument, |ty| ty.flags().intersects(selected));
    let is_local =
        |flow: &Flow| flow.steps.iter().all(|(_, step)| matches!(step, Step::Read(_) | Step::Test(_) | Step::Join));
    let mismatch = flows.into_iter().filter(|flow| !flow.is_correlated && is_local(flow)).find_map(|flow| {
        let Origin::Expression(origin) = flow.origin else { return None };
        let actual = cx.type_flags(origin) - failures;
        actual.is(rejected).then_some((actual, Some(flow)))
    });
    mismatch.filter(|_| cx.iter_guard_reads(argument).next().is_none() && !cx.has_opaque_type_guard(argument))
}

/// Whether the falsy `value` is the result of a builtin that returns an object on success, and so is its failure.
fn is_failed_result(cx: &Context, value: ExprId) -> bool {
    let is_falsy_test = |guard: Guard| !guard.is_positive && cx.model.has_same_value(guard.condition, value);
    cx.source_builtin(value).is_some_and(|builtin| builtin.success.is(TypeFlags::GAME_OBJECT))
        && (cx.type_flags(value).is_known() || cx.iter_nearest_guards(value).any(is_falsy_test))
}

fn check_user_function_call(cx: &mut Context, call: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(call) else { return };
    let model = cx.model;
    for (index, argument) in model.iter_arguments(call, file, function) {
        let Argument::Positional(argument) = argument else { continue };
        let actual = cx.type_flags(argument) - TypeFlags::NULL;
        if !actual.is_known()
            || actual.intersects(TypeFlags::MAP | TypeFlags::FUNCTION)
            || model.is_parameter_read(argument)
        {
            continue;
        }
        let mut uses = model.find_required_uses(file, function, index).iter().copied();
        if let Some((use_file, span, problem, expected)) =
            uses.find_map(|(file, read)| find_failing_use(cx, file, read, actual))
        {
            let tree = cx.project.tree(file);
            let (callee, parameter) =
                (cx.name(syntax::split_call(cx.tree, call).0), tree.text(tree[function].parameters[index].span));
            let message = format!("`{parameter}` of `{callee}` is {} here, {problem}", actual.display_with_article());
            let fix = build_conversion_fix(cx, argument, actual, expected);
            cx.report_at(argument, message).add_related(use_file, span, "used here").set_fix(fix);
            return;
        }
    }
}

/// Whether no known value of `read` has the `member` called `name`.
fn is_missing_for_all_callers(
    model: &ghlint_semantic::SemanticModel,
    read: ExprId,
    member: ExprId,
    name: Symbol,
) -> bool {
    let known = model.type_of(read).flags() - TypeFlags::UNKNOWN - TypeFlags::ALWAYS_FALSY - TypeFlags::ONE;
    match model.resolution(member) {
        Resolution::AssumedBuiltin(_) => {
            !known.is_empty() && !known.contains(TypeFlags::MAP) && !api::has_method(known, name)
        }
        resolution => resolution == Resolution::Undefined,
    }
}

/// Describes why the use of a parameter at `read` fails for a value with the `actual` flags, and which flags it needs.
fn find_failing_use(
    cx: &Context,
    file: FileId,
    read: ExprId,
    actual: TypeFlags,
) -> Option<(FileId, Span, String, TypeFlags)> {
    let model = cx.model.for_file(file);
    let Parent::Expr(parent) = model.parent(read) else { return None };
    let span = model.tree.name_span(parent);
    match model.tree[parent].kind {
        // A member that no caller's argument has is reported in the function.
        ExprKind::Member { name, .. } if !is_missing_for_all_callers(model, read, parent, name) => {
            let name_index = cx.project.name_index();
            let has_member = api::has_method(actual, name)
                || name_index.extends_prototype(actual, name)
                || name_index.exposes_prototype() && !name_index.files_defining_member(name).is_empty()
                || matches!(name, names::CLASS_ID | names::ISA);
            let is_missing = !has_member && !model.is_assignment_target(parent) && cx.is_program_complete();
            is_missing.then(|| (file, span, format!("which has no `{}`", model.tree.text(span)), TypeFlags::UNKNOWN))
        }
        _ => {
            let (builtin, parameter) = find_rejecting_parameter(model, parent, read, actual)?;
            let problem =
                format!("and goes to `{}`, which needs {}", builtin.name, parameter.flags.display_with_article());
            Some((file, model.tree[read].span, problem, parameter.flags))
        }
    }
}

/// Converts `argument` from a string to a number, or the other way, or from a file to its path.
fn build_conversion_fix(cx: &Context, argument: ExprId, actual: TypeFlags, expected: TypeFlags) -> Option<Fix> {
    let code = cx.text(argument);
    let receiver = if cx.kind(argument).precedence() == u16::MAX { code.to_owned() } else { format!("({code})") };
    let converted = match cx.tree.string_literal(argument) {
        Some(digits) if expected.is(TypeFlags::NUMBER) => digits.parse::<u32>().ok()?.to_string(),
        _ if actual.is(TypeFlags::STRING) && expected.is(TypeFlags::NUMBER) => format!("{receiver}.to_int"),
        // A literal may as well be meant as a character code, or for another parameter.
        _ if actual.is(TypeFlags::NUMBER)
            && expected.is(TypeFlags::STRING)
            && !cx.is_literal(argument)
            && cx.is_builtin_visible("str", argument) =>
        {
            format!("str({code})")
        }
        _ if actual.is(TypeFlags::FILE) && expected.is(TypeFlags::STRING) => format!("{receiver}.path"),
        _ if actual.is(TypeFlags::NET_SESSION) && expected.is(TypeFlags::META_LIB) => format!("{receiver}.dump_lib"),
        _ => return None,
    };
    Some(Fix::new(
        Applicability::Unsafe,
        format!("Pass {}", expected.display_with_article()),
        [Edit::replace(cx.span(argument), converted)],
    ))
}

/// Replaces `list.hasIndex(value)` with a search for the value.
fn build_index_of_fix(cx: &Context, call: BuiltinCall) -> Option<Fix> {
    let is_method = call.builtin.symbol == names::HAS_INDEX
        && matches!(cx.kind(call.id), ExprKind::Call { parenthesized: true, .. });
    let needs_parentheses = cx.model.parent(call.id) == cx.parent(call.id)
        && cx.parent_expr(call.id).is_some_and(|parent| cx.kind(parent).precedence() >= BinaryOp::Isa.precedence());
    let (open, close) = if needs_parentheses { ("(", ")") } else { ("", "") };
    let edits = [
        Edit::insert(cx.span(call.id).start, open),
        Edit::replace(cx.tree.name_span(call.callee), "indexOf"),
        Edit::insert(cx.span(call.id).end, format!(" != null{close}")),
    ];
    let edits = edits.into_iter().filter(|edit| !edit.text.is_empty());
    (is_method && !call.builtin.is_global()).then(|| Fix::new(Applicability::Unsafe, "Search with `indexOf`", edits))
}
