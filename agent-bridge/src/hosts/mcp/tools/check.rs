//! The `check` tool.

use ghlint_workspace::Run;
use miette::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::hosts::diagnostic_summary::{DiagnosticCounts, DiagnosticSummary, sort_by_severity};
use crate::hosts::mcp::Project;
use crate::hosts::mcp::page::{Offset, Page};
use crate::hosts::mcp::tool::Tool;

const PAGE_SIZE: usize = 20;
const MAX_FAILURES: usize = 10;

/// Finds syntax errors and bugs in GreyScript files or in unsaved code, most severe first. Errors won't compile or will
/// crash, warnings are very likely bugs, and notes are possible problems. Call it after each edit.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Check {
    /// Files and directories. Default: the whole project.
    #[serde(default)]
    paths: Vec<String>,
    /// Code to check instead: standalone, or as the text of the single file in `paths`, which need not exist.
    code: Option<String>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct CheckOutput {
    files: usize,
    #[serde(flatten)]
    counts: DiagnosticCounts,
    findings: Page<DiagnosticSummary>,
    /// Files that could not be read, and so were not checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<String>,
}

impl Tool for Check {
    const NAME: &str = "check";
    type Output = CheckOutput;

    fn call(self, project: &mut Project) -> Result<CheckOutput> {
        let (reports, failures) = match &self.code {
            Some(code) => {
                let (workspace, id) = project.load_code(code, get_code_path(&self.paths)?)?;
                (vec![workspace.restrict_to_programs(id).check(id)], Vec::new())
            }
            None => {
                let run = ghlint_workspace::run(&project.build_request(&self.paths)?);
                let failures = collect_failures(&run)?;
                (run.reports, failures)
            }
        };
        let summarize = |&(report, diagnostic): &_| DiagnosticSummary::new(report, diagnostic, &project.directory);
        let findings = self.offset.paginate_items(&sort_by_severity(&reports), PAGE_SIZE, summarize)?;
        Ok(CheckOutput { files: reports.len(), counts: DiagnosticCounts::from_reports(&reports), findings, failures })
    }
}

/// Returns the path of the file whose text the `code` argument replaces.
pub(super) fn get_code_path(paths: &[String]) -> Result<Option<&str>> {
    if paths.len() > 1 {
        bail!("`code` replaces one file, but `paths` names {}", paths.len());
    }
    Ok(paths.first().map(String::as_str))
}

/// Returns the per-file errors of `run`. Fails if no file was checked or the configuration is invalid.
pub(super) fn collect_failures(run: &Run) -> Result<Vec<String>> {
    let config_error = run.workspaces.iter().find_map(|workspace| workspace.config_error());
    match (config_error, run.errors.first()) {
        (Some(error), _) if run.changes.is_empty() => Err(error.clone().into()),
        (_, Some(error)) if run.reports.is_empty() => Err(error.clone().into()),
        _ if run.reports.is_empty() => Err(miette::miette!("there is no GreyScript file (.src, .gs, .ms) there")),
        _ => Ok(run.errors.iter().take(MAX_FAILURES).map(ToString::to_string).collect()),
    }
}
