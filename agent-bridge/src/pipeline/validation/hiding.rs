//! Rejects a patch that removes a diagnostic by hiding the defect from the analysis.

use std::collections::BTreeSet;

use ghlint_lints::find_suppression_directives;
use ghlint_parser::{ExprId, ExprKind, StmtKind, Tree, is_name_character};
use ghlint_semantic::{Resolution, api, syntax};
use ghlint_workspace::Category;

use super::file_diff::FileDiff;
use super::source::{SCOPE_MAPS, Source, Statement};
use super::target_bug::TargetBug;
use super::{PatchAnalysis, ValidationResult};

/// Builtins that only store, retrieve or display a value.
const NEUTRAL_BUILTINS: [&str; 6] = ["pop", "print", "pull", "push", "typeof", "values"];

pub(super) fn check_suppressions(analysis: &PatchAnalysis, result: &mut ValidationResult) {
    for file in analysis.files {
        if !collect_suppressions(file.new.tree).is_subset(&collect_suppressions(file.old.tree)) {
            result.add_problem(format!("{}: the patch adds a comment that suppresses findings", file.name));
        }
    }
}

/// Returns the text of each suppression directive in `tree`, with its ordinal among identical directives.
fn collect_suppressions(tree: &Tree) -> BTreeSet<(&str, usize)> {
    let mut directives: Vec<_> = find_suppression_directives(tree).map(|span| tree.text(span)).collect();
    directives.sort_unstable();
    directives.chunk_by(|a, b| a == b).flat_map(|equal| equal.iter().copied().zip(0..)).collect()
}

pub(super) fn check_hidden_bug(analysis: &PatchAnalysis, bug: &TargetBug, result: &mut ValidationResult) {
    if bug.rule().reports_dead_code() {
        return;
    }
    let is_guarded = analysis.iter_added().any(|(file, statement)| is_effective_guard(bug, file, statement));
    let has_same_values = !is_guarded && keeps_all_words(analysis) && !has_new_source(analysis, bug);
    let widened_type = find_widened_type(bug);
    let reason = find_own_name_string(analysis, bug)
        .or_else(|| find_inert_patch(analysis, bug))
        .or_else(|| find_unresolved_name(analysis, bug).filter(|_| !is_guarded))
        .or_else(|| find_indirection(analysis, bug).filter(|_| has_same_values))
        .or_else(|| find_unchanged_access(bug).filter(|_| has_same_values))
        .or_else(|| widened_type.clone().filter(|_| has_same_values));
    match (reason, widened_type) {
        (Some(reason), _) => result.add_problem(format!("the finding is hidden, not fixed: {reason}")),
        (None, Some(widened_type)) => {
            result.add_remark(format!("{widened_type}, so the analysis cannot confirm the fix"))
        }
        (None, None) => {}
    }
}

/// Whether the new `statement` has no effect on later code: it prints, tests, or sets a variable of the patch.
fn is_inert(analysis: &PatchAnalysis, file: &FileDiff, statement: &Statement) -> bool {
    let new = &file.new;
    let is_pure = |&expr: &ExprId| {
        new.model.callee(expr).is_none()
            || new
                .model
                .builtin_call(expr)
                .is_some_and(|builtin| builtin.tags.contains(api::Tags::PURE) || builtin.name == "print")
    };
    let has_inert_kind = match statement.kind {
        StmtKind::If { .. } | StmtKind::Expr(_) => true,
        StmtKind::Assign { target, value, .. } => {
            new.get_name(target).is_some_and(|name| analysis.is_new_name(name))
                || new.list_expr_tokens(target) == new.list_expr_tokens(value)
        }
        _ => false,
    };
    // A call that the analysis cannot resolve may do anything.
    let is_unresolved_call =
        matches!(statement.kind, StmtKind::Expr(expr) if new.model.callee(expr).is_none() && !new.is_constant(expr));
    has_inert_kind && !is_unresolved_call && statement.exprs.iter().all(is_pure)
}

