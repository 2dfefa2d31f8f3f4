//! Uses an agent's command line as a model. It runs in an empty directory, so that it cannot act on a project.

use miette::{Result, miette};
use serde_json::Value;

use super::prompt::{BYTES_PER_TOKEN, Messages};
use super::reply::{CallOutcome, Completion, ReportedUsage};
use crate::config::{EndpointKind, Model};
use crate::support::files;
use crate::support::http::RequestError;
use crate::support::process::{Output, Subprocess, expand_placeholders};

/// Linux allows 131,072 bytes in one argument. Windows allows 32,767 characters in the whole command line, including
/// the other arguments and a backslash for each quote.
const MAX_ARGUMENT_LENGTH: u64 = if cfg!(windows) { 27_000 } else { 129_000 };

/// Hermes uses this variable in place of `agent.system_prompt`, the user's personal instructions.
const HERMES_SYSTEM_PROMPT: (&str, &str) = ("HERMES_EPHEMERAL_SYSTEM_PROMPT", "Reply in the requested format.");

/// Returns the maximum token count of a prompt for `model`, if its command takes the prompt as an argument.
pub(super) fn get_argument_token_budget(model: &Model) -> Option<u64> {
    takes_prompt_argument(model).then_some(MAX_ARGUMENT_LENGTH / BYTES_PER_TOKEN)
}

pub(super) fn describe_argument_limit() -> String {
    format!(
        "the prompt exceeds {MAX_ARGUMENT_LENGTH} bytes, the limit for a `{{prompt}}` argument; \
         use a URL endpoint, or a command that reads standard input"
    )
}

fn takes_prompt_argument(model: &Model) -> bool {
    model.endpoint.command.iter().any(|argument| argument.contains("{prompt}"))
}

pub(super) fn request_completion(model: &Model, messages: &Messages) -> Result<CallOutcome> {
    let create_directory =
        || tempfile::tempdir().map_err(|error| miette!("cannot create a temporary directory: {error}"));
    let (directory, usage_directory) = (create_directory()?, create_directory()?);
    // An argument cannot contain a null character.
    let (prompt, usage_file) = (messages.to_text().replace('\0', " "), usage_directory.path().join("usage.json"));
    let placeholders = [("model", model.id.as_str()), ("prompt", &prompt), ("usage", &usage_file.to_string_lossy())];
    let (command, kind) = (build_arguments(model), model.endpoint.kind);
    let build_process = || Subprocess::new(command[0], model.endpoint.timeout()).current_directory(directory.path());
    let mut process = build_process()
        .args(command[1..].iter().map(|argument| expand_placeholders(argument, &placeholders)))
        .input(if takes_prompt_argument(model) { "" } else { &prompt });
    if kind == Some(EndpointKind::Hermes) {
        process = process.env(HERMES_SYSTEM_PROMPT.0, HERMES_SYSTEM_PROMPT.1);
    }
    let output = process.run()?;

    let mut outcome = match (kind, find_hermes_session_id(&output)) {
        (Some(EndpointKind::Claude), _) => parse_claude_result(&output.stdout),
        (Some(EndpointKind::Hermes), Some(id)) => {
            parse_hermes_session(&build_process().args(["sessions", "export", "-", "--session-id", id]).run()?)
        }
        _ => {
            let usage = files::read_text(&usage_file)?.and_then(|text| serde_json::from_str(&text).ok());
            CallOutcome {
                result: Ok(Completion { text: output.stdout.clone(), is_truncated: false }),
                usage: usage.map(|usage: Value| parse_usage(&usage, &usage["estimated_cost_usd"])),
            }
        }
    };
    if output.succeeded() {
        outcome.usage.get_or_insert_default();
    } else {
        outcome.result = Err(RequestError::permanent(format!("`{}`: {}", command[0], output.format_transcript())));
    }
    Ok(outcome)
}

/// If `model.id` is empty, `{model}` and the preceding option are omitted, and the agent uses its default.
fn build_arguments(model: &Model) -> Vec<&str> {
    let mut arguments: Vec<&str> = Vec::new();
    for argument in &model.endpoint.command {
        if argument == "{model}" && model.id.is_empty() && !arguments.is_empty() {
            arguments.pop_if(|option| option.starts_with('-'));
        } else {
            arguments.push(argument);
        }
    }
    arguments
}

fn parse_claude_result(stdout: &str) -> CallOutcome {
    let response: Value = serde_json::from_str(stdout).unwrap_or_default();
    let result = match response["result"].as_str() {
        Some(text) if response["is_error"] == true => Err(RequestError::permanent(text)),
        Some(text) => Ok(Completion { text: text.to_owned(), is_truncated: response["stop_reason"] == "max_tokens" }),
        None => Err(RequestError::permanent("the response is malformed: expected JSON with a `result` field")),
    };
    CallOutcome {
        result,
        usage: response.is_object().then(|| parse_usage(&response["usage"], &response["total_cost_usd"])),
    }
}

fn find_hermes_session_id(output: &Output) -> Option<&str> {
    output.stderr.lines().rev().find_map(|line| line.strip_prefix("session_id: ")).map(str::trim)
}

/// Reads the reply and the usage from a session's `export`. `hermes chat` reports no usage, and mixes warnings and the
/// model's reasoning into its standard output.
fn parse_hermes_session(export: &Output) -> CallOutcome {
    let session: Value =
        export.stdout.lines().rev().find_map(|line| serde_json::from_str(line).ok()).unwrap_or_default();
    let last_message = session["messages"].as_array().and_then(|messages| messages.last());
    let result = match last_message.filter(|message| message["role"] == "assistant") {
        Some(message) => Ok(Completion {
            text: message["content"].as_str().unwrap_or_default().to_owned(),
            is_truncated: message["finish_reason"] == "length",
        }),
        None => Err(RequestError::permanent(format!(
            "`hermes sessions export` returned no reply: {}",
            export.format_transcript()
        ))),
    };
    CallOutcome { result, usage: session.is_object().then(|| parse_usage(&session, &session["estimated_cost_usd"])) }
}

fn parse_usage(usage: &Value, cost: &Value) -> ReportedUsage {
    let cached = ["cache_read_input_tokens", "cache_creation_input_tokens", "cache_read_tokens", "cache_write_tokens"];
    let cached = cached.iter().filter_map(|&name| usage[name].as_u64());
    let input_tokens = usage["input_tokens"].as_u64().map(|tokens| cached.fold(tokens, u64::saturating_add));
    ReportedUsage { input_tokens, output_tokens: usage["output_tokens"].as_u64(), cost: cost.as_f64() }
}
