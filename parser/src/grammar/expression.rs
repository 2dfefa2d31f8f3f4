//! The rules for expressions.

use chumsky::prelude::*;
use ghlint_lexer::TokenKind;
use ghlint_lexer::TokenKind::*;

use super::combinators::{
    GrammarRule, ParseError, ParserExtra, close_bracket, collect_element, get_span_and_state, match_line_break_before,
    open_bracket, peek_kind, peek_with_state, select_token,
};
use super::state::Suffix;
use crate::syntax::{ExprId, ExprKind};

/// Precedence is handled by `ParserState::reduce_operators`, since chumsky's `pratt` tries each level at every operand.
pub(super) fn build_expression_parser<'t, E: ParseError<'t>>() -> impl GrammarRule<'t, ExprId, E> {
    recursive(|expr| {
        let prefixes = select_token(|token, span, state| state.push_prefix_operator(token, span)).repeated();
        let infix =
            select_token(|token, span, state| token.is_operator().then(|| state.push_infix_operator(token, span))?);
        let operands =
            prefixes.then(build_operand_parser(try_single_atom_first(expr.clone()))).separated_by(infix).at_least(1);
        let operation =
            operands.fold((), |(), _| ()).map_with(|(), extra: &mut ParserExtra<E>| extra.state().reduce_operators(0));
        operation.or(build_function_parser(expr))
    })
}

/// A fast path: half of all expressions are one token, and need no recursion.
pub(super) fn try_single_atom_first<'t, E: ParseError<'t>>(
    expr: impl GrammarRule<'t, ExprId, E>,
) -> impl GrammarRule<'t, ExprId, E> {
    let is_single_token = peek_with_state(|_, index, state| {
        state.kinds.get(index + 1).is_some_and(|&next| !starts_suffix(next) && !next.is_operator())
    });
    is_single_token.ignore_then(select_token(|token, span, state| state.push_atom(token, span))).or(expr)
}

/// A literal, a name or a bracketed value, with its members, indexes and calls.
fn build_operand_parser<'t, E: ParseError<'t>>(
    expr: impl GrammarRule<'t, ExprId, E>,
) -> impl GrammarRule<'t, ExprId, E> {
    let comma = just(Comma).ignored().or(match_line_break_before(Comma).then_ignore(just(Comma)));
    let entry = collect_element(expr.clone()).then_ignore(just(Colon)).then(collect_element(expr.clone()));
    let elements = collect_element(expr.clone()).separated_by(comma.clone());
    let list = open_bracket(|token, _| matches!(token, OpenBracket | SpacedBracket))
        .ignore_then(elements.clone().allow_trailing().fold(0, |count, ()| count + 1))
        .then_ignore(close_bracket(CloseBracket))
        .map_with(|count, extra: &mut ParserExtra<E>| ExprKind::List(extra.state().finish_list(count)));
    let map = open_bracket(|token, _| token == OpenBrace)
        .ignore_then(entry.separated_by(comma).allow_trailing().fold(0, |count, ((), ())| count + 2))
        .then_ignore(close_bracket(CloseBrace))
        .map_with(|count, extra: &mut ParserExtra<E>| ExprKind::Map(extra.state().finish_list(count)));
    let group = open_bracket(|token, _| matches!(token, OpenParen | SpacedParen))
        .ignore_then(expr.clone())
        .then_ignore(close_bracket(CloseParen))
        .map(ExprKind::Parenthesized);
    let bracketed = choice((group, list, map)).map_with(|kind, extra: &mut ParserExtra<E>| {
        let (span, state) = get_span_and_state(extra);
        state.builder.push_expr(kind, span)
    });

    let member = just(Dot).ignore_then(select_token(|token, span, _| match token {
        Name => Some(Suffix::Member(span)),
        Error => Some(Suffix::Unparsed(span)),
        _ => None,
    }));
    let call = open_bracket(|token, state| state.starts_arguments(token))
        .ignore_then(elements.fold(0, |count, ()| count + 1))
        .then_ignore(close_bracket(CloseParen))
        .map_with(|count, extra: &mut ParserExtra<E>| {
            let (span, state) = get_span_and_state(extra);
            if count == 0 {
                state.record_break_in_parentheses(span);
            }
            Suffix::Call(state.finish_list(count))
        });
    let upper_bound = just(Colon).ignore_then(expr.clone().or_not());
    let from_start = upper_bound.clone().map(|to| Suffix::Slice(None, to));
    let from_index = expr.then(upper_bound.or_not()).map(|(index, to)| match to {
        Some(to) => Suffix::Slice(Some(index), to),
        None => Suffix::Index(index),
    });
    let index = open_bracket(|token, _| token == OpenBracket)
        .ignore_then(from_start.or(from_index))
        .then_ignore(close_bracket(CloseBracket));

    let atom = select_token(|token, span, state| state.push_atom(token, span)).or(bracketed);
    let suffix = peek_kind(starts_suffix).ignore_then(choice((member, call, index)));
    atom.foldl_with(suffix.repeated(), |object, suffix, extra: &mut ParserExtra<E>| {
        let (span, state) = get_span_and_state(extra);
        let span = state.builder.tree[object].span.to(span);
        state.push_suffix(object, suffix, span)
    })
}

fn starts_suffix(token: TokenKind) -> bool {
    matches!(token, Dot | OpenParen | SpacedParen | OpenBracket)
}

/// The header of a function literal. Its body is the lines after the statement.
fn build_function_parser<'t, E: ParseError<'t>>(
    expr: impl GrammarRule<'t, ExprId, E>,
) -> impl GrammarRule<'t, ExprId, E> {
    let name = select_token(|token, span, _| matches!(token, Name | Error).then_some(span));
    let parameter = name
        .then(just(Assign).ignore_then(expr).or_not())
        .map_with(|(span, default), extra: &mut ParserExtra<E>| extra.state().push_parameter(span, default));
    let parameters = open_bracket(|token, _| matches!(token, OpenParen | SpacedParen))
        .ignore_then(parameter.separated_by(just(Comma)).allow_trailing().fold((), |(), ()| ()))
        .then_ignore(just(Eol).or_not())
        .then_ignore(just(CloseParen))
        .map_with(|(), extra: &mut ParserExtra<E>| {
            let (span, state) = get_span_and_state(extra);
            state.leave_nesting();
            state.record_break_in_parentheses(span);
        });
    just(Function).ignore_then(parameters.or(peek_kind(|token| token == Eol))).map_with(
        |(), extra: &mut ParserExtra<E>| {
            let (span, state) = get_span_and_state(extra);
            state.builder.push_function(span, Some(std::mem::take(&mut state.parameters)))
        },
    )
}
