use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unbalanced-bracket",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A bracket that is never closed, or that closes none.",
    explanation: "The fix is safe where the bracket has only one plausible position.",
    invalid_example: "print(\"hi\"\n",
    valid_example: "print(\"hi\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::UnbalancedBracket)],
};
