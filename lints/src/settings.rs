use rustc_hash::FxHashMap;

use crate::rule::{Rule, RuleGroup};
use crate::violation::Severity;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    #[default]
    Recommended,
    Strict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Off,
    /// Each diagnostic has the severity that its rule chooses.
    On,
    /// Each diagnostic has this severity.
    Fixed(Severity),
}

/// Which rules run on a file, and the severity of their diagnostics.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) preset: Preset,
    /// The levels that replace the preset's, by rule name.
    overrides: FxHashMap<&'static str, Level>,
}

impl Settings {
    pub fn new(preset: Preset) -> Self {
        Self { preset, overrides: FxHashMap::default() }
    }

    pub fn is_enabled(&self, rule: &Rule) -> bool {
        self.level(rule) != Level::Off
    }

    /// Enables `rule`, and keeps a severity that was set for it.
    pub fn enable(&mut self, rule: &Rule) {
        if !self.is_enabled(rule) {
            self.overrides.insert(rule.name, Level::On);
        }
    }

    pub fn disable(&mut self, rule: &Rule) {
        self.overrides.insert(rule.name, Level::Off);
    }

    /// Enables `rule`, with `severity` for all its diagnostics.
    pub fn set_severity(&mut self, rule: &Rule, severity: Severity) {
        self.overrides.insert(rule.name, Level::Fixed(severity));
    }

    pub(crate) fn level(&self, rule: &Rule) -> Level {
        let preset_level = match (rule.group, self.preset) {
            (RuleGroup::Recommended, _) | (RuleGroup::Strict, Preset::Strict) => Level::On,
            _ => Level::Off,
        };
        self.overrides.get(rule.name).copied().unwrap_or(preset_level)
    }
}
