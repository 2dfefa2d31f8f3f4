//! The errors of a model request.

use miette::{Report, miette};

/// The reason why a role returned no reply. Each message names the role and the model.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ModelError {
    /// The replies were empty or truncated.
    #[error("{0}")]
    UnusableReply(String),
    /// The required parts of the prompt exceed the model's context.
    #[error("{0}")]
    ContextExceeded(String),
    /// A spending limit or the provider's moderation rejected the call.
    #[error("{0}")]
    Refused(String),
    /// The key, the server or the command does not work.
    #[error("{0}")]
    Unavailable(String),
    /// An unrecoverable error; no fallback is tried.
    #[error("{0}")]
    Fatal(Report),
}

impl From<Report> for ModelError {
    fn from(error: Report) -> Self {
        Self::Fatal(error)
    }
}

impl ModelError {
    pub(crate) fn into_report(self) -> Report {
        match self {
            Self::Fatal(error) => error,
            error => miette!(help = "`ghlint agent doctor` checks the model configuration", "{error}"),
        }
    }
}
