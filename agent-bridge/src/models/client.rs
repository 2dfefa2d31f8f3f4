//! Sends a request to the models of a role, and records its usage.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use miette::{Result, miette};

use super::budget::Budget;
use super::chat::{self, ChatClient};
use super::error::ModelError;
use super::prompt::estimate_tokens;
use super::reply::{CallOutcome, Completion, ReportedUsage};
use super::{Messages, Prompt, Spending, Usage, command};
use crate::config::{EndpointKind, Model, ModelRegistry, Role, UserConfig};
use crate::support::http::{self, RequestError};
use crate::support::redaction::SecretRedactor;
use crate::support::{console, runtime, text};

const DEFAULT_MAX_TOKENS: u64 = 8192;

type CallResult = Result<(Completion, ReportedUsage), RequestError>;

/// A request to the model of `role`. `on_usage` is called for each billed call, even if its reply is unusable.
pub(crate) struct CompletionRequest<'a> {
    pub role: Role,
    pub prompt: &'a Prompt,
    pub redactor: &'a SecretRedactor,
    pub on_usage: &'a (dyn Fn(&Model, Usage) -> Result<()> + Sync),
}

pub(crate) struct ModelClient<'a> {
    config: &'a UserConfig,
    pub registry: ModelRegistry,
    budget: Mutex<Budget>,
    context_sizes: Mutex<BTreeMap<String, Option<u64>>>,
}

impl<'a> ModelClient<'a> {
    pub(crate) fn new(config: &'a UserConfig, registry: ModelRegistry) -> Self {
        Self { config, registry, budget: Mutex::default(), context_sizes: Mutex::default() }
    }

    /// Fails if one of `roles` has no model, or no key for any of its models.
    pub(crate) fn require_roles(&self, roles: &[Role]) -> Result<()> {
        for &role in roles {
            let models = self.registry.get_models(role);
            let first = models.first().ok_or_else(|| self.config.build_missing_model_error(role))?;
            if let (Err(error), true) =
                (first.endpoint.load_key(), models.iter().all(|model| model.endpoint.load_key().is_err()))
            {
                return Err(miette!("{}: {error}", format_label(role, first)));
            }
        }
        Ok(())
    }

    pub(crate) fn begin_bug(&self, previous_spending: Spending) {
        lock_mutex(&self.budget).bug = Some(previous_spending);
    }

    pub(crate) fn get_run_spending(&self) -> Spending {
        lock_mutex(&self.budget).run
    }

    /// Returns the redacted reply of the role's primary model, or of the first fallback that succeeds.
    pub(crate) fn request_reply(&self, request: &CompletionRequest) -> Result<String, ModelError> {
        let mut models = self.registry.get_models(request.role).iter().peekable();
        while let Some(model) = models.next() {
            match (self.request_model_reply(request, model), models.peek()) {
                (
                    Err(
                        error @ (ModelError::UnusableReply(_)
                        | ModelError::ContextExceeded(_)
                        | ModelError::Unavailable(_)),
                    ),
                    Some(next),
                ) => {
                    console::print_note(format!("  {error}; falling back to {}", next.name()));
                }
                (result, _) => return result,
            }
        }
        Err(self.config.build_missing_model_error(request.role).into())
    }

