use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "function-declaration",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A function declared with its name after the keyword.",
    explanation: "A function is a value, and gets its name from an assignment.",
    invalid_example: "function greet(who)\n    print(who)\nend function\ngreet(\"you\")\n",
    valid_example: "greet = function(who)\n    print(who)\nend function\ngreet(\"you\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::FunctionDeclaration)],
};
