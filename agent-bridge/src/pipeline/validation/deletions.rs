//! Rejects a patch that deletes code instead of fixing it.

use std::collections::BTreeSet;

use ghlint_parser::StmtKind;
use ghlint_semantic::{Resolution, syntax};
use ghlint_workspace::pluralize_count;

use super::file_diff::FileDiff;
use super::source::{Source, Statement};
use super::target_bug::TargetBug;
use super::{PatchAnalysis, ValidationResult};

/// The maximum net number of statements that a patch may remove, apart from dead code.
const MAX_REMOVED_STATEMENTS: usize = 3;
const ADVICE: &str = "fix the code, and neither delete it nor comment it out";
/// The rules that flag a branch which never runs, or a condition that is never needed.
const DEAD_BRANCH_RULES: [&str; 2] = ["constant-condition", "impossible-comparison"];

/// Resolving a merge conflict deletes one of its sides.
const CONFLICT_MARKERS: [&str; 2] = ["<<<<<<<", ">>>>>>>"];

pub(super) fn check_deletions(analysis: &PatchAnalysis, result: &mut ValidationResult) {
    let is_dead_code = analysis.bugs.iter().any(|bug| {
        bug.rule().reports_dead_code() || CONFLICT_MARKERS.iter().any(|marker| bug.text.starts_with(marker))
    });
    for file in analysis.files {
        let [old_functions, new_functions] = [&file.old, &file.new].map(collect_function_names);
        let removed_functions = Vec::from_iter(old_functions.difference(&new_functions).copied()).join("`, `");
        if !removed_functions.is_empty() {
            let text = format!("{}: the patch removes the function `{removed_functions}`", file.name);
            let is_renamed = file.new.tree.functions().len() >= file.old.tree.functions().len();
            if is_dead_code || is_renamed { result.add_remark(text) } else { result.add_problem(text) }
        }
        let mut unexplained_count = 0_usize;
        for statement in file.iter_removed().filter(|statement| is_deleted(file, statement)) {
            let text = format!("the patch removes {}", file.old.describe_statement(statement));
            let is_justified = is_dead_code || is_justified_deletion(analysis, file, statement);
            unexplained_count += usize::from(!is_justified);
            if is_justified || analysis.bugs.is_empty() || is_replaced(analysis, file, statement) {
                result.add_remark(text);
            } else {
                result.add_problem(format!("{text}; {ADVICE}"));
            }
        }
        for bug in analysis.bugs.iter().filter(|bug| bug.file.name == file.name && !is_dead_code) {
            if let Some(call) = find_dropped_call(bug) {
                result.add_problem(format!("{}: the patch removes the call of `{call}`; {ADVICE}", file.name));
            }
        }
        let added_count = file.iter_added().filter(|statement| file.get_predecessor(statement).is_none()).count();
        let removed_count = unexplained_count.saturating_sub(added_count);
        if removed_count > MAX_REMOVED_STATEMENTS {
            result.add_problem(format!(
                "{}: the patch removes {}; {ADVICE}",
                file.name,
                pluralize_count(removed_count, "statement")
            ));
        }
    }
}

/// Returns the builtin that the flagged statement calls for its effect, if the patch only checks its receiver.
fn find_dropped_call<'a>(bug: &TargetBug<'a>) -> Option<&'a str> {
    let (file, old) = (bug.file, &bug.file.old);
    let StmtKind::Expr(expr) = bug.statement?.kind else { return None };
    let callee = syntax::split_call(old.tree, expr).0;
    let name = old.get_name(callee).filter(|name| *name == bug.text && !bug.is_undefined())?;
    let may_fail = old.model.is_null_or_union(syntax::as_member_access(old.tree, callee)?.object);
    let is_kept = |added: &Statement| {
        added.tokens.iter().any(|token| token.trim_matches('"') == name)
            || matches!(added.kind, StmtKind::Expr(_)) && !file.new.is_print(added) && !file.new.is_terminator(added)
    };
    let is_changed = bug.get_new_statement().is_none_or(|new| !is_kept(new));
    (may_fail && is_changed && !bug.rule().reports_removable_statement() && !file.iter_added().any(is_kept))
        .then_some(name)
}