    fn request_model_reply(&self, request: &CompletionRequest, model: &Model) -> Result<String, ModelError> {
        let label = format_label(request.role, model);
        let _spinner = console::start_spinner(&label);
        let chat = model.endpoint.url().map(|url| ChatClient::new(&model.endpoint, url)).transpose();
        let chat = chat.map_err(|failure| ModelError::Unavailable(format!("{label}: {}", failure.message)))?;
        let context = self.get_context_size(model, chat.as_ref())?;
        let mut max_tokens = model.options.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS);
        let context_budget = context.map(|context| context - max_tokens.min(context / 4));
        let argument_budget = command::get_argument_token_budget(model);
        let mut token_budget = context_budget.into_iter().chain(argument_budget).min();
        let mut previous_error: Option<ModelError> = None;
        // An unusable reply is requested once more, with a shorter prompt or a higher token limit.
        for _ in 0..2 {
            let messages = match (request.prompt.render(request.redactor, token_budget), &previous_error) {
                (Ok(messages), _) => messages,
                (Err(_), Some(ModelError::ContextExceeded(_))) => break,
                (Err(_), _) if token_budget == argument_budget => {
                    return Err(ModelError::ContextExceeded(format!(
                        "{label}: {}",
                        command::describe_argument_limit()
                    )));
                }
                (Err(required_tokens), _) => {
                    let (context, advice) = (context.unwrap_or_default(), get_context_advice(model));
                    let reason =
                        format!("the prompt needs about {required_tokens} tokens, too many for a context of {context}");
                    return Err(ModelError::ContextExceeded(format!("{label}: {reason}; {advice}")));
                }
            };
            if let Some(previous_error) = &previous_error {
                console::print_note(format!("  {previous_error}; retrying once"));
            }
            if !messages.omitted_titles.is_empty() {
                console::print_note(format!(
                    "  {label}: omitted to fit the context: {}",
                    messages.omitted_titles.join("; ")
                ));
            }
            let limit = context.map_or(max_tokens, |context| max_tokens.min(context - messages.estimate_token_count()));
            let (completion, usage) = match self.call_model(request, model, chat.as_ref(), &messages, limit)? {
                Ok(reply) => reply,
                Err(failure) if failure.status == Some(chat::CONTEXT_EXCEEDED_STATUS) => {
                    token_budget = Some(messages.estimate_token_count() * 2 / 3);
                    let reason = request.redactor.redact_text(&failure.message);
                    previous_error =
                        Some(ModelError::ContextExceeded(format!("{label}: {reason}; {}", get_context_advice(model))));
                    continue;
                }
                Err(failure) => return Err(classify_error(request, model, chat.as_ref(), &failure)),
            };
            let reported_tokens = usage
                .input_tokens
                .filter(|&reported_tokens| chat.is_some() && is_prompt_truncated(&messages, reported_tokens, context));
            previous_error = Some(match (reported_tokens, completion.extract_reply()) {
                (Some(reported_tokens), _) => {
                    token_budget = Some(reported_tokens * 3 / 4);
                    let reason = format!(
                        "the server truncated the prompt: it read {reported_tokens} of about {} tokens",
                        messages.estimate_token_count()
                    );
                    ModelError::ContextExceeded(format!("{label}: {reason}; {}", get_context_advice(model)))
                }
                (None, None) => {
                    max_tokens = max_tokens.saturating_mul(2);
                    ModelError::UnusableReply(format!(
                        "{label}: the reply was truncated at the limit of {limit} tokens"
                    ))
                }
                (None, Some("")) => ModelError::UnusableReply(format!("{label}: the reply was empty")),
                (None, Some(reply)) => return Ok(request.redactor.redact_text(reply)),
            });
        }
        Err(previous_error.expect("each iteration returns or sets `previous_error`"))
    }

    fn get_context_size(&self, model: &Model, chat: Option<&ChatClient>) -> Result<Option<u64>> {
        let mut cache = lock_mutex(&self.context_sizes);
        let reported_size = match (cache.get(&model.name()), chat) {
            (Some(&reported_size), _) => reported_size,
            (None, Some(chat)) => runtime::block_on(chat.fetch_context_size(&model.id))?.filter(|&context| context > 0),
            (None, None) => None,
        };
        cache.insert(model.name(), reported_size);
        Ok(reported_size.into_iter().chain(model.options.context).min())
    }

    /// Requests a completion, with retries. Each attempt must be within the limits, and counts if it is billed.
    fn call_model(
        &self,
        request: &CompletionRequest,
        model: &Model,
        chat: Option<&ChatClient>,
        messages: &Messages,
        max_tokens: u64,
    ) -> Result<CallResult, ModelError> {
        let label = format_label(request.role, model);
        let Some(chat) = chat else {
            self.reserve_call(&label, model, messages)?;
            return self.settle_call(request, model, messages, command::request_completion(model, messages)?);
        };
        let attempt = async || {
            self.reserve_call(&label, model, messages)?;
            self.settle_call(request, model, messages, chat.request_completion(model, messages, max_tokens).await)
        };
        // Only a `RequestError` is retried, so it must be the outer error.
        let retried = http::retry_request(&self.config.retries, &label, || async { swap_errors(attempt().await) });
        swap_errors(runtime::block_on(retried)?)
    }

    /// Counts a call as pending, unless it would exceed a limit.
    fn reserve_call(&self, label: &str, model: &Model, messages: &Messages) -> Result<(), ModelError> {
        let estimate = compute_usage(model, messages, "", ReportedUsage::default());
        let mut budget = lock_mutex(&self.budget);
        if let Some(reason) = budget.find_exceeded_limit(&self.config.limits, estimate)? {
            return Err(ModelError::Refused(format!("{label}: {reason}")));
        }
        budget.pending_call_count += 1;
        Ok(())
    }

    /// Replaces the pending call with its usage, if it was billed.
    fn settle_call(
        &self,
        request: &CompletionRequest,
        model: &Model,
        messages: &Messages,
        CallOutcome { result, usage: reported }: CallOutcome,
    ) -> Result<CallResult, ModelError> {
        let mut budget = lock_mutex(&self.budget);
        budget.pending_call_count -= 1;
        if let Some(reported) = reported {
            let usage =
                compute_usage(model, messages, result.as_ref().map_or("", |completion| &completion.text), reported);
            budget.record_call(usage)?;
            (request.on_usage)(model, usage)?;
        }
        Ok(result.map(|completion| (completion, reported.unwrap_or_default())))
    }
}

