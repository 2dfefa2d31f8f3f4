//! Syntax that only greybel-rs accepts. Each use gets one error that names the feature.

use ghlint_lexer::TokenKind::*;

use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::Repair;
use crate::syntax::SyntaxErrorKind;

pub(super) fn diagnose_greybel_rs_syntax(line: &FailedLine) -> Option<Repair> {
    let ahead = &line.source[line.span(line.error_index).start as usize..];
    let (first, previous) = (line.start, line.previous_index());
    let is_in_header = line.open_brackets.last().is_some_and(|&open| open > 0 && line.kind(open - 1) == Function);
    let is_pattern = matches!(line.kind(first), OpenBrace | OpenBracket | SpacedBracket)
        && line.find_closing_delimiter(first).is_some_and(|closer| line.kind(closer + 1) == Assign);
    let is_arrow = |index| {
        line.kind(index) == Assign
            && line.kind(index + 1) == Greater
            && line.touches_previous(index + 1)
            && line.kind(index.wrapping_sub(1)) == CloseParen
    };
    let feature = match line.error_token() {
        _ if (line.previous_index().min(line.error_index)..line.end()).take(16).any(is_arrow)
            && !line.is_in_condition() =>
        {
            "the short function `(x) => …`"
        }
        _ if ahead.starts_with("#\"") => "the template string `#\"…\"`",
        _ if ahead.starts_with("??") => "the operator `??`",
        _ if ahead.starts_with("?.") => "the operator `?.`",
        _ if ahead.starts_with("...") && !line.open_brackets.is_empty() => "the spread `...`",
        _ if is_pattern && line.name_text(0) != "import" => "destructuring",
        Comma | OpenBrace | SpacedBracket if line.kind(first) == For && line.error_index <= first + 2 => {
            "a loop with several names; loop over `list.indexes`, or read `.key` and `.value` of a map's entries"
        }
        Colon
            if is_in_header
                || (line.error_index == first + 1
                    && line.kind(first) == Name
                    && line.kind(line.error_index + 1) == Name
                    && line.kinds.contains(&Assign)) =>
        {
            "a type annotation"
        }
        Colon
            if line.kinds[..line.error_index].contains(&Function)
                && !line.follows_line_break(line.error_index + 1)
                && line.open_brackets.is_empty() =>
        {
            "a type annotation"
        }
        Less if line.kind(previous) == Function => "a type parameter",
        Name if line.name_text(line.error_index) == "as" && line.kind(previous).ends_value() => "the cast `as`",
        Assign if line.name_text(first) == "type" && line.error_index == first + 2 => "a type alias",
        Comma | CloseBrace
            if line.kind(previous) == Name
                && line.open_brackets.last() == Some(&previous.wrapping_sub(1))
                && line.kind(previous - 1) == OpenBrace
                && !line.follows_line_break(previous)
                && line.name_text(first) != "import" =>
        {
            "the shorthand `{name}`"
        }
        _ => return None,
    };
    Repair::without_edits(line.error(
        SyntaxErrorKind::GreybelRsSyntax,
        line.error_index,
        format!("only greybel-rs accepts {feature}"),
    ))
}
