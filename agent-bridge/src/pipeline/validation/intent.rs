//! Rejects a patch that removes the diagnostic, but does not do what the flagged code was written to do.

use std::collections::BTreeSet;

use ghlint_parser::{BinaryOp, ExprId, ExprKind, StmtKind, Symbol};
use ghlint_semantic::{TypeFlags, syntax};

use super::constants::{Evaluator, Value};
use super::source::{SCOPE_MAPS, Source, Statement, list_descendants};
use super::target_bug::TargetBug;
use super::{PatchAnalysis, ValidationResult};

pub(super) fn check_intent(analysis: &PatchAnalysis, bug: &TargetBug, result: &mut ValidationResult) {
    let rule_problem = match bug.rule().name {
        "lost-global-write" => find_missing_outer_write(analysis, bug),
        "index-as-condition" => find_wrong_index_test(bug),
        "range-past-end" => find_skipped_element(bug).or_else(|| find_lost_counter(bug)),
        _ => None,
    };
    let problems =
        [rule_problem, find_dropped_operand(analysis, bug), find_local_fallback(bug), find_unread_key(analysis, bug)];
    problems.into_iter().flatten().for_each(|problem| result.add_problem(problem));
}

/// Finds a flagged statement that only lacked something, and from which the patch instead removes an operand.
fn find_dropped_operand(analysis: &PatchAnalysis, bug: &TargetBug) -> Option<String> {
    let (file, fix) = (bug.file, bug.located.diagnostic.fix.as_ref()?);
    let (old, new) = (bug.statement?, bug.get_new_statement()?);
    let old_operands = file.old.collect_operands(old);
    let mut new_operands: BTreeSet<_> =
        analysis.iter_added().flat_map(|(file, statement)| file.new.collect_operands(statement)).collect();
    new_operands.extend(file.new.collect_operands(new));
    let dropped = Vec::from_iter(old_operands.difference(&new_operands).copied()).join("`, `");
    let only_inserts = fix.edits.iter().all(|edit| edit.span.range().is_empty());
    // The operands may have moved into the body of the statement, or into a later clause.
    let is_only_change = file.iter_removed().count() == 1 && file.iter_moved().next().is_none();
    (only_inserts && is_only_change && !dropped.is_empty() && new_operands.is_subset(&old_operands)).then(|| {
        format!(
            "{} drops `{dropped}`, which is not the defect, and adds nothing for it; it was {}",
            file.new.describe_statement(new),
            file.old.quote_code(old.span)
        )
    })
}

/// Finds a failed lookup or login that is silently replaced by the script's own shell, computer or router.
fn find_local_fallback(bug: &TargetBug) -> Option<String> {
    let (file, old, new) = (bug.file, &bug.file.old, &bug.file.new);
    let flagged = bug.expr?;
    let subject = syntax::as_member_access(old.tree, flagged).map_or(flagged, |access| access.object);
    let (name, origin) = (old.get_name(subject)?, old.model.origin(subject));
    let builtin = old.model.builtin_call(origin).filter(|_| !syntax::split_call(old.tree, origin).1.is_empty())?;
    let is_local_object = |value| {
        new.model.type_flags(value).intersects(builtin.success & TypeFlags::GAME_OBJECT)
            && list_descendants(new.tree, vec![new.model.origin(value)])
                .into_iter()
                .all(|part| new.model.resolution(part).as_builtin().is_some() || new.model.builtin_call(part).is_some())
    };
    let is_silent_branch = |statement: &Statement| {
        let clause = statement.parent.map(|parent| &new.statements[parent]).filter(|parent| parent.is_clause());
        clause.is_some_and(|clause| !new.get_body(clause).iter().any(|inner| matches!(inner.kind, StmtKind::Expr(_))))
    };
    let fallback = file.iter_added().find(|statement| {
        new.get_assignment(statement).is_some_and(|(assigned, value)| assigned == name && is_local_object(value))
            && is_silent_branch(statement)
    })?;
    Some(format!(
        "{} continues on the local machine, with no message, when `{}` fails; report the failure instead",
        new.describe_statement(fallback),
        builtin.name
    ))
}

/// Finds a flagged call that became an assignment to a key of a game object that nothing reads.
fn find_unread_key(analysis: &PatchAnalysis, bug: &TargetBug) -> Option<String> {
    let (new, statement) = (&bug.file.new, bug.get_new_statement()?);
    let (StmtKind::Expr(_), StmtKind::Assign { target, .. }) = (bug.statement?.kind, statement.kind) else {
        return None;
    };
    let (access, name) = (syntax::as_member_access(new.tree, target)?, new.get_name(target)?);
    let is_read = analysis.after.file_ids().any(|id| {
        let tree = analysis.after.file(id).tree();
        let mut others = tree.exprs_with_ids().filter(|&(other, _)| (id, other) != (new.id, target));
        others.any(|(other, _)| {
            syntax::as_member_access(tree, other).is_some_and(|other| other.name == Symbol::from_name(name))
        })
    });
    let is_game_object = (new.model.type_flags(access.object) - TypeFlags::NULL).is(TypeFlags::GAME_OBJECT);
    (is_game_object && !is_read).then(|| {
        format!(
            "{} only stores the key `{name}`, which nothing reads, and changes nothing in the game; call a method",
            new.describe_statement(statement)
        )
    })
}

