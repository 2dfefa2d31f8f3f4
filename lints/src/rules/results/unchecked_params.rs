use crate::rules::prelude::*;
use crate::rules::values::lengths;
use ghlint_semantic::{Argument, FileId};

pub static RULE: Rule = Rule {
    name: "unchecked-params",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`params[n]` with no check that there are enough arguments.",
    explanation: "Run with too few arguments, the script fails with an index error instead of printing its usage. It \
        is reported once per file, also where `params` is passed to a function that indexes it. It is a note in a \
        script that uses `get_custom_object` and launches nothing, since another script launches it and supplies the \
        arguments.",
    invalid_example: "print(whois(params[0]))\n",
    valid_example: "if params.len != 1 then exit(\"Usage: who IP\")\nprint(whois(params[0]))\n",
    checks: &[Check::File(check)],
};

/// A subscript that fails if `params` has only `minimum` elements.
struct UncheckedRead {
    /// The subscript, or the argument that passes `params` to the function which contains it.
    id: ExprId,
    list: ExprId,
    callee_subscript: Option<(FileId, Span)>,
    index: f64,
    minimum: f64,
}

/// The number of reads of `params` that are checked, in the file and in each function that it is passed to.
const MAX_READ_COUNT: usize = 128;

fn check(cx: &mut Context) {
    let reads: Vec<_> = cx.index.params_uses.iter().copied().filter(|&id| cx.is_params(id)).collect();
    if reads.is_empty() || cx.model.program.is_incomplete || cx.index.appears_in_unparsed_code(names::PARAMS) {
        return;
    }
    let tests: Vec<_> =
        reads.iter().map(|&id| (id, cx.scope(id), lengths::estimate_tested_length(cx.model, id))).collect();
    let disabled = std::cell::LazyCell::new(|| cx.model.find_statically_false_ranges());
    let find_unchecked = |&read: &ExprId| {
        let scope = cx.scope(read);
        let unchecked = find_unchecked_subscript(cx, read).or_else(|| find_unchecked_argument(cx, read))?;
        // A test in another scope may run first. So may any earlier test, for a subscript in a callee.
        let may_suffice = |&(test, test_scope, length): &(ExprId, ScopeId, f64)| {
            length > unchecked.index && (test_scope != scope || test < read && unchecked.callee_subscript.is_some())
        };
        let is_enabled = || cx.model.is_reachable(read) && !disabled.iter().any(|range| range.contains(cx.span(read)));
        (!tests.iter().any(may_suffice) && is_enabled()).then_some(unchecked)
    };
    let Some(read) = reads.iter().take(MAX_READ_COUNT).find_map(find_unchecked) else { return };
    if cx.model.program.files().iter().any(|&file| file != cx.file && cx.project.mentions_name(file, names::PARAMS)) {
        return;
    }
    let reason = match read.minimum {
        0.0 => "nothing checks for that".to_owned(),
        minimum => format!("the check requires only {minimum}"),
    };
    let message =
        format!("this needs at least {}, and {reason}; test `params.len` first", format_count(read.index + 1.0));
    let fix = build_guard_fix(cx, &read, &reads);
    let is_launched = cx.project.mentions_name(cx.file, names::GET_CUSTOM_OBJECT) && cx.index.launch_calls.is_empty();
    let violation = cx.report_at(read.id, message).set_fix(fix).downgrade_to_note_if(is_launched);
    if let Some((file, span)) = read.callee_subscript {
        violation.add_related(file, span, "indexed here");
    }
}

fn format_count(argument_count: f64) -> String {
    format!("{argument_count} argument{}", if argument_count == 1.0 { "" } else { "s" })
}

/// The subscript whose list is `read`, and its literal index.
fn as_subscript(model: &ghlint_semantic::SemanticModel, read: ExprId) -> Option<(ExprId, f64)> {
    let Parent::Expr(id) = model.parent(read) else { return None };
    lengths::as_constant_subscript(model.tree, id).map(|(_, index)| (id, index))
}

fn find_unchecked_subscript(cx: &Context, read: ExprId) -> Option<UncheckedRead> {
    let (id, index) = as_subscript(cx.model, read)?;
    let minimum = lengths::find_insufficient_length(cx.model, read, index)?;
    Some(UncheckedRead { id, list: read, callee_subscript: None, index, minimum })
}

fn find_unchecked_argument(cx: &Context, read: ExprId) -> Option<UncheckedRead> {
    let call = cx.parent_expr(read)?;
    let Callee::Function(file, function) = cx.model.callee(call)? else { return None };
    let mut arguments = cx.model.iter_arguments(call, file, function);
    let (position, _) = arguments.find(|&(_, argument)| argument == Argument::Positional(read))?;
    let callee = cx.model.for_file(file);
    let uses: Vec<_> =
        callee.use_def.iter_uses(callee.parameter_value(function, position)).take(MAX_READ_COUNT).collect();
    uses.into_iter().rev().find_map(|list| {
        let (subscript, index) = as_subscript(callee, list)?;
        let minimum = lengths::find_insufficient_length(cx.model, read, index)?
            .max(lengths::find_insufficient_length(callee, list, index)?);
        // Another argument may select the branch, and this call may never take it.
        let reads_list =
            |condition| callee.iter_operands(condition).any(|operand| callee.has_same_value(operand, list));
        let is_required = callee
            .iter_guards(list)
            .all(|guard| reads_list(guard.condition) || !callee.depends_on_parameter(guard.condition));
        let callee_subscript = Some((file, callee.tree[subscript].span));
        is_required.then_some(UncheckedRead { id: read, list: read, callee_subscript, index, minimum })
    })
}

/// Inserts a guard before the statement of `read`, for the highest index that is read before the next branch.
fn build_guard_fix(cx: &Context, read: &UncheckedRead, reads: &[ExprId]) -> Option<Fix> {
    let statement = cx.model.find_statement(read.id)?;
    let is_unconditional = |id| cx.model.is_evaluated_on_entry(statement, id);
    let line_break = cx
        .build_line_break(statement)
        .filter(|_| is_unconditional(read.id) && cx.is_builtin_visible("exit", read.id))?;
    let subscripts = reads.iter().filter(|&&id| is_unconditional(id)).filter_map(|&id| as_subscript(cx.model, id));
    let count = subscripts.map(|(_, index)| index).fold(read.index, f64::max) + 1.0;
    let guard = format!("if params.len < {count} then exit(\"Expected at least {}\"){line_break}", format_count(count));
    let is_satisfiable = cx.model.type_of(read.list).interval.max() >= count;
    is_satisfiable.then(|| {
        Fix::new(
            Applicability::Unsafe,
            "Check `params.len` first",
            [Edit::insert(cx.tree[statement].span.start, guard)],
        )
    })
}
