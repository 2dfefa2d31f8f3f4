//! Errors in the headers of `if`, `while` and `for`.

use ghlint_lexer::Span;
use ghlint_lexer::TokenKind::*;

use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::Repair;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{Assumption, SyntaxError, SyntaxErrorKind};

pub(super) fn diagnose_assignment_in_condition(line: &FailedLine) -> Option<Repair> {
    let is_condition = line.is_in_condition() || line.kind(line.start) == While;
    let is_argument = line
        .open_brackets
        .last()
        .is_some_and(|&open| line.kind(open) != SpacedParen && line.kind(open.wrapping_sub(1)) == Name);
    // In `if a b = 1`, it is `then` that is missing.
    (line.error_token() == Assign && is_condition && !is_argument && line.kind(line.previous_index()).ends_value())
        .then_some(())?;
    let error = line.error(
        SyntaxErrorKind::AssignmentInCondition,
        line.error_index,
        "a condition compares with `==`; `=` assigns",
    );
    // `if f = open(path)` and `while line = next` may mean to assign and then test, which is implausible for a
    // constant.
    let value = line.error_index + 1 + usize::from(matches!(line.kind(line.error_index + 1), Minus | LeadingMinus));
    let is_single_token = matches!(
        line.kind(value + 1),
        Then | And | Or | DoubleAmpersand | DoubleBar | CloseParen | Colon | OpenBrace | Eol
    );
    let is_variable = line.kind(value) == Name;
    let is_comparison = line.kind(line.previous_index()) == CloseParen
        || is_single_token && line.kind(value).is_atom() && !(is_variable && line.kind(line.start) == While);
    let error =
        error.with_assumptions((is_single_token && is_variable).then(|| Assumption::PureExpression(line.span(value))));
    Repair::from_fix(error.with_fix(
        Applicability::safe_if(is_comparison),
        "Use `==`",
        [Edit::replace(line.span(line.error_index), "==")],
    ))
}

/// `else then`, `else:` and `else b then`.
pub(super) fn diagnose_else_header(line: &FailedLine) -> Option<Repair> {
    (line.start > 0 && line.kind(line.start - 1) == Else).then_some(())?;
    if line.error_index == line.start && matches!(line.error_token(), Then | Colon) {
        let error = line.error(
            SyntaxErrorKind::StrayToken,
            line.error_index,
            format!("`else` takes no `{}`", line.text(line.error_index)),
        );
        return Repair::from_tentative_fix(error.with_fix(
            Applicability::Safe,
            "Remove it",
            [line.delete(line.error_index)],
        ));
    }
    (line.error_token() == Then).then_some(())?;
    let error =
        line.error(SyntaxErrorKind::MisspeltKeyword, line.start - 1, "a further condition starts with `else if`");
    Repair::from_tentative_fix(error.with_fix(
        Applicability::Safe,
        "Write `else if`",
        [Edit::insert(line.span(line.start - 1).end, " if")],
    ))
}

/// A header that ends in `:`, in `do`, or in a `then` that it does not accept.
pub(super) fn diagnose_header_terminator(line: &FailedLine) -> Option<Repair> {
    let is_terminator = line.error_token() == Colon
        || line.name_text(line.error_index) == "do"
        || (line.error_token() == Then && line.is_in_loop_header());
    (is_terminator && line.open_brackets.is_empty()).then_some(())?;
    let code = line.text(line.error_index);
    if line.is_in_condition() {
        let error = line
            .error(
                SyntaxErrorKind::MissingThen,
                line.error_index,
                format!("a condition ends with `then`, not `{code}`"),
            )
            .with_assumptions(line.assume_undefined(line.error_index));
        return Repair::from_tentative_fix(error.with_fix(
            Applicability::Safe,
            "Write `then`",
            [text::replace_with_word(line.source, line.span(line.error_index), "then")],
        ));
    }
    let is_after_header = line.is_in_loop_header()
        || (line.error_index > 0 && line.kind(line.previous_index()) == Then)
        || line.kinds[..line.error_index].contains(&Function);
    is_after_header.then_some(())?;
    let error = line
        .error(SyntaxErrorKind::StrayToken, line.error_index, format!("this header takes no `{code}`"))
        .with_assumptions(line.assume_undefined(line.error_index));
    Repair::from_tentative_fix(error.with_fix(Applicability::Safe, "Remove it", [line.delete(line.error_index)]))
}

pub(super) fn diagnose_missing_then(line: &FailedLine) -> Option<Repair> {
    (line.is_in_condition() && line.open_brackets.is_empty() && line.kind(line.previous_index()).ends_value())
        .then_some(())?;
    let end = line.span(line.previous_index()).end;
    let error = SyntaxError::new(
        SyntaxErrorKind::MissingThen,
        line.span(line.previous_index()),
        "`then` is missing after this condition",
    );
    if line.error_token() == Eol && line.following_kinds.first() == Some(&Then) {
        let gap = Span::new(end, line.following_spans[0].start);
        let error = SyntaxError { message: "`then` belongs on the line of its condition".into(), ..error };
        return Repair::from_fix(error.with_fix(
            Applicability::safe_if(!line.source[gap.range()].contains("//")),
            "Move `then` up",
            [Edit::replace(gap, " ")],
        ));
    }
    let continues_on_next_line =
        line.error_token() == Eol && line.following_kinds.first().is_some_and(|next| matches!(next, And | Or));
    let starts_statement = matches!(line.error_token(), Eol | Return | Break | Continue | Name)
        && !line.kinds[line.error_index..].contains(&Then);
    (starts_statement && !continues_on_next_line).then_some(())?;
    let is_certain = line.error_token() != Name
        || matches!(line.name_text(line.error_index), "print" | "exit")
        || line.is_paren(line.error_index + 1)
        || line.kind(line.error_index + 1) == Assign;
    Repair::from_tentative_fix(error.with_fix(
        Applicability::safe_if(is_certain),
        "Add `then`",
        [Edit::insert(end, " then")],
    ))
}

