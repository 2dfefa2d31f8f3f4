//! Runs the enabled rules on one file, and turns their violations into diagnostics.

mod dispatch;
mod syntax_errors;
mod unreachable;
mod visitor;

use ghlint_semantic::{FileId, Project};
use rustc_hash::FxHashSet;

use self::unreachable::UnreachableRanges;
use crate::context::{Context, RuleIndex};
use crate::diagnostic::{Diagnostic, sort_diagnostics};
use crate::rule::{Category, RuleGroup};
use crate::rules::RULES;
use crate::settings::Settings;
use crate::violation::{Severity, Violation};

/// Returns the diagnostics of `file`, in source order. Suppression comments are not applied.
pub fn check_file(project: &Project, file: FileId, settings: &Settings) -> Vec<Diagnostic> {
    let model = project.analyze(file);
    let mut cx = Context::new(&model);
    let unreachable = UnreachableRanges::from_context(&cx);
    visitor::visit_file(&mut cx, settings, &unreachable);

    let mut violations = cx.take_violations();
    // A line that does not parse already has its syntax error.
    violations.retain(|(rule, violation)| {
        !model.tree.is_recovered(violation.span.start) || RULES[*rule].category == Category::Import
    });
    for (rule, violation) in &mut violations {
        unreachable.downgrade_severity(RULES[*rule], violation);
    }
    syntax_errors::report_syntax_errors(&mut cx, settings);
    violations.append(&mut cx.take_violations());
    remove_redundant_style_violations(&mut violations);

    let mut diagnostics: Vec<_> = violations
        .into_iter()
        .filter_map(|(rule, violation)| Diagnostic::from_violation(settings, RULES[rule], violation))
        .collect();
    sort_diagnostics(&mut diagnostics);
    diagnostics
}

/// Removes the violations of `strict` rules whose span has a warning or an error of another rule.
fn remove_redundant_style_violations(violations: &mut Vec<(RuleIndex, Violation)>) {
    let is_strict = |rule: RuleIndex| RULES[rule].group == RuleGroup::Strict;
    let bug_spans: FxHashSet<_> = violations
        .iter()
        .filter(|(rule, violation)| {
            !is_strict(*rule) && RULES[*rule].severity.min(violation.max_severity) > Severity::Note
        })
        .map(|(_, violation)| violation.span)
        .collect();
    violations.retain(|(rule, violation)| !is_strict(*rule) || !bug_spans.contains(&violation.span));
}
