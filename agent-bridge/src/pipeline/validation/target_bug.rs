//! A diagnostic that a patch must fix, with its statement and the names through which its value flows.

use std::collections::BTreeSet;

use ghlint_parser::{ExprId, Span};
use ghlint_semantic::{Callee, Resolution};
use ghlint_workspace::{Rule, Workspace};

use super::diagnostics::blocks_analysis;
use super::file_diff::FileDiff;
use super::source::{Source, Statement};
use crate::bugs::LocatedDiagnostic;

pub(super) struct TargetBug<'a> {
    pub located: &'a LocatedDiagnostic,
    pub file: &'a FileDiff<'a>,
    /// The flagged statement before the patch.
    pub statement: Option<&'a Statement<'a>>,
    /// The smallest expression that contains the flagged code.
    pub expr: Option<ExprId>,
    /// The flagged code.
    pub text: &'a str,
    /// The variables and members that the flagged and related statements use, and those one assignment away.
    pub flow_names: BTreeSet<&'a str>,
    /// The path and the span of each related location.
    pub related_locations: Vec<(String, Span)>,
}

impl<'a> TargetBug<'a> {
    pub fn locate(before: &Workspace, files: &'a [FileDiff<'a>], located: &'a LocatedDiagnostic) -> Option<Self> {
        let file = files.iter().find(|file| file.name == located.path)?;
        let (old, span) = (&file.old, located.diagnostic.span);
        let statement = old.find_statement_at(span.start);
        let expr = statement
            .and_then(|flagged| flagged.exprs.iter().rfind(|&&expr| old.tree[expr].span.contains(span)).copied());
        let related_locations: Vec<_> =
            located.diagnostic.related.iter().map(|related| (before.name(related.file), related.span)).collect();
        let related_statements = related_locations.iter().filter_map(|(name, span)| {
            let source = &files.iter().find(|file| file.name == *name)?.old;
            Some((source, source.find_statement_at(span.start)?))
        });
        let direct_names: BTreeSet<_> = related_statements
            .chain(statement.map(|statement| (old, statement)))
            .flat_map(|(source, statement)| collect_value_names(source, statement))
            .collect();
        let mut flow_names = direct_names.clone();
        for neighbor in
            old.statements.iter().filter(|other| statement.is_some_and(|flagged| flagged.function == other.function))
        {
            let Some((assigned, _)) = old.get_assignment(neighbor) else { continue };
            let names = collect_value_names(old, neighbor);
            if direct_names.contains(assigned) {
                flow_names.extend(names);
            } else if !names.is_disjoint(&direct_names) {
                flow_names.insert(assigned);
            }
        }
        Some(Self { located, file, statement, expr, text: old.tree.text(span), flow_names, related_locations })
    }

    pub fn rule(&self) -> &'static Rule {
        self.located.diagnostic.rule
    }

    pub fn is_syntax_error(&self) -> bool {
        blocks_analysis(self.located)
    }

    /// Returns the flagged statement after the patch.
    pub fn get_new_statement(&self) -> Option<&'a Statement<'a>> {
        self.file.get_successor(self.statement?)
    }

    /// Whether the flagged code is a name or a member that has no definition at that point.
    pub fn is_undefined(&self) -> bool {
        let old = &self.file.old;
        self.expr.is_some_and(|expr| {
            old.get_name(expr) == Some(self.text)
                && matches!(old.model.resolution(expr), Resolution::Undefined | Resolution::Unbound(_))
        })
    }

    /// Whether the diagnostic's own fix writes `code`.
    pub fn proposes_code(&self, code: &str) -> bool {
        self.located.diagnostic.fix.iter().flat_map(|fix| &fix.edits).any(|edit| edit.text.contains(code))
    }
}

/// Returns the user-defined names in `statement`, except those of the functions that it calls.
fn collect_value_names<'a>(source: &Source<'a>, statement: &Statement) -> BTreeSet<&'a str> {
    let mut names = source.collect_user_names(statement);
    for &expr in statement.exprs.iter().filter(|&&expr| matches!(source.model.callee(expr), Some(Callee::Function(..))))
    {
        let callee = ghlint_semantic::syntax::split_call(source.tree, expr).0;
        names.remove(source.get_name(callee).unwrap_or_default());
    }
    names
}
