//! One attempt at a batch. The change for each bug is validated and reviewed individually, in one pair of reviews.

use miette::Result;

use super::attempts::{AcceptedPatch, Attempts, RetryContext};
use super::build_check::BuildCheck;
use super::change::Change;
use super::patch::{Edit, Patch};
use super::prompts::Candidate;
use super::replies::{EditReply, find_bug_objection};
use super::review::Reviewers;
use super::validation::{ValidationResult, compare_diagnostics};
use crate::bugs::LocatedDiagnostic;
use crate::config::Role;
use crate::models::{ModelError, PromptPart};
use crate::support::digest::compute_digest;
use crate::support::text::format_bullets;

#[derive(Default)]
pub(super) struct BatchResult {
    /// The ids of the fixed bugs, and their patch.
    pub accepted: Option<(Vec<u32>, AcceptedPatch)>,
    /// The bugs for which the implementer wrote no fix, with its reason.
    pub refusals: Vec<(Vec<u32>, String)>,
}

struct BatchAttempt<'a> {
    attempts: &'a Attempts<'a>,
    number: u32,
    context: &'a mut RetryContext,
    /// The bugs that this attempt has rejected.
    rejected: Vec<u32>,
}

impl Attempts<'_> {
    /// Records the reason for each bug that is not fixed in `context`.
    pub fn run_batch_attempt(&self, context: &mut RetryContext) -> Result<BatchResult, ModelError> {
        let (inputs, number) = self.begin_run()?;
        self.artifacts.start_attempt(number)?;
        BatchAttempt { attempts: self, number, context, rejected: Vec::new() }.run(&inputs)
    }
}

impl<'a> BatchAttempt<'a> {
    fn run(mut self, inputs: &str) -> Result<BatchResult, ModelError> {
        let (attempts, bugs) = (self.attempts, &self.attempts.prompts.bugs);
        let unsafe_fixes = bugs.iter().filter_map(|bug| {
            let (patch, _, validation) = attempts.find_unsafe_fix(bug.target?, self.context)?;
            Some(Change { bugs: vec![bug.id()], patch, remarks: validation.remarks })
        });
        let (mut changes, mut reply) = (Vec::from_iter(unsafe_fixes), EditReply::default());
        if changes.len() < bugs.len() {
            reply = self.request_edits(inputs, &changes)?;
            let groups = self.group_edits(std::mem::take(&mut reply.edits));
            let answered: Vec<_> = groups
                .iter()
                .map(|(ids, _)| ids)
                .chain(reply.refusals.iter().map(|(ids, _)| ids))
                .flatten()
                .copied()
                .collect();
            changes.retain(|change| !answered.contains(&change.bugs[0]));
            reply
                .refusals
                .iter_mut()
                .for_each(|(ids, _)| ids.retain(|id| groups.iter().all(|(edited, _)| !edited.contains(id))));
            for (ids, edits) in groups {
                changes.extend(self.validate_edits(ids, &edits)?);
            }
            let refused: Vec<_> = reply.refusals.iter().flat_map(|(ids, _)| ids).collect();
            for bug in bugs.iter().map(|bug| bug.id()).filter(|id| !refused.contains(&id)) {
                self.attach_to_change(bug, &mut changes)?;
            }
        }
        let mut result = BatchResult { accepted: None, refusals: reply.refusals };
        let Some((mut patch, mut check)) = self.combine_changes(&mut changes)? else { return Ok(result) };
        let reviewed_count = changes.len();
        self.review_changes(&mut changes, &patch, &check)?;
        if changes.len() < reviewed_count {
            let Some(remainder) = self.combine_changes(&mut changes)? else { return Ok(result) };
            (patch, check) = remainder;
        }
        let ids: Vec<_> = changes.into_iter().flat_map(|change| change.bugs).collect();
        // The implementer's summary describes all of its edits.
        let summary = if ids.len() == bugs.len() { reply.summary } else { String::new() };
        result.accepted =
            Some((ids, AcceptedPatch { patch, summary, ruling: None, unverified_notes: check.unverified_notes }));
        Ok(result)
    }

