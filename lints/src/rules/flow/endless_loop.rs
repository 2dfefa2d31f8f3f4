use super::iteration::Iteration;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "endless-loop",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A `while` loop that changes nothing which its condition reads.",
    explanation: "Once entered it never ends. The same holds for one branch of the body, such as a `continue` before \
        the increment, if the next iteration must take that branch again. A loop on `true` or on a plain flag is \
        assumed to be intentional, unless it has no input or output at all.",
    invalid_example: "left = 3\nwhile left > 0\n    print(left - 1)\nend while\n",
    valid_example: "left = 3\nwhile left > 0\n    left = left - 1\nend while\n",
    checks: &[Check::Stmt(OnStmt::While, check)],
};

/// The branches of a longer body are not examined one by one, which takes quadratic time.
const MAX_STATEMENT_COUNT: u32 = 64;

fn check(cx: &mut Context, id: StmtId) {
    let StmtKind::While { condition, body } = cx.tree[id].kind else { return };
    if body.is_empty() || cx.type_flags(condition).is(TypeFlags::ZERO) || cx.model.program.has_dynamic_globals {
        return;
    }
    let repeats = |branch| Iteration::from_branch(cx, condition, body, branch).is_some_and(|path| path.repeats());
    if repeats(None) {
        let fix = build_increment_fix(cx, condition, body);
        cx.report_at(condition, "nothing in the loop changes this condition").set_fix(fix);
    } else if body.end - body.start <= MAX_STATEMENT_COUNT
        && !cx.is_literal(cx.tree.skip_parentheses(condition))
        && let Some(clause) = iter_clauses(cx, body).find(|clause| repeats(Some(clause.body)))
    {
        let message = "this branch changes nothing that the loop tests, so every later iteration takes it again";
        cx.report_with_related(clause.header, message, cx.span(condition), "the condition of the loop");
    }
}

fn iter_clauses<'a>(cx: &Context<'a>, body: Block) -> impl Iterator<Item = &'a Clause> + use<'a> {
    let tree = cx.tree;
    let clauses = syntax::iter_scope_statements(tree, body).flat_map(|statement| match statement.kind {
        StmtKind::If { clauses, .. } => tree.clauses(clauses),
        _ => &[],
    });
    clauses.filter(|clause| !clause.body.is_empty())
}

/// Increments the local variable `counter` at the end of `body`, if `condition` is `counter < limit`.
fn build_increment_fix(cx: &Context, condition: ExprId, body: Block) -> Option<Fix> {
    let (BinaryOp::Less | BinaryOp::LessOrEqual, counter, _) = cx.as_binary(condition)? else { return None };
    cx.model.use_def.find_assigned_source(counter).filter(|&initial| syntax::is_number(cx.tree, initial))?;
    let last = cx.tree.block(body).last()?;
    let increment = format!("{0} = {0} + 1", cx.text(counter));
    let edit = Edit::insert(cx.tree[last].span.end, format!("{}{increment}", cx.build_line_break(last)?));
    Some(Fix::new(Applicability::Unsafe, format!("Add `{increment}`"), [edit]))
}
