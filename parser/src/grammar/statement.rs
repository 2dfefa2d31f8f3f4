//! The rules for lines, statements and block headers.

use chumsky::prelude::*;
use ghlint_lexer::TokenKind::*;
use ghlint_lexer::{Span, TokenKind};

use super::combinators::{
    GrammarRule, ParseError, ParserExtra, collect_element, get_span_and_state, peek_kind, peek_with_state, select_token,
};
use super::expression::{build_expression_parser, try_single_atom_first};
use super::imports::{parse_import_code, parse_import_directive};
use crate::builder::{BlockKind, FlatStatementKind, UnsupportedSyntax};
use crate::syntax::{BinaryOp, ExprId, ExprKind, StmtKind};

/// Parses consecutive lines. After a failure, `ParserState::first_token` identifies the line.
pub(super) fn build_lines_parser<'t, E: ParseError<'t>>() -> impl GrammarRule<'t, (), E> {
    let begin = peek_with_state(|_, index, state| {
        state.begin_line(index);
        true
    });
    begin.ignore_then(build_line_parser()).repeated().fold((), |(), ()| ())
}

/// Parses one logical line, and appends its flat statements.
pub(super) fn build_line_parser<'t, E: ParseError<'t>>() -> impl GrammarRule<'t, (), E> {
    let expr = try_single_atom_first(build_expression_parser());
    let condition = expr.clone().then_ignore(just(Then));
    let variable =
        select_token(|token, span, state| matches!(token, Name | Error).then(|| state.push_atom(token, span))?);
    let bare_end = just(End).then(
        select_token(|token, span, state| {
            ((token == Name || token.is_keyword()) && !is_unsupported_block(&state.source[span.range()])).then_some(())
        })
        .or_not(),
    );
    let keyword = select_token(|token, span, state| match token {
        EndIf => Some(FlatStatementKind::End(Some(BlockKind::If))),
        EndFor => Some(FlatStatementKind::End(Some(BlockKind::For))),
        EndWhile => Some(FlatStatementKind::End(Some(BlockKind::While))),
        Break => Some(FlatStatementKind::Simple(StmtKind::Break)),
        Continue => Some(FlatStatementKind::Simple(StmtKind::Continue)),
        ImportDirective => Some(FlatStatementKind::Simple(parse_import_directive(state, span))),
        _ => None,
    });
    let terminated = choice((
        peek_kind(starts_simple_statement)
            .ignore_then(build_import_code_parser().or(build_simple_statement_parser(expr.clone())))
            .map(FlatStatementKind::Simple),
        keyword,
        just(Return).ignore_then(expr.clone().or_not()).map(|value| FlatStatementKind::Simple(StmtKind::Return(value))),
        just(For)
            .ignore_then(variable)
            .then_ignore(just(In))
            .then(expr.clone())
            .map(|(variable, sequence)| FlatStatementKind::For(variable, sequence)),
        just(While).ignore_then(expr).map(FlatStatementKind::While),
        bare_end.then(peek_kind(|token| token == Eol)).to(FlatStatementKind::End(None)),
    ));
    let terminator = peek_with_state(|token, index, state| token == Eol || state.may_follow_statement(index));
    let statement = choice((
        just(If).ignore_then(condition.clone()).map(FlatStatementKind::If),
        terminated.then_ignore(terminator),
        just(ElseIf).ignore_then(condition).map(FlatStatementKind::ElseIf),
        just(Else).to(FlatStatementKind::Else),
        just(EndFunction).to(FlatStatementKind::End(Some(BlockKind::Function))),
    ));
    let pushed = statement.map_with(|kind, extra: &mut ParserExtra<E>| {
        let (span, state) = get_span_and_state(extra);
        state.builder.push_statement(state.source, kind, span);
    });
    peek_kind(|token| token != Eol).ignore_then(pushed).repeated().fold((), |(), ()| ()).then_ignore(just(Eol))
}

fn starts_simple_statement(token: TokenKind) -> bool {
    !token.is_keyword() || matches!(token, Not | True | False)
}

/// `import_code("path")` without whitespace, which is the only spelling that the game replaces.
fn build_import_code_parser<'t, E: ParseError<'t>>() -> impl GrammarRule<'t, StmtKind, E> {
    let name = select_token(|_, span, state| (state.source.as_bytes()[span.range()] == *b"import_code").then_some(()));
    let path = select_token(|token, span, _| (token == String).then_some(span));
    let paths = path.clone().then(just(Colon).ignore_then(path).or_not());
    let call = name.then(just(OpenParen)).ignore_then(paths).then_ignore(just(CloseParen));
    call.try_map_with(|(first, second), extra: &mut ParserExtra<E>| {
        let tokens = extra.span();
        let (span, state) = get_span_and_state(extra);
        parse_import_code(state, span, first, second).ok_or_else(|| E::expected_found([], None, tokens))
    })
}

/// An assignment, a command call or an expression. The token after the first expression decides which.
fn build_simple_statement_parser<'t, E: ParseError<'t>>(
    expr: impl GrammarRule<'t, ExprId, E>,
) -> impl GrammarRule<'t, StmtKind, E> {
    enum Tail {
        Assign(Option<Span>, ExprId),
        Arguments(usize),
        Empty,
    }
    let operator = select_token(|token, span, _| {
        matches!(token, Assign | CompoundAssign).then_some((token != Assign).then_some(span))
    });
    let arguments = collect_element(expr.clone()).separated_by(just(Comma)).at_least(1).fold(0, |count, ()| count + 1);
    let tail = choice((
        peek_kind(|token| token == Eol).map(|()| Tail::Empty),
        operator.then(expr.clone()).map(|(operator, value)| Tail::Assign(operator, value)),
        peek_kind(|token| token != OpenBracket).ignore_then(arguments).map(Tail::Arguments),
        empty().map(|()| Tail::Empty),
    ));
    let mark_start = peek_with_state(|_, index, state| {
        state.begin_statement(state.spans[index]);
        true
    });
    mark_start.ignore_then(expr).then(tail).map_with(|(first, tail), extra: &mut ParserExtra<E>| {
        let (span, state) = get_span_and_state(extra);
        match tail {
            Tail::Empty => StmtKind::Expr(first),
            Tail::Assign(None, value) => StmtKind::Assign { target: first, op: None, value },
            Tail::Assign(Some(operator), value) => {
                let op = BinaryOp::from_compound_assignment(&state.source[operator.range()]);
                state.record_unsupported(UnsupportedSyntax::CompoundAssignment { target: first, operator, op, value });
                StmtKind::Assign { target: first, op: Some(op), value }
            }
            Tail::Arguments(count) => {
                let arguments = state.finish_list(count);
                StmtKind::Expr(
                    state.builder.push_expr(ExprKind::Call { callee: first, arguments, parenthesized: false }, span),
                )
            }
        }
    })
}

/// Whether `end WORD` closes a kind of block that GreyScript lacks.
pub(crate) fn is_unsupported_block(word: &str) -> bool {
    matches!(word, "class" | "switch" | "enum" | "type" | "try")
}
