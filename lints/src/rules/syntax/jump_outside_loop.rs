use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "jump-outside-loop",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`break` or `continue` with no loop around it.",
    explanation: "The loop must be in the same function. `return` leaves a function, and `exit` ends the script. \
        The fix writes one of those, unless a block of the file is closed wrongly, which may be the cause.",
    invalid_example: "if not params then break\n",
    valid_example: "if not params then exit\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::JumpOutsideLoop)],
};
