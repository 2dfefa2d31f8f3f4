use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-parentheses",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An operand or an argument that needs parentheses.",
    explanation: "A prefix cannot follow an operator that binds more tightly, as in `2 ^ -1` or `a == not b`. A call \
        can leave its parentheses out only when it is a whole statement.",
    invalid_example: "print(2 ^ -1)\n",
    valid_example: "print(2 ^ (-1))\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MissingParentheses)],
};
