use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "shadowed-name",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Optional,
    fixable: false,
    summary: "A local or a parameter that shadows a variable of an outer scope.",
    explanation: "The function can then access the other variable only through `outer` or `globals`. Most such \
        code is right; `lost-global-write` reports the cases that are not.",
    invalid_example: "port = 22\nshow = function(port)\n    print(port)\nend function\nshow(port)\n",
    valid_example: "port = 22\nshow = function(value)\n    print(value)\nend function\nshow(port)\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let index = cx.index;
    for (_, variable) in
        index.variables().filter(|(_, variable)| variable.scope != ScopeId::GLOBAL && variable.name != names::SELF)
    {
        let mut scopes = index.outer_scope(variable.scope).into_iter().chain([ScopeId::GLOBAL]);
        if let Some(shadowed) = scopes.find_map(|scope| index.variable(scope, variable.name)) {
            let message = format!("`{}` shadows a variable of an outer scope", cx.tree.text(variable.span()));
            cx.report_with_related(variable.span(), message, index[shadowed].span(), "the shadowed variable");
        }
    }
}
