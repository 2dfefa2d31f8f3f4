//! The unit of a batch that is validated, reviewed and rejected by itself.

use super::patch::Patch;

/// The edits for one bug of a batch, or for several that share them.
#[derive(Clone, Default)]
pub(super) struct Change {
    pub bugs: Vec<u32>,
    pub patch: Patch,
    pub remarks: Vec<String>,
}

impl Change {
    pub fn format_label(&self) -> String {
        format!("bug {}", Vec::from_iter(self.bugs.iter().map(u32::to_string)).join(", "))
    }
}
