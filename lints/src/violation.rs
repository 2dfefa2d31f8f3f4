//! What a check reports.

use ghlint_parser::{Fix, Span};
use ghlint_semantic::FileId;
use strum::IntoStaticStr;

/// Ordered from least to most severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// The label of this severity in bug reports.
    pub fn priority(self) -> &'static str {
        match self {
            Self::Note => "P2",
            Self::Warning => "P1",
            Self::Error => "P0",
        }
    }
}

/// A secondary location that explains a diagnostic.
#[derive(Clone, Debug)]
pub struct RelatedLocation {
    pub file: FileId,
    pub span: Span,
    pub message: String,
}

/// One occurrence of a rule's pattern. The rule and the settings complete it to a `Diagnostic`.
pub(crate) struct Violation {
    /// An upper bound: the diagnostic gets the lower of this and its rule's severity.
    pub max_severity: Severity,
    /// Most authors write this on purpose, so it is a note unless the preset is `strict`.
    pub is_advisory: bool,
    pub span: Span,
    pub message: String,
    pub related: Vec<RelatedLocation>,
    pub fix: Option<Fix>,
}

impl Violation {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            max_severity: Severity::Error,
            is_advisory: false,
            span,
            message: message.into(),
            related: Vec::new(),
            fix: None,
        }
    }

    pub fn set_fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    pub fn add_related(&mut self, file: FileId, span: Span, message: impl Into<String>) -> &mut Self {
        self.related.push(RelatedLocation { file, span, message: message.into() });
        self
    }

    /// Lowers the severity to `severity`, for a case that is less certain than the rule's typical one.
    pub fn cap_severity(&mut self, severity: Severity) -> &mut Self {
        self.max_severity = self.max_severity.min(severity);
        self
    }

    pub fn mark_advisory_if(&mut self, is_advisory: bool) -> &mut Self {
        self.is_advisory |= is_advisory;
        self
    }

    /// Lowers the severity to a note if `is_harmless`, which means that the script's behavior is unaffected.
    pub fn downgrade_to_note_if(&mut self, is_harmless: bool) -> &mut Self {
        if is_harmless { self.cap_severity(Severity::Note) } else { self }
    }
}
