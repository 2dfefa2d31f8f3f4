//! Repairs blocks whose headers and ends do not match, and reports the line that causes each mismatch.
//!
//! The game's compiler reports a missing `end` only at the end of the function or file. Indentation usually shows which
//! block is unclosed and where it should end.
//!
//! Invariants:
//!
//! - Each repair edits the flat statements so that its mismatch cannot recur.
//! - A statement in `StatementForm::Recovered` already has an error, and gets no second one.
//! - The total work is linear in the number of statements.

mod line_splitter;
mod mismatch;
mod missing_end;
mod missing_separator;
mod misspelled_keyword;
mod one_line_if;
mod pairing;
mod state;
mod unmatched;

use self::missing_separator::split_unseparated_lines;
use self::state::BlockRecovery;
use crate::builder::FlatStatement;
use crate::recovery::UncertainLines;
use crate::syntax::{TooDeep, Tree};

/// How many times each statement may be visited again by repairs, on average. This keeps the time linear on any input.
const REVISIT_BUDGET_FACTOR: usize = 200;

/// The minimum that a repair is charged, which bounds the number of repairs.
const REPAIR_COST: usize = 50;

pub(crate) fn recover_blocks(
    tree: &mut Tree,
    statements: Vec<FlatStatement>,
    source: &str,
    uncertain_lines: &UncertainLines,
) -> Result<Vec<FlatStatement>, TooDeep> {
    let statements = split_unseparated_lines(tree, statements, source)?;
    let budget = REVISIT_BUDGET_FACTOR * (statements.len() + REPAIR_COST);
    let mut recovery = BlockRecovery::new(tree, statements, source, uncertain_lines);
    let mut repair_cost = 0;
    while repair_cost + recovery.pairing.undone_count < budget
        && let Some(mismatch) = recovery.find_next_mismatch()
    {
        repair_cost += REPAIR_COST + recovery.repair_mismatch(mismatch);
    }
    Ok(recovery.finish())
}
