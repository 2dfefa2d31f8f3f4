//! Searches user-defined maps and their ancestors for a member.

use ghlint_parser::Symbol;

use super::*;
use crate::{TypeFlags, names};

/// A lookup that visits more maps than this, over all its `__isa` chains, has an unknown result.
const MAX_VISITED_MAPS: usize = 512;
pub(super) const MAX_CHAIN_LENGTH: u32 = 32;

/// What the user-defined maps supply for one member.
#[derive(Clone, Copy)]
pub(super) struct MemberSearch {
    /// From the members of that name.
    pub named: Type,
    /// From computed keys that may be the name.
    pub computed: Type,
    /// The types for which the lookup goes on to the builtin methods.
    pub unresolved: TypeFlags,
    /// A receiver may have members that the solver does not track.
    pub is_open: bool,
}

impl MemberSearch {
    const EMPTY: Self =
        Self { named: Type::NEVER, computed: Type::NEVER, unresolved: TypeFlags::empty(), is_open: false };
}

/// The search for one name in one set of several maps. The methods of a class repeat it for each use of `self`.
#[derive(Clone, Copy)]
pub(super) struct CachedSearch {
    search: MemberSearch,
    source_cell: CellId,
    /// It is notified when a cell that the search read changes, so the result is valid while it has readers.
    dependents: CellId,
}

impl Solver<'_> {
    /// The member `name` of `map` itself. `member_name` is `None` if no map has such a member.
    #[inline]
    pub(super) fn load_own_member(&mut self, map: ObjectId, name: Symbol, member_name: Option<MemberName>) -> Type {
        match (self.find_member_cell(map, name), member_name) {
            (Some(cell), _) => self.load_from_cell(cell),
            (None, Some(member_name)) => self.read_cell(member_name.new_owners()),
            (None, None) => Type::NEVER,
        }
    }

    /// Appends to `pending` each of `maps` that the running search has not reached before.
    #[inline]
    fn enqueue_maps(&mut self, maps: ReferenceSet, depth: u32, pending: &mut Vec<(Option<ObjectId>, u32)>) {
        for reference in self.solution.references.as_slice(&maps) {
            match reference.as_single() {
                Some(Reference::Object { id, is_list: false }) => {
                    if std::mem::replace(&mut self.solution.objects[id].last_search, self.search_count)
                        != self.search_count
                    {
                        pending.push((Some(id), depth));
                    }
                }
                Some(Reference::Unknown) => pending.push((None, depth)),
                _ => {}
            }
        }
    }

    /// Searches the maps in `receiver` and their ancestors.
    #[inline]
    pub(super) fn search_maps(
        &mut self,
        receiver: Type,
        name: Symbol,
        member_name: Option<MemberName>,
    ) -> MemberSearch {
        let mut search = match receiver.flags().contains(TypeFlags::MAP) {
            true if receiver.references.is_interned() => self.get_cached_search(receiver, name, member_name),
            true => self.run_search(receiver, name, member_name),
            false => MemberSearch::EMPTY,
        };
        search.unresolved |= receiver.flags() - TypeFlags::NULL - TypeFlags::MAP;
        search
    }

    fn get_cached_search(&mut self, receiver: Type, name: Symbol, member_name: Option<MemberName>) -> MemberSearch {
        let key = (receiver.references, name);
        let cached = match self.cached_searches.get(&key).copied() {
            Some(cached) if self.has_readers(cached.dependents) && !self.solution.is_over_budget => cached,
            outdated => {
                let dependents = outdated.map_or_else(|| self.allocate_cells(1), |cached| cached.dependents);
                let search = self.read_for_cell(dependents, |solver| solver.run_search(receiver, name, member_name));
                let cached = CachedSearch { search, source_cell: self.source_cell, dependents };
                self.cached_searches.insert(key, cached);
                cached
            }
        };
        self.read_cell(cached.dependents);
        self.source_cell = cached.source_cell;
        cached.search
    }

    fn run_search(&mut self, receiver: Type, name: Symbol, member_name: Option<MemberName>) -> MemberSearch {
        let mut search = MemberSearch::EMPTY;
        self.search_count += 1;
        let mut pending = std::mem::take(&mut self.pending_maps);
        self.enqueue_maps(receiver.references, 0, &mut pending);
        let (mut index, mut enqueued) = (0, receiver.references);
        while let Some(&(map, depth)) = pending.get(index) {
            index += 1;
            let Some(map) = map.filter(|_| index < MAX_VISITED_MAPS && depth < MAX_CHAIN_LENGTH) else {
                search.unresolved |= TypeFlags::MAP;
                search.is_open = true;
                search.computed = search.computed.join_primitive(Type::UNKNOWN);
                continue;
            };
            let own = self.load_own_member(map, name, member_name);
            if !own.is_never() {
                search.named = self.join(search.named, own);
            }
            // Data may be read before it is assigned, and then it is inherited. A method overrides.
            if own.is(TypeFlags::FUNCTION) || name == names::ISA {
                continue;
            }
            // The programs that this one launches replace placeholders there.
            if map == ObjectId::CUSTOM_OBJECT && !own.flags().intersects(TypeFlags::ANY_MAP | TypeFlags::LIST) {
                search.computed = search.computed.join_primitive(Type::UNKNOWN);
            }
            search.is_open |= map == ObjectId::CUSTOM_OBJECT || map.prototype_flags().is_some();
            // A change of the keys notifies the readers of the parent, so one read covers both.
            if self.solution.cells[self.solution.objects[map].keys()]
                .ty
                .flags()
                .intersects(TypeFlags::UNKNOWN | TypeFlags::ANY_STRING)
            {
                let computed = self.read_cell(self.solution.objects[map].elements()).without_failures();
                search.computed = self.join(search.computed, computed);
            }
            let parent = self.read_cell(self.solution.objects[map].parent());
            if search.named.is_never() {
                let is_root = !parent.flags().contains(TypeFlags::MAP);
                search.unresolved |= if is_root { TypeFlags::MAP } else { TypeFlags::empty() };
                search.unresolved |= parent.flags() & (TypeFlags::UNKNOWN | TypeFlags::GAME_OBJECT);
            }
            // Consecutive instances often have the same parents.
            if parent.flags().contains(TypeFlags::MAP)
                && std::mem::replace(&mut enqueued, parent.references) != parent.references
            {
                self.enqueue_maps(parent.references, depth + 1, &mut pending);
            }
        }
        self.spend_budget(index / 4);
        pending.clear();
        self.pending_maps = pending;
        search
    }
}
