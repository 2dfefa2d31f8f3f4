//! Line breaks inside brackets, where the game ends the statement.

use ghlint_lexer::Span;

use super::reporter::Reporter;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{ExprKind, SyntaxError, SyntaxErrorKind};

impl Reporter<'_> {
    pub(super) fn report_break_before(&self, last: Span, next: Span) -> SyntaxError {
        let (token, between) = (self.text(next), Span::new(last.end, next.start));
        let exprs = self.tree.exprs();
        let closed = exprs.get(exprs.partition_point(|expr| expr.span.end < next.end)).map(|expr| expr.kind);
        let error_span =
            Span::new(last.end - self.text(last).chars().next_back().map_or(0, char::len_utf8) as u32, last.end);
        if token != "," && matches!(closed, Some(ExprKind::List(_) | ExprKind::Map(_))) {
            return SyntaxError::new(
                SyntaxErrorKind::MissingComma,
                error_span,
                format!("the last element needs a comma when `{token}` is on the next line"),
            )
            .with_fix(Applicability::Safe, "Add a comma", [Edit::insert(last.end, ",")])
            .with_greybel(true);
        }
        let edits = match token != "," && self.text(between).trim().is_empty() {
            true => vec![Edit::delete(between)],
            false => vec![Edit::insert(last.end, token), text::delete_with_line(self.source, next)],
        };
        SyntaxError::new(
            SyntaxErrorKind::InvalidLineBreak,
            error_span,
            format!("the statement ends with this line, so `{token}` cannot be on the next"),
        )
        .with_fix(Applicability::Safe, format!("Move `{token}` up"), edits)
        .with_greybel(token == "," || matches!(closed, Some(ExprKind::Call { .. })))
    }

    pub(super) fn report_break_in_parentheses(&self, span: Span) -> SyntaxError {
        let code = self.text(span);
        let first_line = Span::new(span.start, text::find_line_end(self.source, span.start));
        let (error_span, message, title) = match text::has_line_break(code) {
            true => (first_line, "these parentheses must close on the line where they open", "Join the lines"),
            false => (span, "a `;` ends the statement, so these parentheses cannot contain one", "Remove the `;`"),
        };
        let error = SyntaxError::new(SyntaxErrorKind::InvalidLineBreak, error_span, message);
        let has_text = code.contains("//") || code.contains("/*") || code.contains(['#', '"']);
        // A repair may have supplied a parenthesis that the file lacks.
        let Some(inside) = code.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|_| !has_text) else {
            return error;
        };
        let parts: Vec<_> = inside.split(['\n', '\r', ';']).map(str::trim).filter(|part| !part.is_empty()).collect();
        error.with_fix(Applicability::Safe, title, [Edit::replace(span, format!("({})", parts.join(" ")))])
    }
}