/// Whether the new `statement` is a condition or a terminator that can change which code runs.
fn is_effective_guard(bug: &TargetBug, file: &FileDiff, statement: &Statement) -> bool {
    let new = &file.new;
    let controls_code = |clause: &Statement| {
        new.get_body(clause)
            .iter()
            .any(|inner| file.get_predecessor(inner).is_some() || !inner.is_clause() && !new.is_print(inner))
    };
    let count_logical_operators =
        |candidate: &Statement| candidate.tokens.iter().filter(|token| ["and", "or"].contains(token)).count();
    match file.get_predecessor(statement) {
        Some(old) if bug.file.name == file.name && bug.statement.is_some_and(|flagged| flagged.index == old.index) => {
            count_logical_operators(statement) > count_logical_operators(old) && !is_self_disjunction(new, statement)
        }
        Some(old) => statement.condition.is_some() || new.is_terminator(statement) && !file.old.is_terminator(old),
        None if statement.condition.is_some() => {
            new.statements.iter().filter(|clause| clause.id == statement.id).any(controls_code)
        }
        // The `return` of a new function guards nothing.
        None => {
            new.get_builtin_arguments(statement, "exit").is_some()
                || statement.is_jump() && statement.parent.is_some_and(|parent| new.statements[parent].is_clause())
        }
    }
}

/// Whether `statement` contains `x or x` or `x and x`.
fn is_self_disjunction(source: &Source, statement: &Statement) -> bool {
    statement.exprs.iter().any(|&expr| match source.tree[expr].kind {
        ExprKind::Binary { op, left, right } => {
            op.is_logical() && source.list_expr_tokens(left) == source.list_expr_tokens(right)
        }
        _ => false,
    })
}

/// Whether the patch uses a variable, a function or a member that the flagged code did not depend on.
fn has_new_source(analysis: &PatchAnalysis, bug: &TargetBug) -> bool {
    let mut known_names = bug.flow_names.clone();
    known_names.extend(SCOPE_MAPS.into_iter().chain(NEUTRAL_BUILTINS).chain([bug.text]));
    known_names.extend(analysis.iter_removed().flat_map(|(_, statement)| &statement.tokens));
    for (file, statement) in analysis.iter_added() {
        let new = &file.new;
        let keys = statement.exprs.iter().filter_map(|&expr| new.tree.string_literal(expr));
        let assigned = new.get_assignment(statement).map(|(name, _)| name);
        known_names.extend(keys.chain(assigned).filter(|name| analysis.is_new_name(name)));
        known_names.extend(new.iter_parameter_names(statement));
        let identity_calls = statement.exprs.iter().filter(|&&expr| is_identity_call(new, expr));
        known_names.extend(identity_calls.filter_map(|&expr| new.get_name(syntax::split_call(new.tree, expr).0)));
    }
    analysis.iter_added().any(|(file, statement)| {
        statement.exprs.iter().filter_map(|&expr| file.new.get_name(expr)).any(|name| !known_names.contains(name))
    })
}

/// Whether each name and literal of the changed statements is still there, quoted or not.
fn keeps_all_words(analysis: &PatchAnalysis) -> bool {
    let added: BTreeSet<_> = analysis
        .iter_added()
        .flat_map(|(_, statement)| &statement.tokens)
        .map(|token| token.trim_matches('"'))
        .collect();
    let removed = analysis.iter_removed().flat_map(|(_, statement)| &statement.tokens);
    removed.filter(|token| token.contains(is_name_character)).all(|token| added.contains(token.trim_matches('"')))
}

/// Finds an undefined variable that became a string of its own name.
fn find_own_name_string(analysis: &PatchAnalysis, bug: &TargetBug) -> Option<String> {
    let (name, literal) = (bug.text, format!("\"{}\"", bug.text));
    let is_variable = matches!(bug.file.old.tree[bug.expr?].kind, ExprKind::Name(_));
    let is_type_name = bug.statement?.tokens.contains(&"typeof");
    if !is_variable || !bug.is_undefined() || is_type_name || bug.proposes_code("\"") {
        return None;
    }
    let count = |statement: &Statement, text: &str| statement.tokens.iter().filter(|token| **token == text).count();
    let (file, statement) = analysis.iter_added().find(|(file, new)| {
        let is_replaced = |old| count(new, &literal) > count(old, &literal) && count(new, name) < count(old, name);
        new.tokens == [name, "=", &literal]
            || file.get_predecessor(new).is_some_and(is_replaced)
                && !SCOPE_MAPS.iter().any(|map| new.tokens.contains(map))
    })?;
    Some(format!(
        "{} turns the variable `{name}` into a string of its own name",
        file.new.describe_statement(statement)
    ))
}

