//! The types of the grammar, and its primitive rules.

use chumsky::input::{InputRef, MapExtra};
use chumsky::prelude::*;
use chumsky::primitive::select;
use ghlint_lexer::TokenKind::*;
use ghlint_lexer::{Span, TokenKind};

use super::state::ParserState;
use crate::builder::UnsupportedSyntax;
use crate::syntax::ExprId;

pub(super) type Input<'t> = &'t [TokenKind];

pub(super) type GrammarExtra<'t, E> = extra::Full<E, ParserState<'t>, ()>;

pub(super) type ParserExtra<'t, 'p, E> = MapExtra<'t, 'p, Input<'t>, GrammarExtra<'t, E>>;

pub(super) trait ParseError<'t>: chumsky::error::Error<'t, Input<'t>> + 't {}

impl<'t, E: chumsky::error::Error<'t, Input<'t>> + 't> ParseError<'t> for E {}

pub(super) trait GrammarRule<'t, O, E: ParseError<'t>>:
    Parser<'t, Input<'t>, O, GrammarExtra<'t, E>> + Clone
{
}

impl<'t, O, E: ParseError<'t>, P: Parser<'t, Input<'t>, O, GrammarExtra<'t, E>> + Clone> GrammarRule<'t, O, E> for P {}

/// Consumes one token if `select_output` returns a value. It runs even where chumsky skips closures that only build
/// output.
pub(super) fn select_token<'t, O, E: ParseError<'t>>(
    select_output: impl Fn(TokenKind, Span, &mut ParserState<'t>) -> Option<O> + Clone,
) -> impl GrammarRule<'t, O, E> {
    select(move |token, extra: &mut ParserExtra<'t, '_, E>| {
        let index = extra.span().start;
        let state = extra.state();
        select_output(token, state.spans[index], state)
    })
}

/// Tests the next token and its index without consuming it. This is cheaper than chumsky's `rewind`.
pub(super) fn peek_with_state<'t, E: ParseError<'t>>(
    predicate: impl Fn(TokenKind, usize, &mut ParserState<'t>) -> bool + Clone,
) -> impl GrammarRule<'t, (), E> {
    custom(move |input: &mut InputRef<'t, '_, Input<'t>, GrammarExtra<'t, E>>| {
        let position = input.span_since(&input.cursor());
        let is_match = input.peek().is_some_and(|token| predicate(token, position.start, input.state()));
        if is_match { Ok(()) } else { Err(E::expected_found([], None, position)) }
    })
}

pub(super) fn peek_kind<'t, E: ParseError<'t>>(
    predicate: impl Fn(TokenKind) -> bool + Clone,
) -> impl GrammarRule<'t, (), E> {
    peek_with_state(move |token, _, _| predicate(token))
}

pub(super) fn collect_element<'t, E: ParseError<'t>>(
    expr: impl GrammarRule<'t, ExprId, E>,
) -> impl GrammarRule<'t, (), E> {
    expr.map_with(|element, extra: &mut ParserExtra<E>| extra.state().push_element(element))
}

pub(super) fn open_bracket<'t, E: ParseError<'t>>(
    predicate: impl Fn(TokenKind, &ParserState) -> bool + Clone,
) -> impl GrammarRule<'t, (), E> {
    select(move |token, extra: &mut ParserExtra<'t, '_, E>| {
        (predicate(token, extra.state()) && extra.state().enter_nesting()).then_some(())
    })
}

pub(super) fn close_bracket<'t, E: ParseError<'t>>(closer: TokenKind) -> impl GrammarRule<'t, (), E> {
    let delimiter = select(move |token, extra: &mut ParserExtra<'t, '_, E>| {
        (token == closer).then(|| extra.state().leave_nesting())
    });
    delimiter.or(match_line_break_before(closer).then_ignore(delimiter))
}

/// A line break before the `expected` comma or closing delimiter, where the game would end the statement.
pub(super) fn match_line_break_before<'t, E: ParseError<'t>>(expected: TokenKind) -> impl GrammarRule<'t, (), E> {
    select(move |token, extra: &mut ParserExtra<'t, '_, E>| {
        let index = extra.span().start;
        let state = extra.state();
        (token == Eol && state.kinds.get(index + 1) == Some(&expected)).then(|| {
            state.record_unsupported(UnsupportedSyntax::BreakBefore {
                last: state.spans[index - 1],
                next: state.spans[index + 1],
            })
        })
    })
}

pub(super) fn get_span_and_state<'t, 'a, E: ParseError<'t>>(
    extra: &'a mut ParserExtra<'t, '_, E>,
) -> (Span, &'a mut ParserState<'t>) {
    let tokens = extra.span();
    let state = extra.state();
    (state.to_source_span(tokens), state)
}
