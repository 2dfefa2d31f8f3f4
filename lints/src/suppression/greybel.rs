//! The codes of greybel-rs's `// @ignore` comments, as rules of ghlint.

use crate::{Category, Rule};

const RULES_BY_CODE: &[(&str, &[&str])] = &[
    ("cyclic-import", &["import-cycle"]),
    ("ignored-import-code", &["commented-import"]),
    ("misplaced-import-code", &["nested-import", "non-literal-import"]),
    ("missing-import", &["missing-import", "relative-import"]),
    ("unresolved-reference", &["undefined-name", "foreign-statement", "typographic-name", "self-outside-method"]),
    ("used-before-defined", &["used-before-assignment"]),
    ("unused-local", &["unused-variable", "unused-function", "lost-global-write"]),
    ("shadowing", &["shadowed-name", "lost-global-write"]),
    ("native-override", &["shadowed-builtin"]),
    ("deprecated", &["deprecated-function", "removed-api"]),
    ("dead-code-after-terminator", &["unreachable-code"]),
    ("constant-condition", &["impossible-comparison", "literal-in-logic"]),
    ("call-arity-mismatch", &["too-many-arguments", "too-few-arguments"]),
    ("call-of-non-callable", &["call-of-non-function", "shadowed-builtin"]),
    ("call-signature-mismatch", &["argument-type", "too-few-arguments"]),
    ("index-of-non-indexable", &["invalid-operation", "null-member"]),
    ("map-literal-duplicate-keys", &["duplicate-key"]),
    ("optional-member", &["unchecked-result"]),
];

/// Whether the greybel-rs `code` suppresses `rule`. A code also matches the rule of the same name.
pub(super) fn code_matches_rule(code: &str, rule: &Rule) -> bool {
    code == rule.name
        || (code == "syntax-error" && rule.category == Category::Syntax)
        || RULES_BY_CODE.iter().any(|(listed, rules)| *listed == code && rules.contains(&rule.name))
}
