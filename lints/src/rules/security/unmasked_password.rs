use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unmasked-password",
    category: Category::Security,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A prompt for a password that shows what is typed.",
    explanation: "The second argument of `user_input` masks the input. Unless the function logs in with the input, \
        which may otherwise be a hash or a new password, it is a warning only under the preset `strict`.",
    invalid_example: "print(get_shell(\"root\", user_input(\"Password: \")))\n",
    valid_example: "print(get_shell(\"root\", user_input(\"Password: \", true)))\n",
    checks: &[Check::Builtin(&["user_input"], check)],
};

/// The words of a prompt that asks about a password, and for something else.
const OTHER_INPUT_WORDS: &[&str] =
    &["crypted", "decrypt", "default", "encrypt", "encrypted", "file", "filename", "hash", "hashed", "path"];

fn check(cx: &mut Context, call: BuiltinCall) {
    let &[prompt] = call.arguments else { return };
    let text = cx.text(prompt).to_ascii_lowercase();
    if !text.contains("pass") {
        return;
    }
    let iter_words = || text.trim_end_matches("\\n\"").rsplit(|character: char| !character.is_ascii_alphabetic());
    let last_word = iter_words().find(|word| word.len() > 1 && *word != "color");
    let is_other_prompt = text.contains("y/n") || iter_words().any(|word| OTHER_INPUT_WORDS.contains(&word));
    let has_password_target =
        || cx.get_assignment_target(call.id).is_some_and(|target| crate::secrets::is_password_name(cx.name(target)));
    if !is_other_prompt && (last_word == Some("password") && !text.contains('?') || has_password_target()) {
        let fix = Fix::new(Applicability::Unsafe, "Mask the input", [Edit::insert(cx.span(prompt).end, ", true")]);
        let is_login = is_used_to_log_in(cx, call.id);
        cx.report_at(call.id, "this shows the password as it is typed; pass `true` as the second argument")
            .set_fix(fix)
            .mark_advisory_if(!is_login);
    }
}

/// Whether a builtin that logs in gets the result of `input`, directly or through one variable.
fn is_used_to_log_in(cx: &Context, input: ExprId) -> bool {
    let reads = cx.get_assignment_target(input).into_iter().flat_map(|target| cx.model.iter_reads(target));
    reads.chain([input]).any(|value| {
        let password = cx.parent_expr(value).and_then(|call| api::find_password_argument(cx.tree, call));
        password.is_some_and(|(builtin, argument)| argument == value && super::hardcoded_password::is_login(builtin))
    })
}