/// Finds a patch after which nothing that outlives the function is changed.
fn find_missing_outer_write(analysis: &PatchAnalysis, bug: &TargetBug) -> Option<String> {
    let flagged_function = bug.statement?.function.map(|index| &bug.file.old.statements[index]);
    let function = bug.file.get_successor(flagged_function?)?;
    let may_write_outer = analysis.iter_added().any(|(file, statement)| match statement.kind {
        StmtKind::Assign { target, .. } if statement.index != function.index => {
            let is_inside = file.name == bug.file.name && statement.function == Some(function.index);
            let is_variable = matches!(file.new.tree[target].kind, ExprKind::Name(_));
            !is_variable || !is_inside && file.new.get_name(target) == Some(bug.text)
        }
        StmtKind::Expr(call) => {
            // A caller whose arguments changed writes nothing by itself.
            let callee = file.new.get_name(syntax::split_call(file.new.tree, call).0);
            !file.new.is_print(statement) && callee != bug.file.new.get_assignment(function).map(|(name, _)| name)
        }
        _ => false,
    });
    let scope_map = SCOPE_MAPS.into_iter().find(|map| bug.proposes_code(map)).unwrap_or("globals");
    (!may_write_outer).then(|| {
        format!("the outer `{0}` is still never assigned; write `{scope_map}.{0}`, or assign the result", bug.text)
    })
}

/// Evaluates the old and the new condition for each kind of result of the flagged `indexOf`.
fn find_wrong_index_test(bug: &TargetBug) -> Option<String> {
    let (file, old, new) = (bug.file, bug.statement?, bug.get_new_statement()?);
    let tokens = file.old.list_expr_tokens(bug.expr?);
    let evaluate = |source: &Source, statement: &Statement| -> Option<Vec<bool>> {
        let evaluate_for = |result| {
            let get_value = |expr| (source.list_expr_tokens(expr) == tokens).then_some(result);
            Evaluator { source, get_value: &get_value }.evaluate_truth(statement.condition?)
        };
        [Value::Null, Value::Number(0.0), Value::Number(1.0)].into_iter().map(evaluate_for).collect()
    };
    let (before, after) = (evaluate(&file.old, old)?, evaluate(&file.new, new)?);
    let has_same_branches = file.iter_added().count() == 1 && file.iter_moved().next().is_none();
    let reason = if before == after {
        "still treats a match at index 0 as no match; compare with null"
    } else if has_same_branches && before[0] != after[0] && before[2] != after[2] {
        "is inverted: it swaps the branches for a match and for no match"
    } else {
        return None;
    };
    Some(format!("{} {reason}", file.new.describe_statement(new)))
}

/// Finds a new `range` that omits the first or the last index, while the subscript in its body is unchanged.
fn find_skipped_element(bug: &TargetBug) -> Option<String> {
    let (file, new_loop) = (bug.file, bug.get_new_statement()?);
    let subscript = file.old.find_statement_at(bug.related_locations.first()?.1.start)?;
    file.get_successor(subscript).filter(|new| new.tokens == subscript.tokens)?;
    let (old_bounds, new_bounds) =
        (get_range_bounds(&file.old, bug.statement?)?, get_range_bounds(&file.new, new_loop)?);
    let find_constant =
        |source: &Source, bounds: &[ExprId]| bounds.iter().find_map(|&id| syntax::as_number(source.tree, id));
    let skips_last = new_bounds.iter().any(|&bound| match file.new.tree[file.new.model.origin(bound)].kind {
        ExprKind::Binary { op: BinaryOp::Subtract, left, right } => {
            syntax::as_length_operand(file.new.tree, left).is_some()
                && syntax::as_number(file.new.tree, right).is_some_and(|offset| offset > 1.0)
        }
        _ => false,
    });
    let skips_first = find_constant(&file.new, new_bounds)? > find_constant(&file.old, old_bounds)?;
    let end = if skips_first { "first" } else { skips_last.then_some("last")? };
    Some(format!("{} skips the {end} element, which the old loop visited", file.new.describe_statement(new_loop)))
}

/// Returns the arguments of `range` if `statement` is a loop over one with two bounds.
fn get_range_bounds<'a>(source: &Source<'a>, statement: &Statement) -> Option<&'a [ExprId]> {
    let StmtKind::For { sequence, .. } = statement.kind else { return None };
    let (callee, arguments) = syntax::split_call(source.tree, sequence);
    arguments.get(..2).filter(|_| source.get_name(callee) == Some("range"))
}

/// Finds a loop whose counter was used for more than subscripts, and whose new body has no counter.
fn find_lost_counter(bug: &TargetBug) -> Option<String> {
    let (file, old, new) = (bug.file, &bug.file.old, &bug.file.new);
    let StmtKind::For { variable, .. } = bug.statement?.kind else { return None };
    let uses_counter = |statement: &&Statement| {
        let is_subscript = |read: ExprId| {
            statement.exprs.iter().any(|&expr| {
                matches!(old.tree[expr].kind, ExprKind::Index { index, .. } if old.tree[index].span.contains(old.tree[read].span))
            })
        };
        statement.exprs.iter().any(|&read| old.model.reads_definition(read, variable) && !is_subscript(read))
    };
    let statement = old.get_body(bug.statement?).iter().find(uses_counter)?;
    let may_be_counter = |&expr: &ExprId| {
        new.get_name(expr).is_some_and(|name| name != "print") && new.model.type_flags(expr).may_be(TypeFlags::NUMBER)
    };
    let new_body = new.get_body(bug.get_new_statement()?);
    let has_counter = new_body.iter().any(|inner| inner.exprs.iter().any(may_be_counter));
    (!has_counter && file.iter_removed().any(|removed| removed.index == statement.index)).then(|| {
        format!(
            "{} used the index as a value, and the new loop has none; loop over `indexes`",
            old.describe_statement(statement)
        )
    })
}
