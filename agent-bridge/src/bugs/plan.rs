//! `ghlint bugs plan`: requests a milestone's next issue from a model until it replies `DONE`.

use std::fs;
use std::path::PathBuf;

use ghlint_workspace::format_code_block;
use ghlint_workspace::markdown::escape_message;
use miette::Result;
use serde::Deserialize;

use super::milestones::{Milestone, strip_milestone_prefix};
use super::{Report, ReportStore, sync};
use crate::Project;
use crate::config::{Role, UserConfig};
use crate::models::{CompletionRequest, ModelError, Prompt, PromptPart};
use crate::prompt_context::specs::{Agent, Section, Spec};
use crate::prompt_context::{self, documents};
use crate::support::redaction::SecretRedactor;
use crate::support::text::{format_bullets, to_single_line};
use crate::support::{console, files};
use crate::vcs::git::Git;
use crate::vcs::github::{GitHubClient, IssueOrComment};

const REQUIRED_DONE_COUNT: u32 = 3;
const ISSUE_TEMPLATE: &str = r#"{"title": "…", "summary": "…", "requirements": ["…"], "acceptance_criteria": ["…"], "dependencies": ["titles of issues"]"#;

pub struct PlanRequest {
    pub milestone: Option<String>,
    pub model: Option<String>,
    pub max_rounds: u32,
    pub stop_after_one: bool,
    /// Also create each issue on GitHub.
    pub github: bool,
    pub dry_run: bool,
}

#[derive(Deserialize)]
struct Proposal {
    title: String,
    summary: String,
    requirements: Vec<String>,
    acceptance_criteria: Vec<String>,
    #[serde(default)]
    dependencies: Vec<String>,
    path: Option<String>,
    code: Option<String>,
}

struct Planner<'a> {
    project: &'a Project,
    milestone: Milestone,
    store: ReportStore,
    issues: Vec<IssueOrComment>,
}

/// Returns `true` if planning completed, and `false` if it stopped at `request.max_rounds`.
pub fn plan_milestone(project: &Project, request: &PlanRequest) -> Result<bool> {
    let milestone = Milestone::find(&project.root, request.milestone.as_deref())?;
    let config = UserConfig::load(&project.root)?;
    let models =
        project.build_model_client(&config, &Vec::from_iter(request.model.clone().map(|model| (Role::Plan, model))))?;
    let redactor = SecretRedactor::new(config.collect_keys(), &project.workspace);
    let _lock = (!request.dry_run).then(|| project.acquire_lock("bugs plan")).transpose()?;
    let github =
        request.github.then(|| GitHubClient::connect(&config, Git::open(&project.root).ok().as_ref())).transpose()?;
    let issues = github.iter().map(|github| github.list_issues("all")).next().transpose()?.unwrap_or_default();
    let mut planner = Planner {
        project,
        milestone,
        store: ReportStore::load(&project.root)?,
        issues: issues.into_iter().filter(IssueOrComment::is_trusted).collect(),
    };
    if request.dry_run {
        console::print_result(
            planner.build_prompt(0, "")?.render(&redactor, None).map(|messages| messages.to_text()).unwrap_or_default(),
        );
        return Ok(true);
    }
    models.require_roles(&[Role::Plan])?;

    let (directory, previous_round_count) = planner.create_log_directory()?;
    let (mut done_count, mut objection) = (0, String::new());
    for round in previous_round_count + 1..=previous_round_count + request.max_rounds {
        let prompt = planner.build_prompt(round, &std::mem::take(&mut objection))?;
        let reply = models
            .request_reply(&CompletionRequest {
                role: Role::Plan,
                prompt: &prompt,
                redactor: &redactor,
                on_usage: &|_, _| Ok(()),
            })
            .map_err(ModelError::into_report)?;
        files::write_file(&directory.join(format!("round-{round}.md")), format!("{reply}\n"))?;
        if reply == "DONE" {
            done_count += 1;
            console::print_note(format!("Round {round}: DONE ({done_count} of {REQUIRED_DONE_COUNT})"));
        } else {
            match planner.add_proposed_issue(&reply, &redactor) {
                Err(reason) => {
                    console::print_note(format!("Round {round}: rejected, because {reason}"));
                    objection = format!("Your last reply was rejected, because {reason}.");
                }
                Ok(report) => {
                    planner.store.save()?;
                    if let Some(github) = &github {
                        sync::link_issue(
                            &mut planner.store,
                            report.id,
                            sync::publish_report(github, &report, &redactor)?,
                        )?;
                    }
                    console::print_result(format!("Report {}: {}", report.id, report.title()));
                    done_count = if request.stop_after_one { REQUIRED_DONE_COUNT } else { 0 };
                }
            }
        }
        if done_count == REQUIRED_DONE_COUNT {
            console::print_result(format!(
                "Planning for M{} is complete: {}.",
                planner.milestone.number,
                models.get_run_spending()
            ));
            return Ok(true);
        }
    }
    console::print_result(format!("Stopped after {} rounds; run the command again to continue.", request.max_rounds));
    Ok(false)
}

