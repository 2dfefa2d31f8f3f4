//! Operators of other languages.

use ghlint_lexer::Span;
use ghlint_lexer::TokenKind::*;

use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::Repair;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{Assumption, SyntaxError, SyntaxErrorKind};

/// Each foreign operator, its replacement, and the applicability of that. An entry precedes any entry that is its
/// prefix.
const SPELLINGS: &[(&str, &str, Applicability)] = &[
    ("===", "==", Applicability::Safe),
    ("!==", "!=", Applicability::Safe),
    ("= =", "==", Applicability::Safe),
    ("! =", "!=", Applicability::Safe),
    ("> =", ">=", Applicability::Safe),
    ("< =", "<=", Applicability::Safe),
    ("~=", "!=", Applicability::Safe),
    ("<>", "!=", Applicability::Safe),
    ("=>", ">=", Applicability::Safe),
    ("=<", "<=", Applicability::Safe),
    ("=!", "!=", Applicability::Unsafe),
    ("=+", "+=", Applicability::Unsafe),
    ("+ =", "+=", Applicability::Safe),
    ("- =", "-=", Applicability::Safe),
    ("**", "^", Applicability::Safe),
    (":=", "=", Applicability::Safe),
    ("->", ".", Applicability::Unsafe),
    ("::", ".", Applicability::Unsafe),
    ("..", "+", Applicability::Unsafe),
    ("is not ", "!= ", Applicability::Unsafe),
    ("is ", "== ", Applicability::Unsafe),
    ("instanceof ", "isa ", Applicability::Safe),
    ("mod ", "% ", Applicability::Safe),
];

pub(super) fn diagnose_foreign_operator(line: &FailedLine) -> Option<Repair> {
    [line.previous_index(), line.error_index]
        .into_iter()
        .filter(|&index| index > 0 && line.kind(index - 1).ends_value())
        .find_map(|index| {
            let start = line.span(index).start;
            let &(code, replacement, applicability) =
                SPELLINGS.iter().find(|(code, ..)| line.source[start as usize..].starts_with(code))?;
            let span = Span::new(start, start + code.len() as u32);
            let is_in_map = line.open_brackets.last().is_some_and(|&open| line.kind(open) == OpenBrace);
            let is_in_index = line.open_brackets.last().is_some_and(|&open| line.kind(open) == OpenBracket);
            let is_comparing = line.is_in_condition() || line.is_in_loop_header();
            let replacement = match code {
                "=>" if is_in_map => ":",
                "=>" | "=<" | "=!" if !is_comparing => return None,
                "::" if is_in_index => return None,
                _ => replacement,
            };
            let is_ambiguous = match code {
                "**" => {
                    // `**` is right-associative and `^` is not. Without a constant base or exponent, `*` may be typed twice.
                    let is_chain = line.kinds.contains(&Caret)
                        || line.kinds.windows(2).filter(|pair| **pair == [Star, Star]).count() > 1;
                    is_chain
                        || !matches!(
                            (line.kind(index - 1), line.kind(index + 2)),
                            (Number, _) | (Name | CloseParen | CloseBracket, Number)
                        )
                }
                // Inside an expression, `:=` assigns and has a value.
                ":=" => is_comparing || !line.open_brackets.is_empty(),
                "= =" => !is_comparing,
                _ => false,
            };
            let applicability = if is_ambiguous { Applicability::Unsafe } else { applicability };
            let message = format!("GreyScript writes `{}`, not `{}`", replacement.trim(), code.trim());
            let error = SyntaxError::new(SyntaxErrorKind::ForeignOperator, span, message)
                .with_assumptions(line.assume_undefined(index));
            Repair::from_tentative_fix(error.with_fix(
                applicability,
                format!("Replace with `{}`", replacement.trim()),
                [Edit::replace(span, replacement)],
            ))
        })
}

/// `i++`, `++i`, `i--` and `--i`.
pub(super) fn diagnose_increment(line: &FailedLine) -> Option<Repair> {
    let is_sign = |index: usize| {
        matches!(line.text(index), "+" | "-")
            && line.text(index) == line.text(index + 1)
            && line.touches_previous(index + 1)
    };
    let sign = (line.error_index.saturating_sub(2)..=line.error_index).find(|&index| is_sign(index)).or_else(|| {
        // `i--` continues on the next line, and the error is there.
        (line.start..line.error_index).find(|&index| is_sign(index) && line.follows_line_break(index + 2))
    })?;
    let (span, op) = (line.span_between(sign, sign + 2), line.text(sign));
    let is_prefix = sign == line.start || !line.kind(sign - 1).ends_value();
    let end = line
        .find(sign + 2, |index| line.follows_line_break(index) || line.kind(index) == Else)
        .filter(|&end| is_prefix || end == sign + 2);
    let target = if is_prefix { sign + 2..end.unwrap_or(0) } else { line.start..sign };
    let is_target =
        |index: usize| matches!(line.kind(index), Name | Dot | OpenBracket | CloseBracket | Number | String);
    let is_statement = end.is_some()
        && !target.is_empty()
        && target.clone().all(is_target)
        && (!is_prefix || sign == line.start)
        && line.open_brackets.is_empty();
    if !is_statement {
        let message = format!("GreyScript has no `{op}{op}`; change the variable in a statement of its own");
        let joins = !is_prefix && line.kind(sign + 2).is_atom() && !line.follows_line_break(sign + 2);
        let message = if joins { format!("`{op}` is doubled") } else { message };
        return Repair::from_edits(
            SyntaxError::new(SyntaxErrorKind::Increment, span, message),
            [Edit::replace(span, if joins { op } else { "" })],
        );
    }
    let name = line.text_between(target.start, target.end);
    let assignment = format!(" = {name} {op} 1");
    let edits = match is_prefix {
        true => vec![
            Edit::delete(Span::new(span.start, line.span(sign + 2).start)),
            Edit::insert(line.span(target.end - 1).end, assignment),
        ],
        false => vec![Edit::replace(line.gap_before(sign).to(span), assignment)],
    };
    let error = SyntaxError::new(
        SyntaxErrorKind::Increment,
        span,
        format!("GreyScript has no `{op}{op}`; write `{0} = {0} {op} 1`", text::truncate_code(name)),
    );
    let error = error.with_assumptions([Assumption::PureTarget(line.span_between(target.start, target.end))]);
    Repair::from_fix(error.with_fix(Applicability::Safe, "Write out the assignment", edits))
}

