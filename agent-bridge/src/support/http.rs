//! A JSON-over-HTTP client with retries, shared by model servers and GitHub.

use std::env;
use std::error::Error;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use miette::Result;
use reqwest::header::HeaderMap;
use reqwest::{Client, Method, RequestBuilder, Url};
use serde::Deserialize;
use serde_json::Value;

use super::seconds::Seconds;
use super::{console, text};

const MAX_BODY_LENGTH: usize = 64 << 20;

/// A failed request.
#[derive(Debug)]
pub(crate) struct RequestError {
    /// The HTTP status, or the error code in the body of a 200 response. `None` if there was no response.
    pub status: Option<u16>,
    pub message: String,
    pub is_transient: bool,
    pub retry_after: Option<Duration>,
}

pub(crate) struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    /// A body that is not JSON is stored as a JSON string.
    pub body: Value,
}

impl RequestError {
    pub(crate) fn transient(message: impl Into<String>) -> Self {
        Self { status: None, message: message.into(), is_transient: true, retry_after: None }
    }

    pub(crate) fn permanent(message: impl Into<String>) -> Self {
        Self { is_transient: false, ..Self::transient(message) }
    }
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Converts `error`, the error object in the body, to a [`RequestError`] with `status`.
    pub(crate) fn to_error(&self, status: u16, error: &Value) -> RequestError {
        let retry_after = self.retry_after().or_else(|| self.compute_rate_limit_delay(status, error));
        RequestError {
            status: Some(status),
            message: format!("error {status}: {}", text::to_single_line(&describe_error(error), 2000)),
            // A 402 or 403 with a delay is a temporary limit, such as OpenRouter's budget for requests in flight.
            is_transient: matches!((status, retry_after), (408 | 429 | 500.., _) | (402 | 403, Some(_))),
            retry_after,
        }
    }

    fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        match value.parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => {
                jiff::fmt::rfc2822::parse(value).ok().map(|date| compute_time_until(date.timestamp().as_second()))
            }
        }
    }

    /// Returns the time until an exhausted rate limit resets. OpenRouter may send the headers inside `error`.
    fn compute_rate_limit_delay(&self, status: u16, error: &Value) -> Option<Duration> {
        let get_header = |name: &str| self.header(name).or(error["metadata"]["headers"][name].as_str());
        let is_exhausted = get_header("X-RateLimit-Remaining").map_or(status == 429, |count| count == "0");
        let reset: u64 = get_header("X-RateLimit-Reset").filter(|_| is_exhausted)?.trim().parse().ok()?;
        // The unit is not standardized: GitHub sends epoch seconds, and OpenRouter epoch milliseconds.
        matches!(status, 403 | 429).then(|| match reset {
            ..1_000_000_000 => Duration::from_secs(reset),
            1_000_000_000..1_000_000_000_000 => compute_time_until(reset.cast_signed()),
            _ => compute_time_until(reset.div_ceil(1000).cast_signed()),
        })
    }
}

/// Returns the message of `error`, followed by the causes in OpenRouter's `metadata` and GitHub's `errors`.
fn describe_error(error: &Value) -> String {
    let describe_cause = |cause: &Value| match (cause.as_str().or(cause["message"].as_str()), cause["field"].as_str()) {
        (Some(message), _) => message.to_owned(),
        (None, Some(field)) => format!("{field}: {}", cause["code"].as_str().unwrap_or("invalid")),
        (None, None) => cause.to_string(),
    };
    let lists = [&error["errors"], &error["metadata"]["reasons"]].into_iter().filter_map(Value::as_array).flatten();
    let causes =
        Vec::from_iter(lists.chain([&error["metadata"]["raw"]]).filter(|cause| !cause.is_null()).map(describe_cause));
    let message = error["message"].as_str().or(error.as_str()).unwrap_or("no reason given");
    if causes.is_empty() { message.to_owned() } else { format!("{message} ({})", causes.join("; ")) }
}

