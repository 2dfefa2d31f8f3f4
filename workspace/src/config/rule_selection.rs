//! Decides which rules run, and at which severity.

use ghlint_lints::{RULES, Rule, Selector, Settings, Severity};

use super::{Config, Options, RuleLevel, SelectorName};

/// Applies the preset, then `config`, then `options`.
pub(super) fn resolve_rule_settings(config: &Config, options: &Options) -> Settings {
    let to_selectors = |names: &[SelectorName]| names.iter().map(|name| name.0).collect::<Vec<_>>();
    let mut settings = Settings::new(options.preset.unwrap_or(config.preset).into());
    apply_selection(&mut settings, &to_selectors(&config.select), &to_selectors(&config.ignore));
    for (name, level) in &config.rules {
        for rule in expand_selector(&settings, name.0) {
            match level {
                RuleLevel::Off => settings.disable(rule),
                RuleLevel::On => settings.enable(rule),
                RuleLevel::Note => settings.set_severity(rule, Severity::Note),
                RuleLevel::Warning => settings.set_severity(rule, Severity::Warning),
                RuleLevel::Error => settings.set_severity(rule, Severity::Error),
            }
        }
    }
    apply_selection(&mut settings, &options.select, &options.ignore);
    settings
}

/// A rule that `select` names stays enabled even if `ignore` names its category.
fn apply_selection(settings: &mut Settings, select: &[Selector], ignore: &[Selector]) {
    if !select.is_empty() {
        let selected: Vec<_> = select.iter().flat_map(|&selector| expand_selector(settings, selector)).collect();
        for rule in RULES {
            if selected.contains(rule) { settings.enable(rule) } else { settings.disable(rule) }
        }
    }
    for &selector in ignore {
        let is_exempt = |rule| matches!(selector, Selector::Category(_)) && select.contains(&Selector::Rule(rule));
        selector.rules().filter(|&rule| !is_exempt(rule)).for_each(|rule| settings.disable(rule));
    }
}

/// A category expands to its enabled rules, or to all of its rules if none is enabled.
fn expand_selector(settings: &Settings, selector: Selector) -> Vec<&'static Rule> {
    let enabled: Vec<_> = selector.rules().filter(|rule| settings.is_enabled(rule)).collect();
    if enabled.is_empty() { selector.rules().collect() } else { enabled }
}
