//! Malformed calls and indexes.

use ghlint_lexer::TokenKind::*;

use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::Repair;
use crate::source::{Applicability, Edit};
use crate::syntax::SyntaxErrorKind;

/// `each(list, function(item)`, with the body and `end function)` on the lines below.
pub(super) fn diagnose_function_in_brackets(line: &FailedLine) -> Option<Repair> {
    let &outermost = line.open_brackets.first()?;
    let function = (outermost..line.error_index).rev().find(|&index| line.kind(index) == Function)?;
    let header_end = if line.is_paren(function + 1) { line.find_closing_delimiter(function + 1)? } else { function };
    (header_end + 1 == line.error_index).then_some(())?;
    let message = "the statement that contains a function ends on its header's line; assign the function to a name first, and pass `@name`";
    let error = line.error(SyntaxErrorKind::FunctionInBrackets, function, message);
    if line.error_token() != Eol {
        return Repair::without_edits(error);
    }
    Repair::from_edits(
        error,
        [Edit::insert(line.span(header_end).end, line.format_closing_delimiters(&line.open_brackets))],
    )
}

/// `f (a, b)` as a statement, and `list [0]`.
pub(super) fn diagnose_misplaced_space(line: &FailedLine) -> Option<Repair> {
    let is_spaced = |&index: &usize| {
        index > 0
            && matches!(line.kind(index), SpacedParen | SpacedBracket)
            && (line.kind(index - 1) == Name || line.kind(index - 1).is_closing_delimiter())
    };
    let first_argument = || (line.start..line.error_index).find(is_spaced).filter(|_| line.error_token() == Assign);
    let bracket = [line.error_index]
        .into_iter()
        .chain(line.open_brackets.first().copied())
        .find(is_spaced)
        .or_else(first_argument)?;
    let message = match line.kind(bracket) {
        SpacedParen => "with a space before it, `(` starts one argument instead of the list of arguments",
        _ => "with a space before it, `[` starts a list instead of an index",
    };
    let is_element = line.open_brackets.last().is_some_and(|&open| open != bracket && line.kind(open) != OpenParen);
    // `items [item]` may lack a `+` or a comma, unless the brackets can only be an index.
    let may_be_list = line.kind(bracket) == SpacedBracket
        && line.find_closing_delimiter(bracket).is_some_and(|closer| {
            let is_slice = line.kinds[bracket..closer].contains(&Colon);
            let is_position =
                line.open_brackets.is_empty() && closer == bracket + 2 && line.kind(bracket + 1) == Number;
            !is_slice && !is_position && !matches!(line.kind(closer + 1), Assign | Dot | OpenBracket)
        });
    let error = line.error(SyntaxErrorKind::MisplacedBlank, bracket, message);
    Repair::from_tentative_fix(error.with_fix(
        Applicability::safe_if(!is_element && !may_be_list),
        "Remove the space",
        [Edit::delete(line.gap_before(bracket))],
    ))
    .filter(|_| !line.follows_line_break(bracket))
}

/// `table["f"](1)` or `f(1)(2)` inside an expression.
pub(super) fn diagnose_call_of_result(line: &FailedLine) -> Option<Repair> {
    (line.error_token() == OpenParen
        && line.error_index > 0
        && line.kind(line.previous_index()).is_closing_delimiter())
    .then_some(())?;
    let error = line.error(
        SyntaxErrorKind::CallOfResult,
        line.error_index,
        "only a name or a member can be called here; put the function in a variable first",
    );
    Repair::from_edits(error, [Edit::insert(line.span(line.error_index).start, "._")])
}

/// `x = user_input "name"`: only a whole statement can omit the parentheses.
pub(super) fn diagnose_missing_call_parentheses(line: &FailedLine) -> Option<Repair> {
    (line.error_index > 0
        && line.kind(line.previous_index()) == Name
        && line.error_token().is_atom()
        && !line.touches_previous(line.error_index))
    .then_some(())?;
    const UNARY_BUILTINS: [&str; 12] = [
        "typeof",
        "len",
        "str",
        "val",
        "user_input",
        "include_lib",
        "get_router",
        "md5",
        "char",
        "code",
        "floor",
        "round",
    ];
    let name = Some(line.text(line.previous_index())).filter(|name| {
        UNARY_BUILTINS.contains(name)
            || (line.open_brackets.is_empty() && line.error_token() == String && !line.is_in_condition())
    })?;
    let end = line.find(line.error_index + 1, |index| {
        line.kind(index).is_operator()
            || line.kind(index).is_closing_delimiter()
            || matches!(line.kind(index), Eol | Then | Comma | Else)
    })?;
    let edits = [Edit::replace(line.gap_before(line.error_index), "("), Edit::insert(line.span(end - 1).end, ")")];
    let error = line.error(
        SyntaxErrorKind::MissingParentheses,
        line.previous_index(),
        format!("inside an expression, the arguments of `{name}` need parentheses"),
    );
    let error = error.with_assumptions(line.assume_undefined(line.previous_index()));
    let is_member = line.kind(line.previous_index().wrapping_sub(1)) == Dot;
    let is_duplicate = line.text(line.error_index) == name;
    let is_certain =
        UNARY_BUILTINS.contains(&name) && !is_member && !is_duplicate && (name == "typeof" || line.kind(end) == Eol);
    Repair::from_tentative_fix(error.with_fix(Applicability::safe_if(is_certain), "Add parentheses", edits))
}
