//! Reports lines with unseparated statements, and inserts the ends that their blocks lack.

use std::collections::VecDeque;

use ghlint_lexer::Span;

use super::line_splitter::LineSplitter;
use super::one_line_if::{find_preceding_one_line_if, report_else_after_one_line_if};
use crate::builder::{FlatStatement, FlatStatementKind, Separator, StatementForm, split_into_lines};
use crate::source::{Applicability, text};
use crate::syntax::{StmtKind, SyntaxError, SyntaxErrorKind, TooDeep, Tree};

/// Reports each line of `input` that lacks a separator, and returns `input` with the ends that those lines lack.
pub(super) fn split_unseparated_lines(
    tree: &mut Tree,
    input: Vec<FlatStatement>,
    source: &str,
) -> Result<Vec<FlatStatement>, TooDeep> {
    let input = VecDeque::from(input);
    let mut statements = Vec::with_capacity(input.len());
    let mut lines = Vec::new();
    let mut splitter = LineSplitter { source, input: &input, next: 0, statements: &mut statements, is_certain: true };
    while let Some(&statement) = input.get(splitter.next) {
        if statement.form != StatementForm::MissingSeparator {
            splitter.advance();
            continue;
        }
        let first = splitter.next;
        let continued =
            statement.is_clause().then(|| find_preceding_one_line_if(splitter.statements, source, statement)).flatten();
        let start = continued.unwrap_or(splitter.statements.len());
        splitter.is_certain = true;
        match continued {
            Some(header) => splitter.continue_one_line_if(header)?,
            None => splitter.split_line(0)?,
        }
        lines.push((start..splitter.statements.len(), first, continued.is_some(), splitter.is_certain));
    }
    let input = Vec::from(input);
    for (range, first, is_continued, is_certain) in lines {
        let length =
            1 + input[first + 1..].iter().take_while(|statement| statement.separator == Separator::Absent).count();
        let line = &input[first..first + length];
        let error =
            if is_continued { report_else_after_one_line_if(line[0]) } else { report_missing_separator(line, source) };
        let edits = split_into_lines(&statements, source, range);
        let title =
            if error.kind == SyntaxErrorKind::BrokenOneLineIf { "Turn it into a block" } else { "Break the line" };
        tree.errors.push(error.with_fix(Applicability::safe_if(is_certain && !is_ambiguous(line)), title, edits));
    }
    Ok(statements)
}

/// Whether `line` has a plausible repair other than a line break between its statements.
fn is_ambiguous(line: &[FlatStatement]) -> bool {
    let has_header = line.iter().any(|statement| statement.is_clause() || statement.opened_block().is_some());
    line.windows(2).any(|pair| match (pair[0].kind, pair[1].kind) {
        // The statement before `else` may be missing.
        (
            FlatStatementKind::If(_) | FlatStatementKind::ElseIf(_),
            FlatStatementKind::Else | FlatStatementKind::ElseIf(_),
        ) => true,
        // The second statement would be unreachable.
        (
            FlatStatementKind::Simple(StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue),
            FlatStatementKind::Simple(_),
        ) => true,
        // An `else` may be missing, or the second statement may belong after the block.
        (FlatStatementKind::Simple(_), FlatStatementKind::Simple(_)) => has_header && pair[0].function.is_none(),
        _ => false,
    })
}

/// The error for a `line` of several unseparated statements.
fn report_missing_separator(line: &[FlatStatement], source: &str) -> SyntaxError {
    let span = line[0].span.to(line[line.len() - 1].span);
    let quote_code = |statement: &FlatStatement| text::truncate_code(&source[statement.span.range()]);
    if !matches!(line[0].kind, FlatStatementKind::If(_)) {
        let second = line.get(1).unwrap_or(&line[0]);
        let is_loop = matches!(line[0].kind, FlatStatementKind::While(_) | FlatStatementKind::For(..));
        let is_one_line_loop = is_loop && line.len() == 2 && matches!(second.kind, FlatStatementKind::Simple(_));
        let message = match line[0].kind {
            _ if is_loop => "a loop has no one-line form; its body starts on the next line".to_owned(),
            FlatStatementKind::Else | FlatStatementKind::ElseIf(_) => {
                "in a block `if`, the statements after `else` or `then` start on the next line".to_owned()
            }
            _ if line[0].function.is_some() => "the body of a function starts on the next line".to_owned(),
            _ => format!("`{}` needs a line of its own, or a `;` before it", quote_code(second)),
        };
        return SyntaxError::new(SyntaxErrorKind::MissingLineBreak, Span::new(second.span.start, span.end), message)
            .with_greybel(is_one_line_loop);
    }
    let reason = line.windows(2).enumerate().find_map(|(index, pair)| match (pair[0].kind, pair[1].kind) {
        (_, FlatStatementKind::ElseIf(_)) => Some("a one-line `if` cannot have `else if`"),
        (FlatStatementKind::Simple(StmtKind::Return(None)), FlatStatementKind::Else) => {
            Some("`return` parses the `else` after it as its value")
        }
        (FlatStatementKind::If(_), FlatStatementKind::Else) => Some("a one-line `if` needs a statement before `else`"),
        (_, FlatStatementKind::Else) if index + 2 == line.len() => {
            Some("the `else` of a one-line `if` needs a statement on its line")
        }
        (_, FlatStatementKind::If(_)) if index + 2 < line.len() => None,
        _ if pair[1].opened_block().is_some() => Some("no block can open in a one-line `if`"),
        (_, FlatStatementKind::End(_)) => Some("a one-line `if` takes no `end if`"),
        _ => None,
    });
    SyntaxError::new(
        SyntaxErrorKind::BrokenOneLineIf,
        span,
        reason.unwrap_or("a one-line `if` contains only one statement"),
    )
}
