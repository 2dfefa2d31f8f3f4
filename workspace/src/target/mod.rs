//! Decides which compiler each program is written for.

mod greybel_rs;
mod inference;

use std::collections::BTreeMap;
use std::path::Path;

use ghlint_semantic::Target;

pub(crate) use self::greybel_rs::find_greybel_rs_syntax;
use self::inference::TargetInference;
use crate::config::ResolvedSettings;
use crate::imports::ImportGraph;
use crate::{Options, TargetChoice, paths};

pub(crate) const GREYBEL_CONFIG: &str = "greybel.json";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetDecision {
    pub target: Target,
    /// A clause that follows "because", such as "main.src uses `#include`".
    pub reason: String,
}

impl TargetDecision {
    fn new(target: Target, reason: impl Into<String>) -> Self {
        Self { target, reason: reason.into() }
    }

    pub fn name(&self) -> &'static str {
        match self.target {
            Target::Game => "game",
            Target::Greybel => "greybel",
        }
    }
}

/// The targets of a project's files.
#[derive(Clone, Debug)]
pub struct Targets {
    /// The decision for every file that is not in `overrides`.
    pub default: TargetDecision,
    /// The files whose program has the other target, by their path from the project's root.
    pub overrides: BTreeMap<String, TargetDecision>,
}

impl Targets {
    pub(crate) fn decide(root: &Path, settings: &ResolvedSettings, options: &Options, graph: &ImportGraph) -> Self {
        let source = if options.target.is_some() { "it was asked for" } else { "the configuration says so" };
        let default = match options.target.unwrap_or(settings.config.target) {
            TargetChoice::Game => TargetDecision::new(Target::Game, source),
            TargetChoice::Greybel => TargetDecision::new(Target::Greybel, source),
            TargetChoice::Auto if root.join(GREYBEL_CONFIG).is_file() => {
                TargetDecision::new(Target::Greybel, format!("the project has a {GREYBEL_CONFIG}"))
            }
            TargetChoice::Auto => return TargetInference::new(root, settings, graph).infer_targets(),
        };
        Self { default, overrides: BTreeMap::new() }
    }

    pub(crate) fn get_decision(&self, root: &Path, path: &Path) -> &TargetDecision {
        let decision = (!self.overrides.is_empty()).then(|| self.overrides.get(&paths::to_relative(path, root)));
        decision.flatten().unwrap_or(&self.default)
    }
}
