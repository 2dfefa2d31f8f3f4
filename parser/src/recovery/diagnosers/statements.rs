//! Statements of other languages, and lines that are not code.

use ghlint_lexer::Span;
use ghlint_lexer::TokenKind::*;

use crate::recovery::failed_line::FailedLine;
use crate::recovery::repair::Repair;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{SyntaxError, SyntaxErrorKind};

/// A Markdown fence, a horizontal rule or a merge conflict marker.
pub(super) fn diagnose_non_code_text(line: &FailedLine) -> Option<Repair> {
    let start = line.span(0).start;
    text::find_indentation(line.source, start)?;
    let marker = line.source[start as usize..].chars().next().filter(|marker| "`=-*<>~|+.".contains(*marker))?;
    line.source[start as usize..].strip_prefix(&marker.to_string().repeat(3))?;
    let span = Span::new(start, text::find_line_end(line.source, start));
    let rest = line.source[span.range()].trim_start_matches(marker);
    let has_marker_length = span.range().len() - rest.len() == 7;
    let error = |message| SyntaxError::new(SyntaxErrorKind::StrayText, span, message);
    let error = if has_marker_length
        && (matches!(marker, '<' | '>' | '|') || (marker == '=' && line.source.contains("<<<<<<<")))
    {
        error("this is a marker of a merge conflict that was never resolved")
    } else if marker == '.' {
        error("this is a placeholder for omitted code")
    } else if marker == '`' {
        error("this is a Markdown fence, not code").with_fix(
            Applicability::Safe,
            "Remove it",
            [text::delete_with_line(line.source, span)],
        )
    } else {
        let is_horizontal_rule = rest.trim().is_empty() || rest.trim_end().ends_with(marker);
        error("this is decoration, not code").with_fix(
            Applicability::safe_if(is_horizontal_rule),
            "Make it a comment",
            [Edit::insert(start, "// ")],
        )
    };
    Repair::from_edits(error, [Edit::replace(span, "_")])
}

/// `function name(a)`, `def name(a):`, `f = function name(a)` and `f = func(a)`.
pub(super) fn diagnose_function_declaration(line: &FailedLine) -> Option<Repair> {
    let is_keyword =
        |index: usize| line.kind(index) == Function || matches!(line.name_text(index), "def" | "func" | "fn" | "sub");
    let first = line.start;
    let keyword = first + usize::from(matches!(line.name_text(first), "local" | "async" | "export"));
    if is_keyword(keyword) && line.kind(keyword + 1) == Name {
        let after_name = line.find(keyword + 1, |index| !matches!(line.kind(index), Name | Dot))?;
        let closer = if line.is_paren(after_name) { line.find_closing_delimiter(after_name)? } else { after_name - 1 };
        let name = text::truncate_code(line.text_between(keyword + 1, after_name));
        let mut edits = vec![
            Edit::delete(Span::new(line.span(first).start, line.span(keyword + 1).start)),
            Edit::insert(line.span(after_name - 1).end, " = function"),
        ];
        if matches!(line.kind(closer + 1), Colon | OpenBrace) && line.follows_line_break(closer + 2) {
            edits.push(line.delete(closer + 1));
        }
        let error = SyntaxError::new(
            SyntaxErrorKind::FunctionDeclaration,
            line.span_between(first, after_name),
            format!("a function is a value; write `{name} = function(…)`"),
        );
        // `async` and `export` have a meaning that the assignment loses.
        let applicability = Applicability::safe_if(!matches!(line.name_text(first), "async" | "export"));
        let error = error.with_assumptions((first..=keyword).filter_map(|index| line.assume_undefined(index)));
        return Repair::from_tentative_fix(error.with_fix(applicability, "Assign the function", edits));
    }
    if line.error_index > 0
        && line.kind(line.previous_index()) == Function
        && line.error_token() == Name
        && line.is_paren(line.error_index + 1)
    {
        let error = line.error(
            SyntaxErrorKind::FunctionDeclaration,
            line.error_index,
            "a function takes its name from the assignment, and has none after `function`",
        );
        // Other code may call the function by a name that differs from the assigned one.
        let is_assigned_name = line.name_text(line.error_index.wrapping_sub(3)) == line.name_text(line.error_index);
        return Repair::from_tentative_fix(error.with_fix(
            Applicability::safe_if(is_assigned_name),
            "Remove the name",
            [line.delete(line.error_index)],
        ));
    }
    if line.error_index > 0 && line.kind(line.previous_index()) == Function && line.error_token() == Name {
        let edits =
            [Edit::replace(line.gap_before(line.error_index), "("), Edit::insert(line.span(line.end() - 1).end, ")")];
        let error =
            line.error(SyntaxErrorKind::FunctionDeclaration, line.error_index, "parameters must be in parentheses");
        return Repair::from_tentative_fix(error.with_fix(Applicability::Unsafe, "Add parentheses", edits));
    }
    (line.error_index == first && line.error_token() == Function && line.kind(first + 1) != Assign).then_some(())?;
    Repair::without_edits(line.error(
        SyntaxErrorKind::FunctionDeclaration,
        first,
        "a function needs a name; write `name = function(…)`",
    ))
}

