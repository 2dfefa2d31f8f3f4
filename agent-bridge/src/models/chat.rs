//! The client for OpenAI-compatible servers, such as OpenRouter, Ollama and llama.cpp.

use std::time::Duration;

use reqwest::{Method, Url};
use serde_json::{Value, json};

use super::prompt::Messages;
use super::reply::{CallOutcome, Completion, ReportedUsage};
use crate::config::{Endpoint, EndpointKind, Model};
use crate::support::http::{HttpClient, RequestError, Response};

/// The status to which every server's "context length exceeded" error is normalized.
pub(super) const CONTEXT_EXCEEDED_STATUS: u16 = 413;

/// The status to which a refusal by moderation or a guardrail is normalized. Other 403 errors concern the key.
pub(super) const CONTENT_REFUSED_STATUS: u16 = 451;

const LISTING_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) struct ChatClient {
    client: HttpClient,
    base_url: String,
    kind: Option<EndpointKind>,
    timeout: Duration,
}

/// An entry of the server's model list.
#[derive(Clone)]
pub(crate) struct ListedModel {
    pub id: String,
    pub context: Option<u64>,
    pub expires: Option<String>,
}

impl ChatClient {
    pub(crate) fn new(endpoint: &Endpoint, base: &str) -> Result<Self, RequestError> {
        let key = endpoint.load_key().map_err(|error| RequestError::permanent(error.to_string()))?;
        let url = Url::parse(base).map_err(|error| RequestError::permanent(error.to_string()))?;
        let client = HttpClient::new(&url, key.map(|key| key.value), endpoint.timeout())?;
        Ok(Self { client, base_url: base.to_owned(), kind: endpoint.kind, timeout: endpoint.timeout() })
    }

    pub(super) async fn request_completion(&self, model: &Model, messages: &Messages, max_tokens: u64) -> CallOutcome {
        let mut body = json!({
            "model": model.id,
            "messages": [{"role": "system", "content": messages.system}, {"role": "user", "content": messages.user}],
            "max_tokens": max_tokens,
            "temperature": 0.2,
            "stream": false,
        });
        let mut request = self.client.build_request(Method::POST, &format!("{}/chat/completions", self.base_url));
        if self.kind == Some(EndpointKind::Openrouter) {
            body["plugins"] = json!([{"id": "context-compression", "enabled": false}]);
            request = request.header("X-OpenRouter-Title", "ghlint");
        }
        match self.client.send_request(request.json(&body)).await {
            Ok(response) => CallOutcome { result: parse_completion(&response), usage: parse_usage(&response.body) },
            Err(failure) => failure.into(),
        }
    }

    pub(crate) async fn list_models(&self) -> Result<Vec<ListedModel>, RequestError> {
        let body = self.fetch_json(&format!("{}/models", self.base_url)).await?;
        let listed = |model: &Value| {
            let context = model["context_length"].as_u64().or(model["meta"]["n_ctx"].as_u64());
            let expires = model["expiration_date"].as_str().map(str::to_owned);
            Some(ListedModel { id: model["id"].as_str()?.to_owned(), context, expires })
        };
        Ok(body["data"].as_array().into_iter().flatten().filter_map(listed).collect())
    }

    /// Finds `id` in `listed`. llama.cpp serves its only model under any name, and Ollama appends a default tag.
    pub(crate) fn find_model<'a>(&self, listed: &'a [ListedModel], id: &str) -> Option<&'a ListedModel> {
        match listed {
            [only] if self.kind == Some(EndpointKind::LlamaCpp) => Some(only),
            _ => listed.iter().find(|model| is_same_model(&model.id, id)).or_else(|| {
                let routed = [":nitro", ":floor", ":online", ":exacto"].iter().find_map(|tag| id.strip_suffix(tag))?;
                listed.iter().find(|model| model.id == routed)
            }),
        }
    }

    /// Returns the context size of model `id` in tokens, if the server reports it.
    pub(crate) async fn fetch_context_size(&self, id: &str) -> Option<u64> {
        if self.kind != Some(EndpointKind::Ollama) {
            return self.find_model(&self.list_models().await.ok()?, id)?.context;
        }
        // Ollama reports the size only for a loaded model, and a request without a prompt loads it.
        let api = format!("{}/api", self.base_url.trim_end_matches("/v1"));
        let load = self.client.build_request(Method::POST, &format!("{api}/generate")).json(&json!({"model": id}));
        self.client.send_request(load).await.ok()?;
        let loaded = self.fetch_json(&format!("{api}/ps")).await.ok()?;
        let is_requested = |model: &&Value| model["name"].as_str().is_some_and(|name| is_same_model(name, id));
        loaded["models"].as_array()?.iter().find(is_requested)?["context_length"].as_u64()
    }

    /// Returns the dollars left of the OpenRouter key's spending limit, if it has one. This is not the account's balance.
    pub(crate) async fn fetch_remaining_key_limit(&self) -> Result<Option<f64>, RequestError> {
        Ok(self.fetch_json(&format!("{}/key", self.base_url)).await?["data"]["limit_remaining"].as_f64())
    }

    async fn fetch_json(&self, url: &str) -> Result<Value, RequestError> {
        let request = self.client.build_request(Method::GET, url).timeout(self.timeout.min(LISTING_TIMEOUT));
        let response = self.client.send_request(request).await?;
        check_errors(&response)?;
        Ok(response.body)
    }
}

