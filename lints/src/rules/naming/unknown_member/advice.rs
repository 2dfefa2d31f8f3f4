//! What to write instead of a missing member.

use ghlint_semantic::spelling;
use ghlint_semantic::syntax::MemberAccess;

use super::MissingMember;
use crate::rules::naming::format_advice;
use crate::rules::prelude::*;

/// On a receiver of unknown type, a shorter name is too likely to resemble a builtin by chance.
const MIN_DISTINCTIVE_LENGTH: usize = 7;

/// The end of the message, and the fix that goes with it.
type Advice = (String, Option<Fix>);

pub(super) fn find_advice(cx: &Context, id: ExprId, access: MemberAccess, missing: &MissingMember) -> Option<Advice> {
    let name = cx.tree.text(access.span);
    let is_dotted = matches!(cx.kind(id), ExprKind::Member { .. });
    let find_unavailable = || {
        let flags = if missing.flags == TypeFlags::UNKNOWN { TypeFlags::all() } else { missing.flags };
        // Beside a game object, the other types are usually failures or defaults.
        let objects = Some(missing.flags & TypeFlags::GAME_OBJECT).filter(|objects| !objects.is_empty());
        let unavailable =
            (objects.into_iter().chain([flags]).find_map(|flags| api::find_unavailable_name(flags, name)))
                .filter(|unavailable| is_dotted && !unavailable.replacement.is_empty())?;
        Some((format_advice(unavailable.replacement), build_replacement_fix(cx, id, unavailable, missing.is_certain)))
    };
    let find_similar = || {
        let similar = find_similar_member(cx, access, missing.flags)?;
        if missing.flags == TypeFlags::MAP && is_assigned_from_name(cx, similar, name) {
            return Some((format!("the assignment to `{similar}` may be misspelled"), None));
        }
        let is_safe = missing.is_certain && is_only_case_variant(cx, id, access, similar);
        let fix = build_rename_fix(access.span, Applicability::safe_if(is_safe), similar);
        Some((format!("did you mean `{similar}`?"), fix))
    };
    let find_path = || find_intermediate_member(cx, access, missing.flags);
    if is_unread_parameter(cx, id, access) && missing.flags.intersects(TypeFlags::MAP | TypeFlags::UNKNOWN) {
        let edit = Edit::replace(Span::new(cx.span(access.object).end, access.span.end), format!("[{name}]"));
        let fix = Fix::new(Applicability::Unsafe, format!("Write `[{name}]`"), [edit]);
        return Some((format!("for the key that the parameter contains, write `[{name}]`"), Some(fix)));
    }
    match missing.flags {
        TypeFlags::MAP => find_path().or_else(find_similar).or_else(find_unavailable),
        _ => find_path().or_else(find_unavailable).or_else(|| find_owner(access)).or_else(find_similar),
    }
}

/// Whether `name` on a value with `flags` is a method of another type, a name of another language or a misspelling.
pub(super) fn is_recognized_name(name: &str, flags: TypeFlags) -> bool {
    api::has_method(TypeFlags::all(), Symbol::from_name(name))
        || api::find_unavailable_name(flags, name).is_some()
        || spelling::find_best_match(name, api::iter_methods(flags).map(|method| method.name)).is_some()
}

/// [`is_recognized_name`] for a receiver of unknown type, which may be a map with a key of data.
pub(super) fn is_recognized_name_on_any_type(cx: &Context, id: ExprId, name: &str) -> bool {
    let is_call = cx.parent_expr(id).is_some_and(|parent| syntax::split_call(cx.tree, parent).0 == id);
    match api::find_unavailable_name(TypeFlags::all(), name) {
        Some(unavailable) if unavailable.was_in_game => true,
        Some(_) if is_call && !cx.model.program.is_incomplete => true,
        _ => find_similar_method(name).is_some(),
    }
}

fn find_similar_method(name: &str) -> Option<&'static str> {
    let is_distinctive = |name: &&str| name.len() >= MIN_DISTINCTIVE_LENGTH;
    let methods = api::iter_methods(TypeFlags::all()).map(|method| method.name).filter(is_distinctive);
    spelling::find_best_match(Some(name).filter(is_distinctive)?, methods)
}

pub(super) fn find_similar_member<'a>(cx: &Context<'a>, access: MemberAccess, flags: TypeFlags) -> Option<&'a str> {
    let name = cx.tree.text(access.span);
    if flags == TypeFlags::UNKNOWN {
        return find_similar_method(name);
    }
    let members = cx.consume_search_budget().then(|| cx.model.list_members(cx.model.type_of(access.object)))?;
    spelling::find_best_match(name, members.iter().map(|member| member.name()))
}

/// Whether the only definition of `member` assigns it a variable called `name`, as in `self.nmae = name`.
fn is_assigned_from_name(cx: &Context, member: &str, name: &str) -> bool {
    let mut definitions = cx.model.iter_member_definitions(Symbol::from_name(member));
    matches!((definitions.next(), definitions.next()), (Some((file, definition)), None)
        if syntax::as_name(cx.project.tree(file), definition.value) == Some(Symbol::from_name(name)))
        && !spelling::eq_ignore_case_and_underscores(member, name)
}

/// Whether `similar` is the only member of the receiver that equals the name apart from letter case.
fn is_only_case_variant(cx: &Context, id: ExprId, access: MemberAccess, similar: &str) -> bool {
    let name = cx.tree.text(access.span);
    let members = cx.model.list_members(cx.model.type_of(access.object));
    let variants = members.iter().filter(|member| spelling::eq_ignore_case_and_underscores(member.name(), name));
    name.eq_ignore_ascii_case(similar) && variants.count() == 1 && accepts_arguments(cx, id, similar)
}

