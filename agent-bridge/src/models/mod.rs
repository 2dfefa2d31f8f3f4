//! Requests replies from models, with prompt truncation, spending limits, retries and fallbacks.

mod budget;
pub(crate) mod chat;
mod client;
mod command;
mod error;
mod prompt;
mod reply;

pub(crate) use self::budget::Spending;
pub(crate) use self::client::{CompletionRequest, ModelClient, get_context_advice, lock_mutex};
pub(crate) use self::error::ModelError;
pub(crate) use self::prompt::{Messages, Prompt, PromptPart};
pub(crate) use self::reply::Usage;
