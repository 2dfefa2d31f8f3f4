use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "declaration",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`var`, `let`, `const` or a similar keyword before an assignment.",
    explanation: "An assignment creates its variable. In a function that variable is local; `globals.name = value` \
        sets a global.",
    invalid_example: "var count = 1\nprint(count)\n",
    valid_example: "count = 1\nprint(count)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::Declaration)],
};