/// Returns an error message suffix with up to three ids in `listed` that resemble `id`.
pub(crate) fn suggest_similar_ids(listed: &[ListedModel], id: &str) -> String {
    let mut scored: Vec<_> =
        listed.iter().map(|model| (strsim::jaro_winkler(&model.id, id), model.id.as_str())).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let suggestions: Vec<_> = scored.iter().take(3).map(|&(_, id)| id).collect();
    if suggestions.is_empty() {
        String::new()
    } else {
        format!("; the most similar listed ids are {}", suggestions.join(", "))
    }
}

fn is_same_model(listed: &str, id: &str) -> bool {
    listed == id || listed.strip_suffix(":latest") == Some(id)
}

fn check_errors(response: &Response) -> Result<(), RequestError> {
    let inner =
        [&response.body["error"], &response.body["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
    let error = inner.unwrap_or(&response.body);
    let status = match response.status {
        200..300 if inner.is_none() => return Ok(()),
        200..300 => {
            let code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
            code.and_then(|code| u16::try_from(code).ok()).unwrap_or(502)
        }
        status => status,
    };
    let mut failure = response.to_error(status, error);
    let names = [&error["type"], &error["code"], &error["metadata"]["error_type"]];
    let has_name = |expected: &str| names.iter().any(|name| name.as_str() == Some(expected));
    let message_contains = |words: &str| status == 400 && failure.message.contains(words);
    if has_name("context_length_exceeded")
        || has_name("exceed_context_size_error")
        || message_contains("context length")
    {
        (failure.status, failure.is_transient) = (Some(CONTEXT_EXCEEDED_STATUS), false);
    } else if message_contains("not a valid model") {
        failure.status = Some(404);
    } else if has_name("content_policy_violation") || has_name("refusal") || status == 403 && is_moderation(error) {
        (failure.status, failure.is_transient) = (Some(CONTENT_REFUSED_STATUS), false);
    } else if status == 402 && failure.message.contains("in-flight") {
        failure.is_transient = true;
    }
    Err(failure)
}

fn is_moderation(error: &Value) -> bool {
    let message = error["message"].as_str().unwrap_or_default().to_lowercase();
    ["reasons", "flagged_input", "patterns"].iter().any(|&field| !error["metadata"][field].is_null())
        || ["flagged", "moderation", "guardrail", "request blocked"].iter().any(|words| message.contains(words))
}

/// Returns the usage in `body` if the model ran, whether or not it finished.
fn parse_usage(body: &Value) -> Option<ReportedUsage> {
    let usage = &body["usage"];
    // With the user's own provider key, `cost` is only OpenRouter's fee. Otherwise it includes the upstream cost.
    let upstream_cost = usage["cost_details"]["upstream_inference_cost"].as_f64().filter(|_| usage["is_byok"] != false);
    (usage.is_object() || body["choices"][0]["message"].is_object()).then(|| ReportedUsage {
        input_tokens: usage["prompt_tokens"].as_u64().filter(|&tokens| tokens > 0),
        output_tokens: usage["completion_tokens"].as_u64(),
        cost: usage["cost"].as_f64().into_iter().chain(upstream_cost).reduce(|fee, upstream| fee + upstream),
    })
}

fn parse_completion(response: &Response) -> Result<Completion, RequestError> {
    check_errors(response)?;
    let choice = &response.body["choices"][0];
    if !choice["message"].is_object() {
        return Err(RequestError::transient("the response is malformed: expected a chat completion"));
    }
    let is_truncated = match choice["finish_reason"].as_str() {
        Some("stop") => false,
        Some("length") => true,
        Some("content_filter") => {
            return Err(RequestError {
                status: Some(CONTENT_REFUSED_STATUS),
                ..RequestError::permanent("the provider's filter stopped the reply")
            });
        }
        reason => {
            return Err(RequestError::transient(format!(
                "the reply did not finish ({})",
                reason.unwrap_or("no reason")
            )));
        }
    };
    Ok(Completion { text: choice["message"]["content"].as_str().unwrap_or_default().to_owned(), is_truncated })
}
