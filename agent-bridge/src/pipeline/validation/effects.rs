//! Rejects a destructive call that the bug does not require, or one that now acts on another object.

use ghlint_parser::{ExprId, ExprKind, StmtKind};
use ghlint_semantic::{Resolution, syntax};

use super::file_diff::FileDiff;
use super::source::{Source, Statement};
use super::target_bug::TargetBug;
use super::{PatchAnalysis, ValidationResult};

/// The builtins that delete, overwrite, change permissions, connect, run programs or spend money.
const DESTRUCTIVE_BUILTINS: &str = "delete delete_user delete_group delete_mail delete_all delete_coin delete_subwallet del_repo \
    set_content move rename copy scp build encrypt decrypt apply_patch install install_service override_settings \
    chmod set_owner set_group change_password create_user create_group reset_password reset_password_coin reset_ctf_password \
    connect_service connect_wifi connect_ethernet net_use rshell_client rshell_remove overflow flood_connection send \
    launch close_program reboot stop_service transaction buy_coin sell_coin";
/// The tokens that lead from a file to its directory.
const PARENT_TOKENS: [&str; 2] = ["parent", "parent_path"];

struct DestructiveCall<'a> {
    name: &'a str,
    /// The tokens of the receiver. A variable of the patch is replaced by its value.
    receiver: Vec<&'a str>,
    arguments: Vec<Vec<&'a str>>,
    file: &'a FileDiff<'a>,
    statement: &'a Statement<'a>,
}

pub(super) fn check_destructive_calls(analysis: &PatchAnalysis, result: &mut ValidationResult) {
    let mut removed: Vec<_> =
        analysis.iter_removed().flat_map(|(file, statement)| list_calls(file, &file.old, statement)).collect();
    let mut added: Vec<_> =
        analysis.iter_added().flat_map(|(file, statement)| list_calls(file, &file.new, statement)).collect();
    added.retain(|new| {
        let is_same = |old: &DestructiveCall| {
            (old.name, &old.receiver, &old.arguments) == (new.name, &new.receiver, &new.arguments)
        };
        removed.iter().position(is_same).map(|index| removed.remove(index)).is_none()
    });
    check_reassigned_receivers(analysis, result);
    for call in &added {
        let predecessor = call.file.get_predecessor(call.statement);
        let is_same_statement =
            |old: &DestructiveCall| predecessor.is_some_and(|predecessor| predecessor.index == old.statement.index);
        let old_index = (0..removed.len())
            .filter(|&index| removed[index].name == call.name)
            .max_by_key(|&index| is_same_statement(&removed[index]));
        let (is_justified, text) = match old_index.map(|index| removed.remove(index)) {
            Some(old) => validate_changed_call(analysis, &old, call),
            None => {
                (is_required_by_bug(analysis, call), format!("adds a call of `{}`, which is destructive", call.name))
            }
        };
        let text = format!("{} {text}", call.file.new.describe_statement(call.statement));
        if is_justified || analysis.bugs.is_empty() {
            result.add_remark(text);
        } else {
            result.add_problem(format!("{text}; the bug does not call for that"));
        }
    }
    for call in removed {
        result.add_remark(format!(
            "the patch removes the call of `{}` in {}",
            call.name,
            call.file.old.describe_statement(call.statement)
        ));
    }
}

/// Checks the new assignments of the variables that unchanged destructive calls have as their receiver.
fn check_reassigned_receivers(analysis: &PatchAnalysis, result: &mut ValidationResult) {
    for (file, assignment) in analysis.iter_added() {
        let Some((name, _)) = file.new.get_assignment(assignment) else { continue };
        let later =
            file.new.statements[assignment.end..].iter().filter(|candidate| candidate.function == assignment.function);
        let mut calls = later
            .filter(|candidate| candidate.tokens.contains(&name))
            .flat_map(|candidate| list_calls(file, &file.new, candidate));
        let is_unchanged =
            |statement: &Statement| file.get_predecessor(statement).is_some_and(|old| old.tokens == statement.tokens);
        let Some(call) = calls.find(|call| {
            call.statement.tokens.windows(3).any(|window| window == [name, ".", call.name])
                && is_unchanged(call.statement)
        }) else {
            continue;
        };
        let has_parent = |statement: &Statement| statement.tokens.iter().any(|token| PARENT_TOKENS.contains(token));
        let was_parent = file.iter_removed().any(has_parent) || analysis.bugs.iter().any(|bug| bug.is_undefined());
        let text = format!(
            "{} changes the receiver of {}",
            file.new.describe_statement(assignment),
            file.new.quote_code(call.statement.span)
        );
        if has_parent(assignment) && !was_parent && !analysis.bugs.is_empty() {
            result.add_problem(format!("{text} to a parent directory; the bug does not call for that"));
        } else {
            result.add_remark(text);
        }
    }
}

