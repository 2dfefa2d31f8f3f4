use crate::rules::prelude::*;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    name: "duplicate-function",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A function that is defined again before it could be called.",
    explanation: "The later definition replaces the earlier one. Remove one, or rename it. It is a note where both \
        are the same. An empty function with no parameters counts as a forward declaration.",
    invalid_example: "show = function\n    print(1)\nend function\nshow = function\n    print(2)\nend function\nshow\n",
    valid_example: "show = function\n    print(2)\nend function\nshow\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let tree = cx.tree;
    let mut defined = FxHashMap::default();
    // Only a function that contains at least two others can contain a duplicate.
    let functions = tree.functions();
    let outer = functions.iter().zip(functions.iter().skip(2)).filter(|(outer, inner)| outer.span.contains(inner.span));
    for block in [tree.body()].into_iter().chain(outer.map(|(function, _)| function.body)) {
        for id in tree.block(block) {
            match tree[id].kind {
                StmtKind::Assign { value, .. } if is_forward_declaration(cx, value) => {}
                StmtKind::Assign { target, value, .. } if matches!(cx.kind(value), ExprKind::Function(_)) => {
                    let key = syntax::as_name(tree, target).ok_or_else(|| cx.model.value_number(target));
                    if let Some((earlier, first)) = defined.insert(key, (target, id))
                        && cx.has_equal_structure(earlier, target)
                        && cx.is_pure(target)
                    {
                        let is_copy = cx.has_equal_tokens(tree[first].span, tree[id].span);
                        let message = format!(
                            "`{}` is defined twice, and the first definition is never used",
                            cx.quote_code(target)
                        );
                        let removal = cx.delete_statement(first).filter(|_| is_copy);
                        let fix = removal.map(|edit| Fix::new(Applicability::Unsafe, "Remove the first copy", [edit]));
                        cx.report_with_related(cx.span(target), message, cx.span(earlier), "first defined here")
                            .set_fix(fix)
                            .downgrade_to_note_if(is_copy);
                    }
                }
                StmtKind::Assign { value, .. } if cx.is_literal(value) => {}
                _ if defined.is_empty() => {}
                // Any other statement may call them, or replace the map that contains them.
                _ => defined = FxHashMap::default(),
            }
        }
        defined.clear();
    }
}

fn is_forward_declaration(cx: &Context, value: ExprId) -> bool {
    matches!(cx.kind(value), ExprKind::Function(id) if cx.tree[id].body.is_empty() && cx.tree[id].parameters.is_empty())
}
