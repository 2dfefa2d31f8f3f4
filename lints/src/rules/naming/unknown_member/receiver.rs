//! Decides from the type of a receiver whether it lacks a member.

use ghlint_semantic::syntax::MemberAccess;
use ghlint_semantic::{FileId, Flow, ObjectId, Origin, Step};

use super::is_probed;
use crate::rules::prelude::*;

/// The values that authors write as defaults, which say nothing about the real type.
pub(super) const PLACEHOLDERS: TypeFlags = TypeFlags::ALWAYS_FALSY.union(TypeFlags::ONE);

/// An unknown method with this many uses in a file was hardly mistyped.
const MIN_EXTENSION_USE_COUNT: usize = 3;

pub(in crate::rules::naming) struct MissingMember {
    /// The types that lack the member: `MAP` for user-defined maps, and `UNKNOWN` if no type has it.
    pub flags: TypeFlags,
    pub severity: Severity,
    /// The receiver has no other type, and no other code can add the member.
    pub is_certain: bool,
    /// The receiver may also have a type that has the member.
    pub is_partial: bool,
    pub flow: Option<Flow>,
}

impl MissingMember {
    fn new(flags: TypeFlags, severity: Severity, flow: Option<Flow>) -> Self {
        Self { flags, severity, is_certain: false, is_partial: false, flow }
    }
}

pub(in crate::rules::naming) fn find_missing_member(
    cx: &Context,
    id: ExprId,
    access: MemberAccess,
) -> Option<MissingMember> {
    let flags = cx.type_flags(access.object) - TypeFlags::NULL;
    let missing = match cx.model.resolution(id) {
        _ if flags.is_empty() || matches!(access.name, names::ISA | names::CLASS_ID) => None,
        // The lookup on a cycle of `__isa` is reported where the cycle is created.
        Resolution::Undefined if api::has_method(flags, access.name) => None,
        Resolution::Undefined if flags.contains(TypeFlags::MAP) => find_missing_on_closed_map(cx, access),
        Resolution::Undefined => find_missing_on_builtin_type(cx, access, flags),
        Resolution::Builtin(_) => find_missing_on_union(cx, access, flags),
        Resolution::AssumedBuiltin(_) => find_missing_on_known_values(cx, access, flags),
        Resolution::Unknown => {
            find_missing_on_known_values(cx, access, flags).or_else(|| find_missing_by_name(cx, id, access))
        }
        _ => None,
    }?;
    (!is_probed(cx, id, access)).then_some(missing)
}

/// `flags` without the error string that accompanies a result.
fn get_success_flags(flags: TypeFlags) -> TypeFlags {
    if flags == TypeFlags::ERROR_STRING { flags } else { flags - TypeFlags::ERROR_STRING }
}

/// Every type of the receiver is a builtin one that lacks the member.
fn find_missing_on_builtin_type(cx: &Context, access: MemberAccess, flags: TypeFlags) -> Option<MissingMember> {
    let (flags, index) = (get_success_flags(flags), cx.project.name_index());
    let evidence = cx.find_type_evidence(access.object, flags);
    let is_placeholder = PLACEHOLDERS.contains(flags) && evidence.is_stored && evidence.flow.is_some();
    let is_tested = evidence.flow.as_ref().is_some_and(|flow| matches!(flow.origin, Origin::Test(_)));
    if is_placeholder
        || !is_tested && cx.has_opaque_type_guard(access.object)
        || cx.is_narrowed_by_impossible_test(&evidence, flags)
    {
        return None;
    }
    let is_user_defined = !index.files_defining_member(access.name).is_empty();
    let may_be_added = cx.model.program.is_incomplete || index.exposes_prototype();
    let severity = match may_be_added {
        true if is_user_defined && index.exposes_prototype() => return None,
        // The scope is written for several types of the value, and this branch may be for one that it never gets.
        _ if !is_tested && cx.has_other_type_test(access.object) && !cx.has_type_guard(access.object) => Severity::Note,
        false if may_be_extension(cx, access, flags, is_user_defined) => Severity::Warning,
        false => cx.get_evidence_severity(&evidence),
        true if super::advice::is_recognized_name(cx.tree.text(access.span), flags) => Severity::Warning,
        true => Severity::Note,
    };
    let is_certain = !may_be_added && (!evidence.is_argument || !is_user_defined);
    Some(MissingMember { is_certain, ..MissingMember::new(flags, severity, evidence.flow) })
}

/// Whether a mixin may have copied the member to a game object, or a library outside the project may add it to a type.
fn may_be_extension(cx: &Context, access: MemberAccess, flags: TypeFlags, is_user_defined: bool) -> bool {
    let is_common = || {
        let mut uses =
            cx.tree.exprs_where(|_, kind| matches!(*kind, ExprKind::Member { name, .. } if name == access.name));
        cx.consume_search_budget() && uses.nth(MIN_EXTENSION_USE_COUNT - 1).is_some()
    };
    let is_plausible = if flags.is(TypeFlags::GAME_OBJECT) { is_user_defined } else { !is_user_defined && is_common() };
    is_plausible && !super::advice::is_recognized_name(cx.tree.text(access.span), flags)
}

