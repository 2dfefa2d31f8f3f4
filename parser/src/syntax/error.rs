//! Syntax errors, with their proposed fixes.

use ghlint_lexer::Span;

use super::assumption::Assumption;
use crate::source::{Applicability, Edit, Fix};

/// The maximum depth of blocks in a file, and of brackets and prefix operators in a statement.
pub const MAX_NESTING: u32 = 200;

/// The nesting at this span exceeds [`MAX_NESTING`]. It is the only error that aborts parsing.
pub(crate) struct TooDeep(pub Span);

/// The kinds of syntax error. Each is reported by its own rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// Nothing more specific applies.
    InvalidSyntax,
    AssignmentInCondition,
    BackslashQuote,
    BitOperator,
    BlockComment,
    BracedBlock,
    BrokenOneLineIf,
    CallOfResult,
    CompoundAssignment,
    ComputedDefault,
    ConditionalExpression,
    Declaration,
    ForeignComment,
    ForeignLoop,
    ForeignOperator,
    FunctionDeclaration,
    FunctionInBrackets,
    GreybelDirective,
    GreybelRsSyntax,
    Increment,
    InvalidLineBreak,
    InvalidNumber,
    JumpOutsideLoop,
    KeywordAsName,
    MismatchedEnd,
    MisplacedBlank,
    MissingComma,
    MissingEnd,
    MissingLineBreak,
    MissingParentheses,
    MissingThen,
    MisspeltKeyword,
    MultilineString,
    QuoteInString,
    SingleQuotes,
    StrayElse,
    StrayEnd,
    StrayText,
    StrayToken,
    TooDeep,
    TypographicSyntax,
    UnbalancedBracket,
    UnclosedString,

    // These are warnings: the code compiles, but not as its layout suggests.
    RunOnStatement,
    SwallowedKeyword,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Span,
    pub message: String,
    pub related: Option<(Span, String)>,
    /// A safe fix remains safe only if all `assumptions` hold.
    pub fix: Option<Fix>,
    pub assumptions: Vec<Assumption>,
    /// greybel accepts this form, and translates it for the game.
    pub is_greybel: bool,
    /// This form is valid in the dialect of greybel-rs, and in no other.
    pub is_greybel_rs: bool,
}

impl SyntaxError {
    pub(crate) fn new(kind: SyntaxErrorKind, span: Span, message: impl Into<String>) -> Self {
        Self {
            kind,
            span,
            message: message.into(),
            related: None,
            fix: None,
            assumptions: Vec::new(),
            is_greybel: false,
            is_greybel_rs: kind == SyntaxErrorKind::GreybelRsSyntax,
        }
    }

    pub(crate) fn with_assumptions(mut self, assumptions: impl IntoIterator<Item = Assumption>) -> Self {
        self.assumptions.extend(assumptions);
        self
    }

    pub(crate) fn with_greybel_rs(self, is_greybel_rs: bool) -> Self {
        Self { is_greybel_rs, ..self }
    }

    pub(crate) fn has_safe_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.applicability == Applicability::Safe)
    }

    pub(crate) fn mark_fix_unsafe(&mut self) {
        if let Some(fix) = &mut self.fix {
            fix.applicability = Applicability::Unsafe;
        }
    }

    pub(crate) fn with_fix(
        self,
        applicability: Applicability,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self { fix: Some(Fix::new(applicability, title, edits)), ..self }
    }

    pub(crate) fn with_related(self, span: Span, message: impl Into<String>) -> Self {
        Self { related: Some((span, message.into())), ..self }
    }

    pub(crate) fn with_greybel(self, is_greybel: bool) -> Self {
        Self { is_greybel, ..self }
    }
}
