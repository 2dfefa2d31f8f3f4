//! Lines whose recovered form is uncertain. No fix that depends on such a line is safe.

use ghlint_lexer::Span;

use crate::syntax::{SyntaxError, Tree, find_range};

/// The recovered lines that contain an error without a safe fix, in source order.
pub(crate) struct UncertainLines(Vec<Span>);

impl UncertainLines {
    /// `tree` must contain only the errors of line recovery.
    pub fn from_recovery(tree: &Tree) -> Self {
        let uncertain_errors = tree.errors.iter().filter(|error| !error.has_safe_fix());
        let mut lines: Vec<_> =
            uncertain_errors.filter_map(|error| find_range(&tree.recovered_ranges, error.span.start)).collect();
        lines.sort();
        Self(lines)
    }

    pub fn contains(&self, offset: u32) -> bool {
        find_range(&self.0, offset).is_some()
    }

    pub fn mark_fixes_unsafe(&self, errors: &mut [SyntaxError]) {
        errors.iter_mut().filter(|error| self.contains(error.span.start)).for_each(SyntaxError::mark_fix_unsafe);
    }
}
