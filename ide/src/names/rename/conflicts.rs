//! Finds the code in one file whose behaviour a rename could change.

use ghlint_parser::{ExprId, ExprKind, Span, Symbol};
use ghlint_semantic::{ScopeId, syntax};

use crate::FileAnalysis;
use crate::names::occurrences::{NameClass, Occurrence};

/// The part of a rename that applies to one file.
pub(super) struct FileRename<'a> {
    pub old_name: &'a str,
    pub new_name: &'a str,
    pub is_member: bool,
    /// The code in which the name is visible.
    pub scope_span: Span,
    /// In source order.
    pub renamed_spans: Vec<Span>,
    /// The members with the old name that belong to other maps, in source order.
    pub unrelated_spans: Vec<Span>,
    /// Whether the members with the new name have been checked by their receivers.
    pub has_known_receivers: bool,
}

impl FileRename<'_> {
    /// Returns the span of the first conflict, and a description of it.
    pub fn find_conflict(&self, analysis: &FileAnalysis) -> Option<(Span, String)> {
        let Self { old_name, new_name, .. } = self;
        let describe = |span: Option<Span>, name: &str, reason: &str| Some((span?, format!("`{name}` {reason}")));
        describe(self.find_unparsed_use(analysis), old_name, "is in a line that does not parse")
            .or_else(|| describe(self.find_name_collision(analysis), new_name, "is already in use"))
            .or_else(|| describe(self.find_dynamic_access(analysis), old_name, "may be accessed by its name"))
            .or_else(|| describe(self.find_possibly_unbound_local(analysis), old_name, "is a local on some paths only"))
    }

    fn find_unparsed_use(&self, analysis: &FileAnalysis) -> Option<Span> {
        let tree = analysis.tree;
        let errors = tree.exprs().iter().filter(|expr| expr.kind == ExprKind::Error).map(|expr| expr.span);
        errors.chain(tree.comment_import_names().iter().copied()).find(|&span| {
            self.scope_span.contains(span)
                && syntax::split_identifiers(tree.text(span)).any(|name| name == self.old_name)
        })
    }

    /// Returns an occurrence of the new name that would resolve to the renamed symbol, or would shadow it.
    fn find_name_collision(&self, analysis: &FileAnalysis) -> Option<Span> {
        let (index, new_name) = (analysis.project.semantic_index(analysis.file), Symbol::from_name(self.new_name));
        let is_affected = |other: &Occurrence| match other.class {
            NameClass::Member => self.is_member && !self.has_known_receivers,
            NameClass::Variable(file, id) if file == analysis.file && index[id].scope != ScopeId::GLOBAL => {
                let function_span = analysis.tree[index[index[id].scope].defining_statement].span;
                let first = self.renamed_spans.partition_point(|span| span.start < function_span.start);
                !self.is_member && self.renamed_spans.get(first).is_some_and(|&span| function_span.contains(span))
            }
            NameClass::Builtin(builtin) => builtin.is_global() && !self.is_member,
            _ => !self.is_member,
        };
        let is_in_scope = |other: &Occurrence| other.name == new_name && self.scope_span.contains(other.span);
        analysis.list_occurrences().into_iter().filter(is_in_scope).find(is_affected).map(|other| other.span)
    }

    /// Returns the old name as a string, as in `map.hasIndex("name")`, or as a member of an alias of `globals`.
    fn find_dynamic_access(&self, analysis: &FileAnalysis) -> Option<Span> {
        let (tree, index) = (analysis.tree, analysis.project.semantic_index(analysis.file));
        let old_name = Symbol::from_name(self.old_name);
        let is_unresolved = |&(name, span): &(Symbol, Span)| {
            name == old_name
                && self.scope_span.contains(span)
                && self.renamed_spans.binary_search(&span).is_err()
                && self.unrelated_spans.binary_search(&span).is_err()
        };
        let has_scope_escaped = |span: Span| index[index.scope_at(span.start)].has_escaped;
        let have_globals_escaped = analysis.model.program.exposes_globals && self.scope_span.start == 0;
        let get_accessed_name = |id: ExprId| {
            let (callee, arguments) = syntax::split_call(tree, id);
            let receiver =
                syntax::as_member_access(tree, callee).and_then(|access| syntax::as_name(tree, access.object));
            if receiver.and_then(|name| index.resolve_scope_map(name, ScopeId::GLOBAL)).is_some() {
                return syntax::as_string_key(tree, *arguments.first()?);
            }
            let member = syntax::as_member_access(tree, id).filter(|_| have_globals_escaped && !self.is_member);
            let string = syntax::as_string_key(tree, id)
                .filter(|&(_, span)| self.is_member || have_globals_escaped || has_scope_escaped(span));
            string.or(member.map(|access| (access.name, access.span)))
        };
        tree.exprs_with_ids().filter_map(|(id, _)| get_accessed_name(id)).find(is_unresolved).map(|(_, span)| span)
    }

    /// Returns a local that is not assigned on every path, so that a read may resolve to the variable that it shadows.
    fn find_possibly_unbound_local(&self, analysis: &FileAnalysis) -> Option<Span> {
        let old_name = Symbol::from_name(self.old_name);
        (analysis.project.semantic_index(analysis.file).variables())
            .filter(|&(id, variable)| {
                variable.name == old_name && !self.is_member && analysis.model.usage(id).may_read_outer
            })
            .map(|(_, variable)| variable.span())
            .find(|&span| self.scope_span.contains(span))
    }
}
