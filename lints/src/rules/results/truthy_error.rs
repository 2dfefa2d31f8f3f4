use ghlint_semantic::{Flow, Guard, Origin, Step};

use super::fixes::build_success_test;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "truthy-error",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A truthiness test of a result whose failure is an error string.",
    explanation: "An error string is truthy, so the test treats failure as success. Compare the result with what \
        success returns, or test it with `typeof`. A function that returns such a result unchanged counts too.\n\n\
        The script may rely on a failure that the old test accepted. `touch` and `create_folder` also fail if the \
        path exists, so where that is expected, test that `File(path)` exists afterwards instead.\n\n\
        A call such as `delete` returns `\"\"` on success, so a truth test selects its failure. That is reported if \
        the branch for success starts with a failure message, or is the only one that prints the result.",
    invalid_example: "if not get_shell.host_computer.touch(\"/tmp\", \"log\") then exit(\"failed\")\n",
    valid_example: "if get_shell.host_computer.touch(\"/tmp\", \"log\") != 1 then exit(\"failed\")\n",
    checks: &[Check::Expr(OnExpr::Condition, check)],
};

/// Whether `id` is truthy on both success and failure, and no other test distinguishes them.
pub(super) fn is_truthy_on_failure(cx: &Context, id: ExprId) -> bool {
    let ty = cx.model.type_of(id);
    ty.flags().contains(TypeFlags::ERROR_STRING)
        && !ty.flags().may_be(TypeFlags::MAYBE_FALSY)
        && ty.flags() != TypeFlags::ERROR_STRING
        && !cx.model.find_excluded_failures(id).contains(TypeFlags::ERROR_STRING)
        && !cx.model.is_tested_by_callee(id)
}

/// Whether the code that runs where the truth of `id` is `is_positive` starts with a failure message.
fn starts_with_failure_message(cx: &Context, id: ExprId, is_positive: bool) -> bool {
    const MAX_STATEMENT_COUNT: usize = 16;
    const FAILURE_PHRASES: [&str; 7] = ["fail", "error", "unable", "cannot", "can't", "could not", "couldn't"];
    let Some(test) = cx.model.find_statement(id) else { return false };
    let is_failure_text = |id| {
        let text = cx.tree.string_literal(id).unwrap_or_default().to_ascii_lowercase();
        FAILURE_PHRASES.iter().any(|phrase| text.contains(phrase))
    };
    let mut later = (test.0 + 1..cx.tree.stmts().len() as u32).take(MAX_STATEMENT_COUNT).map(StmtId);
    let guard = Guard { condition: id, is_positive };
    let first = later.find(|&statement| cx.model.iter_statement_guards(statement).next() == Some(guard));
    matches!(first.map(|first| cx.tree[first].kind), Some(StmtKind::Expr(message) | StmtKind::Return(Some(message)))
        if cx.model.iter_operands(message).any(is_failure_text))
}

/// Whether only the code that runs after a success of the falsy result `id` starts with a failure message.
fn has_swapped_branches(cx: &Context, id: ExprId) -> bool {
    // An author who uses the result in its truthy branch knows that it is the error.
    cx.model.iter_reads(id).all(|read| read == id)
        && starts_with_failure_message(cx, id, false)
        && !starts_with_failure_message(cx, id, true)
}

/// Whether the author takes a truthy `id` for the error message, because its branch shows it or reports a failure.
fn is_treated_as_error(cx: &Context, id: ExprId, builtin: &api::BuiltinFunction) -> bool {
    let truthy_branch = Guard { condition: id, is_positive: true };
    let is_shown = |read| cx.model.iter_guards(read).next() == Some(truthy_branch);
    !starts_with_failure_message(cx, id, false)
        && (starts_with_failure_message(cx, id, true)
            || builtin.success == TypeFlags::ONE && cx.model.iter_reads(id).any(is_shown))
}

/// Whether the falsy result `id` is printed only where it is falsy, and so is never the error message.
fn is_printed_on_success(cx: &Context, id: ExprId) -> bool {
    let mut other_reads = cx.model.iter_reads(id).filter(|&read| read != id).peekable();
    other_reads.peek().is_some()
        && other_reads.all(|read| {
            cx.parent_expr(read)
                .is_some_and(|call| ["print", "exit"].iter().any(|name| cx.as_call_to(call, name).is_some()))
                && cx.model.iter_guards(read).next() == Some(Guard { condition: id, is_positive: false })
        })
}

/// The builtin whose result `id` is through user-defined functions, if it is truthy on failure.
fn find_wrapped_builtin(cx: &Context, id: ExprId) -> Option<&'static api::BuiltinFunction> {
    if !cx.type_flags(id).may_be(TypeFlags::GAME_OBJECT | TypeFlags::ONE) || !is_truthy_on_failure(cx, id) {
        return None;
    }
    let flows = cx.model.trace_value(id, |ty| ty.flags().contains(TypeFlags::ERROR_STRING));
    let is_returned = |flow: &&Flow| {
        let mut crossings = flow.steps.iter().filter(|(_, step)| !matches!(step, Step::Read(_))).peekable();
        crossings.peek().is_some() && crossings.all(|(_, step)| matches!(step, Step::Result(_)))
    };
    flows.iter().filter(is_returned).find_map(|flow| match flow.origin {
        Origin::Expression(call) => cx.model.for_file(flow.file).builtin_call(call),
        _ => None,
    })
}

fn check(cx: &mut Context, id: ExprId) {
    if !cx.type_flags(id).contains(TypeFlags::ERROR_STRING) {
        return;
    }
    let Some(builtin) = cx.source_builtin(id).or_else(|| find_wrapped_builtin(cx, id)) else { return };
    let message = if is_truthy_on_failure(cx, id) {
        let advice =
            if builtin.success == TypeFlags::ONE { "only `== 1` means success" } else { "test it with `typeof`" };
        format!("`{}` returns a truthy value on both success and failure; {advice}", builtin.name)
    } else if builtin.tags.contains(Tags::INVERTED) && (has_swapped_branches(cx, id) || is_printed_on_success(cx, id)) {
        format!(
            "`{}` returns a falsy value on success and a truthy one on failure, so the branches are swapped",
            builtin.name
        )
    } else {
        return;
    };
    let negation =
        cx.parent_expr(id).filter(|&parent| syntax::as_unary_operand(cx.tree, parent, UnaryOp::Not).is_some());
    let truthy_means_success = builtin.tags.contains(Tags::INVERTED) || !is_treated_as_error(cx, id, builtin);
    let test = build_success_test(cx, builtin, id, negation.is_none() == truthy_means_success);
    let fix = test.map(|test| {
        Fix::new(
            Applicability::Unsafe,
            "Test what the call returns",
            [Edit::replace(cx.span(negation.unwrap_or(id)), test)],
        )
    });
    cx.report_at(id, message).set_fix(fix);
}
