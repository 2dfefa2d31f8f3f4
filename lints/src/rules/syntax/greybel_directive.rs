use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "greybel-directive",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A directive of the greybel bundler in code for the game.",
    explanation: "`#include`, `#import`, `#envar` and the rest need a greybel build. For such a project, set `target \
        = \"greybel\"`. The fix for `#include` is unsafe, since the game needs the file's full path inside \
        the game.",
    invalid_example: "// target: game\nprint(#line)\n",
    valid_example: "print(2)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::GreybelDirective)],
};