fn compute_time_until(epoch_second: i64) -> Duration {
    Duration::from_secs(epoch_second.saturating_sub(jiff::Timestamp::now().as_second()).max(0).unsigned_abs())
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// A client for one server.
pub(crate) struct HttpClient {
    client: Client,
    key: Option<String>,
    timeout: Duration,
}

impl HttpClient {
    pub(crate) fn new(url: &Url, key: Option<String>, timeout: Duration) -> Result<Self, RequestError> {
        // This fails harmlessly if an earlier client installed the provider.
        #[allow(deprecated, reason = "rustls prefers aws-lc, but its ring provider builds with a C compiler alone")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = Client::builder().timeout(timeout).user_agent(concat!("ghlint/", env!("CARGO_PKG_VERSION")));
        if is_loopback(url) {
            builder = builder.no_proxy();
        }
        if url.scheme() == "http" {
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build().map_err(|error| RequestError::permanent(find_root_cause(&error)))?;
        Ok(Self { client, key, timeout })
    }

    pub(crate) fn build_request(&self, method: Method, url: &str) -> RequestBuilder {
        let request = self.client.request(method, url);
        match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    pub(crate) async fn send_request(&self, request: RequestBuilder) -> Result<Response, RequestError> {
        let to_request_error = |error: reqwest::Error| {
            let server = error.url().map_or("the server".into(), |url| url.origin().ascii_serialization());
            if error.is_timeout() {
                RequestError::transient(format!(
                    "no response from {server} within {} seconds",
                    self.timeout.as_secs_f64()
                ))
            } else {
                let message = format!("cannot reach {server}: {}", find_root_cause(&error));
                RequestError { is_transient: !error.is_builder(), ..RequestError::transient(message) }
            }
        };
        let mut response = request.send().await.map_err(to_request_error)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(to_request_error)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_BODY_LENGTH {
                return Err(RequestError::permanent(format!("the response exceeds {} MiB", MAX_BODY_LENGTH >> 20)));
            }
        }
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        // Servers may echo a rejected key in the error message.
        if let Some(key) = self.key.as_ref().filter(|_| !response.status().is_success()) {
            text = text.replace(key, "(the key)");
        }
        let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        Ok(Response { status: response.status().as_u16(), headers: response.headers().clone(), body })
    }
}

/// Retries `request` after transient errors. Fails immediately if `Retry-After` exceeds `retries.max_delay`.
pub(crate) async fn retry_request<T, F: Future<Output = Result<T, RequestError>>>(
    retries: &RetrySettings,
    label: &str,
    request: impl FnMut() -> F,
) -> Result<T, RequestError> {
    let (initial_delay, max_delay) = (retries.initial_delay.0, retries.max_delay.0);
    let backoff =
        ExponentialBuilder::new().with_min_delay(initial_delay).with_max_delay(max_delay).with_max_times(retries.count);
    let result = request
        .retry(backoff)
        .when(|failure| failure.is_transient && failure.retry_after.is_none_or(|delay| delay <= max_delay))
        .adjust(|failure, planned| planned.map(|planned| failure.retry_after.unwrap_or_default().max(planned)))
        .notify(|failure, delay| {
            let reason = failure.status.map_or(failure.message.clone(), |status| format!("error {status}"));
            console::print_note(format!("  {label}: {reason}; retrying in {:.0} s", delay.as_secs_f64()));
        })
        .await;
    result.map_err(|mut failure| {
        if let Some(delay) = failure.retry_after {
            failure.message += &format!(" (the server requests a delay of {} s)", delay.as_secs());
        }
        failure
    })
}

fn find_root_cause(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(Some(error as &dyn Error), |&error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct RetrySettings {
    pub count: usize,
    #[serde(rename = "first-wait")]
    pub initial_delay: Seconds,
    #[serde(rename = "longest-wait")]
    pub max_delay: Seconds,
}

impl Default for RetrySettings {
    fn default() -> Self {
        Self { count: 3, initial_delay: Seconds(Duration::from_secs(2)), max_delay: Seconds(Duration::from_secs(120)) }
    }
}
