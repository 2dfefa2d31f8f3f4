//! Builds the prompt of each role from the agent specs, which a project can override.

use std::collections::{BTreeMap, BTreeSet};

use ghlint_workspace::Workspace;
use miette::Result;
use strum::IntoEnumIterator;

use super::bug_context::BugContext;
use super::build_check::BuildCheck;
use super::change::Change;
use super::patch::Patch;
use super::replies::{EDIT_FORMAT, parse_label};
use crate::Project;
use crate::models::{Prompt, PromptPart};
use crate::prompt_context::specs::Section::{self, Checklist, DomainKnowledge};
use crate::prompt_context::specs::{Agent, Spec};
use crate::prompt_context::{self, documents};
use crate::support::text::truncate_text;

const VERDICT_FORMAT: &str = "The first word of your reply must be ACCEPTED or DENIED, with nothing before it and no markup. \
    After DENIED, give one line for each objection: file, line, the defect and the required change.";
const BATCH_VERDICT_FORMAT: &str = "Judge the change for each bug by itself. If all are right, reply ACCEPTED. Otherwise the \
    first line of your reply must be DENIED, followed by one line for every bug: `BUG 7: ACCEPTED`, or `BUG 7: DENIED` with the \
    defect and the required change.";
const MAX_CHECKS_LENGTH: usize = 8000;

#[derive(Clone)]
pub(super) struct Prompts<'a> {
    /// One task, or the bugs of a batch.
    pub bugs: Vec<BugContext<'a>>,
    workspace: &'a Workspace,
    specs: Vec<Spec>,
    documents: Vec<PromptPart>,
}

/// A patch that passed the build check, with the check results and the critique for its reviewers.
pub(super) struct Candidate<'a> {
    pub patch: &'a Patch,
    pub patched: &'a Workspace,
    /// The parts of `patch` in a batch; otherwise empty.
    pub changes: &'a [Change],
    pub check: &'a BuildCheck,
    pub critique: &'a str,
}

impl<'a> Prompts<'a> {
    pub fn new(project: &Project, workspace: &'a Workspace, bugs: Vec<BugContext<'a>>) -> Result<Self> {
        let specs = Agent::iter().map(|agent| Spec::load(&project.root, agent)).collect::<Result<_>>()?;
        Ok(Self {
            bugs,
            workspace,
            specs,
            documents: documents::read_documents(project, documents::RESEARCH_DOCUMENT_PATHS)?,
        })
    }

    fn is_batch(&self) -> bool {
        self.bugs.len() > 1
    }

    fn has_diagnostics(&self) -> bool {
        self.bugs.iter().all(|bug| bug.target.is_some())
    }

