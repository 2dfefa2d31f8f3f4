use super::probes::is_probed;
use super::{candidates, initialization, name_fixes};
use crate::rules::prelude::*;
use ghlint_semantic::use_def::{ValueId, ValueKind};
use ghlint_semantic::{FileId, VariableId};

pub static RULE: Rule = Rule {
    name: "used-before-assignment",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A variable that is read before it is assigned.",
    explanation: "Nothing is hoisted: a name, a function's included, exists only once its assignment has run. Move \
        the assignment up, or give the variable an initial value. The same holds in the first iteration of a loop, \
        and for a global that a function reads when it is called before the assignment. It is a note behind a \
        condition that cannot hold.\n\n\
        The fix moves a function up, gives a sum or a tested variable its initial value, or corrects a misspelling.",
    invalid_example: "usage\nusage = function\n    print(\"scan IP\")\nend function\n",
    valid_example: "usage = function\n    print(\"scan IP\")\nend function\nusage\n",
    checks: &[Check::File(check), Check::File(check_loops), Check::Expr(OnExpr::UserFunctionCall, check_call)],
};

/// How many calls deep a read of a global is searched for.
const MAX_CALL_DEPTH: u32 = 4;
const MAX_READ_COUNT: usize = 32;

fn check(cx: &mut Context) {
    for id in cx.unresolved.clone() {
        let Resolution::Unbound(variable_id) = cx.model.resolution(id) else { continue };
        let (variable, name) = (&cx.index[variable_id], cx.text(id));
        let is_defined_elsewhere =
            cx.project.name_index().files_defining_global(variable.name).iter().any(|&file| file != cx.file);
        let is_excluded = cx.is_excluded_by_guards(id);
        if is_mistyped_assignment(cx, id)
            || cx.is_seen(variable_id)
            || !(if is_excluded { cx.mark_seen((variable_id, is_excluded)) } else { cx.mark_seen(variable_id) })
            || !cx.is_program_complete()
            || is_probed(cx, name)
        {
            continue;
        }
        let is_function = variable.values().any(|value| matches!(cx.kind(value), ExprKind::Function(_)));
        if !is_defined_elsewhere
            || !may_be_bound_elsewhere(cx, variable_id)
            || is_function && variable.scope == ScopeId::GLOBAL
        {
            let fix = initialization::build_move_fix(cx, variable, id)
                .or_else(|| initialization::build_accumulator_fix(cx, variable, id))
                .or_else(|| build_spelling_fix(cx, id));
            let violation = cx.report_with_related(
                cx.span(id),
                format!("`{name}` is read before it is assigned"),
                variable.span(),
                "first assigned here",
            );
            violation.set_fix(fix).downgrade_to_note_if(is_excluded).cap_severity(if is_defined_elsewhere {
                Severity::Warning
            } else {
                Severity::Error
            });
        }
    }
}

/// Writes the assigned local of which `read` is a misspelling. A singular and its plural are different variables.
fn build_spelling_fix(cx: &Context, read: ExprId) -> Option<Fix> {
    let (name, candidates) = (cx.text(read), candidates::list_candidates(cx, read));
    let suggestion = cx.find_best_match(name, candidates.iter().map(|candidate| candidate.name))?;
    (suggestion.len() > name_fixes::MAX_COINCIDENTAL_MATCH_LENGTH
        && suggestion.trim_end_matches('s') != name.trim_end_matches('s'))
    .then(|| name_fixes::build_rename_fix(cx, read, suggestion, Applicability::Unsafe))
}

/// Whether `id` starts a statement such as `id == 1`, which `comparison-as-statement` reports.
fn is_mistyped_assignment(cx: &Context, id: ExprId) -> bool {
    cx.parent_expr(id).is_some_and(|parent| {
        cx.is_expression_statement(parent)
            && cx.as_binary(parent).is_some_and(|(op, left, _)| op == BinaryOp::Equal && left == id)
    })
}

/// Whether a read of `id` may succeed although its own scope has not assigned it.
pub(super) fn may_be_bound_elsewhere(cx: &Context, id: VariableId) -> bool {
    let (index, variable, program) = (cx.index, &cx.index[id], &cx.model.program);
    let (name, scope) = (variable.name, variable.scope);
    let scopes = || [scope].into_iter().chain(index.outer_scope(scope));
    // A file that is not evidently part of one program may be pasted after any other file.
    let may_define = |&file: &FileId| {
        (file != cx.file || scope != ScopeId::GLOBAL) && (program.contains(file) || !cx.is_entry_program())
    };
    let may_alter_flow = |error: &SyntaxError| {
        !error.is_greybel && (error.kind == SyntaxErrorKind::MissingEnd || index.scope_at(error.span.start) == scope)
    };
    variable.has_nonlocal_assignment
        || !cx.is_program_complete()
        || cx.project.name_index().files_defining_global(name).iter().any(may_define)
        || index.outer_scope(scope).is_some_and(|outer| index.variable(outer, name).is_some())
        || scopes().any(|scope| index[scope].has_dynamic_bindings || index[scope].has_escaped)
        || program.exposes_globals && !cx.project.name_index().files_defining_member(name).is_empty()
        || api::find_global(name).is_some()
        || cx.project.is_extra_global(name)
        || names::PREDEFINED.contains(&cx.tree.text(variable.span()))
        || names::is_loop_counter(cx.tree.text(variable.span()))
        || index.appears_in_unparsed_code(name)
        || cx.tree.errors().iter().any(may_alter_flow)
        || is_probed(cx, cx.tree.text(variable.span()))
}

