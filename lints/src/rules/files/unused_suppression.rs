use crate::rules::prelude::*;
use crate::{Diagnostic, Settings};

pub static RULE: Rule = Rule {
    name: "unused-suppression",
    category: Category::Style,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A suppression comment that suppresses nothing.",
    explanation: "The code was fixed or moved, and the comment would now hide a new bug. A rule that is off in \
        this run is never reported as unused.\n\n\
        The fix removes the name, or the comment with its last name. It is unsafe, because the comment may be \
        needed under another target, or have been separated from its line.",
    invalid_example: "print(\"ready\") // ghlint: ignore invalid-syntax\n",
    valid_example: "print(\"ready\")\n",
    checks: &[],
};

/// `name` is the unused rule or category, if the directive has names. `removal` is the span that the fix deletes.
pub(crate) fn build_diagnostic(
    settings: &Settings,
    span: Span,
    name: Option<&str>,
    removal: Option<Span>,
) -> Option<Diagnostic> {
    let message = match name {
        Some(name) => format!("there is no `{name}` finding to suppress here"),
        None => "there is no finding to suppress here".to_owned(),
    };
    let mut violation = Violation::new(span, message);
    violation
        .set_fix(removal.map(|span| Fix::new(Applicability::Unsafe, "Remove the suppression", [Edit::delete(span)])));
    Diagnostic::from_violation(settings, &RULE, violation)
}
