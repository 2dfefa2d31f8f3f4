//! Rules on a file as a whole, and on its suppression comments.

pub(crate) mod file_too_large;
pub(crate) mod inference_limit;
pub(crate) mod invalid_encoding;
pub(crate) mod not_greyscript;
pub(crate) mod size_limit;
pub(crate) mod unknown_suppression;
pub(crate) mod unused_suppression;

use crate::rules::prelude::*;
use crate::{Diagnostic, Settings};

/// A problem with a file that is detected before it is analyzed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileError {
    /// It is not GreyScript. The text describes what it is.
    OtherLanguage(&'static str),
    /// It has more bytes than `limit`.
    TooLarge { limit: u64 },
    /// Some bytes are not valid in `encoding`; the first are replaced by the text at `span`.
    InvalidEncoding { encoding: &'static str, span: Span },
}

impl FileError {
    /// Whether the file's text is still checked.
    pub fn allows_analysis(self) -> bool {
        matches!(self, Self::InvalidEncoding { .. })
    }

    pub fn to_diagnostic(self, settings: &Settings) -> Option<Diagnostic> {
        match self {
            Self::OtherLanguage(language) => not_greyscript::build_diagnostic(settings, language),
            Self::TooLarge { limit } => file_too_large::build_diagnostic(settings, limit),
            Self::InvalidEncoding { encoding, span } => invalid_encoding::build_diagnostic(settings, encoding, span),
        }
    }
}

/// Builds a diagnostic for `rule`, which runs outside the checker. Returns `None` if `settings` disable it.
fn build_diagnostic(settings: &Settings, rule: &'static Rule, span: Span, message: String) -> Option<Diagnostic> {
    Diagnostic::from_violation(settings, rule, Violation::new(span, message))
}
