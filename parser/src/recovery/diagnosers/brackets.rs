//! Brackets that are unbalanced or have invalid contents.

use ghlint_lexer::Span;
use ghlint_lexer::TokenKind::*;

use super::line_breaks::starts_statement;
use crate::grammar::get_depth_change;
use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::{Repair, insert_placeholder};
use crate::source::{Applicability, Edit, text};
use crate::syntax::{SyntaxError, SyntaxErrorKind};

/// How many tokens are searched for the closing delimiter of a multi-line literal.
const MAX_LOOKAHEAD: usize = 20_000;

/// Elements without commas between them, on one line or on several.
pub(super) fn diagnose_missing_commas(line: &FailedLine) -> Option<Repair> {
    let &opener = line.open_brackets.last().filter(|_| line.kind(line.previous_index()).ends_value())?;
    let error = SyntaxError::new(
        SyntaxErrorKind::MissingComma,
        line.span(line.previous_index()),
        "a comma is missing after this element",
    );
    let comma = |last: Span| Edit::insert(last.end, ",");
    if line.error_token() != Eol {
        let is_index = line.touches_previous(opener) && line.kind(opener - 1).ends_value();
        let is_literal = line.kind(opener) == OpenBrace || !(line.is_paren(opener) || is_index);
        (is_literal && line.error_token() == line.kind(line.previous_index()) && line.error_token().is_atom()
            || line.kind(opener) == OpenBrace && line.kind(line.error_index + 1) == Colon)
            .then_some(())?;
        // Two equal elements may be one element typed twice.
        let is_distinct_number =
            line.error_token() == Number && line.text(line.error_index) != line.text(line.previous_index());
        return Repair::from_tentative_fix(error.with_fix(
            Applicability::safe_if(is_distinct_number || line.kind(line.error_index + 1) == Colon),
            "Add a comma",
            [comma(line.span(line.previous_index()))],
        ));
    }
    let mut edits = vec![comma(line.span(line.previous_index()))];
    let mut last = line.span(line.previous_index());
    let mut depth = line.open_brackets.len() as i32;
    for (index, &kind) in line.following_kinds.iter().enumerate().take(MAX_LOOKAHEAD) {
        depth += get_depth_change(kind);
        let is_statement = starts_statement(kind) || matches!(kind, Assign | Then | Function);
        if is_statement || depth == 0 {
            // In a call, a `+` may be missing instead.
            let error = error.with_fix(Applicability::safe_if(!line.is_paren(opener)), "Add the missing commas", edits);
            let mut repair = Repair::from_tentative_fix(error).filter(|_| !is_statement)?;
            // An empty edit extends the edited tokens to the closing delimiter.
            repair.edits.push(Edit::insert(line.following_spans[index].end, ""));
            return Some(repair);
        }
        if kind == Eol
            && line.following_kinds.get(index + 1).is_some_and(|next| !next.is_closing_delimiter() && *next != Comma)
        {
            edits.push(comma(last));
        }
        last = line.following_spans[index];
    }
    None
}

pub(super) fn diagnose_bracket_contents(line: &FailedLine) -> Option<Repair> {
    let &opener = line.open_brackets.last()?;
    let is_call = opener > 0 && line.kind(opener - 1) == Name;
    let is_index = line.kind(opener) == OpenBracket && opener > 0 && line.kind(opener - 1).ends_value();
    let is_in_header = opener > 0 && line.kind(opener - 1) == Function;
    // An element may be missing instead.
    let report_extra_comma = |index| {
        Repair::from_tentative_fix(
            line.error(SyntaxErrorKind::StrayToken, index, "this comma separates no elements").with_fix(
                Applicability::Unsafe,
                "Remove it",
                [Edit::delete(line.span(index))],
            ),
        )
    };
    let message = match (line.kind(opener), line.error_token()) {
        (_, CloseParen)
            if is_call && line.kind(line.previous_index()) == Comma && line.follows_line_break(line.error_index) =>
        {
            let (comma, closer) = (line.span(line.previous_index()), line.span(line.error_index));
            let edits = [Edit::replace(comma, ")"), text::delete_with_line(line.source, closer)];
            let error = SyntaxError::new(
                SyntaxErrorKind::InvalidLineBreak,
                comma,
                "a call ends with `)` right after its last argument",
            );
            let recovery = [Edit::delete(Span::new(comma.start, closer.start))];
            return Repair::from_edits(error.with_fix(Applicability::Safe, "Move `)` up", edits), recovery);
        }
        (_, CloseParen) if is_call && line.kind(line.previous_index()) == Comma => {
            return report_extra_comma(line.previous_index());
        }
        (_, Comma) if matches!(line.kind(line.previous_index()), Comma) => return report_extra_comma(line.error_index),
        (OpenBrace, Assign) if line.kind(line.previous_index().saturating_sub(1)) != Dot => {
            let key = line.name_text(line.previous_index());
            let edit = if key.is_empty() {
                Edit::replace(line.gap_before(line.error_index).to(line.span(line.error_index)), ":")
            } else {
                Edit::replace(line.span_between(line.previous_index(), line.error_index + 1), format!("\"{key}\":"))
            };
            return Repair::from_tentative_fix(
                line.error(
                    SyntaxErrorKind::ForeignOperator,
                    line.error_index,
                    "an entry of a map is written `\"key\": value`",
                )
                .with_fix(Applicability::Unsafe, "Use a colon", [edit]),
            );
        }
        (_, Eol) => return None,
        _ if is_in_header => "a parameter is a plain name, with an optional `= default`",
        (OpenBrace, Comma | CloseBrace) if line.kind(line.previous_index()).ends_value() => {
            "each entry of a map is `key: value`; a list is written in `[ ]`"
        }
        (_, Comma) if line.is_paren(opener) && !is_call => "parentheses contain one value; a list is written in `[ ]`",
        (_, Comma) if is_index => "an index is one value; write `grid[x][y]`",
        (_, Colon) if is_index => "a slice has a start and an end, and no step",
        (OpenBracket | SpacedBracket, Colon) => "a list has no keys; a map is written in `{ }`",
        _ => return None,
    };
    Repair::without_edits(line.error(SyntaxErrorKind::InvalidSyntax, line.error_index, message))
}

