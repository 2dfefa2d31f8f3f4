use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "conditional-expression",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`a if c else b` or `c ? a : b`.",
    explanation: "GreyScript has no conditional expression. The fix applies where it is the whole value of an \
        assignment or a `return`.",
    invalid_example: "state = \"on\" if params else \"off\"\nprint(state)\n",
    valid_example: "state = \"off\"\nif params then state = \"on\"\nprint(state)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::ConditionalExpression)],
};
