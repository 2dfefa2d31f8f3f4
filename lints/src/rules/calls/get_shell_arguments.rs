use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "get-shell-arguments",
    category: Category::Style,
    severity: Severity::Warning,
    group: RuleGroup::Strict,
    fixable: false,
    summary: "`get_shell` with a user and a password.",
    explanation: "A style rule. The form is documented, and logs in as that user. There is no fix, and the finding \
        is never sent to a model: without the arguments the script runs as someone else.",
    invalid_example: "print(get_shell(\"root\", user_input(\"Password: \", true)))\n",
    valid_example: "print(get_shell)\n",
    checks: &[Check::Builtin(&["get_shell"], check)],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    if !call.arguments.is_empty() {
        cx.report_at(call.id, "`get_shell` is passed arguments, so it logs in as another user");
    }
}
