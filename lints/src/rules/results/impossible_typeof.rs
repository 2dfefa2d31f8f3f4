use ghlint_semantic::Guard;

use crate::rules::prelude::*;

/// A shorter type name is similar to too many other words.
const MIN_SUGGESTION_LENGTH: usize = 5;

pub static RULE: Rule = Rule {
    name: "impossible-typeof",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A type test that cannot hold.",
    explanation: "`typeof` returns a string, such as `\"shell\"`, `\"NetSession\"` or `\"null\"`, which is \
        case-sensitive. The `classID` of your own maps counts as a type name too. `isa` needs a map on its right \
        side, and the game has none for its objects.\n\n\
        A test for a type that the value never has is reported too, unless the value is a parameter, the type is one \
        that calls fail with, or the function also tests for a type that the value can have. A wrong type name \
        is a note after a test that has established another type.\n\n\
        Correcting the letter case is a safe fix, unless it enables more than 8 statements, which have never run.",
    invalid_example: "if typeof(get_shell) == \"Shell\" then print(\"ready\")\n",
    valid_example: "if typeof(get_shell) == \"shell\" then print(\"ready\")\n",
    checks: &[
        Check::Expr(OnExpr::Equality, check_comparison),
        Check::Builtin(&["typeof"], check_typeof_argument),
        Check::Expr(OnExpr::Isa, check_isa),
    ],
};

const FOREIGN_TYPE_NAMES: &[(&[&str], &str)] = &[
    (&["int", "integer", "float", "double", "num", "bool", "boolean"], "number"),
    (&["str"], "string"),
    (&["array"], "list"),
    (&["dict", "object"], "map"),
    (&["folder", "directory"], "file"),
    (&["undefined", "none", "nil"], "null"),
    (&["funcref"], "function"),
];

fn check_comparison(cx: &mut Context, id: ExprId) {
    let Some((_, left, right)) = cx.as_binary(id) else { return };
    let (value, other) = if cx.is_literal(left) { (right, left) } else { (left, right) };
    let Some((call, _)) = cx.model.find_source_call(value).filter(|(_, builtin)| builtin.symbol == names::TYPEOF)
    else {
        return;
    };
    let (intended, is_certain) = match cx.tree.string_literal(other) {
        None if cx.kind(other) == ExprKind::Null => ("null", true),
        None => return,
        Some(content) if may_be_class_id(cx, content) => return,
        Some(content) if let Some(ty) = api::TYPES.iter().find(|ty| ty.type_of == content) => {
            if let (_, &[subject]) = syntax::split_call(cx.tree, value) {
                check_tested_type(cx, id, subject, ty.flags);
            }
            return;
        }
        Some(content) => {
            let alias = FOREIGN_TYPE_NAMES
                .iter()
                .find(|(names, _)| names.iter().any(|name| name.eq_ignore_ascii_case(content)));
            let suggestion = || {
                cx.find_best_match(content, api::TYPES.iter().map(|ty| ty.type_of))
                    .filter(|suggestion| suggestion.len() >= MIN_SUGGESTION_LENGTH)
                    .filter(|suggestion| suggestion.as_bytes()[0].eq_ignore_ascii_case(&content.as_bytes()[0]))
            };
            match api::find_type(content).filter(|ty| ty.flags.is_known()) {
                Some(ty) => (ty.type_of, true),
                None => match alias.map(|(_, intended)| *intended).or_else(suggestion) {
                    Some(intended) => (intended, false),
                    None => return,
                },
            }
        }
    };
    let is_safe = is_certain && !cx.model.program.is_incomplete && !has_similar_class_id(cx, intended);
    let applicability = Applicability::safe_if(is_safe && !enables_much_code(cx, id));
    let fix = Fix::new(
        applicability,
        format!("Write `\"{intended}\"`"),
        [Edit::replace(cx.span(other), format!("\"{intended}\""))],
    );
    if cx.get_sibling_operands(id).into_iter().any(|test| tests_intended_type(cx, test, value, intended)) {
        let message =
            format!("`typeof` never returns `{}`, and the test beside this one is sufficient", cx.quote_code(other));
        cx.report_at(other, message).cap_severity(Severity::Note);
    } else {
        let is_harmless = has_other_tested_type(cx, call, intended);
        cx.report_at(
            other,
            format!("`typeof` never returns `{}`; did you mean `\"{intended}\"`?", cx.quote_code(other)),
        )
        .set_fix(fix)
        .downgrade_to_note_if(is_harmless);
    }
}

/// Whether a guard has found the argument of the `typeof` `call` to have another type than `intended`.
fn has_other_tested_type(cx: &Context, call: ExprId, intended: &str) -> bool {
    let (&[subject], Some(ty)) = (syntax::split_call(cx.tree, call).1, api::find_type(intended)) else { return false };
    let is_established = |guard: Guard| {
        cx.iter_guard_comparisons(guard)
            .any(|(left, op, _)| op == BinaryOp::Equal && cx.model.has_same_value(left, call))
    };
    !cx.type_flags(subject).may_be(ty.flags.widen_literals()) && cx.iter_nearest_guards(call).any(is_established)
}

