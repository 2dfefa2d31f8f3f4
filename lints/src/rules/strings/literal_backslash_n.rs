use ghlint_semantic::{Origin, Step};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "literal-backslash-n",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`\"\\n\"` where it stays a backslash and an n.",
    explanation: "Strings have no escapes. `print` and the patterns of `split` and `replace` read `\\n` as a line \
        break; a file, a comparison and a search do not. Use `char(10)`. It is a note where the test only \
        leads to `continue`, or the statement beside it handles `char(10)`. Text for a file is not reported where \
        the `\\n` is between quotes, as in a string of generated source.\n\n\
        The fix is safe only for plain text written to a file, since a search or generated source may mean the two \
        characters, and only if the script has no pattern `\\\\n` that could read them back.",
    invalid_example: "log = get_shell.host_computer.File(\"/log\")\nif log then log.set_content(\"one\\ntwo\")\n",
    valid_example: "log = get_shell.host_computer.File(\"/log\")\nif log then log.set_content(\"one\" + char(10) + \"two\")\n",
    checks: &[
        Check::Builtin(&["set_content", "indexOf", "lastIndexOf", "remove"], check_call),
        Check::Expr(OnExpr::Equality, check_comparison),
    ],
};

/// The number of variables that a string is traced through.
const MAX_TRACE_DEPTH: u32 = 16;

fn check_call(cx: &mut Context, call: BuiltinCall) {
    let Some(argument) = call.first_argument() else { return };
    if call.builtin.name != "set_content" {
        return check_search_operand(cx, argument, "a search");
    }
    let mut literals = Vec::new();
    collect_literals(cx, argument, MAX_TRACE_DEPTH, &mut literals);
    let is_plain = !literals.iter().any(|&literal| super::looks_like_code(cx.text(literal)));
    // An escape between quotes is in a string of the source that the script generates, where it may be right.
    let mut is_quoted = false;
    literals.retain(|&literal| {
        let mut has_quoted_escape = false;
        for (index, part) in cx.tree.string_literal(literal).unwrap_or_default().split("\"\"").enumerate() {
            is_quoted ^= index > 0;
            has_quoted_escape |= is_quoted && part.contains("\\n");
        }
        !has_quoted_escape && contains_escape(cx, literal)
    });
    let is_only_written = std::cell::OnceCell::new();
    for literal in literals {
        let is_direct = cx.span(argument).contains(cx.span(literal));
        let is_safe = is_plain
            && (is_direct || *is_only_written.get_or_init(|| are_variables_only_written(cx, argument)))
            && !has_escape_pattern(cx)
            && !cx.text(literal).replace("\\n", "").contains('\\');
        report_literal(cx, literal, "a file", Applicability::safe_if(is_safe));
    }
}

fn contains_escape(cx: &Context, id: ExprId) -> bool {
    cx.tree.string_literal(id).is_some_and(|text| text.contains("\\n"))
}

/// Whether a string of the file is a pattern for a backslash and an n, and so may parse what the script has written.
fn has_escape_pattern(cx: &Context) -> bool {
    let is_pattern = |(id, _)| cx.tree.string_literal(id).is_some_and(|text| text.contains("\\\\n"));
    *cx.has_escape_pattern.get_or_init(|| cx.tree.exprs_with_ids().any(is_pattern))
}

/// Whether the variables that `argument` is built from are read nowhere else, where `\n` may mean two characters.
fn are_variables_only_written(cx: &Context, argument: ExprId) -> bool {
    let (mut pending, mut read_counts) = (vec![argument], rustc_hash::FxHashMap::default());
    let mut variables_with_escape = Vec::new();
    while let Some(value) = pending.pop() {
        for (id, variable) in cx.iter_exprs_in(cx.span(value)).filter_map(|(part, _)| cx.model.same_file_variable(part))
        {
            let read_count = read_counts.entry(id).or_insert(0);
            *read_count += 1;
            if *read_count == 1 {
                pending.extend(variable.values());
                variables_with_escape.extend(
                    variable
                        .values()
                        .flat_map(|value| cx.model.iter_operands(value))
                        .any(|part| contains_escape(cx, part))
                        .then_some(id),
                );
            }
        }
    }
    cx.project.importers(cx.file).is_empty()
        && variables_with_escape.iter().all(|id| cx.model.usage(*id).read_count <= read_counts[id])
}