    fn list_targets(&self, ids: &[u32]) -> Vec<&'a LocatedDiagnostic> {
        self.attempts.prompts.bugs.iter().filter(|bug| ids.contains(&bug.id())).filter_map(|bug| bug.target).collect()
    }

    fn reject(&mut self, change: &Change, reasons: &str) -> Result<()> {
        let reasons = self.attempts.report_failure(self.number, &format!("{}: {reasons}", change.format_label()));
        change.bugs.iter().for_each(|&bug| self.context.record_rejection(bug, &change.patch, &reasons));
        self.rejected.extend(&change.bugs);
        self.attempts.artifacts.append_artifact("build-output.txt", &format!("== Attempt {}, {reasons}", self.number))
    }

    /// Requests edits for the batch. The implementer may replace any of `unsafe_fixes`.
    fn request_edits(&mut self, inputs: &str, unsafe_fixes: &[Change]) -> Result<EditReply, ModelError> {
        let attempts = self.attempts;
        let research = attempts.request_research(inputs, self.context)?;
        let mut history = attempts.list_rejections(self.context);
        history.extend(unsafe_fixes.iter().map(|change| {
            let title = format!(
                "ghlint's guess for {}, which is used unless you give edits for that bug",
                change.format_label()
            );
            PromptPart::required(title, change.patch.render_diff())
        }));
        let (file, prompt) =
            (format!("implementation-{}.md", self.number), attempts.prompts.build_implement_prompt(&research, history));
        match attempts.parse_reply(&attempts.artifacts.request_reply(Role::Implement, &file, inputs, &prompt)?) {
            Ok(reply) => Ok(reply),
            Err(reason) => {
                let bugs = attempts.prompts.bugs.iter().map(|bug| bug.id());
                let bugs = bugs.filter(|id| unsafe_fixes.iter().all(|change| change.bugs != [*id])).collect();
                self.reject(&Change { bugs, ..Change::default() }, &reason)?;
                Ok(EditReply::default())
            }
        }
    }

    /// Groups `edits` by their bugs. Groups that share a bug are merged, and an edit with no label goes to the nearest bug.
    fn group_edits(&self, edits: Vec<(Vec<u32>, Edit)>) -> Vec<(Vec<u32>, Vec<Edit>)> {
        let mut groups = Vec::<(Vec<u32>, Vec<Edit>)>::new();
        for (mut ids, edit) in edits {
            ids.retain(|&id| !self.list_targets(&[id]).is_empty());
            if ids.is_empty() {
                ids.extend(self.find_nearest_bug(&edit));
            }
            let joined: Vec<_> =
                groups.extract_if(.., |(group_ids, _)| group_ids.iter().any(|id| ids.contains(id))).collect();
            let (other_ids, other_edits): (Vec<_>, Vec<_>) = joined.into_iter().unzip();
            ids.extend(other_ids.concat());
            ids.sort_unstable();
            ids.dedup();
            groups.extend((!ids.is_empty()).then(|| (ids, [other_edits.concat(), vec![edit]].concat())));
        }
        groups
    }

    fn find_nearest_bug(&self, edit: &Edit) -> Option<u32> {
        let attempts = self.attempts;
        let patch = Patch::default()
            .with_edits(std::slice::from_ref(edit), attempts.workspace(), &attempts.list_targets(), false)
            .ok()?;
        let (path, file_edit) = patch.0.first_key_value()?;
        let offset = file_edit.list_text_edits().first()?.span.start;
        let measure_distance =
            |target: &LocatedDiagnostic| (target.path != *path, target.diagnostic.span.start.abs_diff(offset));
        attempts.prompts.bugs.iter().min_by_key(|bug| bug.target.map(measure_distance)).map(|bug| bug.id())
    }

    /// Returns the change that `edits` make for `bugs`, if it applies and passes validation.
    fn validate_edits(&mut self, bugs: Vec<u32>, edits: &[Edit]) -> Result<Option<Change>> {
        let (targets, mut change) = (self.list_targets(&bugs), Change { bugs, ..Change::default() });
        let problems = match change.patch.with_edits(edits, self.attempts.workspace(), &targets, false) {
            Ok(patch) => {
                let validation = self.attempts.validate(&patch, &targets);
                (change.patch, change.remarks) = (patch, validation.remarks);
                validation.problems
            }
            Err(reason) => vec![reason],
        };
        if problems.is_empty() {
            Ok(Some(change))
        } else {
            self.reject(&change, &format_bullets(problems)).map(|()| None)
        }
    }

    /// If `bug` has no change of its own, adds it to a change that fixes it too, or else rejects it.
    fn attach_to_change(&mut self, bug: u32, changes: &mut [Change]) -> Result<()> {
        if changes.iter().any(|change| change.bugs.contains(&bug)) {
            return Ok(());
        }
        for change in changes {
            let bugs = [change.bugs.as_slice(), &[bug]].concat();
            let validation = self.attempts.validate(&change.patch, &self.list_targets(&bugs));
            if validation.problems.is_empty() {
                change.bugs = bugs;
                return Ok(());
            }
        }
        match self.rejected.contains(&bug) {
            true => Ok(()),
            false => {
                self.reject(&Change { bugs: vec![bug], ..Change::default() }, "the reply has no edit that fixes it")
            }
        }
    }

    /// Merges `changes` and runs the build check. The changes that conflict or fail it are rejected and removed.
    fn combine_changes(&mut self, changes: &mut Vec<Change>) -> Result<Option<(Patch, BuildCheck)>> {
        if let Ok(combined) = self.check_combination(changes)? {
            return Ok(Some(combined));
        }
        let mut combined = None;
        for change in std::mem::take(changes) {
            changes.push(change.clone());
            match self.check_combination(changes)? {
                Ok(next) => combined = Some(next),
                Err(reasons) => self.reject(&change, &reasons).map(|()| _ = changes.pop())?,
            }
        }
        combined.iter().try_for_each(|(patch, _)| self.attempts.write_patch(self.number, patch))?;
        Ok(combined)
    }

    /// Merges and checks `changes`. The inner error contains the problems.
    fn check_combination(&self, changes: &[Change]) -> Result<Result<(Patch, BuildCheck), String>> {
        let merged = changes.iter().try_fold(Patch::default(), |merged, change| merged.merge(&change.patch));
        let Some(patch) = merged.filter(|_| !changes.is_empty()) else {
            return Ok(Err("it overlaps the change for another bug".to_owned()));
        };
        let (workspace, ids) =
            (self.attempts.workspace(), Vec::from_iter(changes.iter().flat_map(|change| change.bugs.clone())));
        let label_remarks = |change: &Change| {
            Vec::from_iter(change.remarks.iter().map(|remark| format!("{}: {remark}", change.format_label())))
        };
        let validation = ValidationResult {
            remarks: changes.iter().flat_map(label_remarks).collect(),
            ..compare_diagnostics(workspace, &patch.apply_to(workspace), &self.list_targets(&ids))
        };
        let check = self.attempts.check_patch(self.number, &patch, validation)?;
        Ok(if check.problems.is_empty() { Ok((patch, check)) } else { Err(format_bullets(check.problems)) })
    }

    /// Rejects and removes each of `changes` that a reviewer does not accept.
    fn review_changes(
        &mut self,
        changes: &mut Vec<Change>,
        patch: &Patch,
        check: &BuildCheck,
    ) -> Result<(), ModelError> {
        let (attempts, mut prompts) = (self.attempts, self.attempts.prompts.clone());
        prompts.bugs.retain(|bug| changes.iter().any(|change| change.bugs.contains(&bug.id())));
        let (patched, critique) =
            (patch.apply_to(attempts.workspace()), attempts.request_critique(self.number, patch)?);
        let candidate = Candidate { patch, patched: &patched, changes, check, critique: &critique };
        let digest = compute_digest(changes.iter().map(|change| change.format_label() + &change.patch.render_diff()));
        let reviewers = Reviewers { registry: attempts.registry, prompts: &prompts, artifacts: attempts.artifacts };
        let research = self.context.research.as_deref().unwrap_or_default();
        let reviews = reviewers.request_reviews(self.number, &candidate, research, &digest)?;
        for change in std::mem::take(changes) {
            let format_objection = |(name, (_, review)): (&str, &(_, String))| {
                change
                    .bugs
                    .iter()
                    .find_map(|&bug| find_bug_objection(review, bug))
                    .map(|text| format!("Reviewer {name}: {text}\n"))
            };
            match String::from_iter(["A", "B"].into_iter().zip(&reviews).filter_map(format_objection)) {
                objections if objections.is_empty() => changes.push(change),
                objections => self.reject(&change, &objections)?,
            }
        }
        Ok(())
    }
}
