use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "function-in-brackets",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A function whose body is written inside a call, a list or a map.",
    explanation: "The statement that contains a function must end on the line of the function's header; the body is the \
        lines after it. Give the function a name first, and refer to it with `@`.",
    invalid_example: "steps = [function(n)\n    return n + 1\nend function]\nprint(steps)\n",
    valid_example: "step = function(n)\n    return n + 1\nend function\nprint([@step])\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::FunctionInBrackets)],
};
