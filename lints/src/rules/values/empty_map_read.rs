use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "empty-map-read",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A key that is read from a map before anything can have been stored in it.",
    explanation: "A missing key does not read as null or 0: the script stops with \"Key Not Found\". Test the key with \
        `hasIndex`, or assign it an initial value first.",
    invalid_example: "counts = {}\nfor word in params\n    counts[word] = counts[word] + 1\nend for\nprint(counts)\n",
    valid_example: "counts = {}\nfor word in params\n    if not counts.hasIndex(word) then counts[word] = 0\n    \
        counts[word] = counts[word] + 1\nend for\nprint(counts)\n",
    checks: &[Check::Expr(OnExpr::Index, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let (ExprKind::Index { object, index }, model) = (cx.kind(id), cx.model) else { return };
    let Some(literal) = model.use_def.find_assigned_source(object) else { return };
    if !matches!(cx.kind(literal), ExprKind::Map(entries) if cx.tree.list(entries).is_empty()) {
        return;
    }
    let (Some(root), Some(statement)) = (model.use_def.root(object), model.find_statement(id)) else { return };
    let is_store = matches!(cx.tree[statement].kind, StmtKind::Assign { target, op: None, .. } if target == id);
    // `unknown-member` reports a literal key. Only the first read of a map is examined.
    if is_store || !cx.mark_seen(root) || cx.kind(index) == ExprKind::String {
        return;
    }
    let loops = std::iter::successors(model.find_enclosing_loop(statement), |&inner| model.find_enclosing_loop(inner));
    let repeated = loops.take_while(|&id| cx.tree[id].span.start > cx.span(literal).start).last().unwrap_or(statement);
    let is_later = |other: ExprId| {
        other == object
            || cx.span(other).start >= cx.tree[repeated].span.end
            || model.dominates(id, other)
            || cx.parent_expr(other).is_some_and(|target| {
                model.is_assignment_target(target)
                    && model.is_evaluated_on_entry(statement, id)
                    && model.find_statement(target) == Some(statement)
            })
    };
    // A global that nothing fills may be a setting, which its users edit.
    let is_setting = cx.scope(id) == ScopeId::GLOBAL
        && !model.iter_objects(model.type_of(object)).any(|map| model.object(map).has_computed_keys);
    if !is_setting && !cx.has_syntax_errors() && model.use_def.iter_uses(root).all(is_later) && is_private(cx, object) {
        let message = format!("`{}` is still empty when this first runs, so the key is not found", cx.text(object));
        let fix = build_fix(cx, statement, id, object, index);
        cx.report_with_related(cx.span(id), message, cx.span(literal), "created here").set_fix(fix);
    }
}

/// Whether `read` names a variable that no other scope can read or assign.
fn is_private(cx: &Context, read: ExprId) -> bool {
    let (ExprKind::Name(name), Some((id, variable))) = (cx.kind(read), cx.model.same_file_variable(read)) else {
        return false;
    };
    let (usage, program) = (cx.model.usage(id), &cx.model.program);
    let is_unknown_to = |&file| file == cx.file || !cx.project.mentions_name(file, name);
    usage.read_count == usage.own_read_count
        && !usage.is_captured
        && !variable.has_nonlocal_assignment
        && !cx.index[variable.scope].has_escaped
        && (variable.scope != ScopeId::GLOBAL
            || cx.is_program_complete() && !program.exposes_globals && program.files().iter().all(is_unknown_to))
}

/// Replaces a truth test of `read` with `hasIndex`, or initializes a key that `statement` adds a number to.
fn build_fix(cx: &Context, statement: StmtId, read: ExprId, map: ExprId, key: ExprId) -> Option<Fix> {
    let test = format!("{}.hasIndex({})", cx.text(map), cx.text(key));
    if cx.is_condition(read) {
        return Some(Fix::new(
            Applicability::Unsafe,
            "Test the key with `hasIndex`",
            [Edit::replace(cx.span(read), test)],
        ));
    }
    let (BinaryOp::Add, _, addend) = cx.as_binary(cx.parent_expr(read)?)? else { return None };
    let line = format!("if not {test} then {} = 0{}", cx.text(read), cx.build_line_break(statement)?);
    let edit = Edit::insert(cx.tree[statement].span.start, line);
    (cx.type_flags(addend).is(TypeFlags::NUMBER) && cx.is_pure(key))
        .then(|| Fix::new(Applicability::Unsafe, "Start each key at 0", [edit]))
}
