use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "mismatched-end",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An `end` of another kind than the open block.",
    explanation: "The fix is safe where the line is indented like the block's header.",
    invalid_example: "while params\n    print(params.pull)\nend if\n",
    valid_example: "while params\n    print(params.pull)\nend while\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MismatchedEnd)],
};