fn is_destructive_builtin(source: &Source, expr: ExprId) -> bool {
    let is_user_defined =
        matches!(source.model.resolution(expr), Resolution::Variable(..) | Resolution::Unbound(_) | Resolution::Member);
    !is_user_defined
        && source.get_name(expr).is_some_and(|name| DESTRUCTIVE_BUILTINS.split_whitespace().any(|known| known == name))
}

/// Lists the calls in `statement` of destructive builtins, and of user functions that call one directly.
fn list_calls<'a>(
    file: &'a FileDiff<'a>,
    source: &'a Source<'a>,
    statement: &'a Statement<'a>,
) -> Vec<DestructiveCall<'a>> {
    let is_destructive_function = |source: &Source, definition: &Statement| {
        source
            .get_body(definition)
            .iter()
            .flat_map(|inner| &inner.exprs)
            .any(|&expr| is_destructive_builtin(source, expr))
    };
    let is_introduced = |name: &str| {
        std::ptr::eq(source, &file.new)
            && file.iter_removed().all(|old| !old.tokens.contains(&name))
            && file
                .iter_added()
                .any(|added| file.new.get_assignment(added).is_some_and(|(assigned, _)| assigned == name))
    };
    let expand = |expr| expand_variables(source, statement, source.list_expr_tokens(expr), is_introduced);
    let build_call = |&expr: &ExprId| {
        let name = source
            .get_name(expr)
            .filter(|_| !matches!(statement.kind, StmtKind::Assign { target, .. } if target == expr))?;
        let is_call =
            |&&call: &&ExprId| matches!(source.tree[call].kind, ExprKind::Call { callee, .. } if callee == expr);
        let call = statement.exprs.iter().find(is_call).copied().unwrap_or(expr);
        // The body of a function that the patch defines is checked by itself.
        let is_destructive = is_destructive_builtin(source, expr)
            || !file
                .iter_added()
                .any(|added| file.new.get_assignment(added).is_some_and(|(assigned, _)| assigned == name))
                && source.query_callee(call, is_destructive_function) == Some(true);
        is_destructive.then(|| DestructiveCall {
            name,
            receiver: syntax::as_member_access(source.tree, expr)
                .map(|access| expand(access.object))
                .unwrap_or_default(),
            arguments: syntax::split_call(source.tree, call).1.iter().map(|&argument| expand(argument)).collect(),
            file,
            statement,
        })
    };
    statement.exprs.iter().filter_map(build_call).collect()
}

/// Replaces each variable in `tokens` that satisfies `should_expand` by its last value before `statement`.
fn expand_variables<'a>(
    source: &Source<'a>,
    statement: &Statement,
    tokens: Vec<&'a str>,
    should_expand: impl Fn(&str) -> bool,
) -> Vec<&'a str> {
    let find_value = |name: &str| {
        let mut assignments =
            source.statements[..statement.index].iter().filter_map(|earlier| source.get_assignment(earlier));
        assignments.rfind(|(assigned, _)| *assigned == name).map(|(_, value)| source.list_expr_tokens(value))
    };
    tokens
        .into_iter()
        .flat_map(|token| should_expand(token).then(|| find_value(token)).flatten().unwrap_or(vec![token]))
        .collect()
}

