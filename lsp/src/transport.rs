//! Keeps the connection open after a malformed message.
//!
//! `tower-lsp-server` stops reading at the first message that it cannot decode. [`forward_messages`] therefore
//! replaces such a message with a request for an error response, which [`ErrorResponder`] answers.

use std::borrow::Cow;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_service::Service;

/// The internal method whose parameters are the error to respond with.
const ERROR_METHOD: &str = "$/ghlint/respondWithError";

/// Copies each message from `input` to `output` in a form that decodes, until `input` ends.
pub(crate) async fn forward_messages(
    mut input: impl AsyncBufRead + Unpin,
    mut output: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    loop {
        let message = match read_content_length(&mut input).await? {
            Some(length) => {
                let mut body = Vec::new();
                (&mut input).take(length).read_to_end(&mut body).await?;
                validate_message(&body)
            }
            None => build_error_request(Id::Null, Error::parse_error(), "the message has no valid Content-Length"),
        };
        output.write_all(format!("Content-Length: {}\r\n\r\n{message}", message.len()).as_bytes()).await?;
    }
}

/// Reads one block of headers. The remainder of a message that had a wrong length may precede a header on its line.
async fn read_content_length(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<u64>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut bytes = Vec::new();
        if input.read_until(b'\n', &mut bytes).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(bytes.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_header {
            return Ok(length);
        }
        has_header |= !line.is_empty();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        }
    }
}

/// Returns the message to forward for `body`.
///
/// A notification with invalid Unicode is forwarded with U+FFFD in its place, since dropping a `didChange` would
/// desynchronize the document. A request with invalid Unicode gets an error.
fn validate_message(body: &[u8]) -> String {
    let decoded = String::from_utf8_lossy(body);
    let text = replace_lone_surrogates(&decoded);
    let message: Value = match serde_json::from_str(&text) {
        Ok(message) => message,
        Err(error) => return build_error_request(Id::Null, Error::parse_error(), &error.to_string()),
    };
    let get_id = || Id::deserialize(&message["id"]).unwrap_or(Id::Null);
    let is_request = message.get("id").is_some() && message.get("method").is_some();
    match Request::deserialize(&message) {
        Err(error) => build_error_request(get_id(), Error::invalid_request(), &error.to_string()),
        Ok(_) if !message.is_object() => build_error_request(get_id(), Error::invalid_request(), "expected an object"),
        Ok(_) if is_request && text.as_bytes() != body => {
            build_error_request(get_id(), Error::invalid_params("Invalid params"), "the request is not valid Unicode")
        }
        Ok(_) => message.to_string(),
    }
}

/// Replaces each `\uXXXX` escape of an unpaired surrogate with that of U+FFFD, which is also one UTF-16 code unit.
fn replace_lone_surrogates(json: &str) -> Cow<'_, str> {
    const ESCAPE_LENGTH: usize = r"\uXXXX".len();
    let parse_escape = |start: usize| {
        let digits = json.get(start..start + ESCAPE_LENGTH)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut result = Cow::Borrowed(json);
    let mut escape_end = 0;
    for (start, _) in json.match_indices('\\') {
        if start < escape_end {
            continue;
        }
        escape_end = start + 2;
        match (parse_escape(start), parse_escape(start + ESCAPE_LENGTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => escape_end = start + 2 * ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => result.to_mut().replace_range(start..start + ESCAPE_LENGTH, r"\uFFFD"),
            _ => {}
        }
    }
    result
}

fn build_error_request(id: Id, error: Error, cause: &str) -> String {
    let error = Error { message: format!("{}: {cause}", error.message).into(), ..error };
    Request::build(ERROR_METHOD).id(id).params(serde_json::json!(error)).finish().to_string()
}

/// Answers requests for an error response, in any state of the connection, and forwards all other messages.
pub(crate) struct ErrorResponder<S>(pub S);

impl<S> Service<Request> for ErrorResponder<S>
where
    S: Service<Request, Response = Option<Response>, Future: Send + 'static>,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<S::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        if request.method() != ERROR_METHOD {
            return Box::pin(self.0.call(request));
        }
        let (_, id, parameters) = request.into_parts();
        let error = parameters.and_then(|error| serde_json::from_value(error).ok());
        let response = id.map(|id| Response::from_error(id, error.unwrap_or_else(Error::invalid_request)));
        Box::pin(async { Ok(response) })
    }
}
