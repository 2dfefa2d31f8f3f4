//! Parses lines with several unseparated statements as the game's compiler does.
//!
//! A one-line `if` that compiles gets an implicit end. Any other such line is marked `StatementForm::MissingSeparator`
//! for block recovery.

use ghlint_lexer::is_name_character;

use crate::builder::{BlockKind, FlatStatement, FlatStatementKind, Separator, StatementForm, split_into_lines};
use crate::recovery::report_consumed_keyword;
use crate::source::Applicability;
use crate::syntax::{MAX_NESTING, StmtKind, SyntaxError, SyntaxErrorKind, TooDeep, Tree};

struct OneLineIfParser<'a> {
    source: &'a str,
    input: &'a [FlatStatement],
    next: usize,
    statements: Vec<FlatStatement>,
    errors: Vec<SyntaxError>,
    warnings: Vec<SyntaxError>,
    /// How many statement terminators the `if`s of this line have consumed.
    consumed_terminator_count: usize,
}

enum Rejection {
    MissingSeparator,
    TooDeep,
}

pub(crate) fn parse_one_line_ifs(
    tree: &mut Tree,
    input: &[FlatStatement],
    source: &str,
) -> Result<Vec<FlatStatement>, TooDeep> {
    let mut parser = OneLineIfParser {
        source,
        input,
        next: 0,
        statements: Vec::with_capacity(input.len()),
        errors: Vec::new(),
        warnings: Vec::new(),
        consumed_terminator_count: 0,
    };
    while let Some(separated_count) =
        input[parser.next..].iter().skip(1).position(|statement| statement.separator == Separator::Absent)
    {
        parser.statements.extend_from_slice(&input[parser.next..][..separated_count]);
        parser.next += separated_count;
        parser.parse_line()?;
    }
    parser.statements.extend_from_slice(&input[parser.next..]);

    tree.errors.extend(parser.errors);
    tree.warnings.extend(parser.warnings);
    Ok(parser.statements)
}

