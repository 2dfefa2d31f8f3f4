use crate::rules::prelude::*;
use ghlint_semantic::{Definition, DefinitionKind, FileId, Variable, VariableId};

pub static RULE: Rule = Rule {
    name: "lost-global-write",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An assignment in a function that creates a local where the global was intended.",
    explanation: "Assigning to a plain name always writes a local variable, which is lost when the function returns. \
        Write `globals.name`, or `outer.name` for a variable of the enclosing function.\n\n\
        A local is reported if nothing reads its value and the outer variable starts as a literal or is read by the \
        function first, or if it increments the outer value. It is a note in an inner function that nothing uses, if \
        the script exits right after it, or if it repeats the initial value before a `return`, in a function that also \
        assigns `globals.name`. A text constant that the function always assigns is not reported if the function also \
        has its own copy of another global of the same file, as a pasted block of constants does.",
    invalid_example: "count = 0\nadd = function\n    count = count + 1\nend function\nadd\nprint(count)\n",
    valid_example: "count = 0\nadd = function\n    globals.count = count + 1\nend function\nadd\nprint(count)\n",
    checks: &[Check::File(check)],
};

/// Returns `globals` or `outer` if the assignments to `variable` were intended for the variable that it shadows.
pub(super) fn find_intended_scope(cx: &Context, id: VariableId, variable: &Variable) -> Option<&'static str> {
    let (index, model, usage) = (cx.index, cx.model, cx.model.usage(id));
    let reads_outer = usage.is_read_before_assignment || usage.may_read_outer;
    if variable.scope == ScopeId::GLOBAL
        || usage.read_count > 0 && !reads_outer
        || variable.has_nonlocal_assignment
        || index[variable.scope].has_escaped
    {
        return None;
    }
    let (scope_map, file, shadowed_id) = find_shadowed_variable(cx, variable)?;
    let targets: Vec<_> =
        variable.definitions.iter().map(|definition| find_plain_target(cx, definition)).collect::<Option<_>>()?;
    let (other, shadowed) = (model.for_file(file), &cx.project.semantic_index(file)[shadowed_id]);
    let own_read_count = if usage.read_count == 0 { 0 } else { usage.unbound_read_count };
    let is_read_elsewhere = match file == cx.file {
        true => model.usage(shadowed_id).read_count > own_read_count,
        false => other.usage(shadowed_id).read_count > 0 || is_read_by_importers(cx, file, shadowed_id, variable.name),
    };
    let is_increment = |value| {
        cx.as_binary(value).is_some_and(|(op, left, right)| {
            matches!(op, BinaryOp::Add | BinaryOp::Subtract)
                && cx.kind(left) == ExprKind::Name(variable.name)
                && cx.kind(right) == ExprKind::Number
        })
    };
    let is_read = |&target: &ExprId| model.use_def.value_id(target).is_some_and(|value| model.is_live(value));
    if usage.read_count > 0 && (usage.is_captured || targets.iter().any(is_read)) {
        let is_shared = is_read_elsewhere || !is_called_once(cx, variable.scope);
        return (usage.is_read_before_assignment && variable.values().any(is_increment) && is_shared)
            .then_some(scope_map);
    }
    // Unused results are often assigned to common names such as `result`, so require evidence of shared state.
    let is_initializer = |value: ExprId| {
        matches!(
            other.tree[value].kind,
            ExprKind::Null
                | ExprKind::Bool(_)
                | ExprKind::Number
                | ExprKind::String
                | ExprKind::List(_)
                | ExprKind::Map(_)
        )
    };
    let is_redundant = |value| match model.callee(value) {
        // The callee has assigned the shadowed variable itself.
        Some(Callee::Function(callee_file, callee)) => {
            callee_file == file
                && shadowed.definitions.iter().any(|definition| other.tree[callee].span.contains(definition.span))
        }
        _ => {
            cx.is_literal(value)
                && shadowed.values().all(|initial| other.tree.text(other.tree[initial].span) == cx.text(value))
        }
    };
    // A list does not reset a map, nor null a text constant: these declare a local that has the same name.
    let is_unrelated = |value| match (cx.kind(value), shadowed.single_value().map(|initial| other.tree[initial].kind)) {
        (ExprKind::List(_), Some(ExprKind::Map(_))) | (ExprKind::Map(_), Some(ExprKind::List(_))) => true,
        (ExprKind::Null, Some(ExprKind::String)) => file != cx.file && model.is_unconditional(value),
        _ => false,
    };
    (reads_outer
        || is_read_elsewhere
            && (shadowed.scope == ScopeId::GLOBAL || shadowed.span() < variable.span())
            && shadowed.values().next().is_some_and(is_initializer)
            && !variable.values().all(|value| is_redundant(value) || is_unrelated(value))
            && !is_pasted_constant(cx, variable, file, shadowed))
    .then_some(scope_map)
}

/// Whether `variable` and the global `shadowed` of `file` are text constants, and the function of `variable`
/// deliberately declares another global of that file again.
fn is_pasted_constant(cx: &Context, variable: &Variable, file: FileId, shadowed: &Variable) -> bool {
    let is_text = |tree: &Tree, value| tree.string_literal(value).is_some_and(|text| !text.is_empty());
    let is_redeclared = |(id, local): (VariableId, &Variable)| {
        let usage = cx.model.usage(id);
        local.scope == variable.scope
            && (usage.read_count > 0 || usage.is_captured)
            && !usage.is_read_before_assignment
            && local.single_value().is_some_and(|value| {
                matches!(cx.kind(value), ExprKind::String | ExprKind::Map(_)) && cx.model.is_unconditional(value)
            })
            && cx.project.semantic_index(file).global(local.name).is_some()
    };
    variable.single_value().is_some_and(|value| is_text(cx.tree, value) && cx.model.is_unconditional(value))
        && shadowed.single_value().is_some_and(|value| is_text(cx.project.tree(file), value))
        && cx.consume_search_budget()
        && cx.index.variables().any(is_redeclared)
}