/// Whether `test` correctly checks that the argument of the `typeof` call `type_name` has the type `intended`.
fn tests_intended_type(cx: &Context, test: ExprId, type_name: ExprId, intended: &str) -> bool {
    let inspected = syntax::split_call(cx.tree, type_name).1.first().filter(|_| intended == "null");
    match cx.as_binary(test) {
        Some((_, left, right)) if cx.model.has_same_value(left, type_name) => {
            cx.tree.string_literal(right) == Some(intended)
        }
        Some((_, left, right)) => {
            inspected.is_some_and(|&operand| cx.model.has_same_value(left, operand) && cx.kind(right) == ExprKind::Null)
        }
        None => inspected.is_some_and(|&operand| cx.is_truthiness_test(test, operand)),
    }
}

/// Whether so many statements run only if the two sides of `comparison` are equal that they need a review.
fn enables_much_code(cx: &Context, comparison: ExprId) -> bool {
    const MAX_ENABLED_STATEMENT_COUNT: usize = 8;
    const MAX_SEARCH_COUNT: usize = 64;
    let Some(test) = cx.model.find_statement(comparison) else { return false };
    let is_positive = matches!(cx.kind(comparison), ExprKind::Binary { op: BinaryOp::Equal, .. });
    let guard = Guard { condition: comparison, is_positive };
    let later = (test.0 + 1..cx.tree.stmts().len() as u32).take(MAX_SEARCH_COUNT).map(StmtId);
    let is_enabled =
        |&id: &StmtId| cx.model.iter_statement_guards(id).take(MAX_SEARCH_COUNT).any(|other| other == guard);
    later.filter(is_enabled).count() > MAX_ENABLED_STATEMENT_COUNT
}

/// Whether a `classID` of the project is computed, or differs from `name` only in letter case.
fn has_similar_class_id(cx: &Context, name: &str) -> bool {
    cx.project.name_index().files_defining_member(names::CLASS_ID).iter().any(|&file| {
        let mut definitions = cx.project.semantic_index(file).member_definitions(names::CLASS_ID).iter();
        let tree = cx.project.tree(file);
        definitions.any(|definition| {
            tree.string_literal(definition.value).is_none_or(|class| class.eq_ignore_ascii_case(name))
        })
    })
}

fn check_isa(cx: &mut Context, id: ExprId) {
    let ExprKind::Binary { left, right, .. } = cx.kind(id) else { return };
    if let Some(flags) = cx.model.builtin_call(right).and_then(|builtin| names::get_prototype_flags(builtin.symbol)) {
        return check_tested_type(cx, id, left, flags);
    }
    // A builtin such as `File` is called here, which `too-few-arguments` reports.
    let type_name = if cx.kind(right) == ExprKind::Null { Some("null") } else { cx.tree.string_literal(right) };
    let Some(ty) = type_name.and_then(api::find_type) else { return };
    let fix = cx.build_typeof_fix(id, ty.name);
    let message =
        format!("`isa` needs a map, which `{}` is not; compare `typeof` with `\"{}\"`", cx.text(right), ty.type_of);
    // Builds of the game differ on `isa null`.
    let may_work = cx.kind(right) == ExprKind::Null;
    cx.report_at(id, message).set_fix(fix).downgrade_to_note_if(may_work);
}

/// Reports the `test` of whether `subject` has one of the `tested` types, if it never has.
fn check_tested_type(cx: &mut Context, test: ExprId, subject: ExprId, tested: TypeFlags) {
    let flags = cx.type_flags(subject);
    if !tested.is_known()
        || flags.may_be(tested.widen_literals())
        || tested.intersects(TypeFlags::NULL | TypeFlags::STRING | TypeFlags::FUNCTION)
        || flags.is(TypeFlags::ALWAYS_FALSY | TypeFlags::ERROR_STRING)
        || cx.possible_type_flags(subject).may_be(tested)
        || tested.is(TypeFlags::GAME_OBJECT)
            && flags.contains(TypeFlags::MAP)
            && cx.model.has_untracked_object(cx.model.type_of(subject))
        || tested == TypeFlags::MAP && flags.intersects(TypeFlags::GAME_OBJECT)
    {
        return;
    }
    let evidence = cx.find_type_evidence(subject, flags);
    if evidence.is_argument || cx.has_other_type_test(subject) {
        return;
    }
    let message = format!(
        "`{}` is {}, and never {}",
        cx.quote_code(subject),
        flags.display_with_article(),
        if tested == TypeFlags::ANY_MAP { TypeFlags::MAP } else { tested }.display_with_article()
    );
    let is_open = evidence.is_stored && !cx.is_entry_program();
    cx.report_with_type_flow(cx.span(test), message, subject, evidence.flow.as_ref()).downgrade_to_note_if(is_open);
}

fn may_be_class_id(cx: &Context, name: &str) -> bool {
    let index = cx.project.name_index();
    index.is_class_id(Symbol::from_name(name))
        || api::find_type(name).is_none() && index.has_computed_class_id(&cx.model.program)
}

fn check_typeof_argument(cx: &mut Context, call: BuiltinCall) {
    if let &[argument] = call.arguments
        && let ExprKind::Binary { op, left, right } = cx.kind(argument)
        && op.is_equality()
        && cx.kind(right) == ExprKind::String
    {
        let edits =
            [Edit::insert(cx.span(left).end, ")"), Edit::delete(Span::new(cx.span(right).end, cx.span(call.id).end))];
        let fix = matches!(cx.kind(call.id), ExprKind::Call { parenthesized: true, .. })
            .then(|| Fix::new(Applicability::Unsafe, "Move the parenthesis", edits));
        cx.report_at(call.id, "the comparison is inside `typeof`, so this is always `\"number\"`, which is true")
            .set_fix(fix);
    }
}
