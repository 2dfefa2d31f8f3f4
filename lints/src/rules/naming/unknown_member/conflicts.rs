//! Finds uses of one value of unknown type that no single type supports.

use ghlint_semantic::syntax::MemberAccess;

use crate::rules::prelude::*;

/// Later uses of one value are not compared.
const MAX_USE_COUNT: usize = 48;

/// A read of a value, and the types that its parent expression works with.
#[derive(Clone, Copy)]
struct Use {
    value: ExprId,
    parent: ExprId,
    flags: TypeFlags,
}

pub(super) fn check_conflicting_members(cx: &mut Context) {
    let model = cx.model;
    let mut reads = Vec::new();
    let mut add_read = |value, parent| {
        if model.type_of(value).flags().contains(TypeFlags::UNKNOWN)
            && matches!(cx.kind(value), ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. })
        {
            reads.push((model.value_number(value), value, parent));
        }
    };
    for (parent, expr) in cx.tree.exprs_with_ids() {
        match expr.kind {
            ExprKind::Member { object, .. } | ExprKind::Index { object, .. } | ExprKind::Slice { object, .. } => {
                add_read(object, parent)
            }
            ExprKind::Call { arguments, .. } if model.builtin_call(parent).is_some() => {
                cx.tree.list(arguments).iter().for_each(|&argument| add_read(argument, parent));
            }
            _ => {}
        }
    }
    reads.sort_unstable();
    let mut uses = Vec::new();
    for group in reads.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        uses.clear();
        uses.extend(group.iter().filter_map(|&(_, value, parent)| {
            Some(Use { value, parent, flags: find_required_flags(cx, value, parent)? })
        }));
        if uses.iter().fold(TypeFlags::all(), |common, usage| common & usage.flags).is_empty() {
            let scopes: Vec<_> = uses.chunk_by(|a, b| cx.scope(a.value) == cx.scope(b.value)).collect();
            scopes.into_iter().for_each(|uses| check_uses(cx, &uses[..uses.len().min(MAX_USE_COUNT)]));
        }
    }
}

/// The types of `value` that `parent` works with. `None` if that may be any.
pub(in crate::rules::naming) fn find_required_flags(cx: &Context, value: ExprId, parent: ExprId) -> Option<TypeFlags> {
    match cx.kind(parent) {
        ExprKind::Member { name, .. } if !cx.model.is_assignment_target(parent) => find_owner_flags(cx, name),
        ExprKind::Slice { object, .. } if object == value => Some(TypeFlags::ANY_STRING | TypeFlags::LIST),
        ExprKind::Index { object, index } if object == value && cx.kind(index) != ExprKind::String => {
            Some(TypeFlags::HAS_LENGTH)
        }
        ExprKind::Call { callee, arguments, .. } if callee != value => {
            let builtin = cx.model.builtin_call(parent).filter(|builtin| !builtin.tags.contains(Tags::COERCES))?;
            let index = cx.tree.list(arguments).iter().position(|&argument| argument == value)?;
            let flags = builtin.parameters.get(index)?.flags;
            flags.is_known().then(|| flags.widen_literals())
        }
        _ => None,
    }
}

/// The types that may have a member `name`.
fn find_owner_flags(cx: &Context, name: Symbol) -> Option<TypeFlags> {
    let index = cx.project.name_index();
    let mut flags = TypeFlags::empty();
    for method in api::find_methods(TypeFlags::all(), name) {
        flags |= method.receiver.widen_literals();
        flags.set(TypeFlags::MAP, flags.contains(TypeFlags::MAP) || method.tags.contains(Tags::COMMON_KEY));
    }
    if !index.files_defining_member(name).is_empty() {
        let prototypes = names::PROTOTYPES.into_iter().map(|(_, flags)| flags);
        let is_extended = |&flags: &TypeFlags| index.exposes_prototype() || index.extends_prototype(flags, name);
        flags |= TypeFlags::MAP | prototypes.filter(is_extended).collect();
        if cx.model.has_unknown_store(name) {
            flags |= TypeFlags::ANY_MAP;
        }
    }
    (!flags.is_empty() && !matches!(name, names::HAS_INDEX | names::CLASS_ID | names::ISA)).then_some(flags)
}

/// Reports the member that most other uses contradict. `uses` are of one value in one scope.
fn check_uses(cx: &mut Context, uses: &[Use]) {
    let model = cx.model;
    if uses.iter().any(|usage| cx.is_seen(usage.parent))
        || !cx.is_pure(uses[0].value)
        || matches!(model.resolution(uses[0].value), Resolution::Undefined | Resolution::Unbound(_))
    {
        return;
    }
    let is_conflict =
        |a: &Use, b: &Use| !a.flags.intersects(b.flags) && model.dominates(a.value.min(b.value), a.value.max(b.value));
    let count_conflicts = |usage: &Use| uses.iter().filter(|other| is_conflict(usage, other)).count();
    let members = uses.iter().filter_map(|usage| Some((usage, syntax::as_member_access(cx.tree, usage.parent)?)));
    let Some((outlier, access)) = members.max_by_key(|(usage, _)| count_conflicts(usage)) else { return };
    if let Some(other) = uses.iter().find(|other| is_conflict(outlier, other))
        && let later = outlier.value.max(other.value)
        && !cx.has_opaque_type_guard(later)
        && !cx.has_type_guard(later)
        && !super::is_probed(cx, outlier.parent, access)
    {
        report(cx, access, other);
    }
}

fn report(cx: &mut Context, access: MemberAccess, other: &Use) {
    let usage = match cx.kind(other.parent) {
        ExprKind::Member { .. } => format!("to have `{}`", cx.name(other.parent)),
        ExprKind::Call { callee, .. } => format!("to be passed to `{}`", cx.name(callee)),
        _ => "to have elements".to_owned(),
    };
    let shown = Some(other.flags - TypeFlags::FTP_OBJECT - TypeFlags::ERROR_STRING).filter(|flags| !flags.is_empty());
    let message = format!(
        "`{}` must be {} {usage}, and then has no member `{}`",
        cx.quote_code(access.object),
        shown.unwrap_or(other.flags).display_with_article(),
        cx.tree.text(access.span)
    );
    cx.report_with_related(access.span, message, cx.tree.name_span(other.parent), "the same value is used here")
        .cap_severity(Severity::Warning);
}
