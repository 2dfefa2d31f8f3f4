use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "self-outside-method",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "`self` at the top level of a script.",
    explanation: "`self` is the map that a method was called on. Outside a function it is null; name the map \
        instead.",
    invalid_example: "Log = {}\nself.level = 1\n",
    valid_example: "Log = {}\nLog.level = 1\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    // After a syntax error, the header of the enclosing method may be missing.
    if cx.has_syntax_errors() {
        return;
    }
    if cx.index.global(names::SELF).is_none() {
        for &id in &cx.index.top_level_self_uses {
            cx.report_at(id, "`self` has no value outside a method; name the map");
        }
    }
}
