use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unreachable-code",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Code after `return`, `break`, `continue` or `exit`.",
    explanation: "It never runs. Move it before the jump, or remove it. Further jumps alone are not reported. \
        It is a note after a function that does not itself end in `exit`, after an infinite loop, and \
        after a `return` that disables the rest of a function, which is long or has a result of its own.",
    invalid_example: "exit(\"done\")\nprint(\"cleaning up\")\n",
    valid_example: "print(\"cleaning up\")\nexit(\"done\")\n",
    checks: &[Check::File(check)],
};

const MAX_REMOVED_STATEMENTS: u32 = 3;

/// Whether `statement` directly follows a `return` that has no value.
pub(super) fn follows_bare_return(cx: &Context, statement: StmtId) -> bool {
    let position = cx.unreachable.binary_search_by_key(&statement, |code| code.first);
    position.is_ok_and(|position| cx.tree[cx.unreachable[position].after].kind == StmtKind::Return(None))
}

/// Whether an author who reads `after` sees that execution ends there, and so hardly wrote the rest as a precaution.
fn is_explicit_exit(cx: &Context, after: StmtId) -> bool {
    let ends_in_exit = |callee| {
        let Callee::Function(file, function) = callee else { return true };
        let model = cx.model.for_file(file);
        let last = model.tree.block(model.tree[function].body).last().map(|last| model.tree[last].kind);
        matches!(last, Some(StmtKind::Expr(call)) if model.builtin_call(call).is_some_and(|builtin| builtin.symbol == names::EXIT))
    };
    let is_direct_exit = |statement: &Stmt| match statement.kind {
        StmtKind::Expr(call) | StmtKind::Assign { value: call, .. } if cx.model.type_of(call).is_never() => {
            cx.model.iter_callees(call).all(ends_in_exit)
        }
        _ => true,
    };
    !matches!(cx.tree[after].kind, StmtKind::While { .. })
        && syntax::iter_scope_statements(cx.tree, Block { start: after.0, end: cx.tree[after].next })
            .all(is_direct_exit)
}

fn check(cx: &mut Context) {
    let tree = cx.tree;
    // If error recovery inserted a block's end, it is uncertain which statements follow a `return`.
    if tree.errors().iter().any(|error| error.kind == SyntaxErrorKind::MissingEnd) {
        return;
    }
    for unreachable_code in cx.unreachable.clone() {
        let rest = Block { start: unreachable_code.first.0, end: unreachable_code.block.end };
        let (after, first) = (tree[unreachable_code.after], tree[unreachable_code.first]);
        let is_top_level = cx.index.scope_at(after.span.start) == ScopeId::GLOBAL;
        let contains_return = || {
            syntax::iter_scope_statements(tree, Block { start: unreachable_code.after.0, end: after.next })
                .any(|stmt| matches!(stmt.kind, StmtKind::Return(_)))
        };
        if tree.block(rest).all(|id| cx.is_terminator(id))
            || is_top_level && contains_return()
            || tree.is_recovered(after.span.start)
        {
            continue;
        }
        if matches!(first.kind, StmtKind::Expr(value) if !cx.model.has_known_callee(value))
            && after.kind == StmtKind::Return(None)
        {
            cx.report(after.span, "this `return` has no value; the value must start on the same line");
            continue;
        }
        let span = cx.tree.block_span(rest);
        // Before a long block, or in a file with syntax errors, the jump is more likely to be the bug.
        // Removing an assignment or an import could leave a name undefined.
        let defines_name = |statement: &Stmt| {
            matches!(statement.kind, StmtKind::Assign { .. } | StmtKind::For { .. } | StmtKind::Import(_))
        };
        let is_disabled = matches!(after.kind, StmtKind::Return(_))
            && cx.index.scope_at(after.span.start).function().is_some_and(|id| tree[id].body == unreachable_code.block)
            && (rest.end - rest.start > MAX_REMOVED_STATEMENTS
                || tree.block(rest).any(|id| matches!(tree[id].kind, StmtKind::Return(Some(_)))));
        let is_explicit_exit = !is_disabled && is_explicit_exit(cx, unreachable_code.after);
        let fix = (rest.end - rest.start <= MAX_REMOVED_STATEMENTS
            && tree.errors().is_empty()
            && !syntax::iter_scope_statements(tree, rest).any(defines_name))
        .then(|| Fix::new(Applicability::Unsafe, "Remove it", [text::delete_with_line(tree.source(), span)]));
        cx.report_with_related(span, "this code never runs", after.span, "execution never continues past this")
            .set_fix(fix)
            .downgrade_to_note_if(!is_explicit_exit);
    }
}
