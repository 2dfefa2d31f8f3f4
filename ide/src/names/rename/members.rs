//! Decides whether the members of one group can be renamed without missing or capturing an access.

use std::collections::BTreeSet;

use ghlint_parser::{ExprId, ExprKind, Symbol};
use ghlint_semantic::{FileId, MemberLookup, TypeFlags, syntax};
use rustc_hash::FxHashSet;

use crate::names::member_groups::{MemberGroup, list_member_accesses};
use crate::{FileAnalysis, FileRange};

/// The methods of a map that take a key.
const KEY_METHODS: [Symbol; 2] = [Symbol::from_name("hasIndex"), Symbol::from_name("remove")];

/// The rename of the members of `group` in `files`.
pub(super) struct MemberRename<'a> {
    pub group: &'a MemberGroup,
    pub files: &'a BTreeSet<FileId>,
    pub old_name: &'a str,
    pub new_name: &'a str,
}

impl MemberRename<'_> {
    /// Returns the range of the first conflict, and a description of it.
    pub fn find_conflict(&self, analysis: &FileAnalysis) -> Option<(FileRange, String)> {
        let Self { group, old_name, new_name, .. } = self;
        let find_searched =
            |ranges: &[FileRange]| ranges.iter().copied().find(|range| self.files.contains(&range.file));
        let ambiguous = find_searched(&group.ambiguous);
        if let Some(range) = find_searched(&group.outside).and(ambiguous) {
            return Some((range, format!("several maps define `{old_name}`, and this may refer to any of them")));
        }
        let receivers: FxHashSet<_> = group.lookups.iter().flat_map(|lookup| &lookup.receivers).collect();
        let maps: FxHashSet<_> = group.lookups.iter().flat_map(|lookup| &lookup.maps).collect();
        let may_overlap = |other: &MemberLookup| {
            ambiguous.is_some()
                || other.is_open
                || other.receivers.is_empty()
                || other.receivers.iter().any(|map| maps.contains(map))
                || other.maps.iter().any(|map| receivers.contains(map))
        };
        let mut others = list_member_accesses(analysis, new_name).into_iter();
        if let Some(other) = others.find(|other| self.files.contains(&other.range.file) && may_overlap(&other.lookup)) {
            return Some((other.range, format!("`{new_name}` is already in use")));
        }
        let component = analysis.project.component_files(analysis.file).iter();
        component.filter(|file| self.files.contains(file)).find_map(|&file| {
            analysis.with_file(file, |analysis| {
                analysis.tree.exprs_with_ids().find_map(|(id, expr)| {
                    Some((analysis.to_file_range(expr.span), self.describe_key_access(analysis, id, &may_overlap)?))
                })
            })
        })
    }

    /// Describes `id` if it reads the member by a computed key, or asks for the new name as a key.
    fn describe_key_access(
        &self,
        analysis: &FileAnalysis,
        id: ExprId,
        may_overlap: &dyn Fn(&MemberLookup) -> bool,
    ) -> Option<String> {
        let (model, tree) = (&analysis.model, analysis.tree);
        let resolve_lookup = |receiver| model.resolve_member_lookup(model.type_of(receiver));
        if let ExprKind::Index { object, index } = tree[id].kind {
            let is_computed =
                tree[index].kind != ExprKind::String && model.type_of(index).flags().may_be(TypeFlags::STRING);
            return (is_computed && resolve_lookup(object).maps.iter().any(|map| self.group.owners.contains(map)))
                .then(|| format!("`{}` may be accessed by this computed key", self.old_name));
        }
        let (callee, &[key]) = syntax::split_call(tree, id) else { return None };
        let method = syntax::as_member_access(tree, callee).filter(|method| KEY_METHODS.contains(&method.name))?;
        (tree.string_literal(key) == Some(self.new_name) && may_overlap(&resolve_lookup(method.object)))
            .then(|| format!("`{}` is already in use", self.new_name))
    }
}
