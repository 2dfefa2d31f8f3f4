//! The status of a bug report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoStaticStr};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum, EnumIter, IntoStaticStr,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Status {
    Open,
    /// The pipeline failed, and a person must intervene
    Escalated,
    Fixed,
    /// Closed by a person, or the finding is suppressed
    Wontfix,
}

impl Status {
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }

    /// Parses `value` in any letter case, ignoring a trailing remark such as `(see the notes)`.
    pub(super) fn parse(value: &str) -> Option<Self> {
        let name = value.split(['(', '#', '|', '—', '–']).next()?.split(" - ").next()?;
        let name: String = name.chars().filter(|&c| c.is_alphanumeric() || c == '?').collect();
        match name.to_lowercase().as_str() {
            "open" | "reopened" => Some(Self::Open),
            "escalated" => Some(Self::Escalated),
            "fixed" | "resolved" | "done" => Some(Self::Fixed),
            // A scan reopens a `FIXED` report whose diagnostic remains, which would override the user's `closed`.
            "wontfix" | "closed" => Some(Self::Wontfix),
            _ => None,
        }
    }

    pub(crate) fn is_pending(self) -> bool {
        matches!(self, Self::Open | Self::Escalated)
    }
}
