use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "bit-operator",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`&`, `|`, `<<`, `>>` or `>>>` in code for the game.",
    explanation: "Only greybel accepts these operators. The game has the functions `bitAnd`, `bitOr` and \
        `bitwise`. The fix is safe only for a single operator between numbers: elsewhere `&` may mean `and` or \
        concatenation, and languages differ in its precedence.",
    invalid_example: "print(params.len & 1)\n",
    valid_example: "print(bitAnd(params.len, 1))\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::BitOperator)],
};
