//! The attempt loop: ghlint's unsafe fix, then research, then implement, check and review up to `MAX_ATTEMPTS` times.

use std::collections::BTreeMap;

use ghlint_workspace::{Workspace, format_code_block};
use miette::Result;

use super::artifacts::Artifacts;
use super::bug_context::BugContext;
use super::build_check::{BuildCheck, run_build_check};
use super::patch::{Edit, Patch};
use super::patch_workspace::PatchWorkspace;
use super::prompts::{Candidate, Prompts};
use super::replies::{self, EditReply};
use super::review::Reviewers;
use super::validation::{ValidationResult, validate_patch};
use crate::bugs::LocatedDiagnostic;
use crate::config::{ModelRegistry, Role, UserConfig};
use crate::models::{ModelError, Prompt, PromptPart};
use crate::support::console;
use crate::support::digest::compute_digest;
use crate::support::text::{format_bullets, to_single_line, truncate_text};

/// The maximum length of the reasons in the console note about a failed attempt.
const MAX_NOTE_LENGTH: usize = 200;

/// The first attempt and three retries.
const MAX_ATTEMPTS: u32 = 4;
const MAX_OBJECTIONS_LENGTH: usize = 8000;

pub(super) struct Attempts<'a> {
    pub config: &'a UserConfig,
    pub registry: &'a ModelRegistry,
    pub patch_workspace: &'a PatchWorkspace,
    pub prompts: &'a Prompts<'a>,
    pub artifacts: &'a Artifacts<'a>,
}

/// A patch that passed the build check and the reviews.
pub(super) struct AcceptedPatch {
    pub patch: Patch,
    pub summary: String,
    /// The supervisor's reply, if it overruled a reviewer.
    pub ruling: Option<String>,
    /// A sentence for each command that fails both before and after the patch.
    pub unverified_notes: Vec<String>,
}

pub(super) enum AttemptsOutcome {
    Accepted(AcceptedPatch),
    /// Contains the history of the attempts.
    Exhausted(String),
}

/// The results of earlier attempts at a batch, which the retries of its bugs reuse.
#[derive(Default)]
pub(super) struct RetryContext {
    pub research: Option<String>,
    /// The last rejected change of each report, with the reasons.
    pub rejections: BTreeMap<u32, String>,
}

impl RetryContext {
    pub fn record_rejection(&mut self, bug: u32, patch: &Patch, reasons: &str) {
        let text = format!("{}\nRejected because:\n{reasons}", patch.render_diff());
        self.rejections.insert(bug, text.trim_start().to_owned());
    }
}

impl<'a> Attempts<'a> {
    pub fn run_attempts(&self, context: &mut RetryContext) -> Result<AttemptsOutcome, ModelError> {
        let (inputs, mut first_attempt) = self.begin_run()?;
        if let Some((patch, summary, validation)) =
            self.list_targets().first().and_then(|target| self.find_unsafe_fix(target, context))
        {
            self.artifacts.start_attempt(first_attempt)?;
            match self.evaluate_patch(first_attempt, &patch, summary, validation, "")? {
                Ok(accepted) => return Ok(AttemptsOutcome::Accepted(accepted)),
                Err(reasons) => context.record_rejection(
                    self.prompts.bugs[0].id(),
                    &patch,
                    &self.report_failure(first_attempt, &reasons),
                ),
            }
            first_attempt += 1;
        }
        let research = self.request_research(&inputs, context)?;
        let (mut patch, mut objections, mut history, mut previous_diffs) =
            (Patch::default(), None::<String>, String::new(), Vec::new());
        for attempt in first_attempt..first_attempt + MAX_ATTEMPTS {
            self.artifacts.start_attempt(attempt)?;
            let prompt = objections.as_ref().map_or_else(
                || self.prompts.build_implement_prompt(&research, self.list_rejections(context)),
                |text| self.prompts.build_retry_prompt(&research, &patch, text),
            );
            let input_digest = compute_digest([&inputs, &patch.render_diff()]);
            let reply = self.artifacts.request_reply(
                Role::Implement,
                &format!("implementation-{attempt}.md"),
                &input_digest,
                &prompt,
            )?;
            let reply = self.parse_reply(&reply);
            if let Some((_, reason)) =
                reply.iter().filter(|reply| reply.edits.is_empty()).flat_map(|reply| &reply.refusals).next()
            {
                history += &format!("## Attempt {attempt}\n\n{}\n\n", format_refusal(reason));
                break;
            }
            let reasons = match reply.and_then(|reply| self.apply_reply(&patch, reply)) {
                Err(reason) => {
                    self.artifacts.append_artifact("build-output.txt", &format!("== Attempt {attempt}\n{reason}"))?;
                    // No edit was applied, so the previous objections remain open.
                    format!(
                        "No edit of your last reply was applied, because {reason}.\n{}",
                        objections.as_deref().filter(|text| !text.starts_with("No edit")).unwrap_or_default()
                    )
                }
                Ok((_, next)) if previous_diffs.contains(&next.render_diff()) => {
                    history += &format!("## Attempt {attempt}\n\nIt repeated an earlier patch.\n");
                    break;
                }
                Ok((summary, next)) => {
                    patch = next;
                    previous_diffs.push(patch.render_diff());
                    let validation = self.validate(&patch, &self.list_targets());
                    match self.evaluate_patch(attempt, &patch, summary, validation, &research)? {
                        Ok(accepted) => return Ok(AttemptsOutcome::Accepted(accepted)),
                        Err(reasons) => reasons,
                    }
                }
            };
            let reasons = self.report_failure(attempt, &reasons);
            history += &format!("## Attempt {attempt}\n\n{}\n\n", format_code_block("text", &reasons));
            objections = Some(reasons);
        }
        Ok(AttemptsOutcome::Exhausted(
            history.clone()
                + &self
                    .request_optional_reply(
                        Role::Supervisor,
                        &format!("diagnosis-{first_attempt}.md"),
                        &compute_digest([&history]),
                        &self.prompts.build_diagnosis_prompt(&patch, &history),
                    )?
                    .map(|text| format!("## The supervisor's diagnosis\n\n{text}\n"))
                    .unwrap_or_default(),
        ))
    }

