//! Errors in strings and numbers, and typographic characters.

use ghlint_lexer::Span;
use ghlint_lexer::TokenKind::*;

use crate::grammar::get_depth_change;
use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::Repair;
use crate::source::{Applicability, Edit, text, typography};
use crate::syntax::{SyntaxError, SyntaxErrorKind};

pub(super) fn diagnose_typography(line: &FailedLine) -> Option<Repair> {
    let is_suspect = |index: usize| {
        matches!(line.kind(index), Name | UnclosedString | MultilineString) && !line.text(index).is_ascii()
    };
    (0..line.end()).find(|&index| is_suspect(index))?;
    let code = Span::new(line.span(0).start, text::find_line_end(line.source, line.span(line.end() - 1).end));
    let edits = typography::normalize_punctuation(line.source, code);
    let first = edits.first()?;
    let error = SyntaxError::new(
        SyntaxErrorKind::TypographicSyntax,
        first.span,
        typography::describe_replacement(line.source, first),
    );
    Repair::from_tentative_fix(error.with_fix(Applicability::Safe, "Use plain characters", edits))
}

pub(super) fn diagnose_invalid_number(line: &FailedLine) -> Option<Repair> {
    let has_suffix = line.error_token() == Name
        && line.touches_previous(line.error_index)
        && line.kind(line.previous_index()) == Number;
    let first = if has_suffix {
        line.previous_index()
    } else {
        (line.error_token() == InvalidNumber).then_some(line.error_index)?
    };
    let end = (first + 1..=line.end())
        .find(|&index| !(line.touches_previous(index) && matches!(line.kind(index), Name | Number | InvalidNumber)))?;
    let (span, code) = (line.span_between(first, end), line.text_between(first, end));
    let error = |message: &str| {
        SyntaxError::new(SyntaxErrorKind::InvalidNumber, span, format!("`{}` {message}", text::truncate_code(code)))
    };
    let digits = code.to_lowercase().replace('_', "");
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (digits, radix) = radix.unwrap_or((&digits, 10));
    if let Ok(value) = u64::from_str_radix(digits, radix) {
        let error = SyntaxError::new(
            SyntaxErrorKind::GreybelRsSyntax,
            span,
            format!("only greybel-rs accepts the number `{code}`; the game needs `{value}`"),
        );
        return Repair::from_fix(error.with_fix(
            Applicability::Safe,
            format!("Write `{value}`"),
            [Edit::replace(span, value.to_string())],
        ));
    }
    if code.parse::<std::net::Ipv4Addr>().is_ok() {
        let quotes = [Edit::insert(span.start, "\""), Edit::insert(span.end, "\"")];
        return Repair::from_fix(error("is not a number; an address is a string").with_fix(
            Applicability::Safe,
            "Put it in quotes",
            quotes,
        ));
    }
    if let Some(number) =
        ["else", "end"].iter().find_map(|keyword| code.strip_suffix(keyword)).filter(|rest| rest.parse::<f64>().is_ok())
    {
        let space = Edit::insert(span.start + number.len() as u32, " ");
        return Repair::from_fix(error("is read as a number with an exponent").with_fix(
            Applicability::Safe,
            "Add a space",
            [space],
        ));
    }
    let advice = if code.contains("..") {
        "is not a number; a sequence of numbers is `range(first, last)`"
    } else {
        "is neither a number nor a name"
    };
    Repair::from_edits(error(advice), [Edit::replace(span, "_")])
}

/// `f("\"") + f("\"")`: the quotes pair up across two strings, and leave a backslash outside them.
pub(super) fn diagnose_escaped_quotes(line: &FailedLine) -> Option<Repair> {
    let backslash = line.error_index;
    if line.error_token() != Unknown || line.text(backslash) != "\\" || line.kind(line.previous_index()) != String {
        return None;
    }
    let span = line.span_between(line.previous_index(), line.end());
    let offsets = line.source[span.range()].match_indices("\\\"").map(|(offset, _)| span.start + offset as u32);
    let edits: Vec<_> = offsets.map(|offset| Edit::replace(Span::new(offset, offset + 2), "\"\"")).collect();
    let first = edits.first().filter(|edit| edit.span.start < line.span(backslash).start)?.span;
    let message = "a backslash escapes nothing; write a quote inside a string as `\"\"`";
    let error = SyntaxError::new(SyntaxErrorKind::BackslashQuote, first, message);
    Repair::from_tentative_fix(error.with_fix(Applicability::Unsafe, "Double the quotes", edits))
}

/// `"say "hi" now"`: a word that is adjacent to a string on both sides.
pub(super) fn diagnose_quote_in_string(line: &FailedLine) -> Option<Repair> {
    let first = (line.start..line.error_index.min(line.end())).rev().take(3).find(|&index| {
        line.kind(index) == String
            && line.touches_previous(index + 1)
            && matches!(line.kind(index + 1), Name | Number | Unknown)
    })?;
    let mut strings = (first + 2..line.end())
        .take_while(|&index| !line.follows_line_break(index))
        .filter(|&index| line.kind(index) == String);
    let mut last = strings.next().filter(|&index| line.touches_previous(index))?;
    while line.touches_previous(last + 1) && matches!(line.kind(last + 1), Name | Number) {
        last = strings.next()?;
    }
    let span = line.span_between(first, last + 1);
    let inner = &line.source[span.range()][1..span.range().len() - 1];
    let doubled = format!("\"{}\"", inner.replace("\"\"", "\"").replace('"', "\"\""));
    let quote = Span::new(line.span(first).end - 1, line.span(first + 1).end);
    let error = SyntaxError::new(
        SyntaxErrorKind::QuoteInString,
        quote,
        "this quote ends the string; double it to keep it as text, or join the parts with `+`",
    );
    Repair::from_fix(error.with_fix(Applicability::Unsafe, "Double the inner quotes", [Edit::replace(span, doubled)]))
}

pub(super) fn diagnose_unclosed_string(line: &FailedLine) -> Option<Repair> {
    let index = (0..line.end()).find(|&index| line.kind(index) == UnclosedString)?;
    let span = line.span(index);
    let error = SyntaxError::new(
        SyntaxErrorKind::UnclosedString,
        span,
        "a quote is missing on this line, so this string is never closed",
    );
    // If another string precedes it or a name is adjacent to it, any quote of the line may be the unmatched one.
    let is_only_string =
        !(line.kinds[..index].contains(&String) || line.touches_previous(index) && line.kind(index - 1).ends_value());
    let depth = line.kinds[..index].iter().map(|&kind| get_depth_change(kind)).sum::<i32>();
    let code = line.text(index).trim_end();
    let code = if line.is_in_condition() { code.strip_suffix(" then").unwrap_or(code) } else { code };
    let tail =
        code.chars().rev().take(depth.max(0) as usize).take_while(|character| ")]}".contains(*character)).count();
    if !is_only_string || tail as i32 != depth {
        return Repair::without_edits(error);
    }
    Repair::from_fix(error.with_fix(
        Applicability::Unsafe,
        "Close the string",
        [Edit::insert(span.start + (code.len() - tail) as u32, "\"")],
    ))
}