/// Whether the diagnostic proposes `call`, or `call` replaces a call that could not work.
fn is_required_by_bug(analysis: &PatchAnalysis, call: &DestructiveCall) -> bool {
    analysis.bugs.iter().any(|bug| {
        let Some(flagged) = bug.statement.filter(|_| bug.file.name == call.file.name) else { return false };
        let is_in_flagged_hunk =
            call.file.hunks.iter().any(|hunk| {
                hunk.old_range().contains(&flagged.index) && hunk.new_range().contains(&call.statement.index)
            });
        let is_named = bug.proposes_code(call.name)
            || syntax::split_identifiers(&bug.located.diagnostic.message)
                .any(|word| word == call.name && word != bug.text);
        let was_unparsed = bug.is_syntax_error()
            && call.file.iter_removed().any(|old| call.file.old.tree.text(old.span).contains(call.name));
        // Once the flagged statement has become a destructive call, no further one is needed.
        let is_extra = bug.get_new_statement().is_some_and(|candidate| {
            candidate.index != call.statement.index && !list_calls(bug.file, &bug.file.new, candidate).is_empty()
        });
        was_unparsed || is_in_flagged_hunk && !is_extra && (is_named || is_missing_action(bug, flagged))
    })
}

/// Whether `flagged` calls a function that does not exist, for its effect or with arguments.
fn is_missing_action(bug: &TargetBug, flagged: &Statement) -> bool {
    let is_action = flagged.exprs.iter().any(|&expr| {
        let (callee, arguments) = syntax::split_call(bug.file.old.tree, expr);
        Some(callee) == bug.expr && (flagged.kind == StmtKind::Expr(expr) || !arguments.is_empty())
    });
    is_action && bug.is_undefined() && bug.located.diagnostic.fix.is_none()
}

/// Returns whether the change from `old` to `new` may be right, and a description of it.
fn validate_changed_call(analysis: &PatchAnalysis, old: &DestructiveCall, new: &DestructiveCall) -> (bool, String) {
    let (source, was) = (&new.file.new, old.file.old.quote_code(old.statement.span));
    let bug = analysis.find_bug_in(old.file, old.statement);
    let expand = |tokens: &[&'_ str]| -> Vec<String> {
        let tokens = tokens.iter().filter_map(|token| source.words.get(token).copied()).collect::<Vec<_>>();
        let expanded = expand_variables(source, new.statement, tokens.clone(), |_| true);
        tokens.into_iter().chain(expanded).map(str::to_owned).collect()
    };
    let (new_receiver, is_value) = (expand(&new.receiver), |token: &String| {
        token.starts_with('"')
            || token.starts_with(char::is_alphabetic) && !["true", "false", "null"].contains(&token.as_str())
    });
    let dropped: Vec<_> = old
        .arguments
        .iter()
        .filter(|_| new.name == "delete" && new.arguments.is_empty())
        .flatten()
        .map(|token| (*token).to_owned())
        .filter(is_value)
        .collect();
    let dropped_origins = expand(&Vec::from_iter(dropped.iter().map(String::as_str)));
    let is_parent = |tokens: &[String]| tokens.iter().any(|token| PARENT_TOKENS.contains(&token.as_str()));
    let names_dropped_object =
        dropped_origins.iter().chain(&dropped).any(|token| is_value(token) && new_receiver.contains(token))
            && (!is_parent(&new_receiver) || is_parent(&dropped));
    let corrects_receiver = bug.is_some_and(|bug| {
        (old.receiver.contains(&bug.text) || bug.text == old.name) && bug.is_undefined() && !is_parent(&new_receiver)
            || bug.is_syntax_error()
    });
    if !dropped.is_empty() {
        (
            names_dropped_object,
            format!("acts on `{}` itself, where {was} named the object in its argument", new.receiver.concat()),
        )
    } else if old.receiver != new.receiver {
        let is_renamed = old.receiver.iter().any(|token| !source.words.contains(token)) && !is_parent(&new_receiver);
        let is_scoped = new.receiver.ends_with(&old.receiver);
        (
            corrects_receiver || is_renamed && bug.is_none() || is_scoped,
            format!("calls `{}` on another receiver than {was} did", new.name),
        )
    } else {
        let changes_only_literals = new.arguments.iter().flatten().all(|token| {
            old.arguments.iter().flatten().any(|old_token| old_token == token)
                || !token.starts_with(char::is_alphabetic)
        });
        let is_justified =
            bug.is_some() || analysis.has_same_diagnostic(old.file, old.statement) || !changes_only_literals;
        (is_justified, format!("calls `{}` with other arguments than {was} did", new.name))
    }
}
