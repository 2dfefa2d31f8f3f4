//! Applies diagnosers to one line until it parses.

use std::ops::Range;

use ghlint_lexer::{TokenKind, Tokens};

use super::diagnosers::DIAGNOSERS;
use super::early_if_end::find_early_end;
use super::edited_tokens::EditedTokens;
use super::failed_line::FailedLine;
use super::repair::Repair;
use super::unparsed::{collapse_unsupported_block, push_unparsed_line};
use crate::builder::TreeBuilder;
use crate::grammar::{get_depth_change, parse_line};
use crate::syntax::{SyntaxError, SyntaxErrorKind};

const MAX_REPAIRS_PER_LINE: usize = 32;

/// Bytes that may be parsed again for each byte of the file, so that no file takes quadratic time.
const REPARSE_BUDGET_FACTOR: usize = 24;

/// The bytes that the budget is charged for each token that is parsed again.
const ESTIMATED_TOKEN_LENGTH: usize = 4;

pub(super) struct ErrorRecovery<'a> {
    source: &'a str,
    tokens: &'a Tokens,
    remaining_budget: usize,
    /// The count of brackets that earlier lines with errors left open. The lines that close them get no further error.
    unclosed_bracket_count: i32,
}

impl<'a> ErrorRecovery<'a> {
    pub fn new(source: &'a str, tokens: &'a Tokens) -> Self {
        Self {
            source,
            tokens,
            remaining_budget: REPARSE_BUDGET_FACTOR * source.len() + (1 << 20),
            unclosed_bracket_count: 0,
        }
    }

    /// Appends the statements and errors of the tokens in `line`, and returns the index of the next line's first token.
    pub fn recover_line(&mut self, builder: &mut TreeBuilder, line: Range<usize>) -> usize {
        if let Some(resume) = self.recover_early_if_end(builder, line.clone()) {
            return resume;
        }
        let mut line_tokens = EditedTokens::new(self.tokens, line);
        let is_parsed = !self.continues_unparsed_line(&line_tokens) && self.repair_line(builder, &mut line_tokens);
        if !is_parsed {
            self.unclosed_bracket_count = 0.max(
                self.unclosed_bracket_count + line_tokens.kinds.iter().map(|&kind| get_depth_change(kind)).sum::<i32>(),
            );
            push_unparsed_line(builder, self.source, &line_tokens, self.tokens);
        }
        builder.tree.recovered_ranges.push(line_tokens.extent());
        collapse_unsupported_block(builder, self.source, &line_tokens);
        line_tokens.next_token(self.tokens)
    }

    /// Appends a one-line `if` that ends before `line` does, and returns the index of the token after it.
    fn recover_early_if_end(&mut self, builder: &mut TreeBuilder, line: Range<usize>) -> Option<usize> {
        (self.tokens.kinds[line.start] == TokenKind::If).then_some(())?;
        self.remaining_budget = self.remaining_budget.checked_sub(ESTIMATED_TOKEN_LENGTH * line.len())?;
        let whole = EditedTokens::new(self.tokens, line.clone());
        let error_index = self.parse_tokens(builder, &whole)?;
        let early_end = find_early_end(&FailedLine::new(self.source, &whole, error_index, self.tokens))?;
        let checkpoint = builder.begin_line();
        let rest = EditedTokens::new(self.tokens, line.start + early_end.resume..line.end);
        let has_parsed = self.parse_tokens(builder, &rest).is_none();
        let is_statement = builder.statements.len() <= builder.line_start + 1 || rest.kinds[0] == TokenKind::If;
        builder.rewind(checkpoint);
        let mut head = EditedTokens::new(self.tokens, line.start..line.start + early_end.end + 1);
        head.kinds[early_end.end] = TokenKind::Eol;
        (has_parsed && is_statement && self.parse_tokens(builder, &head).is_none()).then_some(())?;
        builder.tree.warnings.push(early_end.warning);
        Some(line.start + early_end.resume)
    }

