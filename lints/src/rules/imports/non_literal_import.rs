use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "non-literal-import",
    category: Category::Import,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`import_code` with anything but a path in quotes.",
    explanation: "`import_code` is not a function. Before compiling, the game replaces the exact text \
        `import_code(\"path\")` with the file, so a variable, a concatenation or an extra space does not work.",
    invalid_example: "import_code(home_dir + \"/tools.src\")\n",
    valid_example: "import_code(\"/home/me/tools.src\")\n// file: tools.src\nprint(\"loaded\")\n",
    checks: &[Check::Builtin(&["import_code"], check)],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    match call.arguments {
        &[path] if cx.kind(cx.tree.skip_parentheses(path)) == ExprKind::String => {
            let exact = format!("import_code({})", cx.text(cx.tree.skip_parentheses(path)));
            if cx.text(call.id) == exact {
                cx.report_at(call.id, "`import_code` pastes a file and has no value; give it a line of its own");
            } else if cx.project.target(cx.file) == Target::Game {
                let fix =
                    Fix::new(Applicability::Safe, "Write the exact form", [Edit::replace(cx.span(call.id), &exact)]);
                cx.report_at(call.id, format!("the game finds an import only in the exact form `{exact}`"))
                    .set_fix(fix);
            }
        }
        _ => {
            _ = cx
                .report_at(call.id, "`import_code` is replaced before the script runs, so it needs one path in quotes")
        }
    }
}
