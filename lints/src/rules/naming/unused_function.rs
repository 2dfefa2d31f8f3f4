use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unused-function",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A function that nothing calls.",
    explanation: "It is dead code, or a call of it is missing. The functions of a library are never reported. \
        Start the name with `_` to keep it.",
    invalid_example: "usage = function\n    print(\"scan IP\")\nend function\nprint(params.len)\n",
    valid_example: "usage = function\n    print(\"scan IP\")\nend function\nif not params then usage\n",
    checks: &[Check::File(|cx| super::unused_variable::report_unused(cx, true))],
};
