use crate::rules::prelude::*;
use ghlint_semantic::DocComment;

pub static RULE: Rule = Rule {
    name: "deprecated-function",
    category: Category::Style,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A call of a function whose comment says `@deprecated`.",
    explanation: "Its author asks callers to stop using it. The comment usually names a replacement.",
    invalid_example: "// @deprecated Use print.\nsay = function(text)\n    print(text)\nend function\nsay(\"hi\")\n",
    valid_example: "print(\"hi\")\n",
    checks: &[Check::Expr(OnExpr::UserFunctionCall, check)],
};

fn check(cx: &mut Context, id: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(id) else { return };
    let (tree, index) = (cx.project.tree(file), cx.project.semantic_index(file));
    if index.has_deprecations
        && DocComment::find_above(tree, tree[index[ScopeId::from_function(function)].defining_statement].span.start)
            .is_deprecated()
    {
        let callee = syntax::split_call(cx.tree, id).0;
        let message = format!("`{}` is deprecated", cx.name(callee));
        cx.report(cx.tree.name_span(callee), message).add_related(file, tree[function].header, "defined here");
    }
}
