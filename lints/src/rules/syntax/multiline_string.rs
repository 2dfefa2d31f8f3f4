use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "multiline-string",
    category: Category::Syntax,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A string that spans lines, in code for the game.",
    explanation: "Older builds of the game compiled it, and current ones are reported to reject it. Greybel rewrites \
        it. The fix is unsafe where the text looks like code between two missing quotes.",
    invalid_example: "print(\"one\ntwo\")\n",
    valid_example: "print(\"one\" + char(10) + \"two\")\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MultilineString)],
};
