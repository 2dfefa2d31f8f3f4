//! Variables that are read as members of `locals`, `outer` and `globals`.

use ghlint_semantic::syntax::MemberAccess;

use super::advice::build_rename_fix;
use crate::rules::prelude::*;

pub(super) fn is_scope_map(cx: &Context, id: ExprId) -> bool {
    matches!(cx.kind(id), ExprKind::Name(names::GLOBALS | names::LOCALS | names::OUTER))
}

pub(super) fn check_variable(cx: &mut Context, id: ExprId, access: MemberAccess) {
    let (name, index) = (cx.tree.text(access.span), cx.project.name_index());
    let is_local = cx.kind(access.object) == ExprKind::Name(names::LOCALS);
    if cx.model.resolution(id) != Resolution::Undefined
        || matches!(access.name, names::SELF | names::SUPER | names::PARAMS)
        || index.extends_prototype(TypeFlags::MAP, access.name)
        || !is_local && !index.files_defining_global(access.name).is_empty()
        || cx.model.program.may_define_dynamically(name)
        || super::is_probed(cx, id, access)
        || !cx.mark_seen((cx.scope(id), access.name))
    {
        return;
    }
    let similar =
        cx.find_best_match(name, cx.model.iter_symbols_in_scope(access.span.start).map(|symbol| symbol.name()));
    // The file that imports a library may assign the global.
    let may_be_supplied = !is_local && similar.is_none() && cx.is_library();
    let advice = similar.map(|similar| format!("; did you mean `{similar}`?")).unwrap_or_default();
    let fix = similar.and_then(|similar| build_rename_fix(access.span, Applicability::Unsafe, similar));
    let member = cx.model.iter_member_definitions(access.name).next();
    let violation = cx.report(access.span, format!("nothing assigns `{}`{advice}", cx.quote_code(id)));
    violation.set_fix(fix).cap_severity(Severity::Warning).downgrade_to_note_if(may_be_supplied);
    if let Some((file, definition)) = member {
        violation.add_related(file, definition.span, "this assigns a member of a map, not a variable");
    }
}
