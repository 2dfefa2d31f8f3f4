//! Rules on operators, indexes and literals.

pub(super) mod cyclic_inheritance;
pub(super) mod duplicate_key;
pub(super) mod empty_map_read;
pub(super) mod impossible_comparison;
pub(super) mod index_out_of_range;
pub(super) mod invalid_operation;
pub(super) mod invalid_target;
pub(super) mod lengths;
pub(super) mod literal_in_logic;
pub(super) mod member_for_index;
pub(super) mod negative_index;
pub(super) mod new_after_call;
pub(super) mod object_in_string;
pub(super) mod range_past_end;
pub(super) mod range_step;
pub(super) mod repeated_operand;
pub(super) mod shared_class_member;
pub(super) mod unchecked_key;
pub(super) mod unchecked_split;
