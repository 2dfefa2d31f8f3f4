use crate::rules::prelude::*;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    name: "duplicate-condition",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An `else if` that repeats an earlier condition of its chain.",
    explanation: "The earlier branch is always taken, so this one never runs. It is a note where both branches \
        contain the same code.",
    invalid_example: "if active_user == \"root\" then\n    print(1)\nelse if active_user == \"root\" then\n    print(2)\nend if\n",
    valid_example: "if active_user == \"root\" then\n    print(1)\nelse if active_user == \"guest\" then\n    print(2)\nend if\n",
    checks: &[Check::Stmt(OnStmt::If, check)],
};

fn check(cx: &mut Context, id: StmtId) {
    let StmtKind::If { clauses, .. } = cx.tree[id].kind else { return };
    let clauses = cx.tree.clauses(clauses);
    if clauses.get(1).is_none_or(|second| second.condition.is_none()) {
        return;
    }
    let mut seen = FxHashMap::with_capacity_and_hasher(clauses.len(), Default::default());
    for (index, clause) in clauses.iter().enumerate() {
        let Some(condition) = clause.condition.map(|condition| cx.tree.skip_parentheses(condition)) else { continue };
        let alternatives = cx.flatten_operands(condition, BinaryOp::Or);
        let find_earlier = |&operand: &ExprId| {
            let earlier: Option<(ExprId, Block)> = seen.get(&cx.model.value_number(operand)).copied();
            earlier.filter(|&(test, _)| cx.has_equal_structure(test, operand))
        };
        let earlier: Option<Vec<_>> = alternatives.iter().map(find_earlier).collect();
        if let Some(earlier) = earlier.filter(|_| cx.is_pure(condition)) {
            let (test, body) = earlier[0];
            let is_copy = cx.has_equal_tokens(cx.tree.block_span(body), cx.tree.block_span(clause.body));
            let fix = is_copy.then(|| build_removal_fix(cx, &clauses[index - 1], clause));
            cx.report_with_related(
                cx.span(condition),
                "an earlier branch has the same condition, so this one never runs",
                cx.span(test),
                "tested here",
            )
            .set_fix(fix)
            .downgrade_to_note_if(is_copy);
        }
        alternatives
            .into_iter()
            .for_each(|operand| _ = seen.entry(cx.model.value_number(operand)).or_insert((operand, clause.body)));
    }
}

fn build_removal_fix(cx: &Context, previous: &Clause, clause: &Clause) -> Fix {
    let get_end =
        |clause: &Clause| if clause.body.is_empty() { clause.header.end } else { cx.tree.block_span(clause.body).end };
    Fix::new(Applicability::Unsafe, "Remove the copy", [Edit::delete(Span::new(get_end(previous), get_end(clause)))])
}
