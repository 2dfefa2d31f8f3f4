//! The three daily jobs. They never prompt, and exit with status 0 regardless of the bugs found.

mod summary;

use miette::Result;

use self::summary::{format_report, format_section, summarize_bugs, summarize_git, summarize_github};
use crate::Project;
use crate::bugs::{self, memory};
use crate::config::{Role, UserConfig};
use crate::models::{CompletionRequest, Prompt, PromptPart, Spending};
use crate::pipeline::{self, Backlog, BugSelection, FixRequest};
use crate::support::console;
use crate::support::redaction::SecretRedactor;

pub fn run_scan_job(project: &Project) -> Result<()> {
    let _lock = project.acquire_lock("daily scan")?;
    let (store, changes) = bugs::scan_and_save(project, false)?;
    let format_reports =
        |title, ids: &[u32]| format_section(title, ids.iter().map(|id| format_report(&store.reports[id])).collect());
    let changes_text = [
        format_reports("New", &changes.created),
        format_reports("Reopened", &changes.reopened),
        format_reports("Fixed", &changes.fixed),
    ]
    .concat();
    console::print_result(format!("{}\n{changes_text}\n{}", changes.format_summary(&store), summarize_git(project)));
    Ok(())
}

pub fn run_status_job(project: &Project) -> Result<()> {
    let _lock = project.acquire_lock("daily status")?;
    let (config, store) = (UserConfig::load(&project.root)?, bugs::scan_and_save(project, true)?.0);
    let redactor = SecretRedactor::new(config.collect_keys(), &project.workspace);
    let state = redactor.redact_text(&summarize_bugs(&store));
    memory::update_memory(&project.root, &state)?;
    let rest = format!(
        "{}\n{}\nSpent today: {}.",
        summarize_git(project),
        redactor.redact_text(&summarize_github(project, &config)),
        Spending::load_today()?
    );
    console::print_result(format!("{state}\n{rest}"));

    let models = project.build_model_client(&config, &[])?;
    if models.registry.has_model(Role::Status) {
        let prompt = Prompt::new(
            "You brief the author of a GreyScript project.".to_owned(),
            [PromptPart::required("Today's state", format!("{state}\n{rest}"))],
            "In three sentences, say what needs their attention first.",
        );
        match models.request_reply(&CompletionRequest {
            role: Role::Status,
            prompt: &prompt,
            redactor: &redactor,
            on_usage: &|_, _| Ok(()),
        }) {
            Ok(summary) => console::print_result(format!("\n{summary}")),
            Err(error) => console::print_note(format!("warning: there is no summary: {error}")),
        }
    }
    Ok(())
}

pub fn run_fix_job(project: &mut Project, top: usize, push: Option<bool>, dry_run: bool) -> Result<()> {
    let backlog =
        Backlog { task_limit: Some(top), min_priority: "P1".to_owned(), rules: Vec::new(), paths: Vec::new() };
    let request =
        FixRequest { selection: BugSelection::Backlog(backlog), models: Vec::new(), dry_run, push, is_scheduled: true };
    pipeline::fix_bugs(project, &request).map(drop)
}
