//! Reports what the grammar accepts and the game rejects: greybel's extensions, and syntax of other languages.
//!
//! One parser serves both targets. `SyntaxError::is_greybel` marks the errors that do not apply to a greybel build.

mod comments;
mod defaults;
mod line_breaks;
mod operators;
mod reporter;
mod strings;

use ghlint_lexer::{Span, TokenKind};

pub(crate) use self::comments::report_comments;
use self::reporter::Reporter;
use crate::builder::{TreeBuilder, UnsupportedSyntax};
use crate::source::{Applicability, Edit};
use crate::syntax::{Assumption, SyntaxError, SyntaxErrorKind};

pub(crate) fn report_unsupported_syntax(builder: &mut TreeBuilder, source: &str) {
    let TreeBuilder { tree, statements, unsupported, .. } = builder;
    let reporter = Reporter { tree, statements, source };
    let errors: Vec<_> = unsupported.drain(..).filter_map(|syntax| reporter.report(syntax)).collect();
    tree.errors.extend(errors);
}

impl Reporter<'_> {
    fn report(&self, syntax: UnsupportedSyntax) -> Option<SyntaxError> {
        Some(match syntax {
            UnsupportedSyntax::Token(TokenKind::MultilineString, span) => self.report_multiline_string(span),
            UnsupportedSyntax::Token(TokenKind::SingleQuotedString | TokenKind::EscapedString, span) => {
                self.report_single_quoted_string(span)
            }
            UnsupportedSyntax::Token(TokenKind::ValueDirective, span) => self.report_directive(span),
            UnsupportedSyntax::Token(_, span) => self.report_negation(span),
            UnsupportedSyntax::LogicalOperator { operation, operator } => {
                let keyword = if self.text(operator) == "||" { "or" } else { "and" };
                self.report_foreign_operator(operator, keyword, Applicability::Safe)
                    .with_assumptions([Assumption::BooleanOperation(operation)])
            }
            UnsupportedSyntax::BitOperator(id) => self.report_bit_operator(id)?,
            UnsupportedSyntax::BreakBefore { last, next } => self.report_break_before(last, next),
            UnsupportedSyntax::BreakInParentheses(span) => self.report_break_in_parentheses(span),
            UnsupportedSyntax::CompoundAssignment { target, operator, op, value } => {
                self.report_compound_assignment(target, operator, op, value)
            }
            UnsupportedSyntax::ComputedDefault(name, default) => self.report_computed_default(name, default),
            UnsupportedSyntax::ImportDirective { span, path: None } => self.report_directive(span),
            UnsupportedSyntax::ImportDirective { span, path: Some(path) } => {
                let call = Edit::replace(span, format!("import_code(\"{}\")", self.text(path)));
                self.report_directive(span).with_fix(Applicability::Unsafe, "Use `import_code`", [call])
            }
            UnsupportedSyntax::NeedsParentheses(id) => self.report_missing_parentheses(id)?,
            UnsupportedSyntax::SecondFunction(span) => SyntaxError::new(
                SyntaxErrorKind::FunctionInBrackets,
                span,
                "a statement can contain only one function; give each a name first",
            ),
            UnsupportedSyntax::TwoPaths { first, second } => SyntaxError::new(
                SyntaxErrorKind::GreybelDirective,
                first.to(second),
                "only greybel accepts `import_code` with two paths",
            )
            .with_fix(Applicability::Unsafe, "Keep the first path", [Edit::delete(Span::new(first.end, second.end))])
            .with_greybel(true),
            UnsupportedSyntax::UnparsedDirective(span)
                if self.text(span).contains('{') || self.text(span).contains(" type \"") =>
            {
                SyntaxError::new(
                    SyntaxErrorKind::GreybelRsSyntax,
                    span,
                    "only greybel-rs accepts an import of single names or types",
                )
            }
            UnsupportedSyntax::UnparsedDirective(span) => SyntaxError::new(
                SyntaxErrorKind::InvalidSyntax,
                span,
                "expected `#include \"path\"` or `#import Name from \"path\"`",
            ),
        })
    }

    pub(super) fn report_directive(&self, span: Span) -> SyntaxError {
        let word = self.text(span).split([' ', '\t', '"']).next().unwrap_or_default();
        SyntaxError::new(
            SyntaxErrorKind::GreybelDirective,
            span,
            format!("`{word}` needs a greybel build; the game rejects it"),
        )
        .with_greybel(true)
    }
}