fn check_comparison(cx: &mut Context, id: ExprId) {
    if let ExprKind::Binary { left, right, .. } = cx.kind(id) {
        [left, right].into_iter().for_each(|side| check_search_operand(cx, side, "a comparison"));
    }
}

fn check_search_operand(cx: &mut Context, id: ExprId, usage: &str) {
    if !contains_escape(cx, id) {
        return;
    }
    let Some(test) = cx.parent_expr(id) else { return };
    // A user cannot type a line feed, so the two characters are meant.
    let searched = match cx.as_binary(test) {
        Some((_, left, right)) => Some(if left == id { right } else { left }),
        None => cx.as_builtin_call(test).and_then(|call| cx.receiver(call)),
    };
    let is_typed =
        searched.and_then(|text| cx.source_builtin(text)).is_some_and(|builtin| builtin.name == "user_input");
    let is_line_feed = |id| cx.is_line_feed(id);
    let handles_both =
        cx.get_sibling_operands(test).into_iter().any(|sibling| cx.model.iter_operands(sibling).any(is_line_feed));
    if is_typed || handles_both {
        return;
    }
    let is_character = |operand: ExprId| {
        cx.model.find_iterated_sequence(operand).is_some_and(|sequence| cx.type_flags(sequence).is(TypeFlags::STRING))
    };
    let compares_character = cx.model.iter_operands(test).any(is_character);
    // The statement only skips an element, or the one beside it does the same for a real line feed.
    let is_harmless = cx.model.find_statement(id).is_some_and(|statement| {
        let (statements, index) = (cx.tree.stmts(), statement.0 as usize);
        let mut has_line_feed = false;
        for adjacent in [index.wrapping_sub(1), cx.tree[statement].next as usize]
            .into_iter()
            .filter_map(|index| statements.get(index))
        {
            cx.tree.visit_exprs(adjacent.kind, |root| has_line_feed |= cx.model.iter_operands(root).any(is_line_feed));
        }
        has_line_feed
            || !compares_character
                && matches!(
                    statements[index + 1..cx.tree[statement].next as usize],
                    [Stmt { kind: StmtKind::Continue, .. }]
                )
    });
    if let Some(violation) = report_literal(cx, id, usage, Applicability::Unsafe) {
        violation.downgrade_to_note_if(is_harmless);
    }
}

/// Appends to `literals` the literals that `text` is concatenated from, tracing through at most `depth` variables.
fn collect_literals(cx: &mut Context, text: ExprId, depth: u32, literals: &mut Vec<ExprId>) {
    for part in cx.flatten_operands(cx.tree.skip_parentheses(text), BinaryOp::Add) {
        let separator = cx.as_call_to(part, "join").and_then(|join| join.argument("delimiter"));
        match cx.kind(part) {
            ExprKind::String => literals.push(part),
            ExprKind::Parenthesized(inner) => collect_literals(cx, inner, depth, literals),
            ExprKind::Name(_) if depth > 0 && !cx.model.may_call(part) && cx.mark_seen(("read", part)) => {
                for flow in cx.model.trace_value(part, |ty| ty.flags().may_be(TypeFlags::STRING) && !ty.is_never()) {
                    let is_shared =
                        flow.steps.iter().any(|(_, step)| matches!(step, Step::Argument(_) | Step::Result(_)));
                    if let Origin::Expression(source) = flow.origin
                        && flow.file == cx.file
                        && !is_shared
                    {
                        collect_literals(cx, source, depth - 1, literals);
                    }
                }
            }
            _ => separator.into_iter().for_each(|separator| collect_literals(cx, separator, depth, literals)),
        }
    }
}

fn report_literal<'c>(
    cx: &'c mut Context,
    literal: ExprId,
    usage: &str,
    applicability: Applicability,
) -> Option<&'c mut Violation> {
    if !cx.mark_seen((literal, ())) {
        return None;
    }
    let fix = super::build_concatenation_fix(cx, literal, "\\n", "char(10)", applicability);
    Some(cx.report_at(literal, format!("in {usage}, `\\n` is a backslash and an n; use `char(10)`")).set_fix(fix))
}
