use ghlint_semantic::{FileId, ObjectId};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "shared-class-member",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A list or a map of a class that a method changes for all instances.",
    explanation: "`new` copies nothing. An instance that is not assigned its own list uses that of its class, so \
        `self.items.push(x)` changes every instance. Assign `self.items = []` when the instance is created, or name \
        the class where the list is meant to be shared.\n\n\
        The rule reports a member that starts empty, of a class that has several `new` expressions, or one that runs \
        repeatedly in a loop or a factory. It is a note for a map, which is often a cache. A list that `self` is \
        added to is a registry of the instances, and is not reported.",
    invalid_example: "Host = {\"ports\": []}\nHost.add = function(port)\n    self.ports.push(port)\nend function\n\
        web = new Host\nmail = new Host\nweb.add(80)\nmail.add(25)\n",
    valid_example: "Host = {\"ports\": []}\nHost.add = function(port)\n    self.ports = self.ports + [port]\n\
        end function\nweb = new Host\nmail = new Host\nweb.add(80)\nmail.add(25)\n",
    checks: &[Check::Builtin(&["push", "insert"], check_call), Check::Expr(OnExpr::Index, check_subscript)],
};

fn check_call(cx: &mut Context, call: BuiltinCall) {
    let is_registration = call.arguments.last().is_some_and(|&element| cx.kind(element) == ExprKind::Name(names::SELF));
    if let Some(collection) = cx.receiver(call).filter(|_| !is_registration) {
        check_collection(cx, collection);
    }
}

fn check_subscript(cx: &mut Context, id: ExprId) {
    if let ExprKind::Index { object, .. } = cx.kind(id)
        && cx.model.is_assignment_target(id)
    {
        check_collection(cx, object);
    }
}

fn check_collection(cx: &mut Context, id: ExprId) {
    let ExprKind::Member { object, name, .. } = cx.kind(id) else { return };
    if cx.kind(object) != ExprKind::Name(names::SELF) || cx.model.has_unknown_store(name) {
        return;
    }
    let model = cx.model;
    let maps = model.list_maps_with_ancestors(model.type_of(object));
    let mut owners = maps.into_iter().filter(|&map| model.own_member_type(map, name).is_some());
    let (Some(class), None) = (owners.next(), owners.next()) else { return };
    let mut sources = model.iter_member_sources(class, name);
    let (Some((file, source)), None) = (sources.next(), sources.next()) else { return };
    let instances: Vec<_> = model.iter_objects(model.child_type(class)).collect();
    let definer = model.for_file(file);
    if let ExprKind::List(entries) | ExprKind::Map(entries) = definer.tree[source].kind
        && definer.tree.list(entries).is_empty()
        && !instances.is_empty()
        && instances.iter().all(|&instance| model.own_member_type(instance, name).is_none())
        && let Some(class_name) = model.find_object_name(class)
        && (instances.len() > 1 || model.iter_objects(model.type_of(object)).all(|receiver| receiver != class))
        && cx.mark_seen((class, name))
        && (instances.len() > 1 || is_created_repeatedly(cx, instances[0]))
    {
        let is_list = definer.type_of(source).is(TypeFlags::LIST);
        let fix = build_fix(cx, &instances, cx.name(id)).filter(|_| is_list);
        let member = cx.name(id);
        let message = format!("all instances of `{class_name}` share this `{member}`; assign each instance its own");
        cx.report_at(id, message)
            .add_related(file, definer.tree[source].span, "created once, for the class")
            .set_fix(fix)
            .downgrade_to_note_if(!is_list);
    }
}

/// Whether the `new` of `instance` is in a loop, or in a factory that one scope calls twice or in a loop.
fn is_created_repeatedly(cx: &Context, instance: ObjectId) -> bool {
    let Some((file, site)) = cx.model.object(instance).site else { return false };
    let creator = cx.model.for_file(file);
    let scope = creator.scope(site);
    let factory_name = creator.index[scope].target.and_then(|target| syntax::get_last_name(creator.tree, target));
    let calls_repeatedly = |&caller: &FileId| {
        let (Some(factory), Some(name)) = (scope.function(), factory_name) else { return false };
        if !cx.project.mentions_name(caller, name) || !cx.consume_search_budget() {
            return false;
        }
        let model = cx.model.for_file(caller);
        let is_call = |id, _: &ExprKind| model.callee(id) == Some(Callee::Function(file, factory));
        let calls: Vec<_> = model.tree.exprs_where(is_call).collect();
        calls.iter().any(|&call| model.find_expression_loop(call).is_some())
            || calls.array_windows().any(|&[first, second]| model.dominates(first, second))
    };
    // A conditional `new` may create a singleton.
    let is_in_each_iteration = creator.find_expression_loop(site).is_some_and(|id| {
        matches!(creator.tree[id].kind, StmtKind::For { body, .. } | StmtKind::While { body, .. }
            if creator.is_evaluated_on_entry(StmtId(body.start), site))
    });
    is_in_each_iteration || creator.is_unconditional(site) && cx.model.program.files().iter().any(calls_repeatedly)
}

/// Assigns `member` after each `variable = new Class`, if all `instances` are created that way in this file.
fn build_fix(cx: &Context, instances: &[ObjectId], member: &str) -> Option<Fix> {
    let assign_member = |&instance: &ObjectId| {
        let (_, site) = cx.model.object(instance).site.filter(|&(file, _)| file == cx.file)?;
        let (target, statement) = (cx.get_assignment_target(site)?, cx.model.find_statement(site)?);
        syntax::as_name(cx.tree, target)?;
        let assignment = format!("{}{}.{member} = []", cx.build_line_break(statement)?, cx.text(target));
        Some(Edit::insert(cx.tree[statement].span.end, assignment))
    };
    let edits: Vec<_> = instances.iter().map(assign_member).collect::<Option<_>>()?;
    Some(Fix::new(Applicability::Unsafe, format!("Assign each instance its own `{member}`"), edits))
}
