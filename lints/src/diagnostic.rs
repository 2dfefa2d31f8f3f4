use ghlint_parser::{Applicability, Fix, Span};

use crate::rule::Rule;
use crate::settings::{Level, Preset, Settings};
use crate::violation::{RelatedLocation, Severity, Violation};

/// A violation of a rule, as it is shown to the user. The manual calls it a finding.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub related: Vec<RelatedLocation>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// Returns `None` if `settings` disable `rule`.
    pub(crate) fn from_violation(settings: &Settings, rule: &'static Rule, violation: Violation) -> Option<Self> {
        let Violation { max_severity, is_advisory, span, message, related, fix } = violation;
        let severity = match settings.level(rule) {
            Level::Off => return None,
            Level::On if is_advisory && settings.preset == Preset::Recommended => Severity::Note,
            Level::On => rule.severity.min(max_severity),
            Level::Fixed(severity) => severity,
        };
        Some(Self { rule, severity, span, message, related, fix })
    }

    /// Whether ghlint can fix it without review, so that it is never sent to a model.
    pub fn has_safe_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.applicability == Applicability::Safe)
    }
}

/// Sorts `diagnostics` by span, then by rule name.
pub(crate) fn sort_diagnostics(diagnostics: &mut [Diagnostic]) {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule.name));
}