/// `if (a) {`, `} else {` and `}`.
pub(super) fn diagnose_braces(line: &FailedLine) -> Option<Repair> {
    let error = |index| {
        line.error(
            SyntaxErrorKind::BracedBlock,
            index,
            "blocks take no braces; they end with `end if`, `end while`, `end for` or `end function`",
        )
    };
    if line.error_index == 0 && line.error_token() == CloseBrace {
        if !matches!(line.kind(1), Else | ElseIf) {
            // The kind of block that it ends is known only after pairing, so it is reported then.
            return (line.kind(1) == Eol).then(|| Repair::without_error([Edit::replace(line.span(0), "end")]));
        }
        let mut edits = vec![Edit::delete(Span::new(line.span(0).start, line.span(1).start))];
        edits.extend(
            line.find(1, |index| line.kind(index) == OpenBrace)
                .map(|brace| remove_opening_brace(line, brace, line.kind(1) == ElseIf)),
        );
        return Repair::from_tentative_fix(error(0).with_fix(Applicability::Safe, "Remove the braces", edits));
    }
    let brace = line.open_brackets.first().copied().unwrap_or(line.error_index);
    let is_after_keyword = brace > 0 && matches!(line.kind(brace - 1), Then | Else);
    let is_header = line.is_in_condition() || line.is_in_loop_header() || line.kinds[..brace].contains(&Function);
    let is_after_header =
        brace > 0 && is_header && (line.kind(brace - 1).ends_value() || line.kind(brace - 1) == Function);
    let is_bare = line.follows_line_break(brace + 1);
    (line.kind(brace) == OpenBrace && is_bare && (is_after_keyword || is_after_header)).then_some(())?;
    let needs_then = line.is_in_condition() && !is_after_keyword;
    Repair::from_fix(error(brace).with_fix(
        Applicability::Safe,
        "Remove the brace",
        [remove_opening_brace(line, brace, needs_then)],
    ))
}

fn remove_opening_brace(line: &FailedLine, brace: usize, needs_then: bool) -> Edit {
    if needs_then && line.kind(brace - 1) != Then {
        text::replace_with_word(line.source, line.span(brace), "then")
    } else {
        line.delete(brace)
    }
}

pub(super) fn diagnose_foreign_loop(line: &FailedLine) -> Option<Repair> {
    let first = line.start;
    (line.kind(first) == For || line.name_text(first) == "foreach").then_some(())?;
    let error = |message: &str| line.error(SyntaxErrorKind::ForeignLoop, first, message);
    let usage = "a loop is written `for name in sequence`";
    if line.kind(first) != For {
        return Repair::from_fix(error(usage).with_assumptions(line.assume_undefined(first)).with_fix(
            Applicability::Safe,
            "Write `for`",
            [Edit::replace(line.span(first), "for")],
        ));
    }
    if line.name_text(first + 1) == "each" && line.kind(first + 2) == Name {
        return Repair::from_fix(error(usage).with_fix(Applicability::Safe, "Remove `each`", [line.delete(first + 1)]));
    }
    if line.is_paren(first + 1)
        && line.kind(first + 3) == In
        && let Some(closer) = line.find_closing_delimiter(first + 1)
    {
        let edits = [Edit::replace(line.gap_before(first + 1).to(line.span(first + 1)), " "), line.delete(closer)];
        // In JavaScript, `for (i in list) {` iterates over the indexes.
        let may_be_javascript = line.kind(closer + 1) == OpenBrace || line.following_kinds.first() == Some(&OpenBrace);
        return Repair::from_fix(error(usage).with_fix(
            Applicability::safe_if(!may_be_javascript),
            "Remove the parentheses",
            edits,
        ));
    }
    let counting = "a loop counts with `for i in range(first, last)`, which includes `last`";
    if line.is_paren(first + 1) {
        let header = Span::new(line.span(first + 1).start, text::find_line_end(line.source, line.span(first).start));
        return Repair::from_edits(error(counting), [Edit::replace(header, " _ in _")]);
    }
    let is_counting =
        line.kind(first + 2) == Assign || (line.kind(first + 2) == In && line.name_text(line.error_index) == "to");
    let to = line
        .find(first + 3, |index| line.name_text(index) == "to" || line.kind(index) == Comma)
        .filter(|_| is_counting)?;
    let end = line.find(to + 1, |index| line.kind(index) == Eol || line.name_text(index) == "do")?;
    let mut edits = vec![
        Edit::replace(line.gap_before(first + 2).to(line.gap_before(first + 3)), " in range("),
        Edit::replace(line.gap_before(to).to(line.gap_before(to + 1)), ", "),
    ];
    edits.extend(
        line.find(to + 1, |index| line.name_text(index) == "step")
            .map(|step| Edit::replace(line.gap_before(step).to(line.gap_before(step + 1)), ", ")),
    );
    edits.push(Edit::replace(Span::new(line.span(end - 1).end, line.span(line.end() - 1).end), ")"));
    // `range` counts down where such a loop would not run at all.
    Repair::from_fix(error(counting).with_fix(Applicability::Unsafe, "Use `range`", edits))
}