/// Whether each assignment that reaches `root` runs only after a read of the variable, so that none runs first.
pub(super) fn is_never_bound(cx: &Context, root: ValueId) -> bool {
    let (model, use_def) = (cx.model, &cx.model.use_def);
    let Some(values) = model.list_reaching_values(root) else { return false };
    let reads: Vec<_> = values.iter().flat_map(|&value| use_def.iter_uses(value)).take(MAX_READ_COUNT).collect();
    values.iter().all(|&value| match use_def.value(value).kind {
        ValueKind::Assignment { target, source, .. } => {
            let last = source.unwrap_or(target);
            reads.iter().any(|&read| read == last || model.dominates(read, last))
        }
        ValueKind::Parameter(_) => false,
        _ => true,
    })
}

/// Reports a read in a loop that only a later part of the loop assigns.
fn check_loops(cx: &mut Context) {
    let use_def = &*cx.model.use_def;
    for (id, value) in use_def.iter_values().filter(|(_, value)| value.may_be_unbound) {
        if matches!(value.kind, ValueKind::LoopPhi { .. })
            && let Some(variable) = use_def.place(id).local
            && let Some(read) = use_def.iter_uses(id).last()
            && !may_be_bound_elsewhere(cx, variable)
            && is_never_bound(cx, id)
            && cx.mark_seen(variable)
        {
            let message = format!("`{}` is read before the loop first assigns it", cx.name(read));
            let (variable, is_excluded) = (&cx.index[variable], cx.is_excluded_by_guards(read));
            let fix = initialization::build_accumulator_fix(cx, variable, read)
                .or_else(|| initialization::build_null_fix(cx, variable, read));
            cx.report_with_related(cx.span(read), message, variable.span(), "first assigned here")
                .set_fix(fix)
                .downgrade_to_note_if(is_excluded);
        }
    }
}

/// A read, in a function, of a global that the top level has not assigned yet.
struct EarlyRead {
    file: FileId,
    span: Span,
    variable: VariableId,
    is_unconditional: bool,
}

/// Reports a top-level call of a function that reads a global which is assigned only after the call.
fn check_call(cx: &mut Context, call: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(call) else { return };
    if cx.scope(call) != ScopeId::GLOBAL || cx.is_seen((file, function)) || !cx.model.is_reachable(call) {
        return;
    }
    let Some(statement) = cx.model.find_statement(call) else { return };
    // An earlier iteration of an enclosing loop may have run any assignment in it.
    let outermost =
        std::iter::successors(cx.model.find_enclosing_loop(statement), |&id| cx.model.find_enclosing_loop(id)).last();
    let first_later_offset = outermost.map_or(cx.tree[statement].span.start, |id| cx.tree[id].span.end);
    let Some(read) = find_early_read(cx, (file, function), first_later_offset, 0) else { return };
    let (definition, own_file) = (cx.index[read.variable].span(), cx.file);
    let message = format!("this call reads `{}`, which is assigned only later", cx.tree.text(definition));
    let is_certain = read.is_unconditional && cx.is_entry_program();
    cx.report_at(call, message)
        .add_related(read.file, read.span, "read here")
        .add_related(own_file, definition, "first assigned here")
        .cap_severity(if is_certain { Severity::Error } else { Severity::Warning });
}

/// Searches `function` and its callees. Each is searched once, because a later call sees more globals.
fn find_early_read(
    cx: &mut Context,
    (file, function): (FileId, FunctionId),
    first_later_offset: u32,
    depth: u32,
) -> Option<EarlyRead> {
    if depth == MAX_CALL_DEPTH || !cx.mark_seen((file, function)) {
        return None;
    }
    let model = cx.model.for_file(file);
    let (tree, scope) = (model.tree, ScopeId::from_function(function));
    let body = model.index[scope].body_span;
    // A condition on a parameter or on shared state may be what postpones the read.
    let is_state = |id| {
        matches!(model.resolution(id), Resolution::Variable(..) | Resolution::Member | Resolution::Unknown)
            && matches!(tree[id].kind, ExprKind::Name(_) | ExprKind::Member { .. })
            && (model.use_def.find_assigned_source(id)).is_none_or(|source| model.builtin_call(source).is_none())
    };
    let is_required = |id: ExprId| {
        model.index.scope_at(tree[id].span.start) == scope
            && model.is_reachable(id)
            && model.find_statement(id).is_some_and(|statement| {
                model.find_enclosing_loop(statement).is_none_or(|id| matches!(tree[id].kind, StmtKind::While { .. }))
            })
            && !model.iter_guards(id).any(|guard| model.iter_operands(guard.condition).any(is_state))
    };
    let first = tree.exprs().partition_point(|expr| expr.span.end <= body.start) as u32;
    for id in (first..tree.exprs().len() as u32).map(ExprId).take_while(|&id| tree[id].span.end <= body.end) {
        if let Resolution::Variable(defining_file, variable) = model.resolution(id)
            && defining_file == cx.file
            && cx.index[variable].scope == ScopeId::GLOBAL
            && cx.index[variable].span().start >= first_later_offset
            && is_required(id)
            && !may_be_bound_elsewhere(cx, variable)
            && cx.mark_seen(variable)
        {
            return Some(EarlyRead {
                file,
                span: tree[id].span,
                variable,
                is_unconditional: model.is_unconditional(id),
            });
        }
        if let Some(Callee::Function(callee_file, callee)) = model.callee(id)
            && !cx.is_seen((callee_file, callee))
            && is_required(id)
            && let Some(read) = find_early_read(cx, (callee_file, callee), first_later_offset, depth + 1)
        {
            return Some(EarlyRead { is_unconditional: read.is_unconditional && model.is_unconditional(id), ..read });
        }
    }
    None
}
