//! Keys of user-defined maps that are missing for a reason other than their name.

use ghlint_semantic::FileId;
use ghlint_semantic::syntax::MemberAccess;

use crate::rules::prelude::*;

/// Reports `map[pair]`, where `pair` is the variable of a loop over a map.
pub(super) fn check_pair_as_key(cx: &mut Context, id: ExprId) {
    let ExprKind::Index { object, index } = cx.kind(id) else { return };
    let key = cx.model.type_of(index);
    if key.is(TypeFlags::MAP)
        && !cx.model.has_untracked_object(key)
        && cx.model.iter_objects(key).all(|map| cx.model.is_loop_pair(map))
        && cx.mark_seen((cx.scope(id), cx.model.value_number(index)))
    {
        let (pair, map) = (cx.quote_code(index), cx.quote_code(object));
        let edit = Edit::insert(cx.span(index).end, ".key");
        let message =
            format!("`{pair}` is a pair from a loop over a map, and not a key of `{map}`; write `{pair}.key`");
        cx.report_at(index, message)
            .set_fix(Fix::new(Applicability::Unsafe, format!("Write `{pair}.key`"), [edit]))
            .cap_severity(Severity::Warning);
    }
}

/// Reports a member that only one method assigns, if nothing calls that method.
pub(super) fn check_uncalled_initializer(cx: &mut Context, id: ExprId, access: MemberAccess) {
    let model = cx.model;
    if !cx.is_entry_program() {
        return;
    }
    let &[definition] = cx.index.member_definitions(access.name) else { return };
    let is_uncalled =
        |scope: ScopeId| scope.function().is_some_and(|function| model.has_unknown_callers(cx.file, function));
    let Parent::Stmt(statement) = model.parent(definition.value) else { return };
    let scope = cx.scope(definition.value);
    if !is_uncalled(scope) || is_uncalled(cx.scope(id)) || cx.index[scope].body_span.contains(cx.span(id)) {
        return;
    }
    let Some(method) = cx.index[scope].target.and_then(|target| syntax::as_member_access(cx.tree, target)) else {
        return;
    };
    let receiver = model.type_of(access.object);
    let is_mentioned = |&file: &FileId| {
        let model = model.for_file(file);
        let mut members =
            model.tree.exprs_where(|_, kind| matches!(kind, ExprKind::Member { .. } | ExprKind::Index { .. }));
        cx.project.has_string_value(file, method.name)
            || members.any(|mention| {
                syntax::get_last_name(model.tree, mention) == Some(method.name) && !model.is_assignment_target(mention)
            })
    };
    if cx.project.name_index().files_defining_member(access.name).len() == 1
        && !model.has_untracked_object(receiver)
        && model.list_maps_with_ancestors(receiver).iter().all(|&map| model.computed_key_type(map).is_never())
        && !cx.is_seen(statement)
        && cx.consume_search_budget()
        && !model.program.files().iter().any(is_mentioned)
        && !super::is_probed(cx, id, access)
        && cx.mark_seen(statement)
    {
        let (name, method_name) = (cx.tree.text(access.span), cx.tree.text(method.span));
        let message = format!("only `{method_name}` assigns the member `{name}`, and nothing calls `{method_name}`");
        let (file, flow) = (cx.file, cx.find_type_evidence(access.object, TypeFlags::MAP).flow);
        cx.report_with_type_flow(access.span, message, access.object, flow.as_ref())
            .add_related(file, definition.span, "assigned here")
            .cap_severity(Severity::Warning);
    }
}
