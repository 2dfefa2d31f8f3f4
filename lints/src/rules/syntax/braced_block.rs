use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "braced-block",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Braces around a block.",
    explanation: "Braces make a map. A block starts after its header and ends with `end if`, `end while`, `end for` \
        or `end function`.",
    invalid_example: "if (params) {\n    print(\"given\")\n}\n",
    valid_example: "if params then\n    print(\"given\")\nend if\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::BracedBlock)],
};
