//! The names in a file, and what each resolves to.

use ghlint_parser::{ExprId, ExprKind, Span, Symbol};
use ghlint_semantic::api::BuiltinFunction;
use ghlint_semantic::{FileId, Resolution, ScopeId, VariableId, syntax};
use rustc_hash::FxHashMap;

use crate::FileAnalysis;

/// One read or write of a variable or a member.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// The name alone, without a receiver or quotes.
    pub span: Span,
    pub name: Symbol,
    pub class: NameClass,
    pub is_write: bool,
    /// `None` for a parameter and for a key in a map literal.
    pub expr: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameClass {
    Variable(FileId, VariableId),
    /// A member that is not known to be a builtin.
    Member,
    Builtin(&'static BuiltinFunction),
    /// A name such as `params` or `self`, or a global that the configuration declares.
    Predefined,
    /// An identifier with no known assignment in the program.
    Unresolved,
}

impl FileAnalysis<'_> {
    /// Returns every name in the file, in source order.
    pub fn list_occurrences(&self) -> Vec<Occurrence> {
        let tree = self.tree;
        let mut writes = FxHashMap::default();
        for (id, variable) in self.project.semantic_index(self.file).variables() {
            let (name, class) = (variable.name, NameClass::Variable(self.file, id));
            for span in variable.definitions.iter().map(|definition| definition.span) {
                writes.insert(span, Occurrence { span, name, class, is_write: true, expr: None });
            }
        }
        let mut occurrences = Vec::new();
        for (id, expr) in tree.exprs_with_ids() {
            if let ExprKind::Map(entries) = expr.kind {
                let keys = tree.list(entries).iter().step_by(2).filter_map(|&key| syntax::as_string_key(tree, key));
                let class = NameClass::Member;
                occurrences.extend(keys.map(|(name, span)| Occurrence {
                    span,
                    name,
                    class,
                    is_write: true,
                    expr: None,
                }));
            } else if let Some(found) = self.classify_expr(id) {
                occurrences.push(Occurrence { expr: Some(id), ..writes.remove(&found.span).unwrap_or(found) });
            }
        }
        occurrences.extend(writes.into_values());
        occurrences.retain(|occurrence| !occurrence.span.range().is_empty());
        occurrences.sort_unstable_by_key(|occurrence| occurrence.span);
        occurrences
    }

    /// Returns the name that contains `offset` or ends at it.
    pub fn find_occurrence_at(&self, offset: u32) -> Option<Occurrence> {
        self.list_occurrences().into_iter().rfind(|occurrence| occurrence.span.contains(Span::at(offset)))
    }

    /// Returns the occurrence for `id` if it is `name`, `object.name` or `object["name"]`.
    pub(crate) fn classify_expr(&self, id: ExprId) -> Option<Occurrence> {
        let (name, span, default_class) = match self.tree[id].kind {
            ExprKind::Name(name) => (name, self.tree[id].span, NameClass::Unresolved),
            _ => syntax::as_member_access(self.tree, id).map(|access| (access.name, access.span, NameClass::Member))?,
        };
        let class = match self.model.resolution(id) {
            Resolution::Variable(file, variable) => NameClass::Variable(file, variable),
            Resolution::Unbound(variable) => NameClass::Variable(self.file, variable),
            Resolution::Predefined => NameClass::Predefined,
            resolution => resolution.as_builtin().map_or(default_class, NameClass::Builtin),
        };
        Some(Occurrence { span, name, class, is_write: self.model.is_assignment_target(id), expr: Some(id) })
    }

    /// Whether `occurrence` is a variable that all files of its program share.
    pub(super) fn is_global(&self, occurrence: &Occurrence) -> bool {
        matches!(occurrence.class, NameClass::Variable(file, variable)
            if self.project.semantic_index(file)[variable].scope == ScopeId::GLOBAL && !self.project.is_module(file))
    }
}
