//! Rejects a patch that keeps existing code from running, or whose guard admits the wrong inputs.

use ghlint_parser::{ExprId, ExprKind, StmtKind};
use ghlint_semantic::syntax;

use super::constants::{Evaluator, Value, find_constant_value};
use super::file_diff::FileDiff;
use super::source::{Source, Statement};
use super::target_bug::TargetBug;
use super::{PatchAnalysis, ValidationResult};

/// The number of sufficient lengths of `params` for which a guard is evaluated.
const TESTED_LENGTH_COUNT: usize = 16;

/// Returns the truth of the condition of a statement, or of the sequence of a `for`, if it is known.
type TruthFunction<'f> = &'f dyn Fn(&Statement) -> Option<bool>;

pub(super) fn check_disabled_code(analysis: &PatchAnalysis, result: &mut ValidationResult) {
    for file in analysis.files {
        let (old, new) = (&file.old, &file.new);
        let get_old_truth = |statement: &Statement| evaluate_header(old, statement, &|_| None);
        let get_new_truth = |statement: &Statement| evaluate_new_header(file, statement);
        let old_blockers = find_blockers(old, &get_old_truth);
        for (statement, blocker) in new.statements.iter().zip(find_blockers(new, &get_new_truth)) {
            let was_reachable = file.get_predecessor(statement).is_some_and(|old| old_blockers[old.index].is_none());
            // A repair can reveal that the old code was already unreachable.
            let is_new = |blocker: &&Statement| {
                !analysis.bugs.iter().any(TargetBug::is_syntax_error) || file.get_predecessor(blocker).is_none()
            };
            if let Some(blocker) = blocker.filter(is_new).filter(|_| was_reachable) {
                let blocker = new.describe_statement(blocker);
                result.add_problem(format!("{blocker} keeps existing code from ever running; fix that code instead"));
            }
        }
        for statement in file.iter_added() {
            let predecessor =
                file.get_predecessor(statement).filter(|old| old.is_clause() && get_old_truth(old).is_none());
            if let Some(truth) = predecessor.and(statement.condition).and_then(|_| get_new_truth(statement)) {
                result.add_problem(format!("{} is now always {truth}", new.describe_statement(statement)));
            }
            if is_unused_wrapper(analysis, file, statement) {
                let function = new.describe_statement(statement);
                result.add_problem(format!("{function} moves existing code into a function that nothing calls"));
            }
        }
    }
}

/// Checks the new guards of a flagged `params[n]` by evaluating them for each length of `params`.
pub(super) fn check_length_guard(analysis: &PatchAnalysis, bug: &TargetBug, result: &mut ValidationResult) {
    let (file, new) = (bug.file, &bug.file.new);
    let find_index = |source: &Source, expr: ExprId| match source.tree[expr].kind {
        ExprKind::Index { object, index } if source.get_name(object) == Some("params") => {
            syntax::as_number(source.tree, index).filter(|index| *index >= 0.0).map(|index| index as usize)
        }
        _ => None,
    };
    let flagged = bug.expr.filter(|_| bug.rule().name == "unchecked-params");
    let Some(index) = flagged.and_then(|expr| find_index(&file.old, expr)) else { return };
    let reads_index = |statement: &&Statement| statement.exprs.iter().any(|&expr| find_index(new, expr) == Some(index));
    let Some(statement) = bug.get_new_statement().filter(reads_index) else { return };
    let evaluate = |length, header: &Statement| {
        evaluate_header(new, header, &|expr| {
            (new.get_name(expr) == Some("params")).then_some(Value::Collection(length))
        })
    };
    let is_blocked = |length| find_blockers(new, &|header| evaluate(length, header))[statement.index].is_some();
    let is_decidable = |(other_file, added): (&FileDiff, &Statement)| {
        let is_guard = added.is_clause() && (added.condition.is_none() || evaluate(index, added).is_some());
        other_file.name == file.name && (is_guard || new.is_print(added) || new.is_terminator(added))
    };
    let location = new.describe_statement(statement);
    if (index + 1..=index + TESTED_LENGTH_COUNT).all(is_blocked) {
        result.add_problem(format!("{location} never runs when `params` has enough elements; the guard is inverted"));
    } else if let Some(length) = (0..=index).rfind(|&length| !is_blocked(length))
        && analysis.iter_added().all(is_decidable)
    {
        result
            .add_problem(format!("{location} still runs when `params.len` is {length}; the guard must stop that case"));
    }
}

