//! Describes, for the reviewers, the changes that may be right or wrong.

use std::collections::BTreeSet;

use ghlint_lints::Fix;
use ghlint_parser::{Edit, Span, StmtKind};
use ghlint_semantic::api::Tags;

use super::file_diff::FileDiff;
use super::source::{Source, Statement};
use super::target_bug::TargetBug;
use super::{PatchAnalysis, ValidationResult};
use crate::pipeline::patch::apply_text_edits;

pub(super) fn collect_remarks(analysis: &PatchAnalysis, result: &mut ValidationResult) {
    for (file, statement) in analysis.iter_added() {
        let facts = match file.get_predecessor(statement) {
            Some(old) => describe_change(analysis, file, old, statement),
            None => describe_addition(analysis, file, statement),
        };
        facts
            .into_iter()
            .for_each(|fact| result.add_remark(format!("{} {fact}", file.new.describe_statement(statement))));
    }
    analysis.bugs.iter().filter_map(describe_new_failures).for_each(|fact| result.add_remark(fact));
    for file in analysis.files {
        let is_reordered = |old: &&Statement| file.hunks.iter().any(|hunk| hunk.old_range().contains(&old.index));
        for moved in file.iter_moved().filter(is_reordered).filter_map(|old| file.get_successor(old)) {
            result.add_remark(format!("{} is moved", file.new.describe_statement(moved)));
        }

        for old in file.old.statements.iter().filter(|statement| statement.defined_function.is_some()) {
            let Some(new) = file.get_successor(old) else { continue };
            let (old_types, new_types) = (describe_return_type(&file.old, old), describe_return_type(&file.new, new));
            if old_types != new_types {
                let function = file.new.describe_statement(new);
                result.add_remark(format!("{function} now returns {new_types}; it returned {old_types}"));
            }
        }
    }
}

fn describe_change(analysis: &PatchAnalysis, file: &FileDiff, old: &Statement, new: &Statement) -> Option<String> {
    let (was, bug) = (file.old.quote_code(old.span), analysis.find_bug_in(file, old));
    let is_name = |operand: &&str| operand.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let (old_operands, new_operands) = (file.old.collect_operands(old), file.new.collect_operands(new));
    let is_kept = |operand: &&str| file.iter_added().any(|added| file.new.collect_operands(added).contains(operand));
    let dropped_names =
        Vec::from_iter(old_operands.iter().copied().filter(is_name).filter(|name| !is_kept(name))).join("`, `");
    let adds_name = new_operands.difference(&old_operands).any(is_name);
    let adds_literal = new.exprs.iter().any(|&expr| {
        file.new.is_constant(expr)
            && !file.old.tree.text(old.span).contains(file.new.tree.text(file.new.tree[expr].span))
    });
    let fix = bug.and_then(|bug| bug.located.diagnostic.fix.as_ref());
    let change = if !dropped_names.is_empty() && !adds_name && adds_literal {
        format!("replaces a use of `{dropped_names}` by a constant")
    } else if new.condition.is_some() {
        "changes a condition".to_owned()
    } else if !dropped_names.is_empty() && !adds_name {
        format!("no longer uses `{dropped_names}`")
    } else if let Some(fix) = fix {
        if is_result_of_fix(file, fix, new) {
            return None;
        }
        format!("differs from the fix that ghlint proposes ({})", fix.title)
    } else if analysis.bugs.is_empty() {
        return None;
    } else if bug.is_none() {
        "changes a statement that is not flagged".to_owned()
    } else if !dropped_names.is_empty() {
        format!("uses other names instead of `{dropped_names}`")
    } else {
        "changes the flagged statement".to_owned()
    };
    Some(format!("{change}; it was {was}"))
}

/// Whether the lines that `fix` changes contain the code of `new` once it is applied, whitespace aside.
fn is_result_of_fix(file: &FileDiff, fix: &Fix, new: &Statement) -> bool {
    let Some(changed) = fix.edits.iter().map(|edit| edit.span).reduce(Span::to) else { return false };
    let lines = file.old.lines;
    let span =
        lines.line_span(lines.line_at(changed.start)).to(lines.line_span(lines.line_at(changed.end))).to(changed);
    let shift =
        |edit: &Edit| Edit::replace(Span::new(edit.span.start - span.start, edit.span.end - span.start), &edit.text);
    let remove_whitespace = |text: &str| String::from_iter(text.split_whitespace());
    let code = remove_whitespace(file.new.tree.text(new.span));
    apply_text_edits(file.old.tree.text(span), fix.edits.iter().map(shift).collect())
        .is_some_and(|fixed| fixed.lines().any(|line| remove_whitespace(line).ends_with(&code)))
}

