//! Builds the edits that put flat statements on separate lines and insert their implicit ends.

use std::ops::Range;

use ghlint_lexer::Span;

use super::flat_statement::{FlatStatement, FlatStatementKind, Separator, StatementForm};
use crate::source::text::INLINE_WHITESPACE;
use crate::source::{Edit, text};

/// If a line has more statements than this before or after the range that is split, they are left unchanged.
pub(crate) const MAX_ADJACENT_STATEMENTS: usize = 24;

/// The end of the line if only a comment follows `offset`, and otherwise `offset`.
pub(crate) fn skip_trailing_comment(source: &str, offset: u32) -> u32 {
    let rest = source[offset as usize..].trim_start_matches([' ', '\t', ';']);
    let ends_line = rest.is_empty() || rest.starts_with(['\n', '\r']) || rest.starts_with("//");
    if ends_line { text::find_line_end(source, offset) } else { offset }
}

/// The edits that put each statement of `range` on its own line.
pub(crate) fn split_into_lines(statements: &[FlatStatement], source: &str, range: Range<usize>) -> Vec<Edit> {
    let affected = extend_to_lines(statements, &range);
    let (indent_unit, line_ending) = (text::detect_indent_unit(source), text::detect_line_ending(source));
    let mut edits: Vec<Edit> = Vec::new();
    // The indentation of each open block. `indentation` is that of the next statement.
    let mut open_indentations: Vec<String> = Vec::new();
    let mut indentation = source[statements[affected.start].indentation(source).range()].to_owned();
    let mut emitted_end = statements[affected.start].span.start;
    // The nesting depth inside a one-line `if` that stays on one line.
    let mut preserved_depth = 0;
    for (index, statement) in affected.clone().zip(&statements[affected.clone()]) {
        let is_preserved = preserved_depth > 0;
        let is_unrelated =
            !range.contains(&index) || index > range.start && statement.separator == Separator::LineBreak;
        if is_preserved || is_unrelated && statement.form == StatementForm::OneLine {
            preserved_depth += statement.depth_change();
        }
        if is_preserved || (!statement.is_explicit() && !range.contains(&index)) {
            emitted_end = statement.span.end.max(emitted_end);
            continue;
        }
        if index > affected.start && (statement.is_end() || statement.is_clause()) {
            let outer = || indentation.strip_suffix(indent_unit).unwrap_or(&indentation).to_owned();
            indentation = open_indentations.pop().unwrap_or_else(outer);
        }
        let line_break = format!("{line_ending}{indentation}");
        match statement.kind {
            FlatStatementKind::End(Some(block)) if !statement.is_explicit() => {
                emitted_end = skip_trailing_comment(source, emitted_end);
                edits.push(Edit::insert(emitted_end, line_break + block.end_keyword()));
            }
            _ if statement.separator == Separator::LineBreak
                && (index == affected.start || !range.contains(&index)) =>
            {
                indentation = source[statement.indentation(source).range()].to_owned();
            }
            _ if statement.separator == Separator::LineBreak => {
                let current_indentation = statement.indentation(source);
                let starts_line = current_indentation.end == statement.span.start;
                if starts_line && source[current_indentation.range()] != indentation {
                    edits.push(Edit::replace(current_indentation, &indentation));
                }
            }
            _ if index > affected.start => {
                let gap = &source[Span::new(emitted_end.min(statement.span.start), statement.span.start).range()];
                let comment = gap.trim_end_matches([' ', '\t', ';']).len();
                let start = if gap.trim_start_matches(INLINE_WHITESPACE).is_empty() { 0 } else { comment };
                edits.push(Edit::replace(
                    Span::new(statement.span.start - (gap.len() - start) as u32, statement.span.start),
                    line_break,
                ));
            }
            _ => {}
        }
        if let FlatStatementKind::End(Some(block)) = statement.kind
            && statement.separator == Separator::Absent
            && range.contains(&index)
            && &source[statement.span.range()] == "end"
        {
            edits.push(Edit::replace(statement.span, block.end_keyword()));
        }
        emitted_end = statement.span.end.max(emitted_end);
        if preserved_depth == 0 && (statement.opened_block().is_some() || statement.is_clause()) {
            open_indentations.push(indentation.clone());
            indentation.push_str(indent_unit);
        }
    }
    edits
}

/// Extends `range` to whole lines, so that a `;` chain is split as a whole.
fn extend_to_lines(statements: &[FlatStatement], range: &Range<usize>) -> Range<usize> {
    let starts_line = |statement: &FlatStatement| statement.separator == Separator::LineBreak;
    let before = statements[..=range.start].iter().rev().take(MAX_ADJACENT_STATEMENTS).position(starts_line);
    let rest = &statements[range.end..];
    let after = rest
        .iter()
        .take(MAX_ADJACENT_STATEMENTS)
        .position(starts_line)
        .or((rest.len() < MAX_ADJACENT_STATEMENTS).then_some(rest.len()));
    before.zip(after).map_or(range.clone(), |(before, after)| range.start - before..range.end + after)
}
