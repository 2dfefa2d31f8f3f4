use crate::rules::prelude::*;
use ghlint_semantic::DefinitionKind;

pub static RULE: Rule = Rule {
    name: "duplicate-parameter",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "Two parameters with the same name.",
    explanation: "It compiles, and one of the two arguments is lost.",
    invalid_example: "add = function(a, a)\n    return a + a\nend function\nprint(add(1, 2))\n",
    valid_example: "add = function(a, b)\n    return a + b\nend function\nprint(add(1, 2))\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    for (_, variable) in cx.index.variables() {
        if let Some(second) = variable.definitions.get(1).filter(|definition| {
            matches!(definition.kind, DefinitionKind::Parameter(_)) && cx.tree.text(definition.span) != "_"
        }) {
            cx.report(second.span, format!("there is already a parameter `{}`", cx.tree.text(second.span)));
        }
    }
}
