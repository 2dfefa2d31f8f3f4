use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "stray-token",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A character or a word that is not valid at its position.",
    explanation: "`$`, `?`, `~`, `\\` and control characters mean nothing outside strings and comments. A loop's \
        header takes no `do`, `then` or `:`.",
    invalid_example: "while params do\n    print(params.pull)\nend while\n",
    valid_example: "while params\n    print(params.pull)\nend while\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::StrayToken)],
};