pub(super) fn diagnose_unbalanced_bracket(line: &FailedLine) -> Option<Repair> {
    let Some(&opener) = line.open_brackets.last() else {
        line.error_token().is_closing_delimiter().then_some(())?;
        let error = line.error(
            SyntaxErrorKind::UnbalancedBracket,
            line.error_index,
            format!("this `{}` closes no bracket", line.text(line.error_index)),
        );
        let is_doubled = line.error_index > 0
            && line.kind(line.previous_index()) == line.error_token()
            && line.follows_line_break(line.error_index + 1);
        // A command call may be a call that lost its opening parenthesis.
        let has_command_call =
            line.kinds.windows(2).any(|pair| pair[0] == Name && (pair[1].is_atom() || pair[1] == At));
        return Repair::from_fix(error.with_fix(
            Applicability::safe_if(is_doubled && !has_operator(line, 0) && !has_command_call),
            "Remove it",
            [Edit::delete(line.span(line.error_index))],
        ));
    };
    let error = SyntaxError::new(
        SyntaxErrorKind::UnbalancedBracket,
        line.span(opener),
        format!("this `{}` is never closed", line.text(opener)),
    );
    let last = line.span(line.previous_index());
    // With one bracket on the line and no operator after it, the closing delimiter has one plausible position.
    let brackets = line.kinds.iter().filter(|kind| kind.closing_delimiter().is_some()).count();
    let is_whole_call =
        line.kind(opener) == OpenParen && line.kinds[line.start..opener].iter().all(|kind| matches!(kind, Name | Dot));
    // In `f(a.b`, the member may belong to the call's result, unless the call has none.
    let has_no_result = opener == line.start + 1 && matches!(line.name_text(line.start), "print" | "exit");
    let has_ambiguous_member = line.kinds[opener..line.error_index].contains(&Dot) && !has_no_result;
    let is_certain = brackets == 1 && !has_ambiguous_member && (is_whole_call || !has_operator(line, opener));
    if line.error_token().is_closing_delimiter() && Some(line.error_token()) != line.kind(opener).closing_delimiter() {
        let closer = line.format_closing_delimiters(&[opener]);
        let closes_outer =
            line.open_brackets.iter().any(|&open| line.kind(open).closing_delimiter() == Some(line.error_token()));
        let edit = if closes_outer {
            Edit::insert(last.end, &closer)
        } else {
            Edit::replace(line.span(line.error_index), &closer)
        };
        let error = error.with_related(line.span(line.error_index), format!("expected `{closer}` here"));
        return Repair::from_tentative_fix(error.with_fix(
            Applicability::Unsafe,
            format!("Close it with `{closer}`"),
            [edit],
        ));
    }
    let next_line = (opener + 1..=line.error_index).rev().find(|&index| line.follows_line_break(index));
    let end = match line.error_token() {
        Eol | Then | Else => line.error_index,
        kind if starts_statement(kind) || kind == Assign => next_line?,
        _ => return None,
    };
    let open: Vec<_> = line.open_brackets.iter().copied().filter(|&open| open < end).collect();
    let edit = Edit::insert(line.span(end - 1).end, line.format_closing_delimiters(&open));
    if !line.kind(end - 1).ends_value() {
        return Repair::from_edits(error, [insert_placeholder(edit.span.start), edit]);
    }
    // After `f(` and a line break, the delimiter may belong before the break.
    let may_be_empty = line.is_paren(opener) && line.follows_line_break(opener + 1);
    let is_certain = is_certain
        && !may_be_empty
        && line.following_kinds.first().is_none_or(|&next| next == Name || starts_statement(next));
    Repair::from_fix(error.with_fix(Applicability::safe_if(is_certain), format!("Add `{}`", edit.text), [edit]))
}

fn has_operator(line: &FailedLine, from: usize) -> bool {
    line.kinds[from..].iter().any(|&kind| kind.is_operator())
}