impl Planner<'_> {
    /// Returns the milestone's log directory and the number of rounds already logged in it.
    fn create_log_directory(&self) -> Result<(PathBuf, u32)> {
        files::create_ignored_directory(&files::resolve_inside(&self.project.root, "logs/issue-creation")?)?;
        let directory =
            files::resolve_inside(&self.project.root, &format!("logs/issue-creation/m{}", self.milestone.number))?;
        let round_count = fs::read_dir(&directory).map_or(0, Iterator::count);
        Ok((directory, round_count as u32))
    }

    fn format_title_prefix(&self) -> String {
        format!("M{}-", self.milestone.number)
    }

    /// Returns `(title, is_open)` for all open issues and this milestone's closed ones, except those with a safe fix.
    fn collect_known_titles(&self) -> Vec<(String, bool)> {
        let reports = self.store.reports.values().filter(|report| !report.has_safe_fix());
        let local = reports.map(|report| {
            (
                report
                    .get_field("path")
                    .filter(|_| report.get_field("rule").is_some())
                    .map_or_else(|| report.title(), |path| format!("{path}: {}", report.title())),
                report.status().is_pending(),
            )
        });
        let all = local.chain(self.issues.iter().map(|issue| (to_single_line(&issue.title, 300), issue.is_open())));
        all.filter(|(title, is_open)| {
            *is_open || !self.milestone.is_bug_hunt() && title.starts_with(&self.format_title_prefix())
        })
        .collect()
    }

    fn build_prompt(&self, round: u32, objection: &str) -> Result<Prompt> {
        let knowledge = Spec::load(&self.project.root, Agent::Tools)?.render_sections(&[Section::DomainKnowledge]);
        let instructions =
            format!("You plan work on a project in GreyScript, the language of the game Grey Hack.\n\n{knowledge}");
        let (milestone_titles, other_titles): (Vec<_>, Vec<_>) = self
            .collect_known_titles()
            .into_iter()
            .partition(|(title, _)| title.starts_with(&self.format_title_prefix()));
        let format_titles = |titles: Vec<(String, bool)>| {
            format_bullets(
                titles.iter().map(|(title, is_open)| format!("{title}{}", if *is_open { "" } else { " (closed)" })),
            )
        };
        let mut parts = vec![
            PromptPart::required("The milestone", &self.milestone.section),
            PromptPart::required("Issues that it already has", format_titles(milestone_titles)),
        ];
        let task = if self.milestone.is_bug_hunt() {
            parts.extend(prompt_context::select_source_chunk(&self.project.workspace, round));
            format!(
                "Name one real bug in this code that is not listed, as JSON alone:\n{ISSUE_TEMPLATE}, \"path\": \"its file\", \"code\": \"the line with the bug, copied exactly\"}}\nIf you see none, reply with the one word DONE."
            )
        } else {
            parts.push(PromptPart::optional("All milestones", &self.milestone.document));
            format!(
                "Write the one next issue that the milestone needs, small enough for one change, as JSON alone:\n{ISSUE_TEMPLATE}}}\nIf the listed issues cover the milestone, reply with the one word DONE."
            )
        };
        parts.extend([
            PromptPart::optional("Other open issues and bugs", format_titles(other_titles)),
            prompt_context::build_overview(&self.project.workspace),
        ]);
        parts.extend(documents::read_documents(self.project, documents::PLANNING_DOCUMENT_PATHS)?);
        Ok(Prompt::new(instructions, parts, format!("{task}\n{objection}")))
    }

    /// Adds the issue in `reply` to the store. The error explains why `reply` was rejected.
    fn add_proposed_issue(&mut self, reply: &str, redactor: &SecretRedactor) -> Result<Report, String> {
        let json = reply.find('{').zip(reply.rfind('}')).and_then(|(start, end)| reply.get(start..=end));
        let proposal: Proposal = serde_json::from_str(json.unwrap_or_default())
            .map_err(|error| format!("it is neither DONE nor one issue in JSON ({error})"))?;
        let title = to_single_line(strip_milestone_prefix(&proposal.title), 120);
        if normalize_title(&title).is_empty()
            || proposal.summary.trim().is_empty()
            || proposal.requirements.is_empty()
            || proposal.acceptance_criteria.is_empty()
        {
            return Err("it is missing a title, a summary, requirements or acceptance criteria".to_owned());
        }
        if self
            .collect_known_titles()
            .iter()
            .any(|(known, _)| normalize_title(strip_milestone_prefix(known)) == normalize_title(&title))
        {
            return Err(format!("the issue \"{title}\" exists already"));
        }
        let location = self
            .milestone
            .is_bug_hunt()
            .then(|| self.locate_quoted_code(&proposal, redactor).ok_or("its `code` is not in the file `path`"))
            .transpose()?;

        let titles =
            self.store.reports.values().map(Report::title).chain(self.issues.iter().map(|issue| issue.title.clone()));
        let last_number = titles
            .filter_map(|title| title.strip_prefix(&self.format_title_prefix())?.split(':').next()?.parse::<u32>().ok())
            .max();
        let lines = |items: &[String], marker: &str| {
            format_bullets(items.iter().map(|item| format!("{marker}{}", escape_message(&to_single_line(item, 1000)))))
        };
        let code = proposal
            .code
            .iter()
            .filter(|_| location.is_some())
            .map(|code| format!("\n{}\n", format_code_block("greyscript", code)));
        let title = format!("{}{}: {title}", self.format_title_prefix(), last_number.unwrap_or(0).saturating_add(1));
        let body = format!(
            "# {}\n\n{}\n{}\n## Requirements\n\n{}\n## Acceptance criteria\n\n{}\n## Dependencies\n\n{}\n## Notes\n\n",
            escape_message(&title),
            escape_message(&to_single_line(&proposal.summary, 4000)),
            code.collect::<String>(),
            lines(&proposal.requirements, ""),
            lines(&proposal.acceptance_criteria, "[ ] "),
            lines(&proposal.dependencies, ""),
        );
        let report = self.store.add_report(if location.is_some() { "P1" } else { "P2" }, &body);
        report.set_title(&title);
        report.set_quoted_field("milestone", &self.milestone.number);
        if let Some((path, line)) = location {
            report.set_field("path", path);
            report.set_field("line", line);
        }
        Ok(report.clone())
    }

    fn locate_quoted_code(&self, proposal: &Proposal, redactor: &SecretRedactor) -> Option<(String, u32)> {
        let workspace = &self.project.workspace;
        let id = workspace.sources().into_iter().find(|&id| Some(workspace.name(id)) == proposal.path)?;
        let code = redactor.restore_passwords(proposal.code.as_deref()?.trim());
        let (file, quoted) = (
            workspace.file(id),
            code.replace('\n', ghlint_parser::text::detect_line_ending(workspace.file(id).text())),
        );
        let offset = file.text().find(&quoted).filter(|_| !quoted.is_empty())?;
        Some((workspace.name(id), file.lines().line_at(offset as u32) + 1))
    }
}

fn normalize_title(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
