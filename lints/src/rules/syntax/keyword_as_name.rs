use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "keyword-as-name",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A keyword used as a variable, a parameter or a member.",
    explanation: "The reserved words are `and`, `break`, `continue`, `else`, `end`, `false`, `for`, `function`, \
        `if`, `in`, `isa`, `new`, `not`, `null`, `or`, `repeat`, `return`, `then`, `true` and `while`. A \
        key of that spelling is read as `map[\"end\"]`.",
    invalid_example: "repeat = 3\n",
    valid_example: "times = 3\nprint(times)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::KeywordAsName)],
};
