//! One function for each recognized syntax error. It inspects a `FailedLine`, and returns `None` if it does not apply.
//!
//! A fix is `Safe` only if the tokens admit no other plausible repair. What depends on names, types or side effects is
//! stated as an `Assumption`, which `lints` checks.

mod brackets;
mod calls;
mod greybel_rs;
mod headers;
mod keywords;
mod line_breaks;
mod literals;
mod operators;
mod statements;

use super::failed_line::FailedLine;
use super::repair::Repair;

/// In the order in which they are tried.
pub(super) const DIAGNOSERS: &[fn(&FailedLine) -> Option<Repair>] = &[
    literals::diagnose_typography,
    statements::diagnose_non_code_text,
    keywords::diagnose_misspelled_keyword,
    statements::diagnose_function_declaration,
    statements::diagnose_declaration,
    headers::diagnose_foreign_loop,
    headers::diagnose_braces,
    greybel_rs::diagnose_greybel_rs_syntax,
    literals::diagnose_invalid_number,
    literals::diagnose_escaped_quotes,
    literals::diagnose_quote_in_string,
    literals::diagnose_unclosed_string,
    operators::diagnose_increment,
    operators::diagnose_foreign_operator,
    operators::diagnose_conditional_expression,
    operators::diagnose_membership,
    headers::diagnose_assignment_in_condition,
    headers::diagnose_else_header,
    headers::diagnose_header_terminator,
    keywords::diagnose_keyword_as_name,
    calls::diagnose_function_in_brackets,
    line_breaks::diagnose_dangling_operator,
    line_breaks::diagnose_value_on_next_line,
    line_breaks::diagnose_leading_operator,
    brackets::diagnose_missing_commas,
    calls::diagnose_misplaced_space,
    calls::diagnose_call_of_result,
    calls::diagnose_missing_call_parentheses,
    brackets::diagnose_bracket_contents,
    brackets::diagnose_unbalanced_bracket,
    headers::diagnose_missing_then,
    statements::diagnose_foreign_statement,
    operators::diagnose_missing_concatenation,
];
