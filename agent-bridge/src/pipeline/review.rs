//! The dual review of a patch, with the supervisor as the tie-breaker.

use miette::Result;

use super::artifacts::Artifacts;
use super::prompts::{Candidate, Prompts};
use super::replies::{self, Verdict};
use crate::config::{ModelRegistry, Role};
use crate::models::{ModelError, Prompt};
use crate::support::console;

pub(super) struct Reviewers<'a> {
    pub registry: &'a ModelRegistry,
    pub prompts: &'a Prompts<'a>,
    pub artifacts: &'a Artifacts<'a>,
}

impl Reviewers<'_> {
    /// Runs both reviews of `candidate` in parallel. `input_digest` identifies its patch in the reply cache.
    ///
    /// Returns the supervisor's ruling, if any, on acceptance, or else the objections.
    pub fn review_patch(
        &self,
        attempt: u32,
        candidate: &Candidate,
        research: &str,
        input_digest: &str,
    ) -> Result<Result<Option<String>, String>, ModelError> {
        let [(a, review_a), (b, review_b)] = self.request_reviews(attempt, candidate, research, input_digest)?;
        let format_objection = |name: &str, verdict, review: &str| match verdict {
            Some(Verdict::Accepted) => String::new(),
            Some(Verdict::Denied) => format!("{name}: {review}\n"),
            None => format!("{name} gave no verdict, which counts as a denial: {review}\n"),
        };
        let objections = format_objection("Reviewer A", a, &review_a) + &format_objection("Reviewer B", b, &review_b);
        match (a, b) {
            (Some(Verdict::Accepted), Some(Verdict::Accepted)) => Ok(Ok(None)),
            (Some(a), Some(b)) if a != b && self.registry.has_model(Role::Supervisor) => {
                let prompt = self.prompts.build_supervisor_prompt(candidate, [&review_a, &review_b]);
                Ok(
                    match self.request_verdict(
                        Role::Supervisor,
                        &format!("supervisor-{attempt}"),
                        input_digest,
                        &prompt,
                    )? {
                        (Some(Verdict::Accepted), ruling) => Ok(Some(ruling)),
                        (denial, ruling) => Err(objections + &format_objection("The supervisor", denial, &ruling)),
                    },
                )
            }
            _ => Ok(Err(objections)),
        }
    }

    /// Returns the verdicts and the replies of reviewers A and B, which run in parallel.
    pub fn request_reviews(
        &self,
        attempt: u32,
        candidate: &Candidate,
        research: &str,
        input_digest: &str,
    ) -> Result<[(Option<Verdict>, String); 2], ModelError> {
        let (prompt_a, prompt_b) =
            (self.prompts.build_correctness_prompt(candidate), self.prompts.build_coverage_prompt(research, candidate));
        let (a, b) = std::thread::scope(|scope| {
            let b = scope
                .spawn(|| self.request_verdict(Role::ReviewB, &format!("review-2-{attempt}"), input_digest, &prompt_b));
            (self.request_verdict(Role::ReviewA, &format!("review-1-{attempt}"), input_digest, &prompt_a), b.join())
        });
        Ok([a?, b.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?])
    }

    /// Requests a review from `role`, and repeats the request once if the reply has no verdict.
    fn request_verdict(
        &self,
        role: Role,
        name: &str,
        input_digest: &str,
        prompt: &Prompt,
    ) -> Result<(Option<Verdict>, String), ModelError> {
        let request_review =
            |file: String, prompt: &Prompt| match self.artifacts.request_reply(role, &file, input_digest, prompt) {
                Err(ModelError::UnusableReply(reason)) => {
                    console::print_note(format!("  {reason}"));
                    Ok((None, reason, true))
                }
                reply => reply.map(|reply| (replies::parse_verdict(&reply), reply, false)),
            };
        let (verdict, reply, _) = match request_review(format!("{name}.md"), prompt)? {
            (None, _, false) => request_review(
                format!("{name}-again.md"),
                &prompt
                    .with_reminder(&format!("Your last reply had no verdict. {}", self.prompts.get_verdict_format())),
            )?,
            result => result,
        };
        Ok((verdict, reply))
    }
}
