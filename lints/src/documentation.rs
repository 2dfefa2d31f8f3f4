//! Renders a rule's documentation for `ghlint explain`, the manual and the MCP server.

use crate::rule::{Rule, RuleGroup};

impl Rule {
    /// Returns the documentation, with the rule's name as its heading.
    pub fn render_page(&self) -> String {
        format!("# {}\n\n{}", self.name, self.render_documentation())
    }

    /// Returns the documentation as Markdown, without a heading.
    pub fn render_documentation(&self) -> String {
        let Self { summary, explanation, invalid_example, valid_example, .. } = self;
        let (category, severity) = (self.category.as_str(), self.severity.as_str());
        let availability = match self.group {
            RuleGroup::Recommended => "On by default.",
            RuleGroup::Strict => "On under the `strict` preset.",
            RuleGroup::Optional => "Off unless selected.",
        };
        let fix = if self.fixable { " Offers a fix." } else { "" };
        format!(
            "{summary}\n\nCategory: {category}. Severity: {severity}. {availability}{fix}\n\n{}\n\n\
             Reported:\n\n```greyscript\n{}\n```\n\nInstead:\n\n```greyscript\n{}\n```\n",
            explanation.trim_end(),
            invalid_example.trim_end().replace('\r', "␍"),
            valid_example.trim_end(),
        )
    }
}
