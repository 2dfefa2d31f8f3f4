//! Reports the parser's errors and warnings as violations of their rules.

use ghlint_semantic::Target;

use crate::check::Check;
use crate::context::Context;
use crate::rules::syntax::applicability::AssumptionChecker;
use crate::rules::{RULES, layout};
use crate::settings::Settings;

pub(super) fn report_syntax_errors(cx: &mut Context, settings: &Settings) {
    let (file, is_greybel) = (cx.file, cx.project.target(cx.file) == Target::Greybel);
    let assumption_checker = AssumptionChecker::default();
    for error in cx.tree.errors().iter().chain(cx.tree.warnings()).filter(|error| !(is_greybel && error.is_greybel)) {
        let reports_error = |check: &Check| matches!(check, Check::SyntaxError(kind) if *kind == error.kind);
        let rule = RULES.iter().position(|rule| rule.checks.iter().any(reports_error));
        debug_assert!(rule.is_some(), "no rule has a `Check::SyntaxError` for {:?}", error.kind);
        let Some(rule) = rule else { continue };
        if !settings.is_enabled(RULES[rule]) {
            continue;
        }
        cx.set_current_rule(rule);
        let fix = assumption_checker.resolve_fix(cx, error);
        let is_harmless = layout::swallowed_keyword::is_harmless(cx, error);
        let violation = cx.report(error.span, &error.message);
        violation.set_fix(fix).downgrade_to_note_if(is_harmless);
        if let Some((span, message)) = &error.related {
            violation.add_related(file, *span, message);
        }
    }
}