/// The arguments that the member `id` is called with.
pub(in crate::rules::naming) fn get_arguments<'a>(cx: &Context<'a>, id: ExprId) -> &'a [ExprId] {
    let call = cx.parent_expr(id).map(|parent| syntax::split_call(cx.tree, parent));
    call.filter(|&(callee, _)| callee == id).map_or(&[], |(_, arguments)| arguments)
}

/// Whether the builtin method `name`, if the receiver of `id` has one, takes the arguments of `id`.
fn accepts_arguments(cx: &Context, id: ExprId, name: &str) -> bool {
    let Some(access) = syntax::as_member_access(cx.tree, id) else { return false };
    let count = get_arguments(cx, id).len();
    api::find_methods(cx.type_flags(access.object), Symbol::from_name(name))
        .all(|method| (method.required_arguments..=method.parameters.len()).contains(&count))
}

/// Whether the member in `map.key` has the name of a parameter that the function never reads.
pub(super) fn is_unread_parameter(cx: &Context, id: ExprId, access: MemberAccess) -> bool {
    matches!(cx.kind(id), ExprKind::Member { .. }) && cx.is_unread_parameter(id, access.name)
}

/// Finds the member of the receiver that has the missing one, as `host_computer` in `shell.host_computer.File`.
fn find_intermediate_member(cx: &Context, access: MemberAccess, flags: TypeFlags) -> Option<Advice> {
    let ty = cx.model.type_of(access.object);
    let has_member = |flags| api::has_method(flags, access.name);
    let (step, reason) = match flags {
        TypeFlags::MAP if cx.model.iter_objects(ty).all(|map| cx.model.is_loop_pair(map)) => {
            let pair = cx.model.iter_objects(ty).next()?;
            let value = cx.model.own_member_type(pair, names::VALUE)?;
            let is_key_method = has_member(TypeFlags::STRING) && !value.flags().may_be(TypeFlags::STRING);
            (if is_key_method { "key" } else { "value" }, "a loop over a map yields pairs of `key` and `value`, so ")
        }
        TypeFlags::FILE if has_member(TypeFlags::STRING) && !has_member(TypeFlags::LIST) => ("get_content", ""),
        _ if flags.is(TypeFlags::GAME_OBJECT) => {
            let mut getters = api::iter_methods(flags).filter(|method| {
                method.parameters.is_empty() && method.success.is(TypeFlags::GAME_OBJECT) && has_member(method.success)
            });
            (getters.next()?.name, "")
        }
        _ => return None,
    };
    let path = format!("{step}.{}", cx.tree.text(access.span));
    let edit = Edit::insert(cx.span(access.object).end, format!(".{step}"));
    Some((format!("{reason}write `{path}`"), Some(Fix::new(Applicability::Unsafe, format!("Write `{path}`"), [edit]))))
}

fn find_owner(access: MemberAccess) -> Option<Advice> {
    let owners: TypeFlags = api::find_methods(TypeFlags::all(), access.name).map(|method| method.receiver).collect();
    let owners = Some(owners - TypeFlags::FTP_OBJECT).filter(|owners| !owners.is_empty())?;
    Some((format!("it belongs to {}", owners.display_with_article()), None))
}

pub(super) fn build_rename_fix(span: Span, applicability: Applicability, name: &str) -> Option<Fix> {
    let is_name = name.chars().all(is_name_character) && !name.starts_with(|first: char| first.is_ascii_digit());
    (is_name && !name.is_empty())
        .then(|| Fix::new(applicability, format!("Write `{name}`"), [Edit::replace(span, name)]))
}

/// The fix that writes the replacement of the member `id`. `is_certain` tells whether the receiver's type is.
pub(in crate::rules::naming) fn build_replacement_fix(
    cx: &Context,
    id: ExprId,
    unavailable: &api::UnavailableName,
    is_certain: bool,
) -> Option<Fix> {
    let ExprKind::Member { object, .. } = cx.kind(id) else { return None };
    if let Some(global) = unavailable.replacement.strip_prefix("the global ").map(Symbol::from_name) {
        let global = api::find_global(global).filter(|global| cx.is_builtin_visible(global.name, id))?;
        let edits = match get_arguments(cx, id) {
            _ if unavailable.receiver.is(TypeFlags::GAME_OBJECT) => vec![Edit::replace(cx.span(id), global.name)],
            [_, ..] => return None,
            [] => {
                let end = cx.parent_expr(id).filter(|&call| syntax::split_call(cx.tree, call).0 == id).unwrap_or(id);
                let opening = Edit::insert(cx.span(id).start, format!("{}(", global.name));
                vec![opening, Edit::replace(Span::new(cx.span(object).end, cx.span(end).end), ")")]
            }
        };
        return Some(Fix::new(Applicability::Unsafe, format!("Call the global `{}`", global.name), edits));
    }
    if let Some(fix) = super::idioms::build_idiom_fix(cx, id, unavailable) {
        return Some(fix);
    }
    let name = unavailable.replacement.split(" (").next()?;
    // A game object has the methods of a map, but they describe the map and not what the object stands for.
    let is_inherited = cx.type_flags(object).intersects(TypeFlags::GAME_OBJECT - unavailable.receiver)
        && api::has_method(TypeFlags::MAP, Symbol::from_name(name));
    let applicability = Applicability::safe_if(is_certain && unavailable.is_exact && !is_inherited);
    build_rename_fix(cx.tree.name_span(id), applicability, name).filter(|_| accepts_arguments(cx, id, name))
}
