//! Misspelled keywords, and keywords that are used as names.

use ghlint_lexer::TokenKind::*;
use ghlint_lexer::keywords;

use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::Repair;
use crate::source::{Applicability, Edit};
use crate::syntax::{Assumption, SyntaxError, SyntaxErrorKind};

pub(super) fn diagnose_misspelled_keyword(line: &FailedLine) -> Option<Repair> {
    let find_keyword = |index: usize| {
        let word = line.name_text(index);
        let is_member = index > 0 && line.kind(index - 1) == Dot;
        let is_else_if = index == line.start
            && ["elif", "elsif", "elseif", "else_if"].iter().any(|spelling| spelling.eq_ignore_ascii_case(word));
        let keyword = keywords().find(|keyword| {
            keyword.eq_ignore_ascii_case(word) && !["true", "false", "null", "repeat"].contains(keyword)
        });
        let misspelled_then = (index == line.error_index
            && line.is_in_condition()
            && matches!(word, "than" | "thne" | "tehn" | "the" | "thn" | "thenn"))
        .then_some("then");
        let is_used_as_name = is_member || matches!(line.kind(index + 1), Assign | Dot);
        is_else_if
            .then_some("else if")
            .or(keyword)
            .or(misspelled_then)
            .filter(|_| !is_used_as_name)
            .map(|keyword| (index, keyword))
    };
    let (first, keyword) = (line.start..=line.error_index).find_map(find_keyword)?;
    let edits: Vec<_> = (first..line.end())
        .filter_map(find_keyword)
        .map(|(index, keyword)| Edit::replace(line.span(index), keyword))
        .collect();
    let error = line.error(
        SyntaxErrorKind::MisspeltKeyword,
        first,
        format!("GreyScript writes `{keyword}`, not `{}`", line.text(first)),
    );
    let error = error.with_assumptions(edits.iter().map(|edit| Assumption::UndefinedName(edit.span)));
    let error = error.with_fix(Applicability::Safe, format!("Write `{keyword}`"), edits);
    if keyword == "else if" { Repair::from_fix(error) } else { Repair::from_tentative_fix(error) }
}

pub(super) fn diagnose_keyword_as_name(line: &FailedLine) -> Option<Repair> {
    let is_name = |&index: &usize| {
        let (before, kind, after) = (line.kind(index.wrapping_sub(1)), line.kind(index), line.kind(index + 1));
        let is_member = index > 0 && before == Dot && !line.follows_line_break(index);
        let is_element = !line.open_brackets.is_empty()
            && (after == Comma || after.is_closing_delimiter())
            && !before.ends_value()
            && !line.follows_line_break(index);
        let is_loop_variable = index > 0 && before == For && after == In;
        let is_value = kind == Repeat
            || (kind == End && !before.ends_value() && index > line.start)
            || (kind == New && after == Dot);
        let is_keyword = kind.is_keyword() && !line.text(index).contains([' ', '\t']);
        let is_constant = matches!(kind, True | False | Null);
        is_keyword
            && (is_member
                || after == Assign
                || is_loop_variable
                || (is_element && !is_constant)
                || (is_value && line.end() > 1))
    };
    let index = [line.error_index, line.previous_index()].into_iter().find(is_name)?;
    let (span, word) = (line.span(index), line.text(index));
    let error = SyntaxError::new(
        SyntaxErrorKind::KeywordAsName,
        span,
        format!("`{word}` is a keyword, so it cannot be a name"),
    );
    if index > 0 && line.kind(index - 1) == Dot && !line.is_paren(index + 1) {
        let key = Edit::replace(line.span_between(index - 1, index + 1), format!("[\"{word}\"]"));
        return Repair::from_fix(error.with_fix(Applicability::Unsafe, format!("Write `[\"{word}\"]`"), [key]));
    }
    Repair::from_edits(error, [Edit::replace(span, "_")])
}
