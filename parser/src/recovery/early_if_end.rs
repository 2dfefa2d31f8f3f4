//! Lines that the grammar rejects and the game compiles, because it does not check how a one-line `if` ends.

use ghlint_lexer::Span;
use ghlint_lexer::TokenKind::*;

use super::failed_line::FailedLine;
use crate::source::text;
use crate::syntax::{MAX_NESTING, SyntaxError, SyntaxErrorKind};

/// A position where the game ends a one-line `if` before the end of its line.
pub(super) struct EarlyEnd {
    /// The index after the last token of the `if`. `resume` is the index of the next statement's first token.
    pub end: usize,
    pub resume: usize,
    pub warning: SyntaxError,
}

/// The result is valid only if the tokens before and after it both parse.
pub(super) fn find_early_end(line: &FailedLine) -> Option<EarlyEnd> {
    let is_keyword_after_value = |index: usize| {
        let is_operator = line.kind(index).is_operator() || line.kind(index) == Else;
        line.kind(index).is_keyword() && !is_operator && line.kind(index - 1).ends_value()
    };
    // The grammar accepts some keywords as the start of a statement, and fails only later.
    let keywords = (1..line.error_index).filter(|&index| is_keyword_after_value(index)).take(MAX_NESTING as usize);
    keywords.chain([line.error_index]).find_map(|index| try_end_at(line, index))
}

fn try_end_at(line: &FailedLine, end: usize) -> Option<EarlyEnd> {
    let opener = line.kinds[..end].iter().rposition(|&kind| matches!(kind, Then | Else | If))?;
    // A call would parse the following tokens as an argument.
    let is_self_terminating = match line.kind(opener + 1) {
        Break | Continue => end == opener + 2,
        Return => end > opener + 2,
        _ => line.kinds[opener..end].contains(&Assign),
    };
    if line.kind(opener) == If || !is_self_terminating || end == line.end() {
        return None;
    }
    if line.kind(opener) == Else {
        let message = "the one-line `if` has already ended, so this always runs, as a statement of its own";
        let warning = SyntaxError::new(SyntaxErrorKind::RunOnStatement, line.span_between(end, line.end()), message);
        return Some(EarlyEnd { end, resume: end, warning });
    }
    // `end` and the keyword after it are one token to the game.
    let resume = end + 1 + usize::from(line.kind(end) == End);
    let warning = report_consumed_keyword(line.span_between(end, resume), line.text_between(end, resume));
    (line.kind(end).is_keyword() && line.kind(resume - 1).is_keyword()).then_some(EarlyEnd { end, resume, warning })
}

pub(crate) fn report_consumed_keyword(span: Span, keyword: &str) -> SyntaxError {
    let keyword = text::truncate_code(keyword);
    let message = format!("the one-line `if` before it consumes this `{keyword}`, which therefore does nothing");
    SyntaxError::new(SyntaxErrorKind::SwallowedKeyword, span, message)
}
