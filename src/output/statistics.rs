//! How many diagnostics each rule has.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ghlint_workspace::{Diagnostic, Run};
use serde::Serialize;

#[derive(Serialize)]
struct Row {
    rule: &'static str,
    count: usize,
    /// How many have a safe fix.
    fixable: usize,
    #[serde(skip)]
    summary: &'static str,
}

/// Renders the counts of the `hidden` diagnostics, which are below the minimum severity.
pub fn render_hidden(hidden: &[Diagnostic]) -> String {
    format!("Counted only; `--min-severity note` shows each:\n{}\n", render_text(hidden.iter()))
}

pub fn render_text<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> String {
    let rows = count_by_rule(diagnostics);
    let width = rows.iter().map(|row| row.rule.len()).max().unwrap_or(0);
    let format_line = |Row { rule, count, fixable, summary }| {
        let fixable = if fixable > 0 { format!("{fixable} fixable") } else { String::new() };
        format!("{count:6}  {rule:width$}  {fixable:>13}  {summary}\n")
    };
    rows.into_iter().map(format_line).collect()
}

pub fn render_json(run: &Run) -> String {
    format!("{}\n", serde_json::json!({"files": run.reports.len(), "statistics": count_by_rule(run.diagnostics())}))
}

/// Returns a row for each rule, sorted by descending count.
fn count_by_rule<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<Row> {
    let mut rows = BTreeMap::new();
    for diagnostic in diagnostics {
        let (rule, summary) = (diagnostic.rule.name, diagnostic.rule.summary);
        let row = rows.entry(rule).or_insert(Row { rule, count: 0, fixable: 0, summary });
        row.count += 1;
        row.fixable += usize::from(diagnostic.has_safe_fix());
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}
