use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "misleading-one-line-if",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Code that looks as if it belonged to a one-line `if`, and does not.",
    explanation: "A one-line `if` contains one statement. What follows a `;` or is indented below it always runs, \
        and an `else` on the next line joins the block around it. Write a block. The fix puts the rest of the line, or \
        the indented line, into one. It is a note for a statement that is often meant to run always: a `wait`, the \
        first assignment of a variable, an assignment after an `else`, or a jump at the end of its block.",
    invalid_example: "if not params then print(\"Usage: scan IP\"); exit\n",
    valid_example: "if not params then\n    print(\"Usage: scan IP\")\n    exit\nend if\n",
    checks: &[Check::Stmt(OnStmt::OneLineIf, check_next_statement), Check::Stmt(OnStmt::If, check_dangling_else)],
};

fn check_next_statement(cx: &mut Context, id: StmtId) {
    let (tree, source) = (cx.tree, cx.tree.source());
    let Stmt { span, next, .. } = tree[id];
    let Some(next_statement) = tree.stmts().get(next as usize) else { return };
    let comments = tree.comments();
    let comment = comments.get(comments.partition_point(|comment| comment.start < span.end)).filter(|comment| {
        comment.end <= next_statement.span.start
            && tree.text(Span::new(span.end, comment.start)).trim_matches([' ', '\t', ';']).is_empty()
    });
    let gap_start = comment.map_or(span.end, |comment| comment.end);
    let gap = source.get(gap_start as usize..next_statement.span.start as usize).unwrap_or("end");
    let Some(indentation) =
        text::find_indentation(source, span.start).filter(|_| gap.bytes().all(|byte| b" \t;\r\n".contains(&byte)))
    else {
        return;
    };
    if cx.is_terminator(StmtId(next - 1)) || matches!(next_statement.kind, StmtKind::If { .. }) {
        return;
    }
    let is_harmless = is_harmless_if_unconditional(cx, id, StmtId(next));
    let message = if gap.contains(';') && !text::has_line_break(gap) {
        "this always runs: the one-line `if` ends at the `;`"
    } else if gap.matches('\n').count() == 1 && text::is_indented_below(source, next_statement.span, indentation) {
        "this always runs, though it is indented as if it belonged to the `if` above"
    } else {
        return;
    };
    let fix = (!is_harmless).then(|| build_block_fix(cx, id, indentation)).flatten();
    cx.report(next_statement.span, message).set_fix(fix).downgrade_to_note_if(is_harmless);
}

/// Makes a block of the one-line `if` `id` and the simple statements on the line of the statement after it.
fn build_block_fix(cx: &Context, id: StmtId, indentation: Span) -> Option<Fix> {
    let (tree, source) = (cx.tree, cx.tree.source());
    let StmtKind::If { clauses, .. } = tree[id].kind else { return None };
    let &[clause] = tree.clauses(clauses) else { return None };
    let line_end = text::find_line_end(source, tree.stmts()[tree[id].next as usize].span.start);
    let outer = format!("{}{}", text::detect_line_ending(source), tree.text(indentation));
    let inner = format!("{outer}{}", text::detect_indent_unit(source));
    let (mut edits, mut previous_end) = (Vec::new(), clause.header.end);
    for statement in tree.stmts()[id.0 as usize + 1..].iter().take_while(|statement| statement.span.start < line_end) {
        let is_compound = matches!(statement.kind, StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::For { .. });
        if is_compound || statement.span.start < previous_end || statement.span.end > line_end {
            return None;
        }
        let gap = Span::new(previous_end, statement.span.start);
        if !text::has_line_break(tree.text(gap)) {
            tree.text(gap).trim_matches([' ', '\t', ';']).is_empty().then_some(())?;
            edits.push(Edit::replace(gap, &inner));
        }
        previous_end = statement.span.end;
    }
    let rest = tree.text(Span::new(previous_end, line_end)).trim_start_matches([' ', '\t', ';']);
    edits.push(Edit::insert(line_end, format!("{outer}end if")));
    (rest.is_empty() || rest.starts_with("//")).then(|| Fix::new(Applicability::Unsafe, "Make it a block", edits))
}

/// A `wait`, the first assignment of a variable, one that follows both branches of `one_line_if`, or a jump at the end
/// of its block. Dense code puts these after any statement.
fn is_harmless_if_unconditional(cx: &Context, one_line_if: StmtId, id: StmtId) -> bool {
    match cx.tree[id].kind {
        StmtKind::Expr(call) => cx.as_call_to(call, "wait").is_some(),
        StmtKind::Assign { target, .. } => {
            matches!(cx.tree[one_line_if].kind, StmtKind::If { clauses, .. } if cx.tree.clauses(clauses).len() > 1)
                || cx.model.same_file_variable(target).is_some_and(|(_, variable)| variable.span() == cx.span(target))
        }
        StmtKind::Break | StmtKind::Continue => {
            let rest =
                cx.tree.source()[cx.tree[id].span.end as usize..].trim_start_matches([' ', '\t', '\r', '\n', ';']);
            rest.starts_with("end ") || rest.starts_with("else")
        }
        _ => false,
    }
}

fn check_dangling_else(cx: &mut Context, id: StmtId) {
    let tree = cx.tree;
    let StmtKind::If { clauses, .. } = tree[id].kind else { return };
    let depth = |offset| {
        text::find_indentation(tree.source(), offset)
            .map(|indentation| text::measure_indent_width(tree.text(indentation)))
    };
    for pair in tree.clauses(clauses).windows(2) {
        if let Some(indentation) = depth(pair[1].header.start)
            && depth(pair[0].header.start).is_some_and(|outer| outer < indentation)
            && let Some(last) = tree.block(pair[0].body).last()
            && matches!(tree[last].kind, StmtKind::If { form: IfForm::OneLine, .. })
            && depth(tree[last].span.start) == Some(indentation)
        {
            cx.report_with_related(
                pair[1].header,
                "this `else` belongs to the block around it, not to the one-line `if` above",
                pair[0].header,
                "it joins this `if`",
            );
        }
    }
}
