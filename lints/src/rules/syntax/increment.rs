use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "increment",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`++` or `--`.",
    explanation: "GreyScript has neither. The fix stores an object or index with a side effect in a temporary \
        variable first.",
    invalid_example: "count = 0\ncount++\nprint(count)\n",
    valid_example: "count = 0\ncount = count + 1\nprint(count)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::Increment)],
};
