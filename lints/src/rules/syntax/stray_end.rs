use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "stray-end",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An `end` that closes no block.",
    explanation: "`else if` shares the `end if` of its `if`. The fix is unsafe because it may be the header that is \
        missing.",
    invalid_example: "print(\"done\")\nend if\n",
    valid_example: "print(\"done\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::StrayEnd)],
};
