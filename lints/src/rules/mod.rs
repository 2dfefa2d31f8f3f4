//! The rules, one file each. A rule is registered by its line in the list below.

use crate::rule::Rule;

/// The imports that every rule file needs.
pub(crate) mod prelude {
    pub(crate) use ghlint_parser::*;

    pub(crate) use ghlint_semantic::api::{self, Tags};
    pub(crate) use ghlint_semantic::use_def::Parent;
    pub(crate) use ghlint_semantic::{
        Callee, ImportResolution, Resolution, ScopeId, Target, Type, TypeFlags, names, syntax,
    };

    pub(crate) use crate::check::{Check, OnExpr, OnStmt};
    pub(crate) use crate::context::{BuiltinCall, Context};
    pub(crate) use crate::rule::{Category, Rule, RuleGroup};
    pub(crate) use crate::violation::{Severity, Violation};
}

mod assertions;
mod calls;
mod classification;
mod edits;
pub(crate) mod files;
mod fixes;
pub(crate) mod flow;
mod imports;
pub(crate) mod layout;
mod naming;
mod results;
mod security;
mod strings;
pub(crate) mod syntax;
mod values;

impl Rule {
    pub fn from_name(name: &str) -> Option<&'static Self> {
        RULES.iter().copied().find(|rule| rule.name == name)
    }
}

pub static RULES: &[&Rule] = &[
    &calls::argument_type::RULE,
    &calls::call_of_non_function::RULE,
    &calls::discarded_result::RULE,
    &calls::doc_type_mismatch::RULE,
    &calls::get_shell_arguments::RULE,
    &calls::in_place_result::RULE,
    &calls::infinite_recursion::RULE,
    &calls::invalid_argument::RULE,
    &calls::invalid_doc_comment::RULE,
    &calls::misplaced_reference::RULE,
    &calls::missing_path_separator::RULE,
    &calls::missing_reference::RULE,
    &calls::missing_return_value::RULE,
    &calls::regex_pattern::RULE,
    &calls::swapped_arguments::RULE,
    &calls::too_few_arguments::RULE,
    &calls::too_many_arguments::RULE,
    &calls::wrong_sentinel_check::RULE,
    &files::file_too_large::RULE,
    &files::inference_limit::RULE,
    &files::invalid_encoding::RULE,
    &files::not_greyscript::RULE,
    &files::size_limit::RULE,
    &files::unknown_suppression::RULE,
    &files::unused_suppression::RULE,
    &flow::comparison_as_statement::RULE,
    &flow::constant_condition::RULE,
    &flow::duplicate_condition::RULE,
    &flow::endless_loop::RULE,
    &flow::list_changed_in_loop::RULE,
    &flow::no_effect::RULE,
    &flow::single_iteration_loop::RULE,
    &flow::top_level_return::RULE,
    &flow::unreachable_code::RULE,
    &imports::commented_import::RULE,
    &imports::duplicate_import::RULE,
    &imports::import_cycle::RULE,
    &imports::import_ending::RULE,
    &imports::missing_import::RULE,
    &imports::nested_import::RULE,
    &imports::non_literal_import::RULE,
    &imports::relative_import::RULE,
    &imports::unused_import::RULE,
    &layout::accidental_continuation::RULE,
    &layout::code_in_comment::RULE,
    &layout::misleading_one_line_if::RULE,
    &layout::one_line_if::RULE,
    &layout::run_on_statement::RULE,
    &layout::swallowed_keyword::RULE,
    &naming::dead_store::RULE,
    &naming::deprecated_function::RULE,
    &naming::duplicate_function::RULE,
    &naming::duplicate_parameter::RULE,
    &naming::foreign_statement::RULE,
    &naming::lost_global_write::RULE,
    &naming::lost_member_write::RULE,
    &naming::misspelled_assignment::RULE,
    &naming::possibly_unassigned::RULE,
    &naming::removed_api::RULE,
    &naming::self_assignment::RULE,
    &naming::self_outside_method::RULE,
    &naming::shadowed_builtin::RULE,
    &naming::shadowed_name::RULE,
    &naming::typographic_name::RULE,
    &naming::undefined_name::RULE,
    &naming::unknown_member::RULE,
    &naming::unused_function::RULE,
    &naming::unused_parameter::RULE,
    &naming::unused_variable::RULE,
    &naming::used_before_assignment::RULE,
    &results::impossible_typeof::RULE,
    &results::index_as_condition::RULE,
    &results::indexof_minus_one::RULE,
    &results::null_member::RULE,
    &results::truthy_error::RULE,
    &results::unchecked_params::RULE,
    &results::unchecked_result::RULE,
    &results::wrong_failure_check::RULE,
    &security::hardcoded_password::RULE,
    &security::password_in_params::RULE,
    &security::printed_password::RULE,
    &security::unmasked_password::RULE,
    &strings::backslash_n::RULE,
    &strings::literal_backslash_n::RULE,
    &strings::quoted_char_call::RULE,
    &syntax::assignment_in_condition::RULE,
    &syntax::backslash_quote::RULE,
    &syntax::bit_operator::RULE,
    &syntax::block_comment::RULE,
    &syntax::braced_block::RULE,
    &syntax::broken_one_line_if::RULE,
    &syntax::call_of_result::RULE,
    &syntax::compound_assignment::RULE,
    &syntax::computed_default::RULE,
    &syntax::conditional_expression::RULE,
    &syntax::declaration::RULE,
    &syntax::foreign_comment::RULE,
    &syntax::foreign_loop::RULE,
    &syntax::foreign_operator::RULE,
    &syntax::function_declaration::RULE,
    &syntax::function_in_brackets::RULE,
    &syntax::greybel_directive::RULE,
    &syntax::greybel_rs_syntax::RULE,
    &syntax::increment::RULE,
    &syntax::invalid_line_break::RULE,
    &syntax::invalid_number::RULE,
    &syntax::invalid_syntax::RULE,
    &syntax::jump_outside_loop::RULE,
    &syntax::keyword_as_name::RULE,
    &syntax::mismatched_end::RULE,
    &syntax::misplaced_blank::RULE,
    &syntax::missing_comma::RULE,
    &syntax::missing_end::RULE,
    &syntax::missing_line_break::RULE,
    &syntax::missing_parentheses::RULE,
    &syntax::missing_then::RULE,
    &syntax::misspelt_keyword::RULE,
    &syntax::multiline_string::RULE,
    &syntax::nesting_too_deep::RULE,
    &syntax::quote_in_string::RULE,
    &syntax::single_quotes::RULE,
    &syntax::stray_else::RULE,
    &syntax::stray_end::RULE,
    &syntax::stray_text::RULE,
    &syntax::stray_token::RULE,
    &syntax::typographic_syntax::RULE,
    &syntax::unbalanced_bracket::RULE,
    &syntax::unclosed_string::RULE,
    &values::cyclic_inheritance::RULE,
    &values::duplicate_key::RULE,
    &values::empty_map_read::RULE,
    &values::impossible_comparison::RULE,
    &values::index_out_of_range::RULE,
    &values::invalid_operation::RULE,
    &values::invalid_target::RULE,
    &values::literal_in_logic::RULE,
    &values::member_for_index::RULE,
    &values::negative_index::RULE,
    &values::new_after_call::RULE,
    &values::object_in_string::RULE,
    &values::range_past_end::RULE,
    &values::range_step::RULE,
    &values::repeated_operand::RULE,
    &values::shared_class_member::RULE,
    &values::unchecked_key::RULE,
    &values::unchecked_split::RULE,
];
