//! A provider's completion and its token usage.

use serde::{Deserialize, Serialize};

use crate::support::http::RequestError;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// In dollars.
    pub cost: f64,
}

/// The usage of a billed call. Each field is `None` if the provider did not report it.
#[derive(Clone, Copy, Default)]
pub(super) struct ReportedUsage {
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost: Option<f64>,
}

/// The outcome of one request to a provider, which may bill a failed request too.
pub(super) struct CallOutcome {
    pub result: Result<Completion, RequestError>,
    /// `None` if the request was not billed.
    pub usage: Option<ReportedUsage>,
}

impl From<RequestError> for CallOutcome {
    fn from(failure: RequestError) -> Self {
        Self { result: Err(failure), usage: None }
    }
}

pub(super) struct Completion {
    pub text: String,
    pub is_truncated: bool,
}

impl Completion {
    /// Returns the text without a leading `<think>` block, or `None` if the completion is truncated.
    pub(super) fn extract_reply(&self) -> Option<&str> {
        let text = trim_leading_whitespace(&self.text);
        let reply = match text.strip_prefix("<think>") {
            Some(thinking) => trim_leading_whitespace(thinking.split_once("</think>")?.1),
            None => text,
        };
        (!self.is_truncated).then_some(reply.trim_end())
    }
}

fn trim_leading_whitespace(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}
