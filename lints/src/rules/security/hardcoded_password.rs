use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "hardcoded-password",
    category: Category::Security,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A password written in the source.",
    explanation: "Anyone who can read the file or its repository can read the password. Ask for it with \
        `user_input(\"Password: \", true)`. ghlint masks such strings in its reports and prompts.\n\n\
        Most authors embed an in-game password on purpose, so it is a warning only under the preset `strict`. It is \
        always a note where the script sets the password, or only the variable's name says that it is one, and for \
        `test`, which is root's password in greybel's mock environment. The fix asks for the password, unless it has \
        fewer than 8 characters or only lowercase letters, the prompt would be in a loop, or the script also passes \
        the same text to another function, which may set the password.",
    invalid_example: "print(get_shell(\"root\", \"hunter2\"))\n",
    valid_example: "print(get_shell(\"root\", user_input(\"Password: \", true)))\n",
    checks: &[Check::File(check)],
};

const MIN_NONTRIVIAL_LENGTH: usize = 8;

fn check(cx: &mut Context) {
    for secret in crate::secrets::find_secrets(cx.tree, cx.index) {
        if cx.mark_seen(secret.literal) {
            // This is root's password in greybel's mock environment, where tests run.
            let is_mock_password = cx.text(secret.literal) == "\"test\""
                && secret.used_by.is_some_and(|builtin| builtin.name == "get_shell");
            let is_warning = secret.used_by.is_some_and(is_login) && !is_mock_password;
            let is_trivial = cx.tree.string_literal(secret.literal).is_some_and(is_trivial_password);
            let fix = (is_warning && !is_trivial).then(|| build_prompt_fix(cx, secret.literal)).flatten();
            let violation = cx.report_at(
                secret.literal,
                "this password is readable in the source; ask for it with `user_input(\"Password: \", true)`",
            );
            violation.set_fix(fix).downgrade_to_note_if(!is_warning).mark_advisory_if(true);
        }
    }
}

fn build_prompt_fix(cx: &Context, literal: ExprId) -> Option<Fix> {
    let statement = cx.model.find_statement(literal)?;
    let is_set_by_script = || {
        let mut copies = cx.tree.exprs_where(|id, kind| *kind == ExprKind::String && cx.has_equal_text(id, literal));
        copies.any(|copy| {
            cx.parent_expr(copy).is_some_and(|call| {
                matches!(cx.kind(call), ExprKind::Call { .. })
                    && api::find_password_argument(cx.tree, call).is_none_or(|(builtin, _)| !is_login(builtin))
            })
        })
    };
    (cx.model.find_enclosing_loop(statement).is_none()
        && cx.is_builtin_visible("user_input", literal)
        && cx.consume_search_budget()
        && !is_set_by_script())
    .then(|| {
        let edit = Edit::replace(cx.span(literal), "user_input(\"Password: \", true)");
        Fix::new(Applicability::Unsafe, "Ask for the password", [edit])
    })
}

/// Whether `password` is so easy to guess that it protects nothing that its author values.
fn is_trivial_password(password: &str) -> bool {
    password.len() < MIN_NONTRIVIAL_LENGTH || password.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Whether `builtin`, which takes a password, checks it instead of setting it.
pub(super) fn is_login(builtin: &api::BuiltinFunction) -> bool {
    !matches!(builtin.name, "change_password" | "create_user" | "encrypt" | "decrypt")
}
