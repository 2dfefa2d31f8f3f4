use std::path::Path;

use ghlint_workspace::{FileReport, Run, TargetDecision, paths};
use serde::Serialize;
use serde_json::{Value, json};

use super::Chunks;

pub fn render_run(run: &Run, base_directory: &Path) -> Chunks {
    let format_project = |workspace: &ghlint_workspace::Workspace| {
        let (root, target) = (paths::to_relative(workspace.root(), base_directory), &workspace.targets().default);
        let format_override = |(name, decision): (&String, &TargetDecision)| {
            let path = paths::to_relative(&workspace.root().join(name), base_directory);
            json!({"path": path, "target": decision.name(), "reason": decision.reason})
        };
        let overrides: Value = workspace.targets().overrides.iter().map(format_override).collect();
        json!({"root": root, "target": target.name(), "reason": target.reason, "overrides": overrides})
    };
    let projects: Value = run.workspaces.iter().map(format_project).collect();
    let errors: Value = run.errors.iter().map(ToString::to_string).collect();
    let (files, fixed) = (run.reports.len(), run.fix_count());
    let header = format!(r#"{{"files":{files},"fixed":{fixed},"projects":{projects},"errors":{errors},"findings":["#);
    super::wrap_chunks(header, render_elements(run, |report| serialize_items(report.records(base_directory))), "\n]}\n")
}

/// The elements of one array, from each file's [`serialize_items`].
pub fn render_elements(run: &Run, serialize: impl Fn(&FileReport) -> Vec<u8> + Send + Sync) -> Chunks {
    let mut chunks = super::render_files(run, serialize);
    chunks.iter_mut().rev().find_map(Vec::pop);
    chunks
}

/// Each item on a line of its own, with a comma after it.
pub fn serialize_items(items: impl Iterator<Item = impl Serialize>) -> Vec<u8> {
    let mut output = Vec::new();
    for item in items {
        output.push(b'\n');
        serde_json::to_writer(&mut output, &item).expect("a diagnostic serializes to JSON");
        output.push(b',');
    }
    output
}
