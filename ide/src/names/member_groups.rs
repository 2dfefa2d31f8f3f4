//! Partitions the members that have one name by the maps that they belong to.
//!
//! Two maps share a member if one access may reach both, if one inherits from the other, or if both are instances of
//! one class. A rename must change all accesses of such a group, and no other.

use ghlint_parser::{ExprKind, Symbol};
use ghlint_semantic::{MemberLookup, ObjectId, SemanticModel, TypeFlags, syntax};
use rustc_hash::{FxHashMap, FxHashSet};

use super::occurrences::NameClass;
use crate::{FileAnalysis, FileRange};

pub(super) struct MemberAccess {
    pub range: FileRange,
    pub lookup: MemberLookup,
    is_write: bool,
}

/// How the accesses of one name in a component relate to one of them.
#[derive(Default)]
pub(super) struct MemberGroup {
    /// The accesses that reach only maps outside the group, sorted.
    pub unrelated: Vec<FileRange>,
    /// The accesses whose receiver is not known well enough to tell, sorted.
    pub ambiguous: Vec<FileRange>,
    /// The accesses, ambiguous or not, that reach a map outside the group which has a member of that name, sorted.
    pub outside: Vec<FileRange>,
    /// The maps that have the group's member.
    pub owners: FxHashSet<ObjectId>,
    /// The lookups of the group's accesses.
    pub lookups: Vec<MemberLookup>,
}

impl MemberGroup {
    /// Returns the group of the member at `range`, which is in the file of `analysis`. If no map that has the member is
    /// known for that access, it is the first group of that name, and no access is unrelated to it.
    pub fn find(analysis: &FileAnalysis, range: FileRange) -> Self {
        let (model, name) = (&analysis.model, analysis.tree.text(range.span));
        let accesses = list_member_accesses(analysis, name);
        let writes = accesses.iter().filter(|access| access.is_write);
        let assigned: FxHashSet<_> = writes.flat_map(|access| &access.lookup.receivers).copied().collect();
        let list_owners = |access: &MemberAccess| {
            let owners = access.lookup.maps.iter().copied().filter(|map| assigned.contains(map));
            Vec::from_iter(owners.flat_map(|owner| iter_classes(model, owner).chain([owner])))
        };
        let owners_by_access: Vec<_> = accesses.iter().map(list_owners).collect();
        let index = accesses.iter().position(|access| access.range == range);
        let index = index.filter(|&index| !owners_by_access[index].is_empty());
        let start = index.or_else(|| owners_by_access.iter().position(|owners| !owners.is_empty()));
        let (is_member, owners) = find_connected_accesses(&owners_by_access, start);
        let mut group = Self { owners: &owners & &assigned, ..Self::default() };
        for ((access, own_owners), is_member) in accesses.into_iter().zip(owners_by_access).zip(is_member) {
            if access.lookup.is_open || own_owners.is_empty() {
                group.ambiguous.push(access.range);
            } else if !is_member && index.is_some() {
                group.unrelated.push(access.range);
            }
            if is_member {
                group.lookups.push(access.lookup);
            } else if !own_owners.is_empty() {
                group.outside.push(access.range);
            }
        }
        group
    }

    pub fn is_unrelated(&self, range: FileRange) -> bool {
        self.unrelated.binary_search(&range).is_ok()
    }
}

/// Iterates over the classes of `map`, if it is an instance.
fn iter_classes(model: &SemanticModel, map: ObjectId) -> impl Iterator<Item = ObjectId> + use<> {
    let is_instance = model.is_instance(map);
    model.iter_objects(model.parent_type(map).filter(TypeFlags::MAP)).filter(move |_| is_instance)
}

/// Returns, for each access, whether shared maps connect it with the access at index `start`, and those maps.
fn find_connected_accesses(maps_by_access: &[Vec<ObjectId>], start: Option<usize>) -> (Vec<bool>, FxHashSet<ObjectId>) {
    let mut accesses_by_map = FxHashMap::<_, Vec<_>>::default();
    for (index, maps) in maps_by_access.iter().enumerate() {
        maps.iter().for_each(|&map| accesses_by_map.entry(map).or_default().push(index));
    }
    let (mut is_connected, mut maps) = (vec![false; maps_by_access.len()], FxHashSet::default());
    let mut pending = Vec::from_iter(start);
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_connected[index], true) {
            pending.extend(
                maps_by_access[index].iter().filter(|&&map| maps.insert(map)).flat_map(|map| &accesses_by_map[map]),
            );
        }
    }
    (is_connected, maps)
}

/// Returns the reads and writes of user-defined members called `name` in the component of `analysis`, sorted.
pub(super) fn list_member_accesses(analysis: &FileAnalysis, name: &str) -> Vec<MemberAccess> {
    let (symbol, mut accesses) = (Symbol::from_name(name), Vec::new());
    let files = analysis.project.component_files(analysis.file).iter().copied();
    for file in files.filter(|&file| analysis.project.tree(file).source().contains(name)) {
        analysis.with_file(file, |analysis| {
            let (model, tree) = (&analysis.model, analysis.tree);
            let mut add_access = |span, receiver, is_write| {
                let lookup = model.resolve_member_lookup(model.type_of(receiver));
                accesses.push(MemberAccess { range: FileRange { file, span }, lookup, is_write });
            };
            for (id, expr) in tree.exprs_with_ids() {
                if let ExprKind::Map(entries) = expr.kind {
                    let keys = tree.list(entries).iter().step_by(2).filter_map(|&key| syntax::as_string_key(tree, key));
                    keys.filter(|&(key, _)| key == symbol).for_each(|(_, span)| add_access(span, id, true));
                } else if let Some(access) = syntax::as_member_access(tree, id).filter(|access| access.name == symbol)
                    && let Some(occurrence) =
                        analysis.classify_expr(id).filter(|found| found.class == NameClass::Member)
                {
                    add_access(access.span, access.object, occurrence.is_write);
                }
            }
        });
    }
    accesses.sort_unstable_by_key(|access| access.range);
    accesses
}