/// The receiver may be anything, and every value that is known to reach it lacks the member.
fn find_missing_on_known_values(cx: &Context, access: MemberAccess, flags: TypeFlags) -> Option<MissingMember> {
    let known_flags = flags - TypeFlags::UNKNOWN - TypeFlags::ERROR_STRING;
    if PLACEHOLDERS.contains(known_flags)
        || known_flags.contains(TypeFlags::MAP)
        || api::has_method(known_flags, access.name)
        || !cx.project.name_index().files_defining_member(access.name).is_empty()
        || cx.has_opaque_type_guard(access.object)
    {
        return None;
    }
    let is_object = known_flags.intersects(TypeFlags::GAME_OBJECT);
    let is_plausible = super::advice::is_recognized_name(cx.tree.text(access.span), known_flags);
    if !is_plausible && (cx.model.program.is_incomplete || !is_object) {
        return None;
    }
    let known_flags = if is_object { known_flags & TypeFlags::GAME_OBJECT } else { known_flags };
    let flow = cx.find_type_evidence(access.object, known_flags - PLACEHOLDERS).flow;
    // A string, a number or a list beside unknown values is often how a function reports failure.
    let is_passed = |flow: &Flow| {
        let mut crossings = flow.steps.iter().filter(|(_, step)| !matches!(step, Step::Read(_))).peekable();
        crossings.peek().is_some() && crossings.all(|(_, step)| matches!(step, Step::Argument(_)))
    };
    let is_declared = || {
        cx.model.same_file_variable(access.object).is_some_and(|(_, variable)| variable.is_parameter())
            && cx.iter_guard_reads(access.object).next().is_none()
    };
    let is_selected_by_caller = |&(file, step): &_| {
        matches!(step, Step::Argument(argument)
            if file == cx.file && cx.model.iter_operands(argument).any(|operand| cx.has_opaque_type_guard(operand)))
    };
    (is_object
        || flow
            .as_ref()
            .map_or_else(is_declared, |flow| is_passed(flow) && !flow.steps.iter().any(is_selected_by_caller)))
    .then(|| MissingMember { is_partial: true, ..MissingMember::new(known_flags, Severity::Warning, flow) })
}

/// Some types of the receiver have the member, and a builtin whose result never has it also reaches the read.
fn find_missing_on_union(cx: &Context, access: MemberAccess, flags: TypeFlags) -> Option<MissingMember> {
    let candidates = [TypeFlags::NUMBER, TypeFlags::LIST].into_iter();
    let lacking: TypeFlags =
        candidates.filter(|&ty| flags.intersects(ty) && !api::has_method(ty, access.name)).collect();
    if lacking.is_empty() || cx.has_opaque_type_guard(access.object) {
        return None;
    }
    let is_wrong_result = |flow: &Flow| {
        let model = cx.model.for_file(flow.file);
        let Origin::Expression(call) = flow.origin else { return false };
        let is_pushed =
            |stored| matches!(model.parent(stored), Parent::Expr(push) if model.builtin_call(push).is_some());
        let is_direct = flow.steps.iter().all(|&(file, step)| match step {
            Step::Read(_) | Step::Join | Step::Test(_) => true,
            Step::Store(stored) => file == flow.file && is_pushed(stored),
            Step::Loop | Step::Argument(_) | Step::Result(_) => false,
        });
        is_direct && !flow.is_correlated && model.builtin_call(call).is_some_and(|builtin| builtin.success.is(lacking))
    };
    let flows = cx.model.trace_value(access.object, |ty| ty.flags().intersects(lacking));
    let flow = flows.into_iter().find(is_wrong_result)?;
    Some(MissingMember { is_partial: true, ..MissingMember::new(lacking, Severity::Warning, Some(flow)) })
}

/// The receiver is a user-defined map whose keys are all known.
fn find_missing_on_closed_map(cx: &Context, access: MemberAccess) -> Option<MissingMember> {
    let (project, program) = (cx.project, &cx.model.program);
    let evidence = cx.find_type_evidence(access.object, TypeFlags::MAP);
    if (evidence.is_argument || evidence.is_stored) && cx.has_opaque_type_guard(access.object) {
        return None;
    }
    let maps = cx.model.list_maps_with_ancestors(cx.model.type_of(access.object));
    let is_pair = maps.iter().all(|&map| cx.model.is_loop_pair(map));
    let definers = project.name_index().files_defining_member(access.name);
    let may_be_pasted = |&file: &FileId| !program.contains(file) && may_extend_maps(cx, file, &maps);
    if !is_pair && definers.iter().any(may_be_pasted) {
        return None;
    }
    let is_open = !is_pair && program.is_incomplete;
    // An empty map with no known member is a placeholder, or a base class that its users fill.
    let has_members = maps.iter().any(|&map| cx.model.iter_own_members(map).next().is_some());
    let may_share_maps = |&file: &FileId| program.contains(file) || cx.is_library();
    let is_uncertain = is_open || !cx.is_entry_program() && (!has_members || definers.iter().any(may_share_maps));
    let is_typo = || definers.is_empty() && super::advice::find_similar_member(cx, access, TypeFlags::MAP).is_some();
    let severity = if is_uncertain && !is_typo() { Severity::Note } else { Severity::Warning };
    let is_certain = !is_uncertain && definers.is_empty();
    Some(MissingMember { is_certain, ..MissingMember::new(TypeFlags::MAP, severity, evidence.flow) })
}

