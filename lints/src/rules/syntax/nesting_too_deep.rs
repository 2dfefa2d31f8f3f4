use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "nesting-too-deep",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "Blocks, or brackets in one statement, nested more than 200 levels deep.",
    explanation: "This is a limit of ghlint, which checks nothing else in the file. Real scripts nest up to about 15 \
        levels.",
    invalid_example: "// More than 200 brackets are open here.\n",
    valid_example: "print([[1]])\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::TooDeep)],
};
