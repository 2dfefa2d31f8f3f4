//! A unit of work for the pipeline: a bug report or a GitHub issue.

use std::collections::BTreeSet;

use ghlint_workspace::{Workspace, pluralize_count};
use miette::{Result, bail};
use serde::Serialize;

use crate::bugs::{self, LocatedDiagnostic, Report, ReportStore};
use crate::config::UserConfig;
use crate::support::text::{escape_issue_references, to_single_line, truncate_text};
use crate::vcs::git::Git;
use crate::vcs::github::GitHubClient;

pub(super) const ARTIFACTS_DIRECTORY: &str = "logs/issues";

const MAX_TITLE_LENGTH: usize = 300;
const MAX_NOTE_LENGTH: usize = 300;
const MAX_DESCRIPTION_LENGTH: usize = 12_000;
const MAX_SUBJECT_LENGTH: usize = 100;

#[derive(Clone, Serialize)]
pub(super) struct Task {
    /// The name of its artifact directory.
    pub key: String,
    pub title: String,
    #[serde(rename = "statement")]
    pub description: String,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub fingerprint: Option<String>,
    pub report: Option<u32>,
    pub issue: Option<u32>,
    /// The Conventional Commits type of its commit.
    pub kind: &'static str,
}

impl Task {
    pub fn from_report(report: &Report) -> Self {
        let is_feature = report.get_field("milestone").is_some() && report.get_field("path").is_none();
        Self {
            key: report.id.to_string(),
            title: report.title(),
            description: truncate_text(report.body().trim_end_matches("## Notes"), MAX_DESCRIPTION_LENGTH),
            path: report.get_field("path"),
            line: report.get_number("line"),
            fingerprint: report.get_field("fingerprint").filter(|_| report.get_field("rule").is_some()),
            report: Some(report.id),
            issue: report.get_number("github_issue"),
            kind: if is_feature { "feat" } else { "fix" },
        }
    }

    /// Fetches issue `number` with its trusted comments. An issue by an untrusted author requires an interactive
    /// terminal.
    pub fn from_issue(config: &UserConfig, git: &Git, number: u32, store: &ReportStore) -> Result<Self> {
        let github = GitHubClient::connect(config, Some(git))?;
        let issue = github.get_issue(number)?;
        if !issue.is_open() {
            bail!("issue #{number} of {} is closed", github.repository);
        }
        if !issue.is_trusted() && !std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            bail!(
                help = "read it, then run this command at a terminal",
                "issue #{number} is not by an owner, a member or a collaborator"
            );
        }
        let comments = github.list_comments(number)?.into_iter().filter(|comment| comment.is_trusted());
        let comments: String = comments.map(|comment| format!("\n\n## Comment\n\n{}", comment.body())).collect();
        let has_label =
            |words: &[&str]| issue.labels.iter().any(|label| words.contains(&label.name.to_lowercase().as_str()));
        let commit_types: [(&str, &[&str]); 4] = [
            ("fix", &["bug", "fix"]),
            ("test", &["test", "tests"]),
            ("docs", &["docs", "documentation"]),
            ("chore", &["chore"]),
        ];
        Ok(Self {
            key: format!("gh-{number}"),
            title: to_single_line(&issue.title, MAX_TITLE_LENGTH),
            description: truncate_text(
                &format!("# {}\n\n{}{comments}", issue.title, issue.body()),
                MAX_DESCRIPTION_LENGTH,
            ),
            path: None,
            line: None,
            fingerprint: None,
            report: store
                .reports
                .values()
                .find(|report| report.get_number("github_issue") == Some(number))
                .map(|report| report.id),
            issue: Some(number),
            kind: commit_types.iter().find(|(_, labels)| has_label(labels)).map_or("feat", |(kind, _)| kind),
        })
    }

    /// The artifact directory relative to the project root.
    pub fn artifact_directory(&self) -> String {
        format!("{}/{}", ARTIFACTS_DIRECTORY, self.key)
    }

    pub fn label(&self) -> String {
        self.key.strip_prefix("gh-").map_or_else(|| format!("Bug {}", self.key), |number| format!("Issue #{number}"))
    }

    pub fn find_diagnostic(&self, workspace: &Workspace) -> Option<LocatedDiagnostic> {
        let file = workspace.find_file_by_name(self.path.as_ref()?)?;
        bugs::collect_diagnostics(workspace, &[file])
            .into_iter()
            .find(|located| Some(located.fingerprint.to_string()) == self.fingerprint)
    }

    /// Returns the commit trailer that identifies this task.
    pub fn format_trailer(&self) -> String {
        match (self.report, self.issue) {
            (Some(id), _) => format!("Ghlint-Bug: {id}"),
            (None, number) => format!("Ghlint-Issue: {}", number.unwrap_or_default()),
        }
    }
}

/// Formats the message of the commit that fixes `tasks`. `summary` describes the change, and may be empty.
pub(super) fn format_fix_message(tasks: &[&Task], scope: &str, summary: &str, notes: &[String]) -> String {
    let paths = BTreeSet::from_iter(tasks.iter().filter_map(|task| task.path.as_deref()));
    let summary = match tasks {
        [task] if task.fingerprint.is_none() || summary.is_empty() => {
            bugs::strip_milestone_prefix(&task.title).to_owned()
        }
        _ if summary.is_empty() => {
            let location =
                if paths.len() == 1 { String::from_iter(paths) } else { pluralize_count(paths.len(), "file") };
            format!("correct {} in {location}", pluralize_count(tasks.len(), "bug"))
        }
        _ => summary.to_owned(),
    };
    let (issues, trailers) =
        (tasks.iter().filter_map(|task| task.issue), tasks.iter().map(|task| task.format_trailer()));
    format_commit_message(tasks[0].kind, scope, &summary, notes, issues, trailers)
}

/// Each of `notes` becomes a paragraph of the body.
pub(super) fn format_commit_message(
    kind: &str,
    scope: &str,
    summary: &str,
    notes: &[String],
    issues: impl IntoIterator<Item = u32>,
    trailers: impl IntoIterator<Item = String>,
) -> String {
    let subject = to_single_line(&format!("{kind}({scope}): {}", escape_issue_references(summary)), MAX_SUBJECT_LENGTH);
    let notes: String =
        notes.iter().map(|note| escape_issue_references(&to_single_line(note, MAX_NOTE_LENGTH)) + "\n\n").collect();
    let closing: String = issues.into_iter().map(|number| format!("Closes #{number}\n\n")).collect();
    format!("{}\n\n{notes}{closing}{}\n", subject.trim_end_matches('.'), Vec::from_iter(trailers).join("\n"))
}
