use crate::rules::prelude::*;
use crate::secrets;

/// Only the first assignments of a password variable are examined.
const MAX_ASSIGNMENT_COUNT: usize = 8;

pub static RULE: Rule = Rule {
    name: "password-in-params",
    category: Category::Security,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A password taken from the command line.",
    explanation: "It is typed as plain text, and stays on the screen. Ask for it with `user_input(\"Password: \", \
        true)`; that changes how the tool is called, so there is no fix.\n\n\
        Many tools take a password this way on purpose, as the game's `ssh` does, so it is a warning only under the \
        preset `strict`. Even there it is a note if another script of the project launches a program with this file's name and passes arguments, \
        since nobody types those, and if the program never logs in.",
    invalid_example: "if params.len == 1 then print(get_shell(\"root\", params[0]))\n",
    valid_example: "print(get_shell(\"root\", user_input(\"Password: \", true)))\n",
    checks: &[Check::Builtin(&[], check_argument), Check::Stmt(OnStmt::Assign, check_assignment)],
};

pub(super) fn is_from_params(cx: &Context, id: ExprId) -> bool {
    matches!(cx.kind(cx.tree.skip_parentheses(id)), ExprKind::Index { object, .. } if cx.is_params(object))
}

fn check_argument(cx: &mut Context, call: BuiltinCall) {
    if call.builtin.password.is_some()
        && call.builtin.parameters.len() > 1
        && !call.builtin.tags.contains(Tags::COERCES)
        && let Some((_, password)) = api::find_password_argument(cx.tree, call.id)
    {
        let values = cx.iter_assigned_values(password, MAX_ASSIGNMENT_COUNT);
        values.chain([password]).for_each(|value| report_if_from_params(cx, value, Severity::Warning));
    }
}

fn check_assignment(cx: &mut Context, id: StmtId) {
    if let StmtKind::Assign { target, value, .. } = cx.tree[id].kind
        && is_from_params(cx, value)
        && secrets::is_password_name(cx.name(target))
    {
        // If the program never logs in, the variable's name is the only evidence.
        let logs_in = |&file: &_| !cx.project.semantic_index(file).password_calls.is_empty();
        let may_log_in = !cx.is_program_complete() || cx.model.program.files().iter().any(logs_in);
        report_if_from_params(cx, value, if may_log_in { Severity::Warning } else { Severity::Note });
    }
}

fn report_if_from_params(cx: &mut Context, value: ExprId, severity: Severity) {
    if is_from_params(cx, value) && cx.mark_seen(value) {
        let is_launched = is_launched_by_project(cx);
        cx.report_at(
            value,
            "a password in `params` is visible when typed; ask for it with `user_input(\"Password: \", true)`",
        )
        .cap_severity(severity)
        .mark_advisory_if(true)
        .downgrade_to_note_if(is_launched);
    }
}

/// Whether another file calls `launch` with arguments, on a path that ends in the name that this file is built to.
fn is_launched_by_project(cx: &Context) -> bool {
    let project = cx.project;
    let Some(path) = project.format_relative_path(cx.file, cx.file) else { return false };
    let file_name = path.rsplit('/').next().unwrap_or(&path);
    let program_name =
        file_name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(file_name, |(stem, _)| stem);
    let launches_program = |tree: &Tree, call| {
        let (_, &[path, _]) = syntax::split_call(tree, call) else { return false };
        let suffix = if let ExprKind::Binary { op: BinaryOp::Add, right, .. } = tree[path].kind { right } else { path };
        tree.string_literal(suffix).is_some_and(|path| path.rsplit('/').next() == Some(program_name))
    };
    let is_launcher =
        |file| project.semantic_index(file).launch_calls.iter().any(|&call| launches_program(project.tree(file), call));
    cx.consume_search_budget() && project.files().any(|file| file != cx.file && is_launcher(file))
}