/// Whether `file`, which the program does not import, may be pasted into it and add members to `maps`.
fn may_extend_maps(cx: &Context, file: FileId, maps: &[ObjectId]) -> bool {
    let project = cx.project;
    let mut owners = maps.iter().filter_map(|&map| cx.model.find_object_name(map));
    owners.any(|name| {
        // Files that share a namespace each create it unless it exists.
        let (owner, is_shared) = (Symbol::from_name(name), crate::rules::naming::probes::is_probed(cx, name));
        (is_shared || project.semantic_index(file).global(owner).is_none()) && project.mentions_name(file, owner)
    })
}

/// The type of the receiver is not fully known, so only a name that nothing has is missing.
fn find_missing_by_name(cx: &Context, id: ExprId, access: MemberAccess) -> Option<MissingMember> {
    let name = cx.tree.text(access.span);
    if !cx.project.name_index().files_defining_member(access.name).is_empty()
        || api::has_method(TypeFlags::all(), access.name)
        || matches!(access.name, names::KEY | names::VALUE)
        || matches!(cx.model.resolution(access.object), Resolution::Undefined | Resolution::Unbound(_))
        || !cx.consume_search_budget()
    {
        return None;
    }
    let ty = cx.model.type_of(access.object);
    let maps = cx.model.list_maps_with_ancestors(ty);
    let has_named_members = |&map: &ObjectId| cx.model.iter_own_members(map).next().is_some();
    let is_filled = |&map: &ObjectId| cx.model.object(map).has_computed_keys || cx.model.object(map).site.is_none();
    let is_record = maps.iter().any(has_named_members) && !maps.iter().any(is_filled);
    let flags = if is_record { TypeFlags::MAP } else { TypeFlags::UNKNOWN };
    let is_dotted = matches!(cx.kind(id), ExprKind::Member { .. });
    let is_typo = match is_record {
        true => super::advice::find_similar_member(cx, access, flags).is_some(),
        false => is_dotted && super::advice::is_recognized_name_on_any_type(cx, id, name),
    };
    // Data from a file or from another script can have any key, but no method.
    let is_missing_method = || {
        !super::advice::get_arguments(cx, id).is_empty()
            && cx.model.program.has_entry_point(cx.project)
            && !reads_custom_object(cx)
            && cx.source_builtin(access.object).is_none_or(|builtin| builtin.symbol != names::INCLUDE_LIB)
    };
    let is_closed = !cx.model.program.is_incomplete && !maps.iter().any(is_filled);
    let is_reported = is_typo
        || super::advice::is_unread_parameter(cx, id, access)
        || is_closed && (is_record || is_missing_method())
        || is_dotted && !cx.model.program.is_incomplete && is_missing_object_of_record(cx, id, access);
    if !is_reported || cx.model.program.files().iter().any(|&file| cx.project.has_string_value(file, access.name)) {
        return None;
    }
    let flow = is_record.then(|| cx.find_type_evidence(access.object, flags).flow).flatten();
    Some(MissingMember::new(flags, Severity::Warning, flow))
}

/// Whether the member `id` is used as an object, and other members of its receiver are the project's own.
fn is_missing_object_of_record(cx: &Context, id: ExprId, access: MemberAccess) -> bool {
    let is_own_member = |read| {
        cx.parent_expr(read).and_then(|parent| syntax::as_member_access(cx.tree, parent)).is_some_and(|member| {
            !api::has_method(TypeFlags::all(), member.name)
                && !matches!(member.name, names::KEY | names::VALUE)
                && !cx.project.name_index().files_defining_member(member.name).is_empty()
        })
    };
    let is_method = |member: MemberAccess| {
        cx.model
            .iter_member_definitions(member.name)
            .any(|(file, definition)| matches!(cx.project.tree(file)[definition.value].kind, ExprKind::Function(_)))
            && !api::has_method(TypeFlags::HAS_LENGTH, member.name)
    };
    cx.parent_expr(id).and_then(|parent| syntax::as_member_access(cx.tree, parent)).is_some_and(is_method)
        && cx.model.iter_reads(access.object).any(is_own_member)
}

/// Whether another script may pass its own objects to the program.
fn reads_custom_object(cx: &Context) -> bool {
    let name = names::GET_CUSTOM_OBJECT;
    cx.model.program.files().iter().any(|&file| cx.project.mentions_name(file, name))
}
