use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "compound-assignment",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`+=` or another compound assignment in code for the game.",
    explanation: "Only greybel accepts these. The fix keeps the right side together, so `a -= b + 1` becomes `a = \
        a - (b + 1)`. An object or index with a side effect is stored in a temporary variable first; where the \
        statement does not start its line, that fix is unsafe.",
    invalid_example: "total = 1\ntotal += 2\nprint(total)\n",
    valid_example: "total = 1\ntotal = total + 2\nprint(total)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::CompoundAssignment)],
};
