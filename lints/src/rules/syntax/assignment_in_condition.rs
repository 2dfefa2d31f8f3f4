use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "assignment-in-condition",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`=` where a condition compares.",
    explanation: "Assignment is a statement and has no value, so it cannot appear in a condition. The fix is \
        unsafe where the author may mean to assign and then test, as in `if f = open(path) then`.",
    invalid_example: "if params.len = 0 then exit\n",
    valid_example: "if params.len == 0 then exit\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::AssignmentInCondition)],
};
