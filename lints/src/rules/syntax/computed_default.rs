use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "computed-default",
    category: Category::Syntax,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A parameter's default that is not a literal.",
    explanation: "Current builds of the game are reported to reject it. Older builds compiled it, but did not \
        deliver the value. The fix sets the value in the body, where it also replaces a `null` that a caller \
        passes on purpose. So it is safe only if the default has no names and no caller can pass `null`.",
    invalid_example: "show = function(items = [])\n    print(items)\nend function\nshow\n",
    valid_example: "show = function(items = null)\n    if items == null then items = []\n    print(items)\n\
        end function\nshow\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::ComputedDefault)],
};
