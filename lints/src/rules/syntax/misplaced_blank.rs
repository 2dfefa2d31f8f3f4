use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "misplaced-blank",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A space before the bracket of an index or of a statement's arguments.",
    explanation: "After a space, `[` starts a list. At the start of a statement, `(` after a space starts a single \
        argument.",
    invalid_example: "print (\"a\", true)\n",
    valid_example: "print(\"a\", true)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MisplacedBlank)],
};
