use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "foreign-statement",
    category: Category::Suspicious,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A statement of another language, such as `import os`, `pass` or `throw`.",
    explanation: "Any two values in a row are a call to GreyScript, so these compile. They fail with an undefined \
        name when they run.",
    invalid_example: "if params then\n    pass\nend if\n",
    valid_example: "if params then\nend if\n",
    checks: &[Check::File(check)],
};

const STATEMENTS: &[(&[&str], &str)] = &[
    (&["import", "from", "include", "using"], "use `import_code` for a script or `include_lib` for a library"),
    (&["pass"], "a block may be empty"),
    (&["throw", "raise"], "return an error value, or stop with `exit`"),
    (&["try", "catch", "except", "finally"], "errors cannot be caught, so test each result"),
    (&["global", "nonlocal"], "write `globals.name` or `outer.name` in the assignment"),
    (&["var", "let", "const", "local"], "a variable is created by assigning to it"),
    (&["del"], "use `remove`"),
    (&["elif", "elseif", "elsif"], "write `else if … then`"),
    (&["goto"], "use a loop or a function"),
    (&["assert"], "write `if not … then exit(…)`"),
];

/// If `word` starts a statement of another language, returns that statement and the advice for it.
fn as_foreign_statement(cx: &Context, word: ExprId) -> Option<(ExprId, &'static str)> {
    let text = cx.text(word);
    let (_, advice) = STATEMENTS.iter().find(|(words, _)| words.contains(&text))?;
    let statement = cx.parent_expr(word).unwrap_or(word);
    let is_command = statement == word
        || matches!(cx.kind(statement), ExprKind::Call { callee, parenthesized: false, .. } if callee == word);
    let is_undefined =
        cx.model.resolution(word) == Resolution::Undefined && !cx.is_project_global(Symbol::from_name(text));
    (is_command && is_undefined && cx.is_expression_statement(statement)).then_some((statement, advice))
}

/// Whether the name `id` is the first or second word of a statement of another language.
pub(super) fn is_in_foreign_statement(cx: &Context, id: ExprId) -> bool {
    let Some(StmtKind::Expr(statement)) = cx.model.find_statement(id).map(|statement| cx.tree[statement].kind) else {
        return false;
    };
    let (word, arguments) = syntax::split_call(cx.tree, statement);
    (word == id || arguments.first().is_some_and(|&first| cx.span(first).start == cx.span(id).start))
        && as_foreign_statement(cx, word).is_some()
}

fn check(cx: &mut Context) {
    for id in cx.unresolved.clone() {
        if let Some((statement, advice)) = as_foreign_statement(cx, id).filter(|_| cx.is_program_complete()) {
            let (source, span, word) = (cx.tree.source(), cx.span(statement), cx.text(id));
            let is_removable =
                statement == id && word == "pass" && text::find_indentation(source, span.start).is_some();
            let fix = is_removable
                .then(|| Fix::new(Applicability::Unsafe, "Remove it", [text::delete_with_line(source, span)]));
            cx.report(span, format!("GreyScript has no `{word}`; {advice}")).set_fix(fix);
        }
    }
}
