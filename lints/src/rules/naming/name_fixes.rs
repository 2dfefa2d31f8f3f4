//! Repairs of a read of an undefined name.

use super::candidates;
use crate::rules::prelude::*;
use ghlint_semantic::{FileId, Variable, VisibleSymbol};

/// A suggestion of at most this length is too likely to be a coincidence to prove a typo.
pub(super) const MAX_COINCIDENTAL_MATCH_LENGTH: usize = 3;

/// Prefixes `read` with `self.`, if it is in a method whose receiver has a member of that name.
pub(in crate::rules) fn find_self_path(cx: &Context, read: ExprId) -> Option<String> {
    let (model, scope, name) = (cx.model, cx.scope(read), syntax::as_name(cx.tree, read)?);
    let owner = syntax::as_member_access(cx.tree, cx.index[scope].target?)?;
    let maps = [model.type_of(owner.object), model.value_type(model.use_def.parameter_value(scope, 0))];
    let has_member = maps
        .into_iter()
        .flat_map(|ty| model.list_maps_with_ancestors(ty))
        .any(|map| model.own_member_type(map, name).is_some());
    // In `self.name = name`, the parameter is missing instead.
    let is_stored_in_member =
        cx.get_assignment_target(read).is_some_and(|target| syntax::get_last_name(cx.tree, target) == Some(name));
    (has_member && owner.name != name && !is_stored_in_member).then(|| format!("self.{}", cx.text(read)))
}

/// Prefixes `read` with the only global map that has a method of that name, if it takes the arguments.
fn find_method_path(cx: &Context, read: ExprId) -> Option<String> {
    let name = syntax::as_name(cx.tree, read)?;
    let argument_count = super::unknown_member::get_arguments(cx, read).len();
    let mut definitions = cx.model.iter_member_definitions(name);
    let (file, definition) = definitions.next().filter(|_| definitions.next().is_none())?;
    let (tree, index) = (cx.project.tree(file), cx.project.semantic_index(file));
    let ExprKind::Function(function) = tree[definition.value].kind else { return None };
    let owner = syntax::as_member_access(tree, index[ScopeId::from_function(function)].target?)?.object;
    let (owner_name, scope) = (syntax::as_name(tree, owner)?, cx.scope(read));
    let is_shadowed = [Some(scope), cx.index.outer_scope(scope)]
        .into_iter()
        .flatten()
        .any(|scope| scope != ScopeId::GLOBAL && cx.index.variable(scope, owner_name).is_some());
    let is_defined_first = file != cx.file || scope != ScopeId::GLOBAL || definition.span.start < cx.span(read).start;
    (cx.model.program.contains(file)
        && !cx.project.is_module(file)
        && index.scope_at(definition.span.start) == ScopeId::GLOBAL
        && names::get_prototype_flags(owner_name).is_none()
        && (1..=tree[function].parameters.len()).contains(&argument_count)
        && is_defined_first
        && !is_shadowed)
        .then(|| format!("{}.{}", tree.text(tree[owner].span), cx.text(read)))
}

/// What `read` was meant to be, if its name is no misspelling: a method with its receiver, or another variable.
pub(super) fn infer_replacement(cx: &Context, read: ExprId) -> Option<String> {
    if !cx.consume_search_budget() {
        return None;
    }
    find_method_path(cx, read)
        .or_else(|| candidates::find_intended_variable(cx, &list_reads(cx, read)).map(str::to_owned))
}

/// Makes a global of the only local that has the name of `read`, if its function runs and never reads it.
pub(super) fn build_global_fix(cx: &Context, read: ExprId) -> Option<Fix> {
    let name = syntax::as_name(cx.tree, read).filter(|_| cx.consume_search_budget())?;
    let mut locals = cx.index.variables().filter(|(_, variable)| variable.name == name);
    let (id, variable) = locals.next().filter(|_| locals.next().is_none())?;
    let usage = cx.model.usage(id);
    let is_plain = |definition| super::lost_global_write::find_plain_target(cx, definition).is_some();
    (usage.read_count == 0
        && !usage.is_captured
        && !variable.has_nonlocal_assignment
        && !cx.model.has_unknown_callers(cx.file, variable.scope.function()?)
        && variable.definitions.iter().all(is_plain))
    .then(|| super::lost_global_write::build_scope_fix(cx, variable, "globals"))
}