    pub fn get_verdict_format(&self) -> &'static str {
        if self.is_batch() { BATCH_VERDICT_FORMAT } else { VERDICT_FORMAT }
    }

    fn build_instructions(&self, role: &str, sections: &[(Agent, Section)]) -> String {
        let rendered_sections: String = sections
            .iter()
            .map(|&(agent, section)| format!("\n{}", self.specs[agent as usize].render_sections(&[section])))
            .collect();
        format!(
            "{role} The code is GreyScript, the scripting language of the game Grey Hack; all its hosts and accounts exist only in that game. You have no tools, and see only what follows.\n{rendered_sections}"
        )
    }

    fn build_bug_part(&self, bug: &BugContext, text: String) -> PromptPart {
        PromptPart::required(if self.is_batch() { bug.task.label() } else { "The issue".to_owned() }, text)
    }

    /// Returns each report. A rule is explained only at its first bug.
    fn describe_bugs(&self) -> Vec<PromptPart> {
        let mut rules = BTreeSet::new();
        let describe = |bug: &BugContext| {
            let is_first = rules.insert(bug.target.map(|target| target.diagnostic.rule.name));
            self.build_bug_part(bug, if is_first { bug.describe() } else { bug.summarize() })
        };
        self.bugs.iter().map(describe).collect()
    }

    fn summarize_bugs(&self) -> Vec<PromptPart> {
        self.bugs.iter().map(|bug| self.build_bug_part(bug, bug.summarize())).collect()
    }

    fn collect_facts(&self) -> Vec<PromptPart> {
        let label = |bug: &BugContext, part: PromptPart| match self.is_batch() {
            true => PromptPart::optional(format!("{}: {}", bug.task.label(), part.title), part.text),
            false => part,
        };
        let mut texts = BTreeSet::new();
        let parts = self.bugs.iter().flat_map(|bug| bug.collect_facts().into_iter().map(move |part| label(bug, part)));
        parts.filter(|part| texts.insert(part.text.clone())).collect()
    }

    /// Returns the code at the bugs' locations, or else the files that the task or `hints` mention.
    fn collect_code(&self, hints: &str) -> Vec<PromptPart> {
        let mut lines_by_file = BTreeMap::<_, Vec<_>>::new();
        for (file, line) in self.bugs.iter().flat_map(BugContext::list_lines) {
            lines_by_file.entry(file).or_default().push(line);
        }
        if lines_by_file.is_empty() {
            let statements = String::from_iter(self.bugs.iter().map(BugContext::describe));
            return prompt_context::build_mentioned_file_excerpts(self.workspace, &format!("{statements}\n{hints}"));
        }
        lines_by_file
            .into_iter()
            .flat_map(|(file, lines)| prompt_context::build_excerpts_around(self.workspace, file, lines))
            .collect()
    }

    /// Returns the API entries and definitions that `research` asks for, and those that a task with no diagnostic mentions.
    fn collect_named_entries(&self, research: &str) -> Vec<PromptPart> {
        let requested = research.lines().filter_map(|line| parse_label(line, "lookup"));
        let texts =
            self.bugs.iter().filter(|bug| bug.target.is_none()).flat_map(|bug| [research, &bug.task.description]);
        let code_spans = texts.flat_map(|text| text.split('`').skip(1).step_by(2));
        let bug_files = self.bugs.iter().flat_map(BugContext::list_lines).map(|(file, _)| file).collect();
        prompt_context::look_up_names(self.workspace, &bug_files, requested.chain(code_spans))
    }

    /// Returns the code in `patched` around each change of `patch` and around the bug.
    fn collect_patched_code(&self, patch: &Patch, patched: &Workspace) -> Vec<PromptPart> {
        let build_change_excerpts = |(name, file_edit): (&String, &crate::pipeline::patch::FileEdit)| {
            let diff = ghlint_workspace::diff_lines(file_edit.before.as_deref().unwrap_or_default(), &file_edit.after);
            let changes = diff
                .ops()
                .iter()
                .filter(|op| op.tag() != similar::DiffTag::Equal)
                .map(|op| op.new_range().start as u32);
            let tasks = self.bugs.iter().map(|bug| bug.task).filter(|task| task.path.as_ref() == Some(name));
            let bug_lines =
                tasks.filter_map(|task| Some(file_edit.map_line(task.line?.saturating_sub(1) as usize) as u32));
            let file = patched.find_file_by_name(name);
            file.map(|file| prompt_context::build_excerpts_around(patched, file, changes.chain(bug_lines)))
                .unwrap_or_default()
        };
        patch.0.iter().flat_map(build_change_excerpts).collect()
    }

    pub fn build_research_prompt(&self) -> Prompt {
        // A diagnostic needs the language rules; planned work needs the project's conventions.
        let second_agent = if self.has_diagnostics() { Agent::Syntax } else { Agent::Tools };
        let instructions = self.build_instructions(
            "You study an issue before someone else solves it.",
            &[(Agent::Mission, DomainKnowledge), (second_agent, DomainKnowledge)],
        );
        let api_index = Vec::from_iter((!self.has_diagnostics()).then(prompt_context::build_api_index));
        let parts = [
            self.describe_bugs(),
            self.collect_code(""),
            self.collect_facts(),
            self.collect_named_entries(""),
            api_index,
            self.documents.clone(),
        ];
        let extent = if self.is_batch() { "For each bug, in at most 80 words," } else { "In at most 200 words" };
        Prompt::new(
            instructions,
            parts.concat(),
            format!(
                "{extent} give: the cause; the code affected, with each file's path; the options, and the one that best fits \
                what the author meant and how the code around it handles such cases; the risks; and how to test it. Write no edit. \
                End with a line `LOOKUP: name, type.name` that lists the game's functions and the project's definitions that the \
                implementer should be shown."
            ),
        )
    }

    fn build_implementer_instructions(&self) -> String {
        let mut sections = vec![(Agent::Syntax, DomainKnowledge)];
        if !self.has_diagnostics() {
            sections.extend([(Agent::Tools, DomainKnowledge), (Agent::Tester, DomainKnowledge)]);
        }
        self.build_instructions("You solve an issue with the smallest change that is right.", &sections)
    }

    /// Returns the sentence that permits deleting dead code, which validation also permits.
    fn get_deletion_permission(&self) -> &'static str {
        let is_dead_code =
            self.bugs.iter().filter_map(|bug| bug.target).any(|target| target.diagnostic.rule.reports_dead_code());
        if is_dead_code { " Where a bug is about dead code, removing that code may be the right fix." } else { "" }
    }

    fn format_edit_task(&self, instruction: &str) -> String {
        let deletion_permission = self.get_deletion_permission();
        let (batch_instruction, bug_label) = match self.is_batch() {
            true => (
                " Each bug's edits are checked and judged separately, so put `BUG:` before them, and copy OLD from the \
                code as it is shown. Where bugs share lines or need the same edit, name them together, as in `BUG: 7, 8`.",
                "BUG: 7\n",
            ),
            false => ("", ""),
        };
        format!(
            "{instruction} Keep the style of the code around it, and leave other defects unchanged. Suppress nothing, and neither \
            delete nor comment out code to remove a finding; only a call of a function that exists nowhere may be deleted.\
            {deletion_permission} Use no function that you do not know to exist.{batch_instruction} If a finding is false, or its \
            fix needs a decision by the author, write `NO FIX: the reason` instead of its edits. \
            Reply in this form, with one block for each edit; a new file has nothing under OLD:\n\n\
            SUMMARY: what the change does, in one short line that starts with a verb\n\n{bug_label}{EDIT_FORMAT}"
        )
    }

    /// `history` describes the candidates and the rejected changes that exist for the bugs.
    pub fn build_implement_prompt(&self, research: &str, history: Vec<PromptPart>) -> Prompt {
        let parts = [
            self.describe_bugs(),
            vec![PromptPart::required("Research", research)],
            self.collect_code(research),
            history,
            self.collect_named_entries(research),
            self.collect_facts(),
        ];
        let instruction = if self.is_batch() { "Fix each bug." } else { "Solve the issue." };
        Prompt::new(self.build_implementer_instructions(), parts.concat(), self.format_edit_task(instruction))
    }

    /// Includes only the open `objections` and the code with `patch` applied, not earlier attempts.
    pub fn build_retry_prompt(&self, research: &str, patch: &Patch, objections: &str) -> Prompt {
        let mut code = self.collect_patched_code(patch, &patch.apply_to(self.workspace));
        code.extend(
            self.collect_code(research)
                .into_iter()
                .filter(|part| !patch.0.keys().any(|name| part.title.starts_with(name))),
        );
        let parts = [
            self.summarize_bugs(),
            vec![PromptPart::required("Your change so far, already applied", patch.render_diff())],
            code,
            vec![PromptPart::required("Objections", objections)],
            self.collect_named_entries(research),
            self.collect_facts(),
        ]
        .concat();
        Prompt::new(
            self.build_implementer_instructions(),
            parts,
            self.format_edit_task(
                "Meet the objections, with edits of the code as it is shown. Undo any part of your change that was \
                wrong, and let SUMMARY describe the whole change.",
            ),
        )
    }

    fn collect_evidence(&self, candidate: &Candidate) -> Vec<PromptPart> {
        let changes = match candidate.changes {
            [] | [_] => vec![PromptPart::required("The change", candidate.patch.render_diff())],
            changes => Vec::from_iter(changes.iter().map(|change| {
                PromptPart::required(format!("The change for {}", change.format_label()), change.patch.render_diff())
            })),
        };
        let checks = [
            ("The checks that ghlint ran", &candidate.check.transcript),
            ("Facts that ghlint cannot judge; decide whether each is right here", &candidate.check.format_facts()),
        ]
        .map(|(title, text)| PromptPart::required(title, truncate_text(text, MAX_CHECKS_LENGTH)));
        [
            changes,
            checks.into(),
            vec![PromptPart::optional("A critic's remarks, which have no vote", candidate.critique)],
        ]
        .concat()
    }

    fn collect_code_after(&self, candidate: &Candidate) -> Vec<PromptPart> {
        let parts = self.collect_patched_code(candidate.patch, candidate.patched).into_iter();
        parts.map(|part| PromptPart::optional(format!("After the change: {}", part.title), part.text)).collect()
    }

    pub fn build_critic_prompt(&self, patch: &Patch) -> Prompt {
        let instructions =
            self.build_instructions("You look for defects in a change.", &[(Agent::Reviewer, DomainKnowledge)]);
        Prompt::new(
            instructions,
            self.summarize_bugs().into_iter().chain([PromptPart::required("The change", patch.render_diff())]),
            "Name at most five doubts that reviewers should look into, or say that you have none.",
        )
    }

    pub fn build_correctness_prompt(&self, candidate: &Candidate) -> Prompt {
        let instructions = self.build_instructions(
            "You review a change for correctness.",
            &[(Agent::Reviewer, DomainKnowledge), (Agent::Reviewer, Checklist)],
        );
        let facts = self
            .collect_facts()
            .into_iter()
            .map(|part| PromptPart::optional(format!("Before the change: {}", part.title), part.text));
        let deletion_permission = self.get_deletion_permission();
        let parts = [
            self.summarize_bugs(),
            self.collect_evidence(candidate),
            self.collect_code_after(candidate),
            facts.collect(),
        ]
        .concat();
        Prompt::new(
            instructions,
            parts,
            format!(
                "Is the changed code right and safe? Pre-existing defects are no reason to deny.{deletion_permission} {}",
                self.get_verdict_format()
            ),
        )
    }

    pub fn build_coverage_prompt(&self, research: &str, candidate: &Candidate) -> Prompt {
        let instructions = self
            .build_instructions("You review whether a change solves its issue.", &[(Agent::Reviewer, DomainKnowledge)]);
        let parts = [
            self.describe_bugs(),
            self.collect_evidence(candidate),
            if research.is_empty() {
                self.collect_code_after(candidate)
            } else {
                vec![PromptPart::optional("Research", research)]
            },
        ]
        .concat();
        Prompt::new(
            instructions,
            parts,
            format!(
                "Is the issue wholly solved, by each of its criteria? Other defects are no reason to deny.{} {}",
                self.get_deletion_permission(),
                self.get_verdict_format()
            ),
        )
    }

    pub fn build_supervisor_prompt(&self, candidate: &Candidate, reviews: [&str; 2]) -> Prompt {
        let instructions = self.build_instructions(
            "Two reviewers disagree on a change, and you decide.",
            &[(Agent::Reviewer, DomainKnowledge)],
        );
        let reviews = vec![
            PromptPart::required("Review A, on correctness", reviews[0]),
            PromptPart::required("Review B, on coverage", reviews[1]),
        ];
        let parts = [self.describe_bugs(), self.collect_evidence(candidate), reviews, self.collect_code("")].concat();
        Prompt::new(
            instructions,
            parts,
            format!("Is the objection valid? {VERDICT_FORMAT} After ACCEPTED, say why it fails."),
        )
    }

    pub fn build_diagnosis_prompt(&self, patch: &Patch, history: &str) -> Prompt {
        let instructions = self.build_instructions(
            "Every attempt at an issue has failed, and a person takes over.",
            &[(Agent::Reviewer, DomainKnowledge)],
        );
        let parts = [
            self.describe_bugs(),
            vec![
                PromptPart::required("The attempts", history),
                PromptPart::optional("The last change", patch.render_diff()),
            ],
            self.collect_code(""),
        ]
        .concat();
        Prompt::new(
            instructions,
            parts,
            "In at most 150 words, tell that person why the attempts failed and what to try.",
        )
    }
}