/// Assigns `variable` as a member of `scope_map`, which is `globals` or `outer`.
pub(super) fn build_scope_fix(cx: &Context, variable: &Variable, scope_map: &str) -> Fix {
    let edits =
        variable.definitions.iter().map(|definition| Edit::insert(definition.span.start, format!("{scope_map}.")));
    Fix::new(Applicability::Unsafe, format!("Write `{scope_map}.{}`", cx.tree.text(variable.span())), edits)
}

/// Whether a file other than `file` may read its global `id`, which is called `name`.
fn is_read_by_importers(cx: &Context, file: FileId, id: VariableId, name: Symbol) -> bool {
    let mut others = cx.model.program.files().iter().filter(|&&other| other != file && other != cx.file);
    let is_read = |(read, _)| cx.model.resolution(read) == Resolution::Variable(file, id);
    others.any(|&other| cx.project.mentions_name(other, name))
        || cx.consume_search_budget() && cx.tree.exprs_with_ids().any(is_read)
}

/// The variable that `variable` shadows, with the map that contains it.
fn find_shadowed_variable(cx: &Context, variable: &Variable) -> Option<(&'static str, FileId, VariableId)> {
    if let Some(outer) = cx.index.outer_scope(variable.scope).and_then(|outer| cx.index.variable(outer, variable.name))
    {
        return Some(("outer", cx.file, outer));
    }
    let files = cx.project.name_index().files_defining_global(variable.name);
    files.iter().filter(|&&file| cx.model.program.contains(file)).find_map(|&file| {
        Some(("globals", file, cx.project.semantic_index(file).variable(ScopeId::GLOBAL, variable.name)?))
    })
}

/// The target of `definition`, if it is an assignment to a bare name.
pub(super) fn find_plain_target(cx: &Context, definition: &Definition) -> Option<ExprId> {
    let is_assignment = matches!(definition.kind, DefinitionKind::Value(_) | DefinitionKind::AugmentedAssignment);
    let name = cx.iter_exprs_in(definition.span).find(|(_, expr)| matches!(expr.kind, ExprKind::Name(_)));
    name.filter(|_| is_assignment).map(|(id, _)| id)
}

/// Whether the only use of the function `scope` is in the scope that defines it, outside any loop.
fn is_called_once(cx: &Context, scope: ScopeId) -> bool {
    let model = cx.model;
    let find_only_use = || {
        let target = cx.index[scope].target?;
        model.same_file_variable(target).filter(|&(variable, _)| model.usage(variable).read_count == 1)?;
        model.find_statement(model.use_def.iter_uses(model.use_def.value_id(target)?).next()?)
    };
    cx.index[scope].parent != ScopeId::GLOBAL
        && find_only_use().is_some_and(|call| model.find_enclosing_loop(call).is_none())
}

/// Whether `scope` is a function that is assigned to a local variable which nothing reads.
fn is_unused_inner_function(cx: &Context, scope: ScopeId) -> bool {
    let variable = cx.index[scope].target.and_then(|target| cx.model.same_file_variable(target));
    variable.is_some_and(|(id, variable)| {
        variable.scope != ScopeId::GLOBAL && !cx.index[variable.scope].has_escaped && cx.model.usage(id).read_count == 0
    })
}

/// Whether the script exits right after `definition`, or it repeats the global's initial value before a `return`.
fn is_harmless(cx: &Context, variable: &Variable, definition: &Definition) -> bool {
    let Some(target) = find_plain_target(cx, definition) else { return false };
    let next = cx.model.find_statement(target).map(|statement| StmtId(cx.tree[statement].next));
    let next =
        next.filter(|&next| (next.0 as usize) < cx.tree.stmts().len() && cx.model.is_evaluated_on_entry(next, target));
    // The function also assigns `globals.name`, so its author knows the difference.
    let body_span = cx.index[variable.scope].body_span;
    let is_assigned_here = |global: &&Variable| global.definitions.iter().any(|other| body_span.contains(other.span));
    match (next.map(|next| cx.tree[next].kind), definition.kind) {
        (Some(StmtKind::Expr(call)), _) => cx.model.type_of(call).is_never(),
        (Some(StmtKind::Return(None)), DefinitionKind::Value(value)) => {
            let initial =
                cx.index.global(variable.name).filter(is_assigned_here).and_then(|global| global.values().next());
            cx.is_literal(value) && initial.is_some_and(|initial| cx.model.has_same_value(initial, value))
        }
        _ => false,
    }
}

fn check(cx: &mut Context) {
    for (id, variable) in cx.index.variables() {
        if let Some(scope_map) = find_intended_scope(cx, id, variable) {
            let name = cx.tree.text(variable.span());
            let fix = build_scope_fix(cx, variable, scope_map);
            let message = format!(
                "this creates a local `{name}`, and the outer variable keeps its value; write `{scope_map}.{name}`"
            );
            let is_harmless = is_unused_inner_function(cx, variable.scope)
                || variable.definitions.iter().all(|definition| is_harmless(cx, variable, definition));
            cx.report(variable.span(), message).set_fix(fix).downgrade_to_note_if(is_harmless);
        }
    }
}
