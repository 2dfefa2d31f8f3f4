use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "foreign-operator",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An operator from another language, such as `!`, `&&`, `||` or `===`.",
    explanation: "Logic is spelled `not`, `and` and `or`. `not` applies to a whole comparison, so the fix for \
        `!a == b` is unsafe. `and` and `or` return a number, never an operand, and `or` evaluates its right side \
        even after a truthy string, list or map. So the fix for `name || fallback` is unsafe too.",
    invalid_example: "if !params || params.len > 2 then exit\n",
    valid_example: "if not params or params.len > 2 then exit\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::ForeignOperator)],
};