    pub fn workspace(&self) -> &'a Workspace {
        &self.patch_workspace.workspace
    }

    pub fn list_targets(&self) -> Vec<&'a LocatedDiagnostic> {
        self.prompts.bugs.iter().filter_map(|bug| bug.target).collect()
    }

    /// Returns the digest of the bugs and their code, and the number of the first attempt.
    pub fn begin_run(&self) -> Result<(String, u32)> {
        let inputs = self.prompts.build_research_prompt().compute_digest();
        Ok((inputs.clone(), self.artifacts.begin_run(&self.patch_workspace.base_commit, inputs)?))
    }

    /// Returns the research of `context`, and requests it first if there is none.
    pub fn request_research(&self, inputs: &str, context: &mut RetryContext) -> Result<String, ModelError> {
        let research = match context.research.take() {
            Some(research) => research,
            None => self.artifacts.request_reply(
                Role::Research,
                "research.md",
                inputs,
                &self.prompts.build_research_prompt(),
            )?,
        };
        Ok(context.research.insert(research).clone())
    }

    /// Returns ghlint's own fix of `target` with its title, if it passes validation and no change was rejected yet.
    pub fn find_unsafe_fix(
        &self,
        target: &LocatedDiagnostic,
        context: &RetryContext,
    ) -> Option<(Patch, String, ValidationResult)> {
        let bug = self
            .prompts
            .bugs
            .iter()
            .find(|bug| bug.target.is_some_and(|other| other.fingerprint == target.fingerprint))?;
        let patch =
            Patch::from_fix(self.workspace(), target).filter(|_| !context.rejections.contains_key(&bug.id()))?;
        let mut validation = self.validate(&patch, &[target]);
        let title = &target.diagnostic.fix.as_ref()?.title;
        validation.remarks.push(format!(
            "{}:{}: the change is ghlint's guess ({title}), which may not be what the author meant",
            target.path, target.line
        ));
        let summary = format!("correct {} in {}", target.diagnostic.rule.name, target.path);
        validation.problems.is_empty().then_some((patch, summary, validation))
    }

    pub fn list_rejections(&self, context: &RetryContext) -> Vec<PromptPart> {
        let build_part = |bug: &BugContext| {
            let title = format!("{}: an earlier attempt, which is not applied", bug.task.label());
            Some(PromptPart::required(title, context.rejections.get(&bug.id())?))
        };
        self.prompts.bugs.iter().filter_map(build_part).collect()
    }

    pub fn validate(&self, patch: &Patch, targets: &[&LocatedDiagnostic]) -> ValidationResult {
        validate_patch(self.workspace(), &patch.apply_to(self.workspace()), patch, targets)
    }

    /// Prints the `reasons` why `attempt` failed, and returns them redacted and truncated.
    pub fn report_failure(&self, attempt: u32, reasons: &str) -> String {
        let reasons = truncate_text(&self.artifacts.redactor.redact_text(reasons), MAX_OBJECTIONS_LENGTH);
        console::print_note(format!("  attempt {attempt} failed: {}", to_single_line(&reasons, MAX_NOTE_LENGTH)));
        reasons
    }

    /// Parses `reply`, restores its passwords, and assigns the file of its bug to an edit with no path.
    pub fn parse_reply(&self, reply: &str) -> Result<EditReply, String> {
        let (mut reply, redactor) = (replies::parse_edits(reply)?, self.artifacts.redactor);
        for (ids, edit) in &mut reply.edits {
            (edit.old, edit.new) = (redactor.restore_passwords(&edit.old), redactor.restore_passwords(&edit.new));
            let bugs = &self.prompts.bugs;
            let task = bugs.iter().find(|bug| ids.contains(&bug.id())).unwrap_or(&bugs[0]).task;
            if edit.path.is_empty() {
                edit.path = task.path.clone().ok_or("an edit has no line `FILE:` before it")?;
            }
        }
        Ok(reply)
    }

    fn apply_reply(&self, patch: &Patch, reply: EditReply) -> Result<(String, Patch), String> {
        let (edits, targets): (Vec<Edit>, _) =
            (reply.edits.into_iter().map(|(_, edit)| edit).collect(), self.list_targets());
        Ok((reply.summary, patch.with_edits(&edits, self.workspace(), &targets, targets.is_empty())?))
    }

    pub fn write_patch(&self, attempt: u32, patch: &Patch) -> Result<()> {
        self.artifacts.write_artifact(&format!("patch-{attempt}.diff"), &patch.render_diff())
    }

    /// Completes the build check of `patch`, and records both in the artifacts of `attempt`.
    pub fn check_patch(&self, attempt: u32, patch: &Patch, validation: ValidationResult) -> Result<BuildCheck> {
        self.write_patch(attempt, patch)?;
        let mut check =
            run_build_check(self.config, self.patch_workspace, patch, &patch.apply_to(self.workspace()), validation)?;
        self.artifacts.append_artifact("build-output.txt", &check.format_artifact(attempt))?;
        // A password that a prompt's limit truncates could no longer be redacted.
        check.transcript = self.artifacts.redactor.redact_text(&check.transcript);
        Ok(check)
    }

    pub fn request_critique(&self, attempt: u32, patch: &Patch) -> Result<String, ModelError> {
        let (file, prompt) = (format!("critic-{attempt}.md"), self.prompts.build_critic_prompt(patch));
        Ok(self
            .request_optional_reply(Role::Critic, &file, &compute_digest([patch.render_diff()]), &prompt)?
            .unwrap_or_default())
    }

    /// Checks and reviews `patch`. The inner error contains the objections.
    fn evaluate_patch(
        &self,
        attempt: u32,
        patch: &Patch,
        summary: String,
        validation: ValidationResult,
        research: &str,
    ) -> Result<Result<AcceptedPatch, String>, ModelError> {
        let check = self.check_patch(attempt, patch, validation)?;
        if !check.problems.is_empty() {
            return Ok(Err(format_bullets(check.problems)));
        }
        let (patched, critique) = (patch.apply_to(self.workspace()), self.request_critique(attempt, patch)?);
        let candidate = Candidate { patch, patched: &patched, changes: &[], check: &check, critique: &critique };
        let reviewers = Reviewers { registry: self.registry, prompts: self.prompts, artifacts: self.artifacts };
        // The digest binds each cached verdict to this patch.
        let verdict = reviewers.review_patch(attempt, &candidate, research, &compute_digest([patch.render_diff()]))?;
        Ok(verdict.map(|ruling| AcceptedPatch {
            patch: patch.clone(),
            summary,
            ruling,
            unverified_notes: check.unverified_notes,
        }))
    }

    /// Returns `None` if `role` has no model or its request fails with a recoverable error.
    fn request_optional_reply(
        &self,
        role: Role,
        file: &str,
        input_digest: &str,
        prompt: &Prompt,
    ) -> Result<Option<String>, ModelError> {
        match self
            .registry
            .has_model(role)
            .then(|| self.artifacts.request_reply(role, file, input_digest, prompt))
            .transpose()
        {
            Err(error) if !matches!(error, ModelError::Fatal(_)) => {
                console::print_note(format!("  warning: continuing without {error}"));
                Ok(None)
            }
            result => result,
        }
    }
}

/// Formats the `reason` that the implementer gave for writing no fix, for `escalation.md`.
pub(super) fn format_refusal(reason: &str) -> String {
    format!("The implementer wrote no fix:\n\n{}", format_code_block("text", reason))
}
