use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "swallowed-keyword",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A keyword that a one-line `if` consumes.",
    explanation: "After its statement, a one-line `if` accepts any keyword as its terminator and discards it. Two nested ones consume the first keyword of the next line. Write a block.",
    invalid_example: "for word in params\n    if word then last = word break\nend for\n",
    valid_example: "for word in params\n    if word then\n        print(word)\n        break\n    end if\nend for\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::SwallowedKeyword)],
};

/// Without its `return`, a call that never returns still runs.
pub(crate) fn is_harmless(cx: &Context, error: &SyntaxError) -> bool {
    error.kind == SyntaxErrorKind::SwallowedKeyword
        && cx.iter_exprs_in(error.span).last().is_some_and(|(value, _)| cx.type_flags(value).is_empty())
}
