//! Rules on results that can be a failure.

mod fixes;
pub(super) mod impossible_typeof;
pub(super) mod index_as_condition;
pub(super) mod indexof_minus_one;
mod likelihood;
pub(super) mod null_member;
pub(super) mod truthy_error;
pub(super) mod unchecked_params;
pub(super) mod unchecked_result;
pub(super) mod wrong_failure_check;

pub(super) use fixes::{GuardPosition, build_guard_fix};
pub(super) use wrong_failure_check::is_wrong_failure_check;
