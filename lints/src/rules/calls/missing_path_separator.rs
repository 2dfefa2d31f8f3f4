use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-path-separator",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A file name that is appended to a directory with no `/` between them.",
    explanation: "`home_dir`, `current_path` and `parent_path` return a path that does not end in `/`, unless it is \
        the root directory. The rule reports a concatenation that is passed to a builtin as a path.",
    invalid_example: "print(get_shell.host_computer.File(home_dir + \"notes.txt\") == null)\n",
    valid_example: "print(get_shell.host_computer.File(home_dir + \"/notes.txt\") == null)\n",
    checks: &[Check::Builtin(&["home_dir", "current_path", "parent_path"], check)],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    let Some(sum) = cx.parent_expr(call.id) else { return };
    let ExprKind::Binary { op: BinaryOp::Add, left, right } = cx.kind(sum) else { return };
    // `.bak` or `_old` may be a suffix of the directory's own name.
    let is_file_name = |text: &str| text.starts_with(|first: char| first.is_ascii_alphabetic());
    if left != call.id || !cx.tree.string_literal(right).is_some_and(is_file_name) {
        return;
    }
    let get_longer_sum = |&id: &ExprId| {
        cx.parent_expr(id)
            .filter(|&parent| matches!(cx.as_binary(parent), Some((BinaryOp::Add, left, _)) if left == id))
    };
    let path = std::iter::successors(Some(sum), get_longer_sum).last().unwrap_or(sum);
    if super::iter_result_reads(cx, path).any(|read| is_path_argument(cx, read)) && !cx.is_guarded_by(sum, call.id) {
        let fix = Fix::new(Applicability::Unsafe, "Add `/`", [Edit::insert(cx.span(right).start + 1, "/")]);
        let message = format!("the result of `{}` does not end in `/`; start this name with one", call.builtin.name);
        cx.report_at(right, message).set_fix(fix);
    }
}

fn is_path_argument(cx: &Context, id: ExprId) -> bool {
    cx.parent_expr(id).and_then(|parent| cx.as_builtin_call(parent)).is_some_and(|call| {
        let mut pairs = call.arguments.iter().zip(call.builtin.parameters);
        pairs.any(|(&argument, parameter)| argument == id && parameter.name.to_ascii_lowercase().contains("path"))
    })
}