fn swap_errors<T, Inner, Outer>(result: Result<Result<T, Inner>, Outer>) -> Result<Result<T, Outer>, Inner> {
    result.map_or_else(|outer| Ok(Err(outer)), |inner| inner.map(Ok))
}

/// Whether the server truncated `messages`: `reported_tokens` is below their word count, or equals a context size.
fn is_prompt_truncated(messages: &Messages, reported_tokens: u64, context: Option<u64>) -> bool {
    let fills_context = match context {
        Some(context) => reported_tokens >= context,
        None => {
            reported_tokens >= 512
                && reported_tokens.is_power_of_two()
                && reported_tokens < messages.estimate_token_count() * 3 / 4
        }
    };
    reported_tokens < messages.estimate_min_token_count() || fills_context
}

/// Completes `reported` with estimates from `messages`, `reply` and the configured prices of `model`.
fn compute_usage(model: &Model, messages: &Messages, reply: &str, reported: ReportedUsage) -> Usage {
    let input_tokens = reported.input_tokens.unwrap_or_else(|| messages.estimate_token_count());
    let output_tokens = reported.output_tokens.unwrap_or_else(|| estimate_tokens(reply));
    let price = |tokens: u64, price: Option<f64>| tokens as f64 * price.unwrap_or(0.0) / 1e6;
    let priced = price(input_tokens, model.options.input_price) + price(output_tokens, model.options.output_price);
    Usage { input_tokens, output_tokens, cost: reported.cost.unwrap_or(priced).max(0.0) }
}

fn classify_error(
    request: &CompletionRequest,
    model: &Model,
    chat: Option<&ChatClient>,
    failure: &RequestError,
) -> ModelError {
    let reason = text::to_single_line(&request.redactor.redact_text(&failure.message), 400);
    let message = format!("{}: {reason}", format_label(request.role, model));
    match failure.status {
        Some(401) => ModelError::Unavailable(match model.endpoint.load_key() {
            Ok(Some(key)) => format!("{message}; the key came from {}", key.origin),
            _ => format!("{message}; set `key-env` or `key-file` under [endpoints.{}]", model.endpoint.name),
        }),
        Some(402) if !failure.is_transient => {
            ModelError::Fatal(miette!(help = "the account or the key is out of credit", "{message}"))
        }
        Some(chat::CONTENT_REFUSED_STATUS) => ModelError::Refused(message),
        Some(404) => {
            let listed = chat.and_then(|chat| runtime::block_on(chat.list_models()).ok()?.ok()).unwrap_or_default();
            ModelError::Unavailable(format!(
                "{message}; the model may be retired{}",
                chat::suggest_similar_ids(&listed, &model.id)
            ))
        }
        _ => ModelError::Unavailable(message),
    }
}

pub(crate) fn get_context_advice(model: &Model) -> &'static str {
    match model.endpoint.kind {
        Some(EndpointKind::Ollama) => {
            "set the context length to 16384 or more in the Ollama app's settings, or with OLLAMA_CONTEXT_LENGTH for `ollama serve`"
        }
        Some(EndpointKind::LlamaCpp) => "start llama-server with -c 16384 or more",
        _ => "choose a model with a larger context",
    }
}

fn format_label(role: Role, model: &Model) -> String {
    format!("{} ({model})", role.as_str())
}

pub(crate) fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
