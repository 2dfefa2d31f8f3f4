use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "block-comment",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A `/* */` comment in code for the game.",
    explanation: "Only greybel accepts block comments. The fix is unsafe for one that contains `import_code`, which the \
        game executes even after `//`.",
    invalid_example: "/* Greets. */\nprint(\"hi\")\n",
    valid_example: "// Greets.\nprint(\"hi\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::BlockComment)],
};
