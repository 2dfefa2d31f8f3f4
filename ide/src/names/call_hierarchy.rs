//! The callers and callees of user-defined functions.

use std::collections::{BTreeMap, BTreeSet};

use ghlint_parser::{FunctionId, Span};
use ghlint_semantic::{Callee, FileId, ScopeId, syntax};
use ghlint_workspace::Snapshot;

use super::description::get_function_name;
use super::occurrences::Occurrence;
use crate::{CancellationCheck, FileAnalysis, FileRange};

/// A function, or the top level of a file if `function` is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallGraphNode {
    pub file: FileId,
    pub function: Option<FunctionId>,
}

impl CallGraphNode {
    /// Returns the innermost function of `file` that contains `offset`, or else the top level.
    pub fn find_enclosing(snapshot: &Snapshot, file: FileId, offset: u32) -> Self {
        Self { file, function: snapshot.project().semantic_index(file).scope_at(offset).function() }
    }

    /// Returns the assignment target of the function, or the name of the file.
    pub fn get_name(self, snapshot: &Snapshot) -> String {
        match self.function {
            Some(function) => get_function_name(snapshot.project(), self.file, function).to_owned(),
            None => snapshot.name(self.file),
        }
    }

    /// Returns the span of the whole definition, and that of the last component of its name.
    pub fn get_spans(self, snapshot: &Snapshot) -> (Span, Span) {
        let tree = snapshot.file(self.file).tree();
        let Some(function) = self.function else { return (Span::new(0, tree.source().len() as u32), Span::at(0)) };
        let scope = &snapshot.project().semantic_index(self.file)[ScopeId::from_function(function)];
        let name = scope.target.map_or(tree[function].header, |target| tree.name_span(target));
        let start = tree[scope.defining_statement].span.start.min(name.start);
        (Span::new(start, tree[function].span.end.max(name.end)), name)
    }
}

impl FileAnalysis<'_> {
    /// Returns the user-defined function that `occurrence` refers to.
    pub fn resolve_user_function(&self, occurrence: &Occurrence) -> Option<CallGraphNode> {
        match self.resolve_function(occurrence)? {
            Callee::Function(file, function) => Some(CallGraphNode { file, function: Some(function) }),
            Callee::Builtin(_) => None,
        }
    }

    /// Returns the functions and files that read `occurrence` or call its function under any name, each with the spans
    /// of those names.
    pub fn find_callers(
        &self,
        occurrence: &Occurrence,
        is_cancelled: CancellationCheck,
    ) -> BTreeMap<CallGraphNode, Vec<Span>> {
        let reads = self.find_references(occurrence, is_cancelled).into_iter().filter(|reference| !reference.is_write);
        let calls = self.resolve_user_function(occurrence).into_iter().flat_map(|callee| self.find_call_sites(callee));
        let mut callers = BTreeMap::<_, Vec<_>>::new();
        for FileRange { file, span } in BTreeSet::from_iter(reads.map(|reference| reference.range).chain(calls)) {
            callers.entry(CallGraphNode::find_enclosing(self.snapshot, file, span.start)).or_default().push(span);
        }
        callers
    }

    /// Returns the callee of each call that may run `node` according to the solver, also through an alias, a table or
    /// a callback, in source order.
    pub fn find_call_sites(&self, node: CallGraphNode) -> Vec<FileRange> {
        let Some(function) = node.function.map(|function| Callee::Function(node.file, function)) else {
            return Vec::new();
        };
        let mut sites = Vec::new();
        for &file in self.project.component_files(node.file) {
            let model = self.model.for_file(file);
            let ids = model.tree.exprs_with_ids().map(|(id, _)| id);
            for call in ids.filter(|&id| model.iter_callees(id).any(|callee| callee == function)) {
                let callee = syntax::split_call(model.tree, call).0;
                let member = syntax::as_member_access(model.tree, callee);
                sites.push(FileRange { file, span: member.map_or(model.tree[callee].span, |access| access.span) });
            }
        }
        sites.sort_unstable();
        sites.dedup();
        sites
    }

    /// Returns the user-defined functions that the code in `range` reads, each with the spans of those reads.
    pub fn find_callees(&self, range: FileRange) -> BTreeMap<CallGraphNode, Vec<Span>> {
        self.with_file(range.file, |analysis| {
            let mut callees = BTreeMap::<_, Vec<_>>::new();
            for read in
                analysis.list_occurrences().iter().filter(|name| !name.is_write && range.span.contains(name.span))
            {
                if let Some(callee) = analysis.resolve_user_function(read) {
                    callees.entry(callee).or_default().push(read.span);
                }
            }
            callees
        })
    }
}
