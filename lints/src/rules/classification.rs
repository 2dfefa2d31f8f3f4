//! The sets of rules that editors and the fix pipeline treat specially.

use super::{calls, files, flow, imports, naming, security, syntax, values};
use crate::rule::{Category, Rule};

static DEPRECATION_RULES: &[&Rule] = &[&naming::deprecated_function::RULE, &naming::removed_api::RULE];

static UNUSED_CODE_RULES: &[&Rule] = &[
    &files::unused_suppression::RULE,
    &flow::unreachable_code::RULE,
    &imports::unused_import::RULE,
    &naming::unused_function::RULE,
    &naming::unused_parameter::RULE,
    &naming::unused_variable::RULE,
];

static DUPLICATE_CODE_RULES: &[&Rule] = &[
    &flow::duplicate_condition::RULE,
    &imports::duplicate_import::RULE,
    &naming::duplicate_function::RULE,
    &naming::duplicate_parameter::RULE,
    &values::duplicate_key::RULE,
];

static REMOVABLE_STATEMENT_RULES: &[&Rule] = &[
    &calls::discarded_result::RULE,
    &flow::no_effect::RULE,
    &naming::foreign_statement::RULE,
    &naming::self_assignment::RULE,
    &security::printed_password::RULE,
    &syntax::stray_text::RULE,
];

impl Rule {
    pub fn reports_deprecation(&self) -> bool {
        DEPRECATION_RULES.contains(&self)
    }

    pub fn reports_unused_code(&self) -> bool {
        UNUSED_CODE_RULES.contains(&self)
    }

    /// Whether deleting any amount of code can be the right fix.
    pub fn reports_dead_code(&self) -> bool {
        self.reports_unused_code() || DUPLICATE_CODE_RULES.contains(&self)
    }

    /// Whether deleting one statement can be the right fix.
    pub fn reports_removable_statement(&self) -> bool {
        self.category == Category::Import || REMOVABLE_STATEMENT_RULES.contains(&self)
    }
}
