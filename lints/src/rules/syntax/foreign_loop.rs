use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "foreign-loop",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A `for` header from another language.",
    explanation: "The only form is `for name in sequence`. To count, loop over `range(first, last)`. That includes \
        `last` and counts down when `last` is smaller, so the fix that uses it is unsafe.",
    invalid_example: "for i = 1 to 3\n    print(i)\nend for\n",
    valid_example: "for i in range(1, 3)\n    print(i)\nend for\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::ForeignLoop)],
};
