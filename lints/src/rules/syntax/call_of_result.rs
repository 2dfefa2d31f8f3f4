use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "call-of-result",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "Arguments after an index, a call or parentheses, inside an expression.",
    explanation: "Within an expression, only a name or a `.member` can take arguments.",
    invalid_example: "tools = {\"size\": @len}\nprint(tools[\"size\"](\"abc\"))\n",
    valid_example: "tools = {\"size\": @len}\ntool = tools[\"size\"]\nprint(tool(\"abc\"))\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::CallOfResult)],
};
