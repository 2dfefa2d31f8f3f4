//! Operators that the game lacks, or accepts only with parentheses.

use ghlint_lexer::{Span, is_name_character};

use super::reporter::Reporter;
use crate::source::text::INLINE_WHITESPACE;
use crate::source::{Applicability, Edit, text};
use crate::syntax::{Assumption, BinaryOp, ExprId, ExprKind, SyntaxError, SyntaxErrorKind};

impl Reporter<'_> {
    pub(super) fn report_foreign_operator(&self, span: Span, word: &str, applicability: Applicability) -> SyntaxError {
        SyntaxError::new(
            SyntaxErrorKind::ForeignOperator,
            span,
            format!("GreyScript writes `{word}`, not `{}`", self.text(span)),
        )
        .with_fix(
            applicability,
            format!("Replace with `{word}`"),
            [text::replace_with_word(self.source, span, word)],
        )
    }

    /// `not` has a lower precedence than `!` in other languages, so `!a == b` is ambiguous.
    pub(super) fn report_negation(&self, span: Span) -> SyntaxError {
        let exprs = self.tree.exprs();
        let later = &exprs[exprs.partition_point(|expr| expr.span.end <= span.start)..];
        let negation = later.iter().take(256).find(|expr| expr.span.start == span.start);
        let has_simple_operand = negation.is_some_and(|negation| match negation.kind {
            ExprKind::Unary { operand, .. } => !matches!(self.tree[operand].kind, ExprKind::Binary { .. }),
            _ => false,
        });
        self.report_foreign_operator(span, "not", Applicability::safe_if(has_simple_operand))
    }

    pub(super) fn report_missing_parentheses(&self, id: ExprId) -> Option<SyntaxError> {
        let span = self.tree[id].span;
        // In `a == not b == c`, the parenthesis may close after `b` or after `c`.
        let has_one_extent = matches!(self.tree[id].kind, ExprKind::Unary { operand, .. } if !matches!(self.tree[operand].kind, ExprKind::Binary { .. }));
        let is_reported = self.text(span).starts_with('!') || self.source[..span.start as usize].ends_with('!');
        let message = format!("`{}` needs parentheses here", text::truncate_code(self.text(span)));
        let edits = [Edit::insert(span.start, "("), Edit::insert(span.end, ")")];
        let before = &self.source[..span.start as usize];
        let is_doubled = (before.trim_end().ends_with(['-', '@']) && self.text(span).starts_with(['-', '@']))
            || before.trim_end().ends_with("isa")
            || before.trim_end().ends_with("new");
        if let Some(start) = before.strip_suffix('-').filter(|_| self.text(span).starts_with('-')).map(str::len)
            && text::find_indentation(self.source, start as u32).is_some()
        {
            let (name, whole) = (&self.text(span)[1..], Span::new(start as u32, span.end));
            let error = SyntaxError::new(
                SyntaxErrorKind::Increment,
                Span::new(whole.start, whole.start + 2),
                "GreyScript has no `--`",
            );
            let edit = Edit::replace(whole, format!("{name} = {name} - 1"));
            return Some(error.with_fix(
                Applicability::safe_if(name.chars().all(is_name_character)),
                "Write out the assignment",
                [edit],
            ));
        }
        (!is_reported).then(|| {
            SyntaxError::new(SyntaxErrorKind::MissingParentheses, span, message).with_fix(
                Applicability::safe_if(has_one_extent && !is_doubled),
                "Add parentheses",
                edits,
            )
        })
    }

    pub(super) fn report_bit_operator(&self, id: ExprId) -> Option<SyntaxError> {
        let ExprKind::Binary { op, left, right } = self.tree[id].kind else { return None };
        let (span, symbol) = (self.tree[id].span, op.as_str());
        let between = Span::new(self.tree[left].span.end, self.tree[right].span.start);
        let start = between.start + self.text(between).find(symbol)? as u32;
        let operator = Span::new(start, start + symbol.len() as u32);
        let (name, call) = match op {
            BinaryOp::BitAnd => ("bitAnd", "bitAnd(".to_owned()),
            BinaryOp::BitOr => ("bitOr", "bitOr(".to_owned()),
            _ => ("bitwise", format!("bitwise(\"{symbol}\", ")),
        };
        let comma = if text::has_line_break(self.text(between)) {
            Edit::replace(operator, ",")
        } else {
            Edit::replace(between, ", ")
        };
        // The precedence of these operators differs between languages, so only a single one is unambiguous.
        let is_single_operator =
            [left, right].iter().all(|&side| !matches!(self.tree[side].kind, ExprKind::Binary { .. }))
                && !self.source[..span.start as usize].trim_end().ends_with(['+', '-'])
                && !self.source[span.end as usize..].trim_start_matches(INLINE_WHITESPACE).starts_with(['+', '-']);
        let edits = [Edit::insert(span.start, call), comma, Edit::insert(span.end, ")")];
        let message = format!("the game has no `{symbol}` operator; it has the function `{name}`");
        Some(
            SyntaxError::new(SyntaxErrorKind::BitOperator, operator, message)
                .with_fix(Applicability::safe_if(is_single_operator), format!("Call `{name}`"), edits)
                .with_assumptions([Assumption::BitwiseOperation(id), Assumption::VisibleBuiltin(name)])
                .with_greybel(true),
        )
    }

    pub(super) fn report_compound_assignment(
        &self,
        target: ExprId,
        operator: Span,
        op: BinaryOp,
        value: ExprId,
    ) -> SyntaxError {
        let (name, span) = (self.text(self.tree[target].span), self.tree[value].span);
        let mut edits = vec![Edit::replace(operator, format!("= {name} {}", op.as_str()))];
        if self.tree[value].kind.precedence() <= op.precedence() {
            edits.extend([Edit::insert(span.start, "("), Edit::insert(span.end, ")")]);
        }
        let message = format!(
            "the game has no `{}`; write `{1} = {1} {2} …`",
            self.text(operator),
            text::truncate_code(name),
            op.as_str()
        );

        SyntaxError::new(SyntaxErrorKind::CompoundAssignment, operator, message)
            .with_fix(Applicability::Safe, "Write out the assignment", edits)
            .with_assumptions([Assumption::PureTarget(self.tree[target].span)])
            .with_greybel(true)
    }
}