fn evaluate_header<'a>(
    source: &Source<'a>,
    statement: &Statement,
    get_value: &dyn Fn(ExprId) -> Option<Value<'a>>,
) -> Option<bool> {
    let expr = match statement.kind {
        StmtKind::If { .. } if statement.condition.is_none() => return Some(true),
        StmtKind::For { sequence, .. } => sequence,
        _ => statement.condition?,
    };
    Evaluator { source, get_value }.evaluate_truth(expr)
}

/// Evaluates a header after the patch. Variables count only where the patch adds the test of them.
fn evaluate_new_header(file: &FileDiff, statement: &Statement) -> Option<bool> {
    let (new, old) = (&file.new, file.get_predecessor(statement));
    let is_extended = old.is_none_or(|old| old.tokens.iter().all(|token| statement.tokens.contains(token)));
    evaluate_header(new, statement, &|expr| {
        let name = new.get_name(expr).filter(|name| is_extended && old.is_none_or(|old| !old.tokens.contains(name)))?;
        find_constant_value(new, name).filter(|_| new.collect_user_names(statement).contains(name))
    })
}

/// Returns, for each statement of `source`, the header or terminator that makes it unreachable.
fn find_blockers<'s, 'a>(source: &'s Source<'a>, get_truth: TruthFunction) -> Vec<Option<&'s Statement<'a>>> {
    let mut blockers = vec![None; source.statements.len()];
    mark_blockers(source, 0..source.statements.len(), get_truth, &mut blockers);
    blockers
}

/// Marks the unreachable statements of the block at `range`. Returns whether control never reaches its end.
fn mark_blockers<'s, 'a>(
    source: &'s Source<'a>,
    range: std::ops::Range<usize>,
    get_truth: TruthFunction,
    blockers: &mut [Option<&'s Statement<'a>>],
) -> bool {
    // The `if` of which a clause that falls through may have been taken.
    let (mut index, mut undecided_if) = (range.start, None);
    while index < range.end {
        let statement = &source.statements[index];
        let (truth, body) = (get_truth(statement), index + 1..statement.end);
        index = statement.end;
        if truth == Some(false) {
            blockers[body].fill(Some(statement));
            continue;
        }
        let body_terminates = mark_blockers(source, body, get_truth, blockers);
        let is_taken = statement.is_clause() && truth == Some(true);
        if source.is_terminator(statement) || is_taken && body_terminates && undecided_if != Some(statement.id) {
            blockers[index..range.end].fill(Some(statement));
            return true;
        }
        undecided_if = if body_terminates { undecided_if } else { Some(statement.id) };
        while is_taken && index < range.end && source.statements[index].id == statement.id {
            let end = source.statements[index].end;
            blockers[index..end].fill(Some(statement));
            index = end;
        }
    }
    false
}

/// Whether the new `statement` defines a function that contains old code and whose name is used nowhere else.
fn is_unused_wrapper(analysis: &PatchAnalysis, file: &FileDiff, statement: &Statement) -> bool {
    let Some((name, _)) = file.new.get_assignment(statement) else { return false };
    let is_used = |other: &Statement| other.exprs.iter().any(|&expr| file.new.get_name(expr) == Some(name));
    statement.defined_function.is_some()
        && analysis.is_new_name(name)
        && file.get_predecessor(statement).is_none()
        && file.new.get_body(statement).iter().any(|inner| file.get_predecessor(inner).is_some())
        && !file.new.statements.iter().any(|other| other.index != statement.index && is_used(other))
        && analysis.files.iter().all(|other| other.name == file.name || !other.new.words.contains(name))
}
