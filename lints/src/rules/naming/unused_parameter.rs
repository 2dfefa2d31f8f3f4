use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unused-parameter",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Optional,
    fixable: false,
    summary: "A parameter that its function never reads.",
    explanation: "Callbacks and commands often must take parameters that they do not need, so this rule is off by \
        default. Start the name with `_` to keep it.",
    invalid_example: "greet = function(user)\n    print(\"hello\")\nend function\ngreet(\"root\")\n",
    valid_example: "greet = function(user)\n    print(\"hello \" + user)\nend function\ngreet(\"root\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    for (id, variable) in
        cx.index.variables().filter(|(_, variable)| variable.is_parameter() && variable.name != names::SELF)
    {
        let name = cx.tree.text(variable.span());
        let may_be_read = cx.index[variable.scope].has_escaped || cx.index.appears_in_unparsed_code(variable.name);
        if cx.model.usage(id).read_count == 0 && !name.starts_with('_') && !may_be_read {
            cx.report(variable.span(), format!("the parameter `{name}` is never read"));
        }
    }
}