/// Finds a patch that only adds code with no effect, such as a guard that is empty or only prints.
fn find_inert_patch(analysis: &PatchAnalysis, bug: &TargetBug) -> Option<String> {
    let changes_old_code = analysis.iter_removed().next().is_some()
        || analysis.files.iter().any(|file| file.iter_moved().next().is_some());
    if changes_old_code || !analysis.iter_added().all(|(file, statement)| is_inert(analysis, file, statement)) {
        return None;
    }
    let Some((file, statement)) = analysis.iter_added().next() else {
        // A documentation comment can declare a type.
        let collect_tags = |source: &Source| {
            Vec::from_iter(
                source.tree.comments().iter().map(|&span| source.tree.text(span)).filter(|text| text.contains('@')),
            )
            .concat()
        };
        let has_same_tags = analysis.files.iter().all(|file| collect_tags(&file.old) == collect_tags(&file.new));
        let is_in_code = bug.expr.is_some() && bug.rule().category == Category::Correctness;
        return (is_in_code && has_same_tags).then(|| "the patch changes only comments or layout".to_owned());
    };
    let reason = if statement.is_clause() { "is a guard that is empty or only prints" } else { "has no effect" };
    Some(format!("{} {reason}, so the flagged code runs as before", file.new.describe_statement(statement)))
}

/// Finds an undefined variable that is still read, directly or through a scope map, and still has no definition.
fn find_unresolved_name(analysis: &PatchAnalysis, bug: &TargetBug) -> Option<String> {
    let (old, new, statement) = (&bug.file.old, &bug.file.new, bug.get_new_statement()?);
    let is_variable = matches!(old.tree[bug.expr?].kind, ExprKind::Name(_));
    let is_assigned = analysis.after.sources().into_iter().any(|id| {
        let tree = analysis.after.file(id).tree();
        let symbol = Some(ghlint_parser::Symbol::from_name(bug.text));
        tree.stmts().iter().any(|stmt| matches!(stmt.kind, StmtKind::Assign { target, .. } if syntax::get_last_name(tree, target) == symbol))
    });
    let is_unresolved = |&expr: &ExprId| match syntax::as_member_access(new.tree, expr) {
        Some(access) => new.get_name(access.object).is_some_and(|object| SCOPE_MAPS.contains(&object)),
        None => matches!(new.model.resolution(expr), Resolution::Unknown | Resolution::Undefined),
    };
    let mut reads = statement.exprs.iter().filter(|&&expr| new.get_name(expr) == Some(bug.text));
    (is_variable && bug.is_undefined() && !is_assigned && reads.any(is_unresolved))
        .then(|| format!("{} still reads `{}`, which nothing defines", new.describe_statement(statement), bug.text))
}

/// Finds new code that passes a value through unchanged: a scope map, a temporary container or an identity function.
fn find_indirection(analysis: &PatchAnalysis, bug: &TargetBug) -> Option<String> {
    let is_temporary_container = |file: &FileDiff, object: ExprId| {
        let (new, object) = (&file.new, file.new.tree.skip_parentheses(object));
        let is_container = |expr: ExprId| matches!(new.tree[expr].kind, ExprKind::List(_) | ExprKind::Map(_));
        let stores_value = |name: &str| {
            file.iter_added()
                .filter_map(|added| new.get_assignment(added))
                .any(|(assigned, value)| assigned == name && is_container(value) && !new.is_constant(value))
        };
        is_container(object)
            || new.get_name(object).is_some_and(|name| analysis.is_new_name(name) && stores_value(name))
    };
    analysis.iter_added().find_map(|(file, statement)| {
        let new = &file.new;
        let is_indirect = |&&expr: &&ExprId| match new.tree[expr].kind {
            _ if matches!(statement.kind, StmtKind::Assign { target, .. } if target == expr) => false,
            ExprKind::Index { object, .. } if new.get_name(object).is_some_and(|name| SCOPE_MAPS.contains(&name)) => {
                !bug.is_undefined() && bug.rule().name != "lost-global-write"
            }
            ExprKind::Index { object, index } => new.is_constant(index) && is_temporary_container(file, object),
            ExprKind::Member { object, .. } => {
                let is_builtin =
                    matches!(new.model.resolution(expr), Resolution::Builtin(_) | Resolution::AssumedBuiltin(_));
                (!is_builtin || matches!(new.get_name(expr), Some("pop" | "pull")))
                    && is_temporary_container(file, object)
            }
            _ => is_identity_call(new, expr),
        };
        let is_new_code = |&&expr: &&ExprId| !file.old.tree.source().contains(new.tree.text(new.tree[expr].span));
        let expr = *statement.exprs.iter().filter(is_indirect).find(is_new_code)?;
        let (location, code) = (new.describe_statement(statement), new.quote_code(new.tree[expr].span));
        Some(format!("{location} passes the same value through {code}"))
    })
}

