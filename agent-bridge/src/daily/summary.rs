//! Markdown summaries of the bug reports, git and GitHub.

use std::collections::BTreeMap;

use ghlint_workspace::markdown::{escape_message, format_code_span};
use ghlint_workspace::pluralize_count;

use crate::Project;
use crate::bugs::{Report, ReportStore, Status};
use crate::config::UserConfig;
use crate::support::text::{format_bullets, to_single_line};
use crate::vcs::git::Git;
use crate::vcs::github::GitHubClient;

const MAX_LISTED: usize = 5;

pub(super) fn format_report(report: &Report) -> String {
    let path = report.get_field("path").map(|path| format!("{}: ", format_code_span(&to_single_line(&path, 200))));
    let title = escape_message(&to_single_line(&report.title(), 200));
    format!("{} ({}) {}{title}", report.id, report.priority(), path.unwrap_or_default())
}

pub(super) fn format_section(title: &str, lines: Vec<String>) -> String {
    let overflow_line = lines
        .len()
        .checked_sub(MAX_LISTED)
        .filter(|&overflow_line| overflow_line > 0)
        .map(|overflow_line| format!("and {overflow_line} more"));
    if lines.is_empty() {
        String::new()
    } else {
        format!("\n{title}:\n\n{}", format_bullets(lines.into_iter().take(MAX_LISTED).chain(overflow_line)))
    }
}

/// The summary contains no date, so it changes only when the reports in `store` do.
pub(super) fn summarize_bugs(store: &ReportStore) -> String {
    let mut files = BTreeMap::<_, usize>::new();
    let serious = store.list_by_priority(|report| report.status().is_pending() && report.priority() != "P2");
    serious.iter().filter_map(|report| report.get_field("path")).for_each(|path| *files.entry(path).or_default() += 1);
    let mut hotspots = Vec::from_iter(files);
    hotspots.sort_by_key(|&(_, bugs)| std::cmp::Reverse(bugs));
    let mut fixed = store.list_by_priority(|report| report.status() == Status::Fixed);
    fixed.sort_by_cached_key(|report| std::cmp::Reverse((report.get_field("status_since"), report.id)));
    let rulings = fixed
        .iter()
        .filter_map(|report| Some(format!("{}: {}", report.id, escape_message(&report.get_field("ruling")?))));
    [
        format!("Open bugs: {}.\n", store.format_counts()),
        format_section(
            "Hotspots",
            hotspots
                .iter()
                .map(|(path, bugs)| {
                    format!(
                        "{}: {}",
                        format_code_span(&to_single_line(path, 200)),
                        pluralize_count(*bugs, "P0 or P1 bug")
                    )
                })
                .collect(),
        ),
        format_section(
            "Escalated",
            store
                .list_by_priority(|report| report.status() == Status::Escalated)
                .into_iter()
                .map(format_report)
                .collect(),
        ),
        format_section("Recent fixes", fixed.iter().take(MAX_LISTED).map(|report| format_report(report)).collect()),
        format_section("The supervisor's rulings", rulings.take(MAX_LISTED).collect()),
    ]
    .concat()
}

pub(super) fn summarize_git(project: &Project) -> String {
    let state = Git::open(&project.root).and_then(|git| {
        let branch = git.get_branch()?;
        let unpushed = match git.get_upstream(&branch)? {
            Some(upstream) => pluralize_count(
                git.run_command(&["rev-list", &format!("{}..HEAD", upstream.tracking)])?.lines().count(),
                "unpushed commit",
            ),
            None => "no upstream".to_owned(),
        };
        Ok(format!(
            "on {branch}, {}, {unpushed}",
            pluralize_count(git.list_uncommitted_paths()?.len(), "uncommitted file")
        ))
    });
    format!("Git: {}.", state.unwrap_or_else(|error| to_single_line(&error.to_string(), 200)))
}

pub(super) fn summarize_github(project: &Project, config: &UserConfig) -> String {
    match GitHubClient::connect(config, Git::open(&project.root).ok().as_ref())
        .and_then(|github| github.list_issues("open"))
    {
        Ok(issues) => {
            let trusted = issues
                .iter()
                .filter(|issue| issue.is_trusted())
                .map(|issue| format!("#{} {}", issue.number, to_single_line(&issue.title, 120)));
            format!(
                "GitHub: {}.\n{}",
                pluralize_count(issues.len(), "open issue"),
                format_bullets(trusted.take(MAX_LISTED))
            )
            .trim_end()
            .to_owned()
        }
        Err(error) => format!("GitHub: not queried, because {error}."),
    }
}
