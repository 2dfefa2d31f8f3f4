//! Parameter defaults that are not literals.

use ghlint_lexer::Span;

use super::reporter::Reporter;
use crate::builder::skip_trailing_comment;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{Assumption, ExprId, SyntaxError, SyntaxErrorKind};

impl Reporter<'_> {
    pub(super) fn report_computed_default(&self, name: Span, default_id: ExprId) -> SyntaxError {
        let default = self.tree[default_id].span;
        let error = SyntaxError::new(
            SyntaxErrorKind::ComputedDefault,
            default,
            "a default must be a number, a string, `true`, `false` or `null` in current builds of the game",
        );
        let statements = self.statements;
        let Some(header) = statements.get(statements.partition_point(|statement| statement.span.end < default.end))
        else {
            return error;
        };
        let (name, indent_unit, line_ending) =
            (self.text(name), text::detect_indent_unit(self.source), text::detect_line_ending(self.source));
        let line = format!("{line_ending}{}{indent_unit}", self.text(header.indentation(self.source)));
        let guard =
            format!("{line}if {name} == null then{line}{indent_unit}{name} = {}{line}end if", self.text(default));
        let edits =
            [Edit::replace(default, "null"), Edit::insert(skip_trailing_comment(self.source, header.span.end), guard)];
        error
            .with_fix(Applicability::Safe, "Set the value in the body", edits)
            .with_assumptions(vec![Assumption::ConstantDefault(default_id)])
    }
}