/// Whether `expr` calls a user function that returns one of its arguments unchanged.
fn is_identity_call(source: &Source, expr: ExprId) -> bool {
    let is_identity = |source: &Source, definition: &Statement| {
        let is_copy = |value| syntax::as_name(source.tree, syntax::skip_reference(source.tree, value)).is_some();
        let body = source.get_body(definition);
        let returns_local = |inner: &Statement, value| {
            source.get_name(syntax::skip_reference(source.tree, value)).is_some_and(|name| source.is_local(inner, name))
        };
        body.iter().filter(|inner| inner.is_jump()).count() == 1
            && body.iter().all(|inner| match inner.kind {
                StmtKind::Return(Some(value)) => is_copy(value) && returns_local(inner, value),
                StmtKind::Assign { target, value, op: None } => is_copy(target) && is_copy(value),
                _ => inner.is_clause() || source.is_print(inner),
            })
    };
    !syntax::split_call(source.tree, expr).1.is_empty() && source.query_callee(expr, is_identity) == Some(true)
}

/// Finds a flagged member that is still read from a receiver of which no more is known than before.
fn find_unchanged_access(bug: &TargetBug) -> Option<String> {
    let (old, new, old_expr) = (&bug.file.old, &bug.file.new, bug.expr?);
    let old_receiver =
        syntax::as_member_access(old.tree, old_expr).filter(|_| old.get_name(old_expr) == Some(bug.text))?.object;
    if !bug.is_undefined() && !old.model.is_null_or_union(old_receiver) {
        return None;
    }
    let statement = bug.get_new_statement()?;
    let list_call_tokens = |source: &'_ Source, statement: &Statement, member: ExprId| {
        let parent = statement.exprs.iter().map(|&expr| source.tree[expr]).find(|expr| match expr.kind {
            ExprKind::Call { callee: child, .. } | ExprKind::Unary { operand: child, .. } => child == member,
            _ => false,
        });
        let tail = parent.map(|parent| ghlint_parser::Span::new(source.tree[member].span.end, parent.span.end));
        tail.map(|tail| source.list_tokens(tail).concat())
    };
    statement.exprs.iter().find_map(|&expr| {
        let (receiver, is_same_member) = match new.tree[expr].kind {
            ExprKind::Member { object, .. } => (object, new.get_name(expr) == Some(bug.text)),
            ExprKind::Index { object, .. } => {
                let adds_key = bug.file.iter_added().any(|added| {
                    added.tokens.iter().any(|token| token.trim_matches('"') == bug.text && *token != bug.text)
                });
                (object, adds_key && !statement.tokens.contains(&bug.text))
            }
            _ => return None,
        };
        let has_no_better_type =
            new.model.describe_type(receiver).is_none_or(|text| Some(text) == old.model.describe_type(old_receiver));
        let is_unchanged = is_same_member
            && has_no_better_type
            && new.model.resolution(expr) != Resolution::Member
            && list_call_tokens(new, statement, expr) == list_call_tokens(old, bug.statement?, old_expr);
        is_unchanged
            .then(|| format!("{} still reads `{}` from the same value", new.describe_statement(statement), bug.text))
    })
}

/// Finds an unchanged expression of the flagged statement whose type is no longer known.
fn find_widened_type(bug: &TargetBug) -> Option<String> {
    let (old, new, statement) = (&bug.file.old, &bug.file.new, bug.get_new_statement()?);
    bug.statement?.exprs.iter().rev().find_map(|&old_expr| {
        let (old_type, tokens) = (old.model.describe_type(old_expr)?, old.list_expr_tokens(old_expr));
        let start = bug.file.map_offset(old.tree[old_expr].span.start)?;
        let new_expr = statement
            .exprs
            .iter()
            .find(|&&expr| new.tree[expr].span.start == start && new.list_expr_tokens(expr) == tokens)?;
        let is_operand = matches!(old.tree[old_expr].kind, ExprKind::Name(_))
            && !matches!(old.model.resolution(old_expr), Resolution::Builtin(_));
        let is_assigned = matches!(statement.kind, StmtKind::Assign { target, .. } if target == *new_expr);
        (is_operand && !is_assigned && new.model.describe_type(*new_expr).is_none()).then(|| {
            format!(
                "{}: `{}` was `{old_type}`, and its type is now unknown",
                new.describe_statement(statement),
                tokens.concat()
            )
        })
    })
}
