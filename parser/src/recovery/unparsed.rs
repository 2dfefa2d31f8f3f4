//! Code that no repair makes parse. It becomes `ExprKind::Error`, and its role in the blocks is inferred from its keywords.

use ghlint_lexer::TokenKind::*;
use ghlint_lexer::{Span, TokenKind, Tokens, is_name_character};

use super::edited_tokens::EditedTokens;
use crate::builder::{BlockKind, FlatStatementKind, StatementForm, TreeBuilder};
use crate::grammar::is_unsupported_block;
use crate::source::text;
use crate::syntax::{ExprKind, StmtKind, Symbol, SyntaxError, SyntaxErrorKind};

pub(super) fn push_unparsed_line(builder: &mut TreeBuilder, source: &str, line_tokens: &EditedTokens, tokens: &Tokens) {
    builder.begin_line();
    let first_statement = builder.line_start;
    let ended = [
        (EndIf, BlockKind::If),
        (EndFor, BlockKind::For),
        (EndWhile, BlockKind::While),
        (EndFunction, BlockKind::Function),
    ];
    let ended = ended.into_iter().find(|(token, _)| *token == line_tokens.kinds[0]);
    if let Some((_, block)) = ended {
        builder.push_statement(source, FlatStatementKind::End(Some(block)), line_tokens.spans[0]);
        builder.begin_line();
    }
    let skipped = usize::from(ended.is_some());
    let kinds = &line_tokens.kinds[skipped..];
    if kinds.len() > 1 {
        let span = line_tokens.spans[skipped].to(line_tokens.extent());
        let next_line = tokens
            .spans
            .get(line_tokens.next_token(tokens))
            .and_then(|next| text::find_indentation(source, next.start));
        let width = |indentation: Span| text::measure_indent_width(&source[indentation.range()]);
        let has_body = next_line
            .zip(text::find_indentation(source, span.start))
            .is_some_and(|(next, own)| width(next) > width(own));
        let kind = infer_statement_kind(builder, source, kinds, &line_tokens.spans[skipped..], span, has_body);
        builder.push_statement(source, kind, span);
    }
    for statement in &mut builder.statements[first_statement..] {
        statement.form = StatementForm::Recovered;
    }
}

fn infer_statement_kind(
    builder: &mut TreeBuilder,
    source: &str,
    kinds: &[TokenKind],
    spans: &[Span],
    span: Span,
    has_body: bool,
) -> FlatStatementKind {
    let has = |token| kinds.contains(&token);
    let is_header = source[span.range()].ends_with("then") || !has(Then) && (has_body || !has(UnclosedString));
    let function = kinds.windows(2).rposition(|pair| matches!(pair, [Function, OpenParen | SpacedParen | Name | Eol]));
    let function = function.filter(|&index| !kinds[index..].contains(&EndFunction));
    let is_assignment = matches!(kinds, [Name, Assign, _, _, ..]);
    let mut push_error_expr = |span| builder.push_expr(ExprKind::Error, span);
    match kinds[0] {
        If if is_header && !has(EndIf) => return FlatStatementKind::If(push_error_expr(span)),
        ElseIf => return FlatStatementKind::ElseIf(push_error_expr(span)),
        Else => return FlatStatementKind::Else,
        While if !has(EndWhile) => return FlatStatementKind::While(push_error_expr(span)),
        For if !has(EndFor) => return FlatStatementKind::For(push_error_expr(spans[0]), push_error_expr(span)),
        _ if function.is_none() && !is_assignment => {
            return FlatStatementKind::Simple(StmtKind::Expr(push_error_expr(span)));
        }
        _ => {}
    }
    let target = match function {
        _ if is_assignment => builder.push_expr(ExprKind::Name(Symbol::from_name(&source[spans[0].range()])), spans[0]),
        _ => push_error_expr(span),
    };
    let value = match function {
        Some(index) => builder.push_function(spans[index].to(span), None),
        None => builder.push_expr(ExprKind::Error, spans[2].to(span)),
    };
    FlatStatementKind::Simple(StmtKind::Assign { target, op: None, value })
}

/// How many statements are searched for the header of a `class` or a similar block.
const MAX_LOOKBEHIND: usize = 2000;

/// At `end class`, `end switch` and similar lines, replaces the whole block with one unparsed statement.
pub(super) fn collapse_unsupported_block(builder: &mut TreeBuilder, source: &str, line_tokens: &EditedTokens) {
    let [End, Name, Eol] = line_tokens.kinds[..] else { return };
    let word = &source[line_tokens.spans[1].range()];
    if !is_unsupported_block(word) {
        return;
    }
    let opens_block = |span: Span| {
        let rest = source[span.range()].trim_start_matches("const ").trim_start_matches("export ").strip_prefix(word);
        rest.is_some_and(|rest| !rest.starts_with(is_name_character) && !rest.trim_start().starts_with(['=', '.']))
    };
    let statements = &builder.statements;
    let Some(distance) = statements.iter().rev().take(MAX_LOOKBEHIND).position(|statement| opens_block(statement.span))
    else {
        return;
    };
    let first = statements.len() - 1 - distance;
    let (header, span) = (statements[first].span, statements[first].span.to(line_tokens.extent()));
    builder.truncate_from(first);
    builder.tree.recovered_ranges.push(span);
    let kind = FlatStatementKind::Simple(StmtKind::Expr(builder.push_expr(ExprKind::Error, span)));
    builder.push_statement(source, kind, span);
    builder.statements[first].form = StatementForm::Recovered;
    builder.tree.errors.push(match word {
        "try" => SyntaxError::new(
            SyntaxErrorKind::InvalidSyntax,
            header,
            "GreyScript has no exceptions; test what a call returns",
        ),
        _ => SyntaxError::new(
            SyntaxErrorKind::GreybelRsSyntax,
            header,
            format!("only greybel-rs accepts `{word}` blocks"),
        ),
    });
}