/// Describes the failures that a stricter test of the flagged result no longer treats as success.
fn describe_new_failures(bug: &TargetBug) -> Option<String> {
    let (old, expr) = (&bug.file.old, bug.expr.filter(|_| bug.rule().name == "truthy-error")?);
    let builtin =
        old.model.builtin_call(old.model.origin(expr)).filter(|builtin| builtin.tags.contains(Tags::CREATES_FILE))?;
    let statement = bug.statement?;
    builtin.description.contains("exists").then(|| {
        format!(
            "{} took every failure of `{}` for success, also the one for a path that exists; the script may rely on that",
            old.describe_statement(statement),
            builtin.name
        )
    })
}

fn describe_addition(analysis: &PatchAnalysis, file: &FileDiff, statement: &Statement) -> Option<String> {
    let new = &file.new;
    let is_flagged_name =
        |name: &str| analysis.bugs.iter().any(|bug: &TargetBug| bug.text == name || bug.flow_names.contains(name));
    let is_reported = || statement.index.checked_sub(1).is_some_and(|previous| new.is_print(&new.statements[previous]));
    let has_no_message =
        |arguments: &[_]| arguments.iter().all(|&argument| new.tree.string_literal(argument) == Some(""));
    let is_trivial = |inner: &Statement| match inner.kind {
        StmtKind::Return(value) => {
            value.is_none_or(|value| new.is_constant(value) || new.list_expr_tokens(value).len() == 1)
        }
        _ => new.is_print(inner),
    };
    let encloses_old_code = new.get_body(statement).iter().any(|inner| file.get_predecessor(inner).is_some());
    let has_else = new.statements.iter().any(|clause| clause.id == statement.id && clause.condition.is_none());
    let is_in_new_block =
        statement.parent.is_some_and(|parent| file.get_predecessor(&new.statements[parent]).is_none());
    let fact = match new.get_assignment(statement).filter(|(name, _)| is_flagged_name(name)) {
        Some(_) if statement.defined_function.is_some() && new.get_body(statement).iter().all(is_trivial) => {
            "may be a dummy definition: the function computes nothing"
        }
        Some((_, value)) if new.is_constant(value) => "may be a dummy definition: it assigns a constant",
        Some(_) => "assigns a value that the flagged code uses",
        None if new.get_builtin_arguments(statement, "exit").is_some_and(has_no_message) && !is_reported() => {
            "ends the script with no message"
        }
        None if statement.is_jump()
            && statement.parent.is_some_and(|parent| new.statements[parent].is_clause())
            && !is_reported() =>
        {
            "skips the following code with no message"
        }
        None if statement.is_clause() && encloses_old_code && !has_else => {
            "skips existing code, with no message, when it is false"
        }
        None if statement.condition.is_some() => "is a new condition",
        // The fact about a new condition covers the message and the exit in its branch.
        None if statement.is_clause()
            || is_in_new_block && (new.is_print(statement) || new.is_terminator(statement)) =>
        {
            return None;
        }
        None if analysis.bugs.is_empty() => return None,
        None => "is a new statement",
    };
    Some(fact.to_owned())
}

/// Formats the union of the types that the function `definition` returns.
fn describe_return_type(source: &Source, definition: &Statement) -> String {
    let returns = source.get_body(definition).iter().filter(|inner| inner.function == Some(definition.index));
    let describe = |inner: &Statement| match inner.kind {
        StmtKind::Return(Some(value)) => Some(source.model.describe_type(value).unwrap_or("any").to_owned()),
        StmtKind::Return(None) => Some("null".to_owned()),
        _ => None,
    };
    let last = source.get_body(definition).iter().rfind(|inner| inner.parent == Some(definition.index));
    let implicit_null = last.is_none_or(|last| !last.is_jump()).then(|| "null".to_owned());
    let types: BTreeSet<_> = returns.filter_map(describe).chain(implicit_null).collect();
    format!("`{}`", Vec::from_iter(types).join(" | "))
}
