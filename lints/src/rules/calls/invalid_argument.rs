use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-argument",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A constant argument that the builtin rejects.",
    explanation: "`chmod` takes `u+rwx` and no octal mode, `wait` 0.01 to 300 seconds, `char` 0 to 65535, and a \
        pattern may not be empty.",
    invalid_example: "root = get_shell.host_computer.File(\"/\")\nif root then root.chmod(\"644\")\n",
    valid_example: "root = get_shell.host_computer.File(\"/\")\nif root then root.chmod(\"u+rw\")\n",
    checks: &[Check::Builtin(
        &["chmod", "wait", "char", "replace", "replace_regex", "bitwise", "has_permission", "command_info"],
        check,
    )],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    let Some(argument) = call.first_argument() else { return };
    let (text, number) = (cx.tree.string_literal(argument), syntax::as_number(cx.tree, argument));
    let message = match (call.builtin.name, text, number) {
        ("chmod", Some(mode), _) if !is_valid_mode(mode) => {
            "`chmod` takes one of `u`, `g` and `o`, then `+` or `-`, then letters of `rwx`"
        }
        ("has_permission", Some(letter), _) if !letter.starts_with(['r', 'w', 'x']) => {
            "`has_permission` takes `r`, `w` or `x`"
        }
        ("wait", _, Some(seconds)) if !(0.01..=300.0).contains(&seconds) => {
            "`wait` takes 0.01 to 300 seconds, and raises a runtime error otherwise"
        }
        ("char", _, Some(code)) if !(0.0..=65535.0).contains(&code) => {
            "`char` takes 0 to 65535, and raises a runtime error otherwise"
        }
        ("bitwise", Some(op), _) if !["~", "&", "|", "^", "<<", ">>", ">>>"].contains(&op) => {
            "`bitwise` takes `~`, `&`, `|`, `^`, `<<`, `>>` or `>>>`"
        }
        ("command_info", Some(key), _) if key.contains(' ') => {
            "`command_info` takes the key of one of the game's help texts, such as `ls_usage`; print your own text directly"
        }
        ("replace" | "replace_regex", Some(""), _) if call.builtin.tags.contains(Tags::REGEX) => {
            "an empty pattern raises a runtime error"
        }
        _ => return,
    };
    let is_help_text = call.builtin.name == "command_info" && !cx.is_expression_statement(call.id);
    let fix = is_help_text.then(|| {
        Fix::new(Applicability::Unsafe, "Use the text itself", [Edit::replace(cx.span(call.id), cx.text(argument))])
    });
    cx.report_at(argument, message).set_fix(fix);
}

fn is_valid_mode(mode: &str) -> bool {
    matches!(mode.as_bytes(), [b'u' | b'g' | b'o', b'+' | b'-', permissions @ ..] if permissions.iter().all(|permission| b"rwx".contains(permission)))
}
