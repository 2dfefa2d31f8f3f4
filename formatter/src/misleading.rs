//! Recognizes layout that contradicts the code.
//!
//! Such layout is the only evidence of a bug, and the rules `misleading-one-line-if` and `accidental-continuation`
//! report it. The formatter keeps it, so that formatting hides no diagnostic.

use ghlint_parser::text::{find_indentation, has_line_break, is_indented_below, measure_indent_width};
use ghlint_parser::{Span, TokenKind};

use crate::logical_line::LogicalLine;
use crate::output::count_line_breaks;

/// A one-line `if` that starts its physical line.
#[derive(Clone, Copy)]
pub(crate) struct OneLineIf {
    indentation: Span,
    end: u32,
    /// Whether its last statement is `return`, `break`, `continue` or `exit`.
    ends_in_jump: bool,
}

impl OneLineIf {
    pub fn from_line(source: &str, line: LogicalLine) -> Option<Self> {
        let indentation = line.is_one_line_if().then(|| find_indentation(source, line.span.start))??;
        let keyword_index =
            line.tokens.iter().rposition(|token| matches!(token.kind, TokenKind::Then | TokenKind::Else));
        let body = line.tokens.get(keyword_index? + 1)?;
        let ends_in_jump = matches!(body.text(source), "return" | "break" | "continue" | "exit");
        Some(Self { indentation, end: line.span.end, ends_in_jump })
    }

    /// The text between the `if` and `next`, if `next` could be mistaken for a part of its body.
    fn find_gap<'a>(self, source: &'a str, next: LogicalLine) -> Option<&'a str> {
        let (first, gap) = (next.tokens[0], &source[Span::new(self.end, next.span.start).range()]);
        let is_candidate =
            !self.ends_in_jump && first.kind != TokenKind::If && !first.is_else() && !first.is_block_end();
        (is_candidate && !gap.contains('/')).then_some(gap)
    }

    /// Whether `next` is the `c` of `if a then b; c`.
    pub fn shares_line_with(self, source: &str, next: LogicalLine) -> bool {
        self.find_gap(source, next).is_some_and(|gap| !has_line_break(gap))
    }

    /// Whether `next`, the first line of `statement`, is indented as if it were in the body of the `if`.
    pub fn has_indented_follower(self, source: &str, next: LogicalLine, statement: Span) -> bool {
        self.find_gap(source, next).is_some_and(|gap| count_line_breaks(gap) == 1)
            && is_indented_below(source, statement, self.indentation)
    }

    /// Whether the `else` at `else_start` is aligned with this `if`, and not with its own clause at `clause_start`.
    pub fn is_aligned_with_else(self, source: &str, else_start: u32, clause_start: u32) -> bool {
        let header_width = measure_indent_width(&source[self.indentation.range()]);
        measure_indentation(source, else_start) == Some(header_width)
            && measure_indentation(source, clause_start).is_some_and(|clause_width| clause_width < header_width)
    }
}

/// Returns the width of the indentation before `offset`, if nothing else precedes it on its line.
pub(crate) fn measure_indentation(source: &str, offset: u32) -> Option<u32> {
    find_indentation(source, offset).map(|indentation| measure_indent_width(&source[indentation.range()]))
}

/// Whether a `name` at the start of a continuation line looks like a statement that a stray `+` or `,` pulled in.
pub(crate) fn looks_like_statement(name: &str) -> bool {
    matches!(name, "print" | "exit")
}
