use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "broken-one-line-if",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A one-line `if` in a form that does not compile.",
    explanation: "A statement after `then` makes the one-line form. It contains one statement, and at most one more \
        after `else`. It takes no `end if` and no `else if`, no block can open in it, and it ends at \
        the end of its line.\n\nThe fix makes a block of it. It is unsafe where indentation does not show \
        which lines belong to that block, and for a lone `end if` in a file whose other one-line `if`s are right, \
        since the header of a block may be missing.",
    invalid_example: "if not params then exit(\"usage\") end if\n",
    valid_example: "if not params then\n    exit(\"usage\")\nend if\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::BrokenOneLineIf)],
};
