//! Recovers from lines that do not parse.
//!
//! A diagnoser proposes edits. They are applied to a copy of the line's tokens, which is parsed again. That confirms the
//! diagnosis, finds the line's next error, and puts the intended statement into the tree.
//!
//! Invariants:
//!
//! - Nodes keep the spans of the original source. An atom that an edit touches becomes `ExprKind::Error`.
//! - Every line that needed a repair is in `Tree::recovered_ranges`.
//! - The tokens that are parsed again are bounded by a multiple of the file's length.

mod diagnosers;
mod early_if_end;
mod edited_tokens;
mod error_recovery;
mod failed_line;
mod repair;
mod uncertain_lines;
mod unparsed;

use ghlint_lexer::Tokens;

pub(crate) use self::early_if_end::report_consumed_keyword;
use self::error_recovery::ErrorRecovery;
pub(crate) use self::uncertain_lines::UncertainLines;
use crate::builder::TreeBuilder;
use crate::grammar::{count_line_tokens, parse_lines};
use crate::syntax::TooDeep;

/// Parses all lines of `tokens`, with recovery for those that the grammar rejects.
pub(crate) fn parse_with_recovery(source: &str, tokens: &Tokens) -> Result<TreeBuilder, TooDeep> {
    let (mut builder, mut recovery) = (TreeBuilder::default(), ErrorRecovery::new(source, tokens));
    // Real scripts have at most about one expression for 1.5 tokens, and one statement for 6.
    builder.tree.exprs.reserve(tokens.kinds.len() * 2 / 3);
    builder.statements.reserve(tokens.kinds.len() / 6);
    let mut start = 0;
    while start < tokens.kinds.len()
        && let Err(failure) = parse_lines(&mut builder, source, &tokens.kinds[start..], &tokens.spans[start..])
    {
        let line_start = start + failure.first_token;
        if failure.is_too_deep {
            return Err(TooDeep(tokens.spans[line_start]));
        }
        start = recovery
            .recover_line(&mut builder, line_start..line_start + count_line_tokens(&tokens.kinds[line_start..]));
    }
    Ok(builder)
}
