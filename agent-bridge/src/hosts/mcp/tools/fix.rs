//! The `fix` tool.

use std::path::Path;

use ghlint_workspace::{FileChange, FileReport, FixMode, Request, paths};
use miette::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check::{collect_failures, get_code_path};
use crate::hosts::diagnostic_summary::DiagnosticCounts;
use crate::hosts::mcp::Project;
use crate::hosts::mcp::page::{Offset, TextPage};
use crate::hosts::mcp::tool::Tool;

/// Applies the safe fixes and returns a diff. Files change only with `write: true`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Fix {
    /// Files and directories. Default: the whole project.
    #[serde(default)]
    paths: Vec<String>,
    /// Code to fix and return instead: standalone, or as the text of the single file in `paths`.
    code: Option<String>,
    /// Save the fixed files.
    #[serde(default)]
    write: bool,
    /// Also apply fixes that may change what the code does. Read their diff before you write them.
    #[serde(default)]
    unsafe_fixes: bool,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct FixOutput {
    fixes: usize,
    changed_files: usize,
    written: bool,
    diff: TextPage,
    /// The fixed text, if `code` was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// The findings that remain after these fixes; `check` lists them.
    remaining: DiagnosticCounts,
    /// The number of files in bin, build or backups that were skipped as build artifacts.
    #[serde(rename = "stale_copies")]
    skipped_artifact_count: usize,
    /// Files that could not be read or written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<String>,
}

impl Tool for Fix {
    const NAME: &str = "fix";
    const WRITES_FILES: bool = true;
    type Output = FixOutput;

    fn call(self, project: &mut Project) -> Result<FixOutput> {
        self.offset.reject_with_write(self.write)?;
        let Some(code) = &self.code else {
            let fix = if self.write { FixMode::Write } else { FixMode::Preview };
            let request = Request { fix, unsafe_fixes: self.unsafe_fixes, ..project.build_request(&self.paths)? };
            let run = ghlint_workspace::run(&request);
            let (failures, skipped_artifact_count) = (collect_failures(&run)?, run.unfixed_build_artifacts.len());
            return Ok(FixOutput {
                failures,
                skipped_artifact_count,
                ..self.build_output(&run.changes, &run.reports, &project.directory)?
            });
        };
        if self.write {
            bail!("`write` saves files, not `code`; omit `write` to receive the fixed code");
        }
        let (mut workspace, id) = project.load_code(code, get_code_path(&self.paths)?)?;
        let fixed = workspace.fix(&[id], self.unsafe_fixes);
        let code = fixed.changes.first().map_or(code.as_str(), |change| change.after.text());
        Ok(FixOutput {
            code: Some(code.to_owned()),
            ..self.build_output(&fixed.changes, &fixed.reports, &project.directory)?
        })
    }
}

impl Fix {
    fn build_output(&self, changes: &[FileChange], reports: &[FileReport], base: &Path) -> Result<FixOutput> {
        let diffs = changes.iter().map(|change| change.diff(&paths::to_relative(change.path(), base)));
        let diff = self.offset.paginate_diff(&diffs.collect::<String>(), self.write)?;
        Ok(FixOutput {
            fixes: changes.iter().map(|change| change.fixed_rules.len()).sum(),
            changed_files: changes.len(),
            written: self.write && !changes.is_empty(),
            diff,
            code: None,
            remaining: DiagnosticCounts::from_reports(reports),
            skipped_artifact_count: 0,
            failures: Vec::new(),
        })
    }
}
