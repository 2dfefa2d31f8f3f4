use strum::{IntoStaticStr, VariantArray};

use crate::check::Check;
use crate::violation::Severity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Category {
    Syntax,
    Import,
    Correctness,
    Suspicious,
    Security,
    Style,
}

impl Category {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// Which presets enable a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum RuleGroup {
    /// Enabled by every preset.
    Recommended,
    /// A style rule that restricts valid code, enabled by the `strict` preset.
    Strict,
    /// Enabled only when it is selected or given a level.
    Optional,
}

impl RuleGroup {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// A rule's metadata, documentation and checks. The rule reference in the manual is generated from these.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub category: Category,
    /// The default and maximum severity. A check can lower it for an uncertain case.
    pub severity: Severity,
    pub group: RuleGroup,
    pub fixable: bool,
    /// One sentence on what the rule reports.
    pub summary: &'static str,
    /// Why it matters and what to do, in Markdown.
    pub explanation: &'static str,
    /// A program that the rule reports. A line `// file: PATH` starts another file.
    pub invalid_example: &'static str,
    /// `invalid_example`, corrected.
    pub valid_example: &'static str,
    pub(crate) checks: &'static [Check],
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
