//! The `verify` tool.

use miette::{Result, miette};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bugs::{self, ReportStore};
use crate::hosts::mcp::Project;
use crate::hosts::mcp::tool::Tool;
use crate::pipeline::patch::{Edit, Patch};
use crate::pipeline::validation;

const MAX_LISTED: usize = 20;

/// Validates edits in memory as ghlint's fix pipeline does: the bug's finding is gone, no file has a new error or
/// warning, and no code is merely suppressed or deleted. No file changes and no command runs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Verify {
    edits: Vec<Edit>,
    /// The id of the report that the edits should fix.
    bug: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct VerifyOutput {
    passed: bool,
    problems: Vec<String>,
    remarks: Vec<String>,
}

impl Tool for Verify {
    const NAME: &str = "verify";
    type Output = VerifyOutput;

    fn call(self, project: &mut Project) -> Result<VerifyOutput> {
        let workspace = project.load_workspace()?;
        let report = self.bug.map(|id| ReportStore::load(workspace.root())?.get_report(id).cloned()).transpose()?;
        let find = |fingerprint: String| {
            let mut candidates = bugs::collect_diagnostics(&workspace, &workspace.sources()).into_iter();
            candidates
                .find(|located| located.fingerprint.to_string() == fingerprint)
                .ok_or_else(|| miette!(help = "omit `bug`", "that bug's finding is already gone"))
        };
        let target = report.and_then(|report| report.get_field("fingerprint")).map(find).transpose()?;
        let targets = Vec::from_iter(&target);
        let patch = Patch::default()
            .with_edits(&self.edits, &workspace, &targets, false)
            .map_err(|reason| miette!("{reason}"))?;
        let validation::ValidationResult { mut problems, mut remarks, .. } =
            validation::validate_patch(&workspace, &patch.apply_to(&workspace), &patch, &targets);
        problems.truncate(MAX_LISTED);
        remarks.truncate(MAX_LISTED);
        Ok(VerifyOutput { passed: problems.is_empty(), problems, remarks })
    }
}
