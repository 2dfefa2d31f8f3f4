mod advice;
mod conflicts;
mod idioms;
mod keys;
mod receiver;
mod scope_map;

use ghlint_semantic::syntax::MemberAccess;

pub(super) use self::advice::{build_replacement_fix, get_arguments};
pub(super) use self::conflicts::find_required_flags;
use self::receiver::PLACEHOLDERS;
pub(super) use self::receiver::{MissingMember, find_missing_member};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unknown-member",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A member or a key that the value does not have.",
    explanation: "The script stops with \"Key Not Found\". The type of the value is followed through parameters, \
        results, members and elements. Members that the project adds to `string`, `list`, `map` or `number` count, and \
        a read behind `hasIndex` is not reported.\n\n\
        It is a warning where the type comes from the callers, for a missing key of your own maps, for two members of \
        one value that no type has together, for a name that neither the game nor any file has, for a key of your own \
        maps on a game object, and for an unknown method of a string or a list that the file calls three times or \
        more, which a library may add. It is a note where code outside the program may supply the member, or the \
        function tests the value for other types. A value that a condition passes to a function, or a branch on a flag \
        that may tell its type, is not reported. It is a note behind a condition that cannot hold.\n\n\
        Nor are these reported: a member of a global, a field or an element whose only known value is a default such \
        as `0` or `\"\"`, since other code replaces it; a member behind a type test that cannot hold, which another \
        rule reports; a member that a file outside the program adds to the same map, since files may be pasted \
        together; and, on a value of unknown type, a name that the program has as a string or that may be a key of \
        data from a file or another script.\n\n\
        The fix is safe for another language's name with the same meaning, such as `strip` for `trim`, and for a name \
        that differs only in letter case from exactly one member. Unsafe fixes translate methods such as `startsWith` \
        and `contains`, and move a member to the object that has it.",
    invalid_example: "print(\" text \".strip)\n",
    valid_example: "print(\" text \".trim)\n",
    checks: &[
        Check::Expr(OnExpr::Member, check_access),
        Check::Expr(OnExpr::Index, check_subscript),
        Check::File(conflicts::check_conflicting_members),
    ],
};

fn check_subscript(cx: &mut Context, id: ExprId) {
    if !cx.model.is_assignment_target(id) {
        check_access(cx, id);
        keys::check_pair_as_key(cx, id);
    }
}

fn check_access(cx: &mut Context, id: ExprId) {
    let Some(access) = syntax::as_member_access(cx.tree, id) else { return };
    match cx.model.resolution(id) {
        Resolution::Member => return keys::check_uncalled_initializer(cx, id, access),
        Resolution::Builtin(_) if cx.type_flags(access.object).is(TypeFlags::ANY_STRING) => return,
        _ if scope_map::is_scope_map(cx, access.object) => return scope_map::check_variable(cx, id, access),
        _ => {}
    }
    if let Some(missing) = find_missing_member(cx, id, access) {
        cx.mark_seen(id);
        let is_repeated =
            matches!(missing.flags, TypeFlags::MAP | TypeFlags::UNKNOWN) && !cx.mark_seen((cx.scope(id), access.name));
        let is_removed = matches!(cx.kind(id), ExprKind::Member { .. })
            && !matches!(cx.model.resolution(id), Resolution::Builtin(_) | Resolution::AssumedBuiltin(_))
            && super::removed_api::find_removed_name(cx, access, &missing).is_some();
        if !is_repeated && !is_removed {
            report(cx, id, access, &missing);
        }
    }
}

fn report(cx: &mut Context, id: ExprId, access: MemberAccess, missing: &MissingMember) {
    let name = cx.tree.text(access.span);
    let source = cx.source_builtin(access.object).filter(|builtin| builtin.success.intersects(missing.flags));
    let without_defaults = Some(missing.flags - PLACEHOLDERS).filter(|flags| flags.is(TypeFlags::GAME_OBJECT));
    let receiver = without_defaults.unwrap_or(missing.flags).display_with_article();
    let fact = match source {
        _ if missing.flags == TypeFlags::UNKNOWN => format!("neither the game nor this project has a member `{name}`"),
        _ if missing.flags == TypeFlags::MAP => format!("`{}` has no member `{name}`", cx.quote_code(access.object)),
        _ if missing.is_partial => {
            format!("`{}` can be {receiver}, which has no member `{name}`", cx.quote_code(access.object))
        }
        Some(builtin) => format!("`{}` returns {receiver}, which has no member `{name}`", builtin.name),
        None => format!("{receiver} has no member `{name}`"),
    };
    let (advice, fix) = advice::find_advice(cx, id, access, missing).unzip();
    let message = advice.map_or(fact.clone(), |advice| format!("{fact}; {advice}"));
    let is_excluded = cx.is_excluded_by_guards(id);
    cx.report_with_type_flow(access.span, message, access.object, missing.flow.as_ref())
        .downgrade_to_note_if(is_excluded)
        .set_fix(fix.flatten())
        .cap_severity(missing.severity);
}

/// Whether a condition that dominates `id` asks for the member, by its name or by a computed key.
fn is_probed(cx: &Context, id: ExprId, access: MemberAccess) -> bool {
    let name = cx.tree.text(access.span);
    cx.iter_guard_operands(id).any(|operand| match syntax::split_call(cx.tree, operand) {
        (callee, &[key]) if let ExprKind::Member { object, name: names::HAS_INDEX, .. } = cx.kind(callee) => {
            !cx.is_literal(key) && cx.model.has_same_value(object, access.object)
        }
        _ => {
            let is_key = |parent| matches!(cx.kind(parent), ExprKind::Index { .. });
            cx.tree.string_literal(operand) == Some(name) && !cx.parent_expr(operand).is_some_and(is_key)
        }
    })
}
