use ghlint_semantic::syntax::MemberAccess;

use super::unknown_member::{MissingMember, build_replacement_fix, find_missing_member};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "removed-api",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A function, member or library that the game no longer has.",
    explanation: "Scripts written for older versions of the game fail here. The fix is safe where the member was \
        only renamed.",
    invalid_example: "notes = get_shell.host_computer.File(\"/\")\nif notes then print(notes.content)\n",
    valid_example: "notes = get_shell.host_computer.File(\"/\")\nif notes then print(notes.get_content)\n",
    checks: &[
        Check::Expr(OnExpr::UnresolvedMember, check_member),
        Check::File(check_globals),
        Check::Builtin(&["include_lib"], check_library),
    ],
};

/// The former member of the game that `access` names.
pub(super) fn find_removed_name(
    cx: &Context,
    access: MemberAccess,
    missing: &MissingMember,
) -> Option<&'static api::UnavailableName> {
    let flags = if missing.flags == TypeFlags::UNKNOWN { TypeFlags::all() } else { missing.flags };
    let receiver = Some(flags & TypeFlags::GAME_OBJECT).filter(|receiver| !receiver.is_empty())?;
    api::find_unavailable_name(receiver, cx.tree.text(access.span)).filter(|unavailable| unavailable.was_in_game)
}

fn check_member(cx: &mut Context, id: ExprId) {
    if let Some(access) = syntax::as_member_access(cx.tree, id)
        && api::find_unavailable_name(TypeFlags::GAME_OBJECT, cx.name(id)).is_some()
        && let Some(missing) = find_missing_member(cx, id, access)
        && let Some(unavailable) = find_removed_name(cx, access, &missing)
    {
        let fix = build_replacement_fix(cx, id, unavailable, missing.is_certain);
        cx.report_with_type_flow(access.span, format_message(unavailable), access.object, missing.flow.as_ref())
            .set_fix(fix)
            .cap_severity(missing.severity);
    }
}

fn check_globals(cx: &mut Context) {
    for id in cx.unresolved.clone() {
        if let Some(unavailable) =
            api::find_unavailable_name(TypeFlags::empty(), cx.text(id)).filter(|unavailable| unavailable.was_in_game)
        {
            cx.report_at(id, format_message(unavailable)).cap_severity(Severity::Warning);
        }
    }
}

fn check_library(cx: &mut Context, call: BuiltinCall) {
    if let Some(&path) = call.arguments.first()
        && let Some(name) = cx.tree.string_literal(path).and_then(|path| path.rsplit('/').next())
        && api::find_unavailable_name(TypeFlags::empty(), name).is_some_and(|unavailable| unavailable.was_in_game)
    {
        cx.report_at(path, format!("the game no longer has `{name}`")).cap_severity(Severity::Warning);
    }
}

fn format_message(unavailable: &api::UnavailableName) -> String {
    let prefix = if unavailable.receiver.is_empty() { "" } else { "the member " };
    let fact = format!("the game no longer has {prefix}`{}`", unavailable.name);
    match unavailable.replacement {
        "" => fact,
        replacement => format!("{fact}; {}", super::format_advice(replacement)),
    }
}
