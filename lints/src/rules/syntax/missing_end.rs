use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-end",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A block that is never closed.",
    explanation: "The game reports it at the end of the function or the file; this finding is at the block that indentation \
        shows to be open. The fix is safe where indentation leaves one position for the `end`, and \
        no `if` follows there that may be an `else if`.",
    invalid_example: "for word in params\n    if word == \"-h\" then\n        print(\"help\")\nend for\n",
    valid_example: "for word in params\n    if word == \"-h\" then\n        print(\"help\")\n    end if\nend for\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MissingEnd)],
};
