//! Tests of whether a variable exists, such as `globals.hasIndex("name")`.

use rustc_hash::FxHashSet;

use crate::rules::prelude::*;

/// The key that `id` looks up in `globals`, `locals` or `outer`, with `hasIndex` or `indexes.indexOf`.
fn as_probed_key(cx: &Context, id: ExprId) -> Option<ExprId> {
    const INDEXES: Symbol = Symbol::from_name("indexes");
    const INDEX_OF: Symbol = Symbol::from_name("indexOf");
    let (callee, arguments) = syntax::split_call(cx.tree, id);
    let (map, key) = match (cx.kind(callee), arguments) {
        (ExprKind::Member { object, name: names::HAS_INDEX, .. }, &[key])
        | (ExprKind::Name(names::HAS_INDEX), &[object, key]) => (object, key),
        (ExprKind::Member { object, name: INDEX_OF, .. }, &[key])
            if let ExprKind::Member { object, name: INDEXES, .. } = cx.kind(syntax::split_call(cx.tree, object).0) =>
        {
            (object, key)
        }
        _ => return None,
    };
    let map = syntax::as_name(cx.tree, syntax::skip_reference(cx.tree, cx.resolve_constant(map)))?;
    cx.index.resolve_scope_map(map, ScopeId::GLOBAL).map(|_| key)
}

fn as_probed_name<'a>(cx: &Context<'a>, id: ExprId) -> Option<&'a str> {
    cx.tree.string_literal(as_probed_key(cx, id)?)
}

/// The names that the file looks up, directly or through a function that looks up its parameter.
fn collect_probed_names<'a>(cx: &Context<'a>) -> FxHashSet<&'a str> {
    let iter_calls = || cx.tree.exprs_where(|_, kind| matches!(kind, ExprKind::Call { .. }));
    let (mut probed_names, mut helpers) = (FxHashSet::default(), FxHashSet::default());
    for key in iter_calls().filter_map(|call| as_probed_key(cx, call)) {
        probed_names.extend(cx.tree.string_literal(key));
        helpers.extend(cx.scope(key).function().filter(|_| cx.model.is_parameter_read(key)));
    }
    if !helpers.is_empty() {
        let calls_helper = |&call: &ExprId| matches!(cx.model.callee(call), Some(Callee::Function(file, function)) if file == cx.file && helpers.contains(&function));
        let arguments = iter_calls().filter(calls_helper).flat_map(|call| syntax::split_call(cx.tree, call).1);
        probed_names.extend(arguments.filter_map(|&argument| cx.tree.string_literal(argument)));
    }
    probed_names
}

/// Whether any code of the file tests if the variable `name` exists.
pub(super) fn is_probed(cx: &Context, name: &str) -> bool {
    cx.probed_names.get_or_init(|| collect_probed_names(cx)).contains(name)
}

/// Whether a guard of `read` tests if its variable exists.
pub(super) fn is_guarded_by_probe(cx: &Context, read: ExprId) -> bool {
    let name = cx.text(read);
    is_probed(cx, name)
        && cx.iter_nearest_guards(read).any(|guard| {
            let condition = cx.model.use_def.resolve_alias(cx.tree, guard.condition);
            cx.model.iter_operands(condition).any(|operand| as_probed_name(cx, operand) == Some(name))
        })
}

/// Whether the `locals` that `read` sees are passed on, and the program assigns `name` on some map, which may be that.
pub(super) fn may_be_assigned_through_map(cx: &Context, read: ExprId, name: Symbol) -> bool {
    let (project, program, scope) = (cx.project, &cx.model.program, cx.scope(read));
    let mut scopes = [scope].into_iter().chain(cx.index.outer_scope(scope)).filter(|&scope| scope != ScopeId::GLOBAL);
    let is_local_map_passed = scopes.any(|scope| cx.index[scope].has_escaped);
    is_local_map_passed && project.name_index().files_defining_member(name).iter().any(|&file| program.contains(file))
}
