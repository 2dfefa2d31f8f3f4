//! Rules for text that does not compile. The parser finds the mistakes; these give them names.

mod applicability;
pub(super) mod assignment_in_condition;
pub(super) mod backslash_quote;
pub(super) mod bit_operator;
pub(super) mod block_comment;
pub(super) mod braced_block;
pub(super) mod broken_one_line_if;
pub(super) mod call_of_result;
pub(super) mod compound_assignment;
pub(super) mod computed_default;
pub(super) mod conditional_expression;
pub(super) mod declaration;
pub(super) mod foreign_comment;
pub(super) mod foreign_loop;
pub(super) mod foreign_operator;
pub(super) mod function_declaration;
pub(super) mod function_in_brackets;
pub(super) mod greybel_directive;
pub(crate) mod greybel_rs_syntax;
pub(super) mod increment;
pub(super) mod invalid_line_break;
pub(super) mod invalid_number;
pub(super) mod invalid_syntax;
pub(super) mod jump_outside_loop;
pub(super) mod keyword_as_name;
pub(super) mod mismatched_end;
pub(super) mod misplaced_blank;
pub(super) mod missing_comma;
pub(super) mod missing_end;
pub(super) mod missing_line_break;
pub(super) mod missing_parentheses;
pub(super) mod missing_then;
pub(super) mod misspelt_keyword;
pub(super) mod multiline_string;
pub(super) mod nesting_too_deep;
pub(super) mod quote_in_string;
pub(super) mod single_quotes;
pub(super) mod stray_else;
pub(super) mod stray_end;
pub(super) mod stray_text;
pub(super) mod stray_token;
mod temporaries;
pub(super) mod typographic_syntax;
pub(super) mod unbalanced_bracket;
pub(super) mod unclosed_string;

use crate::RULES;
use crate::rules::prelude::*;

pub(crate) fn report_errors(cx: &mut Context) {
    let is_greybel = cx.project.target() == Target::Greybel;
    let assumption_checker = applicability::AssumptionChecker::default();
    for error in cx.tree.errors().iter().chain(cx.tree.warnings()).filter(|error| !(is_greybel && error.is_greybel)) {
        let reports = |check: &Check| matches!(check, Check::SyntaxError(mistake) if *mistake == error.kind);
        let Some(rule) = RULES.iter().find(|rule| rule.checks.iter().any(reports)) else { continue };
        if cx.settings.is_enabled(rule) {
            cx.rule = rule;
            let file = cx.file;
            let fix = assumption_checker.resolve_fix(cx, error);
            let is_harmless = super::layout::swallowed_keyword::is_harmless(cx, error);
            let finding = cx.report(error.span, &error.message).set_fix(fix);
            finding.downgrade_to_note_if(is_harmless);
            if let Some((span, message)) = &error.related {
                finding.add_related(file, *span, message);
            }
        }
    }
}