    fn continues_unparsed_line(&self, line_tokens: &EditedTokens) -> bool {
        let closes = line_tokens.kinds.iter().map(|&kind| get_depth_change(kind)).sum::<i32>() < 0;
        self.unclosed_bracket_count > 0
            && (closes || line_tokens.kinds.starts_with(&[TokenKind::EndFunction, TokenKind::Comma]))
    }

    /// Edits `line_tokens` until they parse. Returns true if they do, in which case their statements were appended.
    fn repair_line(&mut self, builder: &mut TreeBuilder, line_tokens: &mut EditedTokens) -> bool {
        let mut errors = Vec::new();
        // If the line never parses: how many of `errors` to keep, and the error that replaces the tentative ones.
        let mut fallback: Option<(usize, SyntaxError)> = None;
        let mut failure = self.parse_tokens(builder, line_tokens);
        let mut iterations = 0..MAX_REPAIRS_PER_LINE;
        while let Some(error_index) = failure {
            let line = FailedLine::new(self.source, line_tokens, error_index, self.tokens);
            let found = iterations.next().and_then(|_| self.find_repair(builder, line_tokens, &line));
            let Some((mut repair, repaired)) = found else {
                let (kept, error) = fallback.unwrap_or_else(|| (errors.len(), line.report_unexpected_token()));
                errors.truncate(kept);
                // A specific error explains the rest of its line.
                builder.tree.errors.extend(if errors.is_empty() { vec![error] } else { errors });
                return false;
            };
            if repair.is_tentative && fallback.is_none() {
                fallback = Some((errors.len(), line.report_unexpected_token()));
            }
            if repaired.is_some()
                && repair.error.as_ref().is_some_and(|error| error.kind == SyntaxErrorKind::FunctionInBrackets)
            {
                self.unclosed_bracket_count += line.open_brackets.len() as i32;
            }
            if let Some(error) = &mut repair.error {
                if line.may_end_in_floor_division() {
                    error.mark_fix_unsafe();
                }
                // This error was found in the line as the previous repair left it.
                error
                    .assumptions
                    .extend(errors.last().into_iter().flat_map(|previous: &SyntaxError| &previous.assumptions));
            }
            errors.extend(repair.error);
            let Some((next, next_failure)) = repaired else { break };
            (*line_tokens, failure) = (next, next_failure);
        }
        // An edit can shorten the line's recovered range, so `UncertainLines` may not cover all of these.
        if !errors.iter().all(SyntaxError::has_safe_fix) {
            errors.iter_mut().for_each(SyntaxError::mark_fix_unsafe);
        }
        builder.tree.errors.extend(errors);
        failure.is_none()
    }

    /// The first repair that applies to `line`, with the edited tokens and the index of their next error.
    #[expect(clippy::type_complexity)]
    fn find_repair(
        &mut self,
        builder: &mut TreeBuilder,
        line_tokens: &EditedTokens,
        line: &FailedLine,
    ) -> Option<(Repair, Option<(EditedTokens, Option<usize>)>)> {
        DIAGNOSERS.iter().find_map(|diagnose| {
            self.remaining_budget = self.remaining_budget.checked_sub(line_tokens.kinds.len() / 8)?;
            let repair = diagnose(line)?;
            let repaired = line_tokens.apply_edits(self.source, self.tokens, &repair.edits).map(|repaired| {
                self.remaining_budget =
                    self.remaining_budget.saturating_sub(ESTIMATED_TOKEN_LENGTH * repaired.window_token_count());
                let failure = self.parse_tokens(builder, &repaired);
                (repaired, failure)
            });
            let advances = |(repaired, failure): &(EditedTokens, Option<usize>)| {
                failure
                    .is_none_or(|error_index| repaired.spans[error_index].start > line.span(line.error_index + 1).start)
            };
            (!repair.is_tentative || repaired.as_ref().is_some_and(advances)).then_some((repair, repaired))
        })
    }

    /// Appends the statements of `line_tokens`, or returns the index of the first unexpected token.
    fn parse_tokens(&self, builder: &mut TreeBuilder, line_tokens: &EditedTokens) -> Option<usize> {
        parse_line(builder, self.source, &line_tokens.kinds, &line_tokens.spans).err()
    }
}
