//! Line breaks that end a statement too early, and operators that continue one unintentionally.

use ghlint_lexer::TokenKind::*;
use ghlint_lexer::{Span, TokenKind};

use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::{Repair, insert_placeholder};
use crate::source::{Applicability, Edit, text};
use crate::syntax::{SyntaxError, SyntaxErrorKind};

/// A line ends in an operator, a dot or a comma, and the next one is a statement of its own.
pub(super) fn diagnose_dangling_operator(line: &FailedLine) -> Option<Repair> {
    let next = (1..=line.error_index)
        .rev()
        .find(|&index| line.follows_line_break(index) && line.kind(index - 1).continues_line())?;
    let is_statement = line.error_token() == Assign
        || (next == line.error_index && (line.error_token() == Eol || starts_statement(line.error_token())))
        || (line.error_token() != Eol && !line.kind(next - 1).is_operator() && line.open_brackets.is_empty());
    let last = next - 1;
    let open: Vec<_> = line.open_brackets.iter().copied().filter(|&open| open < next).collect();
    (is_statement && line.kind(last).closing_delimiter().is_none() && (open.is_empty() || line.kind(last) != Comma))
        .then_some(())?;
    let end = line.span(last).end;
    let rest = line.format_closing_delimiters(&open) + if line.is_in_condition() { " then" } else { "" };
    let error = line.error(
        SyntaxErrorKind::InvalidSyntax,
        last,
        format!("the statement is incomplete after `{}`", line.text(last)),
    );
    Repair::from_edits(error, [insert_placeholder(end), Edit::insert(end, rest)])
        .map(|repair| Repair { is_tentative: true, ..repair })
}

pub(super) fn starts_statement(kind: TokenKind) -> bool {
    matches!(
        kind,
        If | Else | ElseIf | End | EndIf | EndFor | EndWhile | EndFunction | For | While | Return | Break | Continue
    )
}

/// `x =`, `for a in` or `if` with the value on the next line.
pub(super) fn diagnose_value_on_next_line(line: &FailedLine) -> Option<Repair> {
    (line.error_token() == Eol && matches!(line.kind(line.previous_index()), Assign | In | If | ElseIf | While))
        .then_some(())?;
    let (&kind, next) = line.following_kinds.first().zip(line.following_spans.first())?;
    let gap = Span::new(line.span(line.previous_index()).end, next.start);
    let width = |offset| {
        text::find_indentation(line.source, offset)
            .map(|indentation| text::measure_indent_width(&line.source[indentation.range()]))
    };
    let is_continuation =
        kind.closing_delimiter().is_some() || kind == String || width(next.start) > width(line.span(0).start);
    (is_continuation && line.source[gap.range()].trim().is_empty() && line.error_index > 1).then_some(())?;
    let message = format!(
        "the statement ends with this line, so what follows `{}` must start on it",
        line.text(line.previous_index())
    );
    // The header of a loop may have lost its value, and then the next line is its body.
    let may_be_body = kind == Name && matches!(line.kind(line.previous_index()), In | While);
    Repair::from_tentative_fix(line.error(SyntaxErrorKind::InvalidLineBreak, line.error_index, message).with_fix(
        Applicability::safe_if(!may_be_body),
        "Join the lines",
        [Edit::replace(gap, " ")],
    ))
}

/// An operator or a dot at the start of a line, meant to continue the line before.
pub(super) fn diagnose_leading_operator(line: &FailedLine) -> Option<Repair> {
    let is_leading = |kind: TokenKind| kind.is_operator() || matches!(kind, Dot | Colon);
    let is_unfinished = line.error_token() == Eol && (!line.open_brackets.is_empty() || line.is_in_condition());
    let (last, (kind, operator)) = match line.preceding_token {
        _ if is_unfinished => (
            line.span(line.previous_index()),
            line.following_kinds.first().copied().zip(line.following_spans.first().copied())?,
        ),
        Some((kind, last)) if line.error_index == 0 && kind.ends_value() => (last, (line.error_token(), line.span(0))),
        _ => return None,
    };
    let gap = &line.source[Span::new(last.end, operator.start.max(last.end)).range()];
    (is_leading(kind) && gap.matches('\n').count() == 1 && kind != Slash).then_some(())?;
    let code = &line.source[operator.range()];
    let rest = line.source[operator.end as usize..].trim_start_matches(text::INLINE_WHITESPACE);
    let moved = Edit::insert(last.end, if kind.is_operator() { format!(" {code}") } else { code.to_owned() });
    let removed = Edit::delete(Span::new(operator.start, (line.source.len() - rest.len()) as u32));
    let message = format!(
        "a statement continues only if its line ends in the operator, so `{code}` belongs at the end of the line above"
    );
    // After `print("a")`, the operator would apply to the call's result.
    let continues_value = kind == Dot || !line.source[..last.end as usize].ends_with(')');
    // A line that is not indented as a continuation may have lost its first operand instead.
    let is_indented_as_continuation = || {
        let [previous, current] = [last, operator].map(|token| text::find_line_indentation(line.source, token.start));
        let width = |indentation: Span| text::measure_indent_width(&line.source[indentation.range()]);
        let previous_code = &line.source[previous.end as usize..];
        let is_loop_body = previous_code.starts_with("for ") || previous_code.starts_with("while ");
        width(current) > width(previous) && !is_loop_body || previous_code.starts_with(code)
    };
    let is_certain = is_unfinished || continues_value && is_indented_as_continuation();
    let error = SyntaxError::new(SyntaxErrorKind::InvalidLineBreak, operator, message).with_fix(
        Applicability::safe_if(is_certain),
        format!("Move `{code}` up"),
        [moved, removed],
    );
    if is_unfinished {
        Repair::from_tentative_fix(error)
    } else {
        Repair::from_edits(error, [Edit::insert(operator.start, "_ ")])
            .map(|repair| Repair { is_tentative: true, ..repair })
    }
}