/// `var x = 1` and similar declarations.
pub(super) fn diagnose_declaration(line: &FailedLine) -> Option<Repair> {
    let (first, word) = (line.start, line.name_text(line.start));
    (line.kind(first + 1) == Name && matches!(line.kind(first + 2), Assign | Colon) && line.error_index == first + 2)
        .then_some(())?;
    let span = Span::new(line.span(first).start, line.span(first + 1).start);
    let (message, applicability, replacement) = match word {
        "let" | "const" | "export" => (
            format!("only greybel-rs accepts `{word}`; an assignment creates the variable"),
            Applicability::safe_if(word != "export"),
            "",
        ),
        "var" | "local" | "int" | "float" | "string" | "bool" | "auto" => {
            // `int` and `bool` convert the value, unless it is a constant of that type already.
            let is_constant = line.kind(first + 4) == Eol
                && matches!(line.kind(first + 3), Number | True | False)
                && !line.text(first + 3).contains('.');
            let applicability = Applicability::safe_if(is_constant || !matches!(word, "int" | "bool"));
            (format!("GreyScript has no `{word}`; an assignment creates the variable"), applicability, "")
        }
        "global" => (
            "GreyScript has no `global`; assign to a member of `globals`".to_owned(),
            Applicability::Unsafe,
            "globals.",
        ),
        _ => return None,
    };
    let title = if replacement.is_empty() { format!("Remove `{word}`") } else { "Use `globals.`".to_owned() };
    let error = line
        .error(SyntaxErrorKind::Declaration, first, message)
        .with_assumptions(line.assume_undefined(first))
        .with_greybel_rs(matches!(word, "let" | "const" | "export"));
    Repair::from_fix(error.with_fix(applicability, title, [Edit::replace(span, replacement)]))
}

/// Statements that have no automatic translation to GreyScript.
pub(super) fn diagnose_foreign_statement(line: &FailedLine) -> Option<Repair> {
    let is_outside_brackets = line.open_brackets.is_empty() && !line.is_in_condition();
    let message = match (line.name_text(line.start), line.error_token()) {
        ("try" | "except" | "catch" | "finally", _) => "GreyScript has no exceptions; test what a call returns",
        ("from" | "import" | "require", _) => "a file is imported with `import_code(\"/full/path.src\")`",
        ("class", _) => "GreyScript has no `class`; use a map and `new`",
        ("switch" | "case", _) => "GreyScript has no `switch`; use `if` and `else if`",
        (_, Repeat) => "GreyScript has no `repeat` loop; use `while`",
        (_, Assign) if is_outside_brackets && line.kinds[line.start..line.error_index].contains(&Assign) => {
            "an assignment has no value, so it cannot be chained"
        }
        (_, Assign) if line.open_brackets.last().is_some_and(|&open| line.kind(open) == OpenParen) => {
            "arguments have no names, and an assignment has no value"
        }
        (_, Comma) if is_outside_brackets && line.kinds[line.error_index..].contains(&Assign) => {
            "an assignment has one target"
        }
        (_, If) if line.kind(line.previous_index()) == Assign => {
            "`if` is a statement and has no value; assign in each branch"
        }
        (_, If) if line.is_in_loop_header() => "a loop has no one-line form; its body starts on the next line",
        (_, If) if is_outside_brackets && line.error_index > line.start => {
            "`if` comes first: write `if condition then statement`"
        }
        _ if line.name_text(line.previous_index()) == "lambda" => {
            "GreyScript has no `lambda`; write `function(…)`, a body and `end function`"
        }
        _ if line.error_token() == String
            && line.name_text(line.previous_index()) == "f"
            && line.touches_previous(line.error_index) =>
        {
            "strings have no placeholders; join the parts with `+`"
        }
        _ => return None,
    };
    let error = line.error(SyntaxErrorKind::InvalidSyntax, line.error_index, message);
    // A header that ends in a colon continues on the next line.
    if line.error_token() == Colon && line.follows_line_break(line.error_index + 1) {
        Repair::from_edits(error, [Edit::replace(line.span_between(line.start, line.error_index + 1), "_")])
    } else {
        Repair::without_edits(error)
    }
}