fn collect_function_names<'a>(source: &Source<'a>) -> BTreeSet<&'a str> {
    let definitions = source.statements.iter().filter(|statement| statement.defined_function.is_some());
    definitions.filter_map(|statement| Some(source.get_assignment(statement)?.0)).collect()
}

/// Whether the old `statement` has no new version, or one that no longer does anything but print.
fn is_deleted(file: &FileDiff, statement: &Statement) -> bool {
    let Some(successor) = file.get_successor(statement).filter(|new| !is_no_op(file, new)) else {
        // The statements of an `else` are checked individually.
        return statement.tokens != ["else"];
    };
    let prints_same_values = statement.tokens.iter().all(|token| successor.tokens.contains(token));
    let was_print = statement
        .tokens
        .first()
        .is_some_and(|first| first.to_lowercase().contains("print") || ["console", "echo", "log"].contains(first));
    let is_print_of_constant = |arguments: &[_]| arguments.iter().all(|&argument| file.new.is_constant(argument));
    let keeps_literal =
        || successor.tokens.iter().any(|token| token.starts_with('"') && statement.tokens.contains(token));
    file.new.get_builtin_arguments(successor, "print").is_some_and(is_print_of_constant)
        && !(was_print || prints_same_values || keeps_literal() || file.old.tree.is_recovered(statement.span.start))
}

/// Whether the new `statement` is a placeholder: a pause, or a constant in a new variable that nothing reads.
fn is_no_op(file: &FileDiff, statement: &Statement) -> bool {
    let new = &file.new;
    let is_unread = |name: &str| {
        !file.old.words.contains(name)
            && new.statements.iter().filter(|candidate| candidate.tokens.contains(&name)).count() == 1
    };
    statement.tokens == ["yield"]
        || statement.tokens.concat() == "wait(0)"
        || new
            .get_assignment(statement)
            .is_some_and(|(name, value)| statement.tokens[0] == name && new.is_constant(value) && is_unread(name))
            && file
                .get_predecessor(statement)
                .is_none_or(|old| matches!(old.kind, StmtKind::Expr(_)) && !file.old.tree.is_recovered(old.span.start))
}

/// Whether deleting the old `statement` can be the right fix.
fn is_justified_deletion(analysis: &PatchAnalysis, file: &FileDiff, statement: &Statement) -> bool {
    let old = &file.old;
    let find_bug = |candidate: &Statement| {
        let is_repeated = analysis.has_same_diagnostic(file, candidate);
        analysis.find_bug_in(file, candidate).or_else(|| {
            analysis
                .bugs
                .iter()
                .find(|bug| is_repeated || bug.is_undefined() && candidate.tokens.first() == Some(&bug.text))
        })
    };
    let is_removable =
        |candidate: &Statement| find_bug(candidate).is_some_and(|bug| is_removable_statement(bug, file, candidate));
    let is_dead_branch = |clause: &Statement| {
        let bug = analysis.find_bug_in(file, clause).filter(|bug| bug.located.diagnostic.fix.is_none());
        clause.is_clause() && bug.is_some_and(|bug| DEAD_BRANCH_RULES.contains(&bug.rule().name))
    };
    let is_in_dead_if =
        |candidate: &Statement| old.statements.iter().any(|clause| clause.id == candidate.id && is_dead_branch(clause));
    let body = old.get_body(statement);
    // The parts of a foreign block, such as `catch`, go with it.
    let is_foreign = |candidate: &Statement| {
        analysis.bugs.iter().any(|bug| {
            bug.text.starts_with("try")
                && bug.file.name == file.name
                && candidate.span.start > bug.located.diagnostic.span.start
                && old.statements[..=candidate.index]
                    .iter()
                    .rfind(|earlier| earlier.tokens.iter().any(|token| ["try", "catch"].contains(token)))
                    .is_some_and(|marker| marker.index == candidate.index || marker.tokens[0] == "catch")
        })
    };
    is_removable(statement)
        || is_foreign(statement)
        || old.iter_ancestors(statement).any(is_in_dead_if)
        || statement.is_clause() && !body.is_empty() && body.iter().all(is_removable)
        || is_unread_assignment(file, statement)
}