/// `a if c else b` and `c ? a : b`.
pub(super) fn diagnose_conditional_expression(line: &FailedLine) -> Option<Repair> {
    let is_python =
        line.error_token() == If && line.error_index > line.start && line.kind(line.previous_index()).ends_value();
    let second = line.find(line.error_index + 1, |index| line.kind(index) == if is_python { Else } else { Colon });
    let second = second.filter(|_| {
        (is_python || line.text(line.error_index) == "?")
            && !(is_python && line.kinds[line.error_index..].contains(&Then))
    })?;
    let message = match is_python {
        true => "GreyScript has no conditional expression; use an `if` statement",
        false => "only greybel-rs accepts the conditional expression `a ? b : c`; use an `if` statement",
    };
    let error =
        line.error(SyntaxErrorKind::ConditionalExpression, line.error_index, message).with_greybel_rs(!is_python);
    let value = if line.kind(0) == Return {
        1
    } else {
        line.find(0, |index| line.kind(index) == Assign).map_or(usize::MAX, |assign| assign + 1)
    };
    let is_nested = (line.error_index + 1..line.end()).any(|index| {
        matches!(line.kind(index), If | Assign) || line.text(index) == "?" || line.follows_line_break(index)
    });
    let is_whole = line.start == 0
        && line.open_brackets.is_empty()
        && value < line.error_index
        && line.error_index + 1 < second
        && second + 1 < line.end()
        && !is_nested;
    let Some(indentation) = text::find_indentation(line.source, line.span(0).start).filter(|_| is_whole) else {
        return Repair::without_edits(error);
    };
    let (first, middle, last) = (
        line.text_between(value, line.error_index),
        line.text_between(line.error_index + 1, second),
        line.text_between(second + 1, line.end()),
    );
    let (condition, yes) = if is_python { (middle, first) } else { (first, middle) };
    let (head, indentation) = (line.text_between(0, value), &line.source[indentation.range()]);
    let outer = format!("{}{indentation}", text::detect_line_ending(line.source));
    let inner = format!("{outer}{}", text::detect_indent_unit(line.source));
    let block = format!("if {condition} then{inner}{head} {yes}{outer}else{inner}{head} {last}{outer}end if");
    let error = error.with_fix(
        Applicability::Safe,
        "Use an `if` statement",
        [Edit::replace(line.span_between(0, line.end()), block)],
    );
    Repair::from_edits(error, [Edit::replace(line.span_between(value, line.end()), "_")])
}

/// `a in b`, `a not in b`, `a not isa b` and `a xor b`.
pub(super) fn diagnose_membership(line: &FailedLine) -> Option<Repair> {
    (line.error_index > line.start && line.kind(line.previous_index()).ends_value() && line.kind(line.start) != For)
        .then_some(())?;
    let is_negated = line.error_token() == Not;
    let message = match line.kind(line.error_index + usize::from(is_negated)) {
        In => "`in` belongs to `for` alone; test with `list.indexOf(item) != null` or `map.hasIndex(key)`",
        Isa if is_negated => "`not` comes first: write `not value isa type`",
        _ if line.name_text(line.error_index) == "xor" => "GreyScript has no `xor`; use `!=` or `bitXor`",
        _ => return None,
    };
    let span = line.span_between(line.error_index, line.error_index + 1 + usize::from(is_negated));
    Repair::from_edits(
        SyntaxError::new(SyntaxErrorKind::ForeignOperator, span, message),
        [Edit::replace(span, " and _ and ")],
    )
}

/// A string beside another value, where no comma fits.
pub(super) fn diagnose_missing_concatenation(line: &FailedLine) -> Option<Repair> {
    let previous = line.previous_index();
    let has_string = line.kind(previous) == String || line.error_token() == String;
    let is_value = line.kinds[..previous].iter().any(|kind| matches!(kind, Assign | Return));
    let is_in_print =
        line.open_brackets.last().is_some_and(|&open| open > 0 && matches!(line.name_text(open - 1), "print" | "exit"));
    (has_string && line.kind(previous).ends_value() && line.error_token().is_atom()).then_some(())?;
    (is_value && line.open_brackets.is_empty() || is_in_print).then_some(())?;
    let [left, right] = [previous, line.error_index].map(|index| text::truncate_code(line.text(index)));
    let message = format!("a `+` is missing between `{left}` and `{right}`");
    let error = line.error(SyntaxErrorKind::InvalidSyntax, line.error_index, message);
    let edit = Edit::replace(line.gap_before(line.error_index), " + ");
    Repair::from_tentative_fix(error.with_fix(Applicability::Unsafe, "Join them with `+`", [edit]))
}
