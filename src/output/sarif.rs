//! SARIF 2.1.0, with all that GitHub's code scanning requires.

use std::cmp::Reverse;
use std::path::Path;

use ghlint_workspace::{
    DiagnosticRecord, EditRecord, FileReport, Fingerprint, RULES, Region, Rule, Run, Severity, paths,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Chunks, json};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// Code scanning rejects a run with more results.
const MAX_RESULTS: usize = 25_000;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render_run(run: &Run, current_directory: &Path) -> Chunks {
    let base_directory = paths::find_repository_root(current_directory).unwrap_or(current_directory);
    let rules: Value = RULES.iter().map(|rule| build_rule_descriptor(rule)).collect();
    let tool = json!({"driver": {"name": "ghlint", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let to_notification =
        |error: &ghlint_workspace::Error| json!({"level": "error", "message": {"text": error.to_string()}});
    let mut notifications = Vec::from_iter(run.errors.iter().map(to_notification));
    let mut ranks = Vec::from_iter(run.reports.iter().flat_map(iter_ranks));
    let first_omitted = (ranks.len() > MAX_RESULTS).then(|| *ranks.select_nth_unstable(MAX_RESULTS).1);
    if first_omitted.is_some() {
        let text =
            format!("SARIF contains only the {MAX_RESULTS} most severe of {} findings, GitHub's limit", ranks.len());
        crate::terminal::print_stderr(format_args!("warning: {text}"));
        notifications.push(json!({"level": "warning", "message": {"text": text}}));
    }
    let invocations = json!([{
        "executionSuccessful": run.errors.is_empty(),
        "toolExecutionNotifications": notifications,
    }]);
    let header = format!(
        r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{tool},"invocations":{invocations},"columnKind":"unicodeCodePoints","results":["#
    );
    let results = json::render_elements(run, |report| {
        let ranked = report.records(base_directory).zip(report.fingerprints()).zip(iter_ranks(report));
        let included = ranked.filter(|(_, rank)| first_omitted.is_none_or(|first_omitted| *rank < first_omitted));
        json::serialize_items(included.map(|((record, id), _)| SarifResult::new(record, &id)))
    });
    super::wrap_chunks(header, results, "\n]}]}\n")
}

/// Yields a unique sort key for each diagnostic of `report`. A more severe diagnostic has a smaller key.
fn iter_ranks(report: &FileReport) -> impl Iterator<Item = (Reverse<Severity>, &Path, usize)> {
    report
        .diagnostics
        .iter()
        .enumerate()
        .map(|(index, diagnostic)| (Reverse(diagnostic.severity), report.path(), index))
}

fn build_rule_descriptor(rule: &Rule) -> Value {
    let documentation = rule.render_documentation();
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation.split("\n\n").next()},
        "help": {"text": documentation, "markdown": documentation},
        "defaultConfiguration": {"level": rule.severity.as_str()},
        "properties": {"tags": [rule.category.as_str()]},
    })
}

/// SARIF's `result`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult {
    rule_id: &'static str,
    level: &'static str,
    message: Text,
    locations: [Location; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_locations: Vec<Location>,
    partial_fingerprints: Fingerprints,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixes: Option<[Fix; 1]>,
}

#[derive(Serialize)]
struct Text {
    text: String,
}

#[derive(Serialize)]
struct Fingerprints {
    #[serde(rename = "ghlint/v1")]
    version_1: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<usize>,
    physical_location: PhysicalLocation,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Text>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    #[serde(with = "SarifRegion")]
    region: Region,
}

#[derive(Clone, Serialize)]
struct Artifact {
    uri: String,
}

#[derive(Serialize)]
#[serde(remote = "Region", rename_all = "camelCase")]
struct SarifRegion {
    #[serde(rename = "startLine")]
    line: u32,
    #[serde(rename = "startColumn")]
    column: u32,
    end_line: u32,
    end_column: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fix {
    description: Text,
    artifact_changes: [ArtifactChange; 1],
    properties: FixProperties,
}

#[derive(Serialize)]
struct FixProperties {
    safety: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactChange {
    artifact_location: Artifact,
    replacements: Vec<Replacement>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replacement {
    #[serde(with = "SarifRegion")]
    deleted_region: Region,
    inserted_content: Text,
}

impl SarifResult {
    fn new(record: DiagnosticRecord, fingerprint: &Fingerprint) -> Self {
        let artifact = Artifact::from_path(&record.path);
        let to_replacement =
            |EditRecord { region, text }| Replacement { deleted_region: region, inserted_content: Text { text } };
        let fixes = record.fix.map(|fix| {
            let replacements = fix.edits.into_iter().map(to_replacement).collect();
            [Fix {
                description: Text::from_message(fix.title),
                artifact_changes: [ArtifactChange { artifact_location: artifact.clone(), replacements }],
                properties: FixProperties { safety: fix.safety },
            }]
        });
        let related = record.related.into_iter().enumerate().map(|(id, related)| Location {
            id: Some(id),
            message: Some(Text::from_message(related.message)),
            ..Location::new(Artifact::from_path(&related.path), related.region)
        });
        Self {
            rule_id: record.rule,
            level: record.severity,
            message: Text::from_message(record.message),
            locations: [Location::new(artifact, record.region)],
            related_locations: related.collect(),
            partial_fingerprints: Fingerprints { version_1: fingerprint.to_string() },
            fixes,
        }
    }
}

impl Text {
    /// In a message, `[text](target)` would be a link.
    fn from_message(text: String) -> Self {
        Self { text: if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text } }
    }
}

impl Location {
    fn new(artifact_location: Artifact, region: Region) -> Self {
        Self { id: None, physical_location: PhysicalLocation { artifact_location, region }, message: None }
    }
}

impl Artifact {
    fn from_path(path: &str) -> Self {
        Self { uri: utf8_percent_encode(path, RESERVED).collect() }
    }
}
