//! The result of a diagnoser.

use ghlint_lexer::Span;

use crate::source::Edit;
use crate::syntax::SyntaxError;

pub(super) struct Repair {
    pub error: Option<SyntaxError>,
    /// The edits after which the line is parsed again. If there are none, it stays unparsed.
    pub edits: Vec<Edit>,
    /// A tentative repair is accepted only if the parser then advances past the error.
    pub is_tentative: bool,
}

impl Repair {
    /// A repair whose edits are those of the error's fix.
    pub fn from_fix(error: SyntaxError) -> Option<Self> {
        let edits = error.fix.iter().flat_map(|fix| fix.edits.clone()).collect();
        Some(Self { error: Some(error), edits, is_tentative: false })
    }

    pub fn from_tentative_fix(error: SyntaxError) -> Option<Self> {
        Self::from_fix(error).map(|repair| Self { is_tentative: true, ..repair })
    }

    pub fn from_edits(error: SyntaxError, edits: impl IntoIterator<Item = Edit>) -> Option<Self> {
        Some(Self { error: Some(error), ..Self::without_error(edits) })
    }

    pub fn without_error(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { error: None, edits: edits.into_iter().collect(), is_tentative: false }
    }

    pub fn without_edits(error: SyntaxError) -> Option<Self> {
        Self::from_edits(error, [])
    }
}

/// Inserts a name at `offset`, as a substitute for a missing value.
pub(super) fn insert_placeholder(offset: u32) -> Edit {
    Edit::replace(Span::at(offset), " _")
}
