//! The chumsky grammar of one logical line. Blocks are nested later, without recursion.
//!
//! Invariants:
//!
//! - Rules append nodes to the `TreeBuilder` as a side effect, and nothing is undone when chumsky backtracks. So an
//!   alternative may fail after it has appended a node only if its whole line fails; the line is then rewound.
//! - chumsky skips closures whose output is unused. A side effect must be in `select_token` or `peek_with_state`, or
//!   in a rule whose output is consumed, which is why repetitions end in `fold`.
//! - The grammar is generic over its error type. Lines are parsed with `EmptyErr`, and only a line that fails is parsed
//!   again to find the position of the error.
//! - It also accepts forms that the game rejects but that have one meaning, and records each as `UnsupportedSyntax`.
//!
//! The functions that run for every token are `inline(always)`. Without that, parsing is 7% slower.

mod combinators;
mod expression;
mod imports;
mod logical_line;
mod lookahead;
mod precedence;
mod state;
mod statement;

use chumsky::Parser;
use chumsky::error::{Cheap, EmptyErr};
use ghlint_lexer::{Span, TokenKind};

pub(crate) use self::logical_line::{count_line_tokens, get_depth_change};
use self::state::ParserState;
pub(crate) use self::statement::is_unsupported_block;
use self::statement::{build_line_parser, build_lines_parser};
use crate::builder::TreeBuilder;

/// The first line that [`parse_lines`] could not parse.
pub(crate) struct LineFailure {
    /// The index of the line's first token.
    pub first_token: usize,
    pub is_too_deep: bool,
}

/// Appends the statements of all lines of `kinds` to `builder`, up to the first line that does not parse.
pub(crate) fn parse_lines(
    builder: &mut TreeBuilder,
    source: &str,
    kinds: &[TokenKind],
    spans: &[Span],
) -> Result<(), LineFailure> {
    let mut state = ParserState::new(source, kinds, spans, builder);
    if build_lines_parser::<EmptyErr>().parse_with_state(kinds, &mut state).has_output() {
        return Ok(());
    }
    state.builder.rewind(state.line_checkpoint);
    Err(LineFailure { first_token: state.first_token, is_too_deep: state.is_too_deep })
}

/// Appends the statements of the single line `kinds` to `builder`, or returns the index of the first unexpected token.
pub(crate) fn parse_line(
    builder: &mut TreeBuilder,
    source: &str,
    kinds: &[TokenKind],
    spans: &[Span],
) -> Result<(), usize> {
    let mut state = ParserState::new(source, kinds, spans, builder);
    build_line_parser::<Cheap>().parse_with_state(kinds, &mut state).into_result().map_err(|errors| {
        state.builder.rewind(state.line_checkpoint);
        errors.first().map_or(0, |error| error.span().start.min(kinds.len() - 1))
    })
}
