use ghlint_semantic::VariableId;

use super::lost_global_write::{build_scope_fix, find_intended_scope, find_plain_target};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "lost-member-write",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An assignment in a method that creates a local where a member of `self` was intended.",
    explanation: "Assigning to a plain name always writes a local variable. The rule reports a local that nothing \
        reads, and that has the name of a data member of the method's class, if its value is computed from that \
        member, or is a literal or a parameter that is assigned at the end of the method. It does not report a method \
        that also assigns the member.",
    invalid_example: "Door = {\"is_open\": false}\nDoor.open = function\n    is_open = true\nend function\n\
        Door.open\nprint(Door.is_open)\n",
    valid_example: "Door = {\"is_open\": false}\nDoor.open = function\n    self.is_open = true\nend function\n\
        Door.open\nprint(Door.is_open)\n",
    checks: &[Check::File(check)],
};

/// An assignment that more statements follow is not at the end of its method.
const MAX_TRAILING_STATEMENT_COUNT: usize = 8;
/// A member with more definitions is not reported, since each is examined for each local.
const MAX_DEFINITION_COUNT: usize = 64;

fn check(cx: &mut Context) {
    for (id, variable) in cx.index.variables() {
        if let Some(member) = find_intended_member(cx, id) {
            let message = format!("this creates a local that nothing reads, and `{member}` keeps its value");
            let fix = build_scope_fix(cx, variable, "self");
            cx.report(variable.span(), message).set_fix(fix);
        }
    }
}

/// Returns `self.name` if the assignments to the local `id` were intended for that member.
pub(super) fn find_intended_member(cx: &Context, id: VariableId) -> Option<String> {
    let (model, variable, usage) = (cx.model, &cx.index[id], cx.model.usage(id));
    if usage.read_count > 0 || usage.is_captured || variable.is_parameter() || variable.scope == ScopeId::GLOBAL {
        return None;
    }
    let scope = &cx.index[variable.scope];
    let body = cx.tree[variable.scope.function()?].body;
    variable.values().all(|value| is_member_update(cx, variable.name, value, body)).then_some(())?;
    let member = super::name_fixes::find_self_path(cx, find_plain_target(cx, &variable.definitions[0])?)?;
    let is_data = |(file, definition): (_, &ghlint_semantic::MemberDefinition)| {
        !matches!(cx.project.tree(file)[definition.value].kind, ExprKind::Function(_))
            && !(file == cx.file && scope.body_span.contains(definition.span))
    };
    (!scope.has_escaped
        && !usage.is_read_before_assignment
        && !variable.has_nonlocal_assignment
        && !cx.index.appears_in_unparsed_code(variable.name)
        && variable.values().count() == variable.definitions.len()
        && variable.definitions.iter().all(|definition| find_plain_target(cx, definition).is_some())
        && (model.iter_member_definitions(variable.name).enumerate())
            .all(|(index, definition)| index < MAX_DEFINITION_COUNT && is_data(definition))
        && find_intended_scope(cx, id, variable).is_none())
    .then_some(member)
}

/// Whether assigning `value` in `body` updates the member `name`, as opposed to declaring a local that became unused.
fn is_member_update(cx: &Context, name: Symbol, value: ExprId, body: Block) -> bool {
    if let Some((op, left, _)) = cx.as_binary(value) {
        let is_member = syntax::as_member_access(cx.tree, left)
            .is_some_and(|member| member.name == name && cx.kind(member.object) == ExprKind::Name(names::SELF));
        return is_member && matches!(op, BinaryOp::Add | BinaryOp::Subtract);
    }
    let is_trailing = |statement: StmtId| {
        let following = &cx.tree.stmts()[statement.0 as usize + 1..body.end as usize];
        following.len() <= MAX_TRAILING_STATEMENT_COUNT
            && following.iter().all(|next| matches!(next.kind, StmtKind::Assign { .. } | StmtKind::Return(None)))
    };
    (cx.is_literal(value) || cx.model.is_parameter_read(value))
        && cx.model.find_statement(value).is_some_and(is_trailing)
}