/// Copies `variable`, which belongs to the function two levels above `read`, into the function between them.
pub(super) fn build_forwarding_fix(cx: &Context, read: ExprId, variable: &Variable) -> Option<Fix> {
    let middle = cx.index.outer_scope(cx.scope(read))?;
    let function = &cx.tree[middle.function()?];
    if cx.index.outer_scope(middle) != Some(variable.scope) || variable.span().start > function.span.start {
        return None;
    }
    let is_function = variable.values().any(|value| cx.type_flags(value).intersects(TypeFlags::FUNCTION));
    let reference = if is_function { "@" } else { "" };
    let (first, name) = (cx.tree.block(function.body).next()?, cx.text(read));
    let line = format!("{name} = {reference}outer.{name}{}", cx.build_line_break(first)?);
    let title = format!("Copy `{name}` into the enclosing function");
    Some(Fix::new(Applicability::Unsafe, title, [Edit::insert(cx.tree[first].span.start, line)]))
}

/// Imports the only one of `definers`, if it is a self-contained library that replaces no global of the file.
///
/// The project does not say where a file is in the game, so for that target the path is that of an existing import.
pub(super) fn build_import_fix(cx: &Context, definers: &[FileId]) -> Option<Fix> {
    let (project, &[library]) = (cx.project, definers) else { return None };
    let mut globals =
        project.semantic_index(library).variables().filter(|(_, variable)| variable.scope == ScopeId::GLOBAL);
    if !project.importers(cx.file).is_empty()
        || cx.model.program.is_incomplete
        || project.is_module(library)
        || project.has_top_level_effects(library)
        || !project.tree(library).imports().is_empty()
        || globals.any(|(_, global)| cx.index.global(global.name).is_some())
    {
        return None;
    }
    let find_absolute_path = || {
        project.importers(library).iter().find_map(|&importer| {
            let tree = project.tree(importer);
            let mut imports = tree.imports().iter().zip(project.import_resolutions(importer));
            imports.find_map(|(import, resolution)| {
                let path = tree.text(import.path);
                (import.kind == ImportKind::Code && resolution.file() == Some(library) && path.starts_with('/'))
                    .then_some(path)
            })
        })
    };
    let path = match project.target(cx.file) {
        Target::Game => find_absolute_path()?.to_owned(),
        Target::Greybel => {
            project.format_relative_path(library, cx.file).filter(|path| !path.contains(['"', '\n', '\r']))?
        }
    };
    let statement = format!("import_code(\"{path}\"){}", text::detect_line_ending(cx.tree.source()));
    Some(Fix::new(Applicability::Unsafe, format!("Import `{path}`"), [Edit::insert(0, statement)]))
}

/// The reads of the unresolved name of `read` in its scope, in source order.
pub(super) fn list_reads(cx: &Context, read: ExprId) -> Vec<ExprId> {
    let is_same_name = |&other: &ExprId| cx.kind(other) == cx.kind(read) && cx.scope(other) == cx.scope(read);
    let mut reads: Vec<_> = cx.unresolved.iter().copied().filter(is_same_name).collect();
    reads.sort_by_key(|&read| cx.span(read).start);
    reads
}

/// Writes `name` for `read` and for the other reads of its undefined name in its scope.
pub(super) fn build_rename_fix(cx: &Context, read: ExprId, name: &str, applicability: Applicability) -> Fix {
    let edits = list_reads(cx, read).into_iter().map(|read| Edit::replace(cx.span(read), name));
    Fix::new(applicability, format!("Write `{name}`"), edits)
}

/// Whether `name` is no variable of the scope of `read` that is first assigned only after it.
pub(super) fn is_assigned_before(cx: &Context, read: ExprId, name: &str) -> bool {
    let variable = cx.index.variable(cx.scope(read), Symbol::from_name(name));
    let statement = cx.model.find_statement(read);
    variable
        .zip(statement)
        .is_none_or(|(variable, statement)| cx.index[variable].span().start < cx.tree[statement].span.start)
}

/// Whether `suggestion` differs from `read` only in letter case, and no other name in scope does.
pub(super) fn is_only_case_variant(cx: &Context, read: ExprId, suggestion: &str) -> bool {
    let name = cx.text(read);
    let iter_variants = || {
        cx.model.iter_symbols_in_scope(cx.span(read).start).filter(|symbol| symbol.name().eq_ignore_ascii_case(name))
    };
    // A class and its instance often differ in the case of the first letter, and either may be what is missing.
    let may_be_class_or_instance = |symbol| {
        matches!(symbol, VisibleSymbol::Variable { file, variable, .. }
            if name.chars().next() != suggestion.chars().next() && cx.model.variable_type(file, variable).flags().may_be(TypeFlags::MAP))
    };
    name.eq_ignore_ascii_case(suggestion)
        && !cx.has_syntax_errors()
        && iter_variants().all(|symbol| symbol.name() == suggestion && !may_be_class_or_instance(symbol))
}
