use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "object-in-string",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A game object that is joined to a string.",
    explanation: "The text does not get the object's name or contents. Join the member that was meant, \
        such as `path`. A value that may also be an error string is not reported, nor is a computed key or the \
        conversion `\"\" + object`. It is a note for an object with no such member, such as a library.",
    invalid_example: "notes = get_shell.host_computer.File(\"/notes\")\nif notes then print(\"Found \" + notes)\n",
    valid_example: "notes = get_shell.host_computer.File(\"/notes\")\nif notes then print(\"Found \" + notes.path)\n",
    checks: &[Check::Expr(OnExpr::Arithmetic, check)],
};

/// The member that identifies an object of each type.
const IDENTIFYING_MEMBERS: [(TypeFlags, &str); 5] = [
    (TypeFlags::FILE, "path"),
    (TypeFlags::COMPUTER, "get_name"),
    (TypeFlags::ROUTER, "public_ip"),
    (TypeFlags::PORT, "port_number"),
    (TypeFlags::META_LIB, "lib_name"),
];

fn check(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { op: BinaryOp::Add, left, right } = cx.kind(id) else { return };
    let (text, object) = if cx.type_flags(left).is(TypeFlags::STRING) { (left, right) } else { (right, left) };
    let flags = cx.type_flags(object) - TypeFlags::NULL;
    if !flags.is(TypeFlags::GAME_OBJECT)
        || !cx.type_flags(text).is(TypeFlags::STRING)
        || cx.type_flags(text) == TypeFlags::EMPTY_STRING
        || is_key(cx, id)
    {
        return;
    }
    let evidence = cx.find_type_evidence(object, flags);
    if cx.has_opaque_type_guard(object) || !cx.mark_seen((cx.scope(id), cx.model.value_number(object))) {
        return;
    }
    let member = IDENTIFYING_MEMBERS.iter().find(|(owner, _)| *owner == flags).map(|&(_, member)| member);
    let fix = member.filter(|_| cx.kind(object).precedence() == u16::MAX).map(|member| {
        let edit = Edit::insert(cx.span(object).end, format!(".{member}"));
        Fix::new(Applicability::Unsafe, format!("Add `.{member}`"), [edit])
    });
    let message = format!(
        "`{}` is {}, so the text does not get its name or contents",
        cx.quote_code(object),
        flags.display_with_article()
    );
    cx.report_with_type_flow(cx.span(object), message, object, evidence.flow.as_ref())
        .set_fix(fix)
        .downgrade_to_note_if(evidence.is_argument || member.is_none());
}

/// Whether the concatenation `id` is part of a subscript.
fn is_key(cx: &Context, id: ExprId) -> bool {
    const MAX_DEPTH: usize = 16;
    let mut ancestors = std::iter::successors(Some(id), |&id| cx.parent_expr(id)).take(MAX_DEPTH);
    ancestors.find(|&id| cx.as_binary(id).is_none()).is_some_and(|id| matches!(cx.kind(id), ExprKind::Index { .. }))
}