impl OneLineIfParser<'_> {
    /// The next statement, if no separator precedes it.
    fn peek_unseparated(&self) -> Option<FlatStatement> {
        self.input.get(self.next).filter(|statement| statement.separator == Separator::Absent).copied()
    }

    fn advance(&mut self) -> FlatStatement {
        self.next += 1;
        *self.statements.push_mut(self.input[self.next - 1])
    }

    fn parse_line(&mut self) -> Result<(), TooDeep> {
        let (start, statement_count, error_count, warning_count) =
            (self.next, self.statements.len(), self.errors.len(), self.warnings.len());
        let first = self.advance();
        let Some(second) = self.peek_unseparated() else { return Ok(()) };
        if first.kind == FlatStatementKind::End(Some(BlockKind::Function)) {
            self.report_missing_separator(
                second,
                "`end function` does not end its line, so this runs as a statement of its own",
            );
            return Ok(());
        }
        self.consumed_terminator_count = 0;
        match if matches!(first.kind, FlatStatementKind::If(_)) {
            self.parse_if_body(1)
        } else {
            Err(Rejection::MissingSeparator)
        } {
            Ok(()) => {}
            Err(Rejection::TooDeep) => return Err(TooDeep(first.span)),
            Err(Rejection::MissingSeparator) => {
                self.next = start;
                self.statements.truncate(statement_count);
                self.errors.truncate(error_count);
                self.warnings.truncate(warning_count);
                self.advance();
                while self.peek_unseparated().is_some() {
                    self.set_form(self.statements.len() - 1, StatementForm::MissingSeparator);
                    self.advance();
                }
            }
        }
        Ok(())
    }

    fn set_form(&mut self, index: usize, form: StatementForm) {
        self.statements[index].form = form;
    }

    /// Parses the branches of the `if` whose header was just consumed. `depth` counts the enclosing one-line `if`s,
    /// from 1.
    fn parse_if_body(&mut self, depth: u32) -> Result<(), Rejection> {
        if depth > MAX_NESTING {
            return Err(Rejection::TooDeep);
        }
        let header = self.statements.len() - 1;
        self.set_form(header, StatementForm::OneLine);
        if let Some(end) = self
            .peek_unseparated()
            .filter(|statement| depth == 1 && statement.kind == FlatStatementKind::End(Some(BlockKind::If)))
        {
            self.close_if();
            self.report_missing_separator(
                end,
                "this `end if` is the body of the one-line `if`, and closes the block around it",
            );
            return Ok(());
        }
        if self.peek_unseparated().is_some_and(|statement| statement.kind == FlatStatementKind::Else) {
            let clause = self.advance();
            if self.peek_unseparated().is_none() {
                self.report_missing_separator(
                    clause,
                    "this `else` is the body of the one-line `if`, which ends here and does nothing",
                );
            }
            return self.consume_terminator(header, clause);
        }
        let body = self.parse_branch(depth)?;
        let adjacent = self
            .input
            .get(self.next)
            .filter(|_| self.consumed_terminator_count > 0 && self.count_unused_terminators() == 0);
        if self
            .peek_unseparated()
            .or(adjacent.copied().filter(|_| {
                self.input.get(self.next + 1).is_some_and(|statement| statement.separator == Separator::Absent)
            }))
            .is_some_and(|statement| statement.kind == FlatStatementKind::Else)
        {
            if body.kind == FlatStatementKind::Simple(StmtKind::Return(None)) && self.peek_unseparated().is_some() {
                return Err(Rejection::MissingSeparator);
            }
            self.advance();
            self.consumed_terminator_count = 0;
            let body = self.parse_branch(depth)?;
            self.close_if();
            return match self.peek_unseparated().filter(|_| depth == 1) {
                Some(next) if next.kind == FlatStatementKind::Else && self.ends_line_after(body) => {
                    self.report_missing_separator(
                        next,
                        "the one-line `if` has already ended, so this belongs to the block around it",
                    );
                    Ok(())
                }
                Some(next) if !is_self_terminating(body) || next.is_clause() => Err(Rejection::MissingSeparator),
                Some(next) if next.is_end() => {
                    self.report_missing_separator(
                        next,
                        "the one-line `if` has already ended, so this closes the block around it",
                    );
                    Ok(())
                }
                Some(next) => {
                    self.report_missing_separator(next, "the one-line `if` has already ended, so this always runs");
                    Ok(())
                }
                None if self.peek_unseparated().is_some_and(|next| next.kind != FlatStatementKind::Else)
                    && !is_self_terminating(body) =>
                {
                    Err(Rejection::MissingSeparator)
                }
                None => Ok(()),
            };
        }
        self.consume_terminator(header, body)
    }

    /// Whether the next statement is the last of its line, and `body` is no `return` that would parse it as its value.
    fn ends_line_after(&self, body: FlatStatement) -> bool {
        body.kind != FlatStatementKind::Simple(StmtKind::Return(None))
            && self.input.get(self.next + 1).is_none_or(|statement| statement.separator != Separator::Absent)
    }

    /// Consumes the single statement of a branch, and returns its last flat statement.
    fn parse_branch(&mut self, depth: u32) -> Result<FlatStatement, Rejection> {
        match self.peek_unseparated().ok_or(Rejection::MissingSeparator)? {
            FlatStatement { kind: FlatStatementKind::If(_), .. } => {
                self.advance();
                self.parse_if_body(depth + 1)?;
                Ok(self.input[self.next - 1])
            }
            FlatStatement { kind: FlatStatementKind::Simple(_), function: None, .. } => Ok(self.advance()),
            _ => Err(Rejection::MissingSeparator),
        }
    }

    /// An `if` without `else` consumes the next token. The compiler accepts a statement terminator or any keyword
    /// there.
    fn consume_terminator(&mut self, header: usize, body: FlatStatement) -> Result<(), Rejection> {
        if let Some(next) = self.peek_unseparated() {
            let is_keyword = next.is_end() || is_jump(next);
            if !is_keyword || !is_self_terminating(body) || next.kind == FlatStatementKind::End(None) {
                return Err(Rejection::MissingSeparator);
            }
            self.consume_keyword(next);
            if self.peek_unseparated().is_some_and(|next| next.is_clause()) {
                return Err(Rejection::MissingSeparator);
            }
            return Ok(());
        }
        let next = self
            .input
            .get(self.next)
            .filter(|_| self.consumed_terminator_count > 0 && self.count_unused_terminators() == 0);
        self.consumed_terminator_count += 1;
        let is_own_end = |next: &FlatStatement| {
            next.kind == FlatStatementKind::End(Some(BlockKind::If))
                && self.input.get(self.next + 1).is_some_and(FlatStatement::is_end)
                && self.source[next.indentation(self.source).range()]
                    == self.source[self.statements[header].indentation(self.source).range()]
                && !next.indentation(self.source).range().is_empty()
        };
        match next.copied() {
            Some(next) if is_jump(next) || is_own_end(&next) => self.consume_keyword(next),
            Some(next)
                if self.errors.last().is_none_or(|error| error.span.end != self.input[self.next - 1].span.end) =>
            {
                self.close_if();
                let span = self.statements[header].span.to(self.input[self.next - 1].span);
                let message = "each of these one-line `if`s consumes a token, so the outer one consumes the first token of the next line";
                let edits = split_into_lines(&self.statements, self.source, header..self.statements.len());
                let error = SyntaxError::new(SyntaxErrorKind::BrokenOneLineIf, span, message)
                    .with_related(next.span, "the first token of this line is consumed");
                self.errors.push(error.with_fix(Applicability::Safe, "Turn them into blocks", edits));
            }
            _ => self.close_if(),
        }
        Ok(())
    }

    /// The count of line breaks and `;` before the next statement that no `if` has consumed.
    fn count_unused_terminators(&self) -> usize {
        let Some(next) = self.input.get(self.next) else { return usize::MAX };
        let gap =
            &self.source[self.input[self.next - 1].span.end.min(next.span.start) as usize..next.span.start as usize];
        let code = gap.split('\n').map(|line| line.split("//").next().unwrap_or_default().trim_end_matches('\r'));
        let ends = code.map(|line| 1 + line.matches([';', '\r']).count()).sum::<usize>() - 1;
        ends.saturating_sub(self.consumed_terminator_count)
    }

    fn consume_keyword(&mut self, keyword: FlatStatement) {
        if keyword.kind == FlatStatementKind::End(Some(BlockKind::If)) {
            self.advance();
            return self.set_form(self.statements.len() - 1, StatementForm::OneLine);
        }
        self.close_if();
        let code = &self.source[keyword.span.range()];
        let word = if keyword.is_end() {
            code
        } else {
            code.split(|character: char| !character.is_ascii_alphabetic()).next().unwrap_or(code)
        };
        let value = code[word.len()..].trim_start();
        match value.split(|character| !is_name_character(character)).next() {
            Some(first @ ("null" | "new")) => {
                let message =
                    format!("the one-line `if` consumes this `return`, and no statement starts with `{first}`");
                self.errors.push(SyntaxError::new(SyntaxErrorKind::BrokenOneLineIf, keyword.span, message));
            }
            _ => self.warnings.push(report_consumed_keyword(keyword.span, word)),
        }
        self.next += 1;
        if let FlatStatementKind::Simple(StmtKind::Return(Some(value))) = keyword.kind {
            self.statements.push(FlatStatement { kind: FlatStatementKind::Simple(StmtKind::Expr(value)), ..keyword });
        }
    }

    fn close_if(&mut self) {
        if let Some(last) = self.statements.last() {
            self.statements.push(last.build_implicit_end(BlockKind::If, StatementForm::OneLine));
        }
    }

    fn report_missing_separator(&mut self, statement: FlatStatement, message: &str) {
        self.warnings.push(SyntaxError::new(SyntaxErrorKind::RunOnStatement, statement.span, message));
    }
}

fn is_jump(statement: FlatStatement) -> bool {
    matches!(statement.kind, FlatStatementKind::Simple(StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue))
}

/// False for a call or a bare `return`, which would parse the following tokens as an argument.
fn is_self_terminating(statement: FlatStatement) -> bool {
    !matches!(
        statement.kind,
        FlatStatementKind::Simple(StmtKind::Expr(_) | StmtKind::Return(None) | StmtKind::Import(_))
    )
}
