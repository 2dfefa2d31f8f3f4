//! Mirrors reports to GitHub issues.

use ghlint_workspace::markdown::format_code_span;
use ghlint_workspace::pluralize_count;
use miette::Result;

use super::{Report, ReportStore, Status};
use crate::Project;
use crate::config::UserConfig;
use crate::support::console;
use crate::support::digest::compute_digest;
use crate::support::redaction::SecretRedactor;
use crate::support::text::{escape_issue_references, to_single_line, truncate_text};
use crate::vcs::git::Git;
use crate::vcs::github::{GitHubClient, IssueOrComment, MAX_BODY_LENGTH, MAX_ISSUES_PER_HOUR};

/// Creates an issue for each pending report of `min_priority` or higher, and closes the issues of pushed fixes.
///
/// Returns `false` if GitHub's hourly limit left reports without an issue.
pub fn sync_issues(project: &Project, min_priority: &str, dry_run: bool) -> Result<bool> {
    let _lock = (!dry_run).then(|| project.acquire_lock("bugs sync")).transpose()?;
    let (config, git) = (UserConfig::load(&project.root)?, Git::open(&project.root).ok());
    let github = GitHubClient::connect(&config, git.as_ref())?;
    let (mut store, issues) = (ReportStore::load(&project.root)?, github.list_issues("all")?);
    let redactor = SecretRedactor::new(config.collect_keys(), &project.workspace);
    let choose_verb = |done: &'static str, planned: &'static str| if dry_run { planned } else { done };
    let mut recent_issue_count = issues.iter().filter(|issue| issue.is_from_last_hour()).count();
    let (mut change_count, mut deferred_count) = (0, 0);
    for id in Vec::from_iter(store.list_by_priority(|_| true).iter().map(|report| report.id)) {
        let report = store.reports[&id].clone();
        let linked = report.get_number("github_issue");
        let issue = issues
            .iter()
            .find(|issue| linked.map_or_else(|| is_mirror(issue, &report), |number| issue.number == number));
        match (report.status(), issue) {
            (status, None) if status.is_pending() && linked.is_none() && report.priority() <= min_priority => {
                if recent_issue_count >= MAX_ISSUES_PER_HOUR {
                    deferred_count += 1;
                    continue;
                }
                recent_issue_count += 1;
                if !dry_run {
                    let number = publish_report(&github, &report, &redactor)?;
                    link_issue(&mut store, id, number)?;
                }
                console::print_result(format!(
                    "{} an issue for report {id}: {}",
                    choose_verb("Created", "Would create"),
                    report.title()
                ));
            }
            (_, Some(issue)) if linked.is_none() => {
                if !dry_run {
                    link_issue(&mut store, id, issue.number)?;
                }
                console::print_result(format!(
                    "{} report {id} with issue #{}",
                    choose_verb("Linked", "Would link"),
                    issue.number
                ));
            }
            (Status::Fixed, Some(issue)) if issue.is_open() && is_pushed(git.as_ref(), &report)? => {
                if !dry_run {
                    github.set_issue_state(issue.number, "closed")?;
                }
                console::print_result(format!(
                    "{} issue #{}, since report {id} is fixed",
                    choose_verb("Closed", "Would close"),
                    issue.number
                ));
            }
            _ => continue,
        }
        change_count += 1;
    }
    if deferred_count > 0 {
        console::print_result(format!(
            "Deferred {}: GitHub allows {MAX_ISSUES_PER_HOUR} new issues an hour. Run the command again in an hour.",
            pluralize_count(deferred_count, "report")
        ));
    } else if change_count == 0 {
        console::print_result(format!("{} is up to date.", github.repository));
    }
    Ok(deferred_count == 0)
}

/// Records `issue` in report `id` and saves immediately, so that an interrupted run creates no duplicate.
pub(super) fn link_issue(store: &mut ReportStore, id: u32, issue: u32) -> Result<()> {
    store.reports.entry(id).and_modify(|report| report.set_field("github_issue", issue));
    store.save()
}

pub(super) fn publish_report(github: &GitHubClient, report: &Report, redactor: &SecretRedactor) -> Result<u32> {
    let location = report
        .get_field("path")
        .map(|path| format!("In {}, line {}.\n\n", format_code_span(&path), report.get_number("line").unwrap_or(1)));
    let description = escape_issue_references(&redactor.redact_text(&(location.unwrap_or_default() + report.body())));
    let footer = format!("\n\n{}", build_marker(report));
    let body = truncate_text(&description, MAX_BODY_LENGTH.saturating_sub(footer.len())) + &footer;
    let kind = if report.get_field("milestone").is_some_and(|milestone| milestone != super::milestones::BUG_HUNT) {
        "enhancement"
    } else {
        "bug"
    };
    let title = to_single_line(&redactor.redact_text(&report.title()), 200);
    Ok(github.create_issue(&escape_issue_references(&title), &body, &[kind, report.priority()])?.number)
}

fn build_marker(report: &Report) -> String {
    format!("<!-- ghlint {} -->", report.get_field("fingerprint").unwrap_or_else(|| compute_digest([report.title()])))
}

/// Whether `issue` has the marker of `report`. The author must be trusted, since anyone can copy a marker.
fn is_mirror(issue: &IssueOrComment, report: &Report) -> bool {
    issue.is_trusted() && issue.body().contains(&build_marker(report))
}

/// Whether the upstream branch contains the commit that fixed `report`, or the same version of its file.
fn is_pushed(git: Option<&Git>, report: &Report) -> Result<bool> {
    let Some(git) = git else { return Ok(false) };
    let Some(upstream) = git.get_upstream(&git.get_branch()?)? else { return Ok(false) };
    if git.find_commit_by_trailer(&upstream.tracking, &format!("Ghlint-Bug: {}", report.id))?.is_some() {
        return Ok(true);
    }
    let Some(path) = report.get_field("path") else { return Ok(false) };
    Ok(git.try_command(&["diff", "--quiet", &upstream.tracking, "--", &format!(":(literal){path}")])?.is_some())
}