fn is_removable_statement(bug: &TargetBug, file: &FileDiff, statement: &Statement) -> bool {
    let old = &file.old;
    let calls_missing_function = || match statement.kind {
        StmtKind::Expr(expr) => {
            let callee = syntax::split_call(old.tree, expr).0;
            old.model.resolution(callee) == Resolution::Undefined && old.get_name(callee) == Some(bug.text)
        }
        _ => false,
    };
    let is_prose = || {
        bug.is_syntax_error()
            && !statement.is_clause()
            && !statement.tokens.iter().any(|token| ["(", "=", "print"].contains(token))
    };
    bug.rule().reports_removable_statement()
        || statement.is_jump() && bug.text.starts_with(statement.tokens.first().copied().unwrap_or_default())
        || bug
            .located
            .diagnostic
            .fix
            .as_ref()
            .is_some_and(|fix| fix.edits.iter().any(|edit| edit.text.is_empty() && edit.span.contains(statement.span)))
        || bug.located.diagnostic.fix.is_none() && (calls_missing_function() || is_prose())
}

/// Whether the old `statement` assigns a variable that the patched file never mentions.
fn is_unread_assignment(file: &FileDiff, statement: &Statement) -> bool {
    let is_plain_assignment = matches!(statement.kind, StmtKind::Assign { .. }) && statement.defined_function.is_none();
    let is_inlined = |value| {
        let tokens = file.old.list_expr_tokens(value);
        file.iter_added().any(|added| added.tokens.windows(tokens.len().max(1)).any(|window| window == tokens))
    };
    let has_no_call = statement.exprs.iter().all(|&expr| file.old.model.callee(expr).is_none());
    is_plain_assignment
        && file.old.get_assignment(statement).is_some_and(|(name, value)| {
            let was_read =
                file.old.statements.iter().any(|other| other.index != statement.index && other.tokens.contains(&name));
            is_inlined(value) || !file.new.words.contains(name) && (was_read || has_no_call)
        })
}

/// Whether other changes of the patch can take over the work of the deleted `statement`.
fn is_replaced(analysis: &PatchAnalysis, file: &FileDiff, statement: &Statement) -> bool {
    let (old, new) = (&file.old, &file.new);
    let does_work = |added: &Statement| {
        !added.is_clause() && !new.is_print(added) && !new.is_terminator(added) && !is_no_op(file, added)
    };
    let hunk = file.hunks.iter().find(|hunk| hunk.old_range().contains(&statement.index));
    let mut replacements = hunk.into_iter().flat_map(|hunk| &new.statements[hunk.new_range()]);
    let names = old.collect_user_names(statement);
    let is_flagged = analysis.find_bug_in(file, statement).is_some();
    let is_in_flow = analysis.bugs.iter().any(|bug| !bug.flow_names.is_disjoint(&names));
    let is_control = |candidate: &Statement| {
        candidate.is_clause() || old.is_terminator(candidate) || candidate.parent.is_some() && old.is_print(candidate)
    };
    // Recovery from a syntax error can split one statement into several.
    let is_repaired = old.tree.is_recovered(statement.span.start)
        || is_flagged && analysis.bugs.iter().any(TargetBug::is_syntax_error);
    replacements.any(|added| {
        is_repaired
            || does_work(added)
                && file.get_predecessor(added).is_none_or(|predecessor| predecessor.tokens != added.tokens)
            || is_control(statement) && !does_work(added)
    }) || file.iter_added().any(|added| does_work(added) && !names.is_disjoint(&new.collect_user_names(added)))
        || !is_flagged && is_in_flow && old.get_assignment(statement).is_some()
        || !is_flagged
            && is_control(statement)
            && file.iter_added().any(Statement::is_clause)
            && is_in_flow_guard(analysis, file, statement)
}

/// Whether the old `statement` is, or is inside, a test of a value that a bug depends on.
fn is_in_flow_guard(analysis: &PatchAnalysis, file: &FileDiff, statement: &Statement) -> bool {
    file.old.iter_ancestors(statement).filter(|ancestor| ancestor.is_clause()).any(|clause| {
        let clauses = file.old.statements.iter().filter(|candidate| candidate.id == clause.id);
        let names = clauses.flat_map(|candidate| file.old.collect_user_names(candidate)).collect();
        analysis.bugs.iter().any(|bug| !bug.flow_names.is_disjoint(&names))
    })
}
