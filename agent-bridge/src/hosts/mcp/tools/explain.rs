//! The `explain` tool.

use ghlint_semantic::spelling;
use ghlint_workspace::{RULES, Rule};
use miette::{Result, miette};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::hosts::mcp::Project;
use crate::hosts::mcp::tool::Tool;

/// Explains what a rule reports and why, with an incorrect and a correct example.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Explain {
    /// The `rule` of a finding.
    rule: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Explanation {
    rule: &'static str,
    category: &'static str,
    severity: &'static str,
    summary: &'static str,
    explanation: &'static str,
    wrong: &'static str,
    right: &'static str,
}

impl Tool for Explain {
    const NAME: &str = "explain";
    type Output = Explanation;

    fn call(self, _: &mut Project) -> Result<Explanation> {
        let names = || RULES.iter().map(|rule| rule.name);
        let rule = Rule::from_name(self.rule.trim()).ok_or_else(|| {
            let help = match spelling::find_best_match(&self.rule, names()) {
                Some(suggestion) => format!("did you mean `{suggestion}`?"),
                None => format!("the rules are {}", Vec::from_iter(names()).join(", ")),
            };
            miette!(help = help, "unknown rule `{}`", self.rule)
        })?;
        Ok(Explanation {
            rule: rule.name,
            category: rule.category.as_str(),
            severity: rule.severity.as_str(),
            summary: rule.summary,
            explanation: rule.explanation,
            wrong: rule.invalid_example,
            right: rule.valid_example,
        })
    }
}
