//! Adds a suppression comment above each line that has diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ghlint_lints::{Category, Diagnostic, Edit, Rule, Severity};
use ghlint_parser::ExprKind;
use ghlint_parser::text::{apply_edits, detect_line_ending, exceeds_size_limit};
use rustc_hash::FxHashSet;

use crate::source::Language;
use crate::{File, FileChange, FileReport};

/// Returns the change that suppresses the diagnostics of `report`, or `None` if there is none to suppress or the
/// comments would change how the file compiles.
pub(crate) fn add_ignore_comments(report: &FileReport) -> Option<FileChange> {
    let before = report.file();
    if report.diagnostics.is_empty() || !before.is_rewritable() || before.language != Language::GreyScript {
        return None;
    }
    let continuation_lines = find_token_continuation_lines(before);
    let mut rules_by_line = BTreeMap::<u32, Vec<&'static Rule>>::new();
    for diagnostic in report.diagnostics.iter().filter(|diagnostic| is_suppressible(diagnostic)) {
        let line = before.lines().line_at(diagnostic.span.start);
        if !continuation_lines.contains(&line) {
            rules_by_line.entry(line).or_default().push(diagnostic.rule);
        }
    }
    if rules_by_line.is_empty() {
        return None;
    }
    let line_ending = detect_line_ending(before.text());
    let build_edit = |(&line, rules): (&u32, &Vec<&Rule>)| {
        let span = before.lines().line_span(line);
        let text = &before.text()[span.range()];
        let is_indentation = |character| matches!(character, ' ' | '\t') || character == '>' && before.is_markdown();
        let indentation = &text[..text.len() - text.trim_start_matches(is_indentation).len()];
        let names = Vec::from_iter(BTreeSet::from_iter(rules.iter().map(|rule| rule.name))).join(", ");
        Edit::insert(span.start, format!("{indentation}// ghlint: ignore {names}{line_ending}"))
    };
    let edits: Vec<_> = rules_by_line.iter().map(build_edit).collect();
    let after = File::from_text(before.path(), before.origin, apply_edits(before.text(), &edits), before.encoding);
    (after.is_analyzed() && collect_invariants(before) == collect_invariants(&after)).then(|| FileChange {
        fixed_rules: rules_by_line.into_values().flatten().collect(),
        ..FileChange::new(&report.snapshot, report.id, Arc::new(after))
    })
}

/// A file with a syntax error does not compile, and a wrong suppression comment should be corrected or deleted.
fn is_suppressible(diagnostic: &Diagnostic) -> bool {
    let is_syntax_error = diagnostic.rule.category == Category::Syntax && diagnostic.severity == Severity::Error;
    !is_syntax_error && !matches!(diagnostic.rule.name, "unused-suppression" | "unknown-suppression")
}

/// The lines that start inside a multiline string or comment, where an inserted line would become part of it.
fn find_token_continuation_lines(file: &File) -> FxHashSet<u32> {
    let mut lines = FxHashSet::default();
    for (offset, tree) in file.iter_trees() {
        let strings = tree.exprs().iter().filter(|expr| matches!(expr.kind, ExprKind::String | ExprKind::Error));
        for span in strings.map(|expr| expr.span).chain(tree.comments().iter().copied()) {
            lines.extend(file.lines().line_at(offset + span.start) + 1..=file.lines().line_at(offset + span.end));
        }
    }
    lines
}

/// For each tree: the counts of syntax errors, statements and imports, and whether it exceeds the game's size limit.
fn collect_invariants(file: &File) -> Vec<(usize, usize, usize, bool)> {
    let trees = file.iter_trees().map(|(_, tree)| {
        let is_too_large = exceeds_size_limit(tree.source());
        (tree.errors().len(), tree.stmts().len(), tree.imports().len(), is_too_large)
    });
    trees.collect()
}
