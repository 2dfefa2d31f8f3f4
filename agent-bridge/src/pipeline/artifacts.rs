//! The files that each step writes to `logs/issues`, from which an interrupted run resumes.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use miette::Result;
use serde::{Deserialize, Serialize};

use super::task::{ARTIFACTS_DIRECTORY, Task};
use crate::Project;
use crate::config::Role;
use crate::models::{CompletionRequest, ModelClient, ModelError, Prompt, Spending, Usage, lock_mutex};
use crate::support::redaction::SecretRedactor;
use crate::support::{console, files, json_file};

pub(super) struct Artifacts<'a> {
    /// The directory relative to the project root.
    pub relative_path: String,
    directory: PathBuf,
    models: &'a ModelClient<'a>,
    pub redactor: &'a SecretRedactor,
    state: Mutex<RunState>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct RunState {
    base_commit: String,
    /// A digest of the bug and the code. An unfinished run is resumed only if it is unchanged.
    inputs: String,
    is_finished: bool,
    first_attempt: u32,
    last_attempt: u32,
    /// For each reply file, the digest of the input that produced it.
    steps: BTreeMap<String, String>,
    calls: Vec<CallRecord>,
    /// The number of `calls` that belong to earlier, finished runs.
    previous_run_call_count: usize,
}

#[derive(Serialize, Deserialize)]
struct CallRecord {
    step: String,
    role: Role,
    model: String,
    #[serde(flatten)]
    usage: Usage,
}

impl<'a> Artifacts<'a> {
    pub fn open(
        project: &Project,
        relative_path: String,
        tasks: &[&Task],
        commit_artifacts: bool,
        models: &'a ModelClient<'a>,
        redactor: &'a SecretRedactor,
    ) -> Result<Self> {
        if !commit_artifacts {
            files::create_ignored_directory(&files::resolve_inside(&project.root, ARTIFACTS_DIRECTORY)?)?;
        }
        let directory = files::resolve_inside(&project.root, &relative_path)?;
        fs::create_dir_all(&directory)
            .map_err(|error| miette::miette!("cannot create {}: {error}", directory.display()))?;
        let state =
            Mutex::new(json_file::read_json(&files::resolve_inside(&directory, "state.json")?)?.unwrap_or_default());
        let artifacts = Self { relative_path, directory, models, redactor, state };
        for task in tasks {
            let (title, description) = (redactor.redact_text(&task.title), redactor.redact_text(&task.description));
            let file = if tasks.len() > 1 { format!("issue-{}.json", task.key) } else { "issue.json".to_owned() };
            json_file::write_json(&artifacts.resolve_path(&file)?, &Task { title, description, ..(*task).clone() })?;
        }
        Ok(artifacts)
    }

    /// Returns the first attempt number: that of an interrupted run with the same `inputs`, or else the next unused
    /// one.
    pub fn begin_run(&self, base_commit: &str, inputs: String) -> Result<u32> {
        self.update_state(|state| {
            if state.is_finished {
                state.previous_run_call_count = state.calls.len();
            }
            if state.is_finished || state.inputs != inputs {
                state.first_attempt = state.last_attempt + 1;
            }
            (state.base_commit, state.inputs, state.is_finished) = (base_commit.to_owned(), inputs, false);
            self.models.begin_bug(Spending::from_calls(
                state.calls.iter().skip(state.previous_run_call_count).map(|call| call.usage),
            ));
            state.first_attempt
        })
    }

    pub fn start_attempt(&self, attempt: u32) -> Result<()> {
        self.update_state(|state| state.last_attempt = state.last_attempt.max(attempt))
    }

    pub fn finish_run(&self) -> Result<()> {
        self.update_state(|state| state.is_finished = true)
    }

    pub fn get_spending(&self) -> Spending {
        Spending::from_calls(lock_mutex(&self.state).calls.iter().map(|call| call.usage))
    }

    /// Returns the reply cached in `file` if its input had the digest `input_digest`; otherwise sends `prompt` to
    /// `role`.
    pub fn request_reply(
        &self,
        role: Role,
        file: &str,
        input_digest: &str,
        prompt: &Prompt,
    ) -> Result<String, ModelError> {
        if lock_mutex(&self.state).steps.get(file).is_some_and(|saved| saved == input_digest)
            && let Some(reply) = files::read_text(&self.resolve_path(file)?)?
        {
            console::print_note(format!("  {}: reusing {}/{file}", role.as_str(), self.relative_path));
            return Ok(reply.trim_end().to_owned());
        }
        let on_usage = |model: &crate::config::Model, usage| {
            self.update_state(|state| {
                state.calls.push(CallRecord { step: file.to_owned(), role, model: model.name(), usage })
            })
        };
        let reply = self.models.request_reply(&CompletionRequest {
            role,
            prompt,
            redactor: self.redactor,
            on_usage: &on_usage,
        })?;
        self.write_artifact(file, &reply)?;
        self.update_state(|state| _ = state.steps.insert(file.to_owned(), input_digest.to_owned()))?;
        Ok(reply)
    }

    pub fn write_artifact(&self, file: &str, text: &str) -> Result<()> {
        files::write_file(
            &self.resolve_path(file)?,
            format!("{}\n", self.redactor.redact_text(text).trim_end_matches('\n')),
        )
    }

    pub fn append_artifact(&self, file: &str, text: &str) -> Result<()> {
        self.write_artifact(
            file,
            &format!(
                "{}{text}",
                files::read_text(&self.resolve_path(file)?)?.map(|old| old + "\n").unwrap_or_default()
            ),
        )
    }

    /// Returns the content of each artifact, with its path relative to the project root.
    pub fn read_artifacts(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let names = fs::read_dir(&self.directory)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        names
            .map(|file| {
                Ok((
                    format!("{}/{file}", self.relative_path),
                    files::read_buffer(&self.resolve_path(&file)?)?.unwrap_or_default().bytes().to_vec(),
                ))
            })
            .collect()
    }

    fn resolve_path(&self, file: &str) -> Result<PathBuf> {
        files::resolve_inside(&self.directory, file)
    }

    fn update_state<T>(&self, change: impl FnOnce(&mut RunState) -> T) -> Result<T> {
        let mut state = lock_mutex(&self.state);
        let result = change(&mut state);
        json_file::write_json(&self.resolve_path("state.json")?, &*state).map(|()| result)
    }
}
