use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-comma",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An element of a list or a map with no comma after it.",
    explanation: "A line continues only after a comma, so the last element needs one too when the closing bracket has a \
        line of its own. Greybel allows that last comma to be left out.",
    invalid_example: "ports = [\n    21,\n    22\n]\nprint(ports)\n",
    valid_example: "ports = [\n    21,\n    22,\n]\nprint(ports)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::MissingComma)],
};
