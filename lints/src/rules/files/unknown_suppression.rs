use ghlint_semantic::spelling;

use crate::rules::prelude::*;
use crate::{Diagnostic, Settings};

pub static RULE: Rule = Rule {
    name: "unknown-suppression",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A `// ghlint:` comment that names an unknown rule or directive.",
    explanation: "Such a comment suppresses nothing. The directives are `ignore` and `ignore-file`, each followed \
        by rules or categories with commas between them. Put a reason after ` -- `.\n\n\
        The fix writes the most similar known name. It is unsafe, because it hides findings.",
    invalid_example: "// ghlint: ignore mising-import\nimport_code(\"/home/me/lib.src\")\n",
    valid_example: "// ghlint: ignore missing-import -- it exists in the game\nimport_code(\"/home/me/lib.src\")\n",
    checks: &[],
};

pub(crate) fn report_unknown_rule(settings: &Settings, span: Span, name: &str, rules: &[&Rule]) -> Option<Diagnostic> {
    let suggestion = spelling::find_best_match(name, rules.iter().map(|rule| rule.name));
    build_diagnostic(settings, span, format!("there is no rule `{name}`"), suggestion)
}

pub(crate) fn report_unknown_directive(settings: &Settings, span: Span, word: &str) -> Option<Diagnostic> {
    if word.eq_ignore_ascii_case("format") {
        return build_diagnostic(settings, span, format!("`{word}` must be followed by `off` or `on`"), None);
    }
    let message = format!("`{word}` is not a directive; ghlint knows `ignore` and `ignore-file`");
    build_diagnostic(settings, span, message, spelling::find_best_match(word, ["ignore", "ignore-file"]))
}

fn build_diagnostic(
    settings: &Settings,
    span: Span,
    mut message: String,
    suggestion: Option<&str>,
) -> Option<Diagnostic> {
    if let Some(suggestion) = suggestion {
        message += &format!("; did you mean `{suggestion}`?");
    }
    let mut violation = Violation::new(span, message);
    violation.set_fix(
        suggestion.map(|name| Fix::new(Applicability::Unsafe, format!("Write `{name}`"), [Edit::replace(span, name)])),
    );
    Diagnostic::from_violation(settings, &RULE, violation)
}
