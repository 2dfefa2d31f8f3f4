//! Finds the place that a name, a member of a scope map or a value number denotes.

use ghlint_parser::{ExprId, ExprKind, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::builder::Builder;
use super::expressions::combine;
use super::*;
use crate::{TypeFlags, api, names, syntax};

pub(super) struct PlaceTable {
    names: FxHashMap<Symbol, NameSlot>,
    /// The file's own global variable of each name.
    globals: IndexVec<NameId, Option<VariableId>>,
    /// The current scope's other places: derived ones by value number, and shadowed variables of outer scopes.
    by_value_number: FxHashMap<u64, PlaceId>,
}

#[derive(Clone, Copy)]
struct NameSlot {
    id: NameId,
    /// The last scope that mentioned the name, and its place there.
    latest: Option<(ScopeId, PlaceId)>,
}

impl PlaceTable {
    pub fn with_capacity(name_count: usize) -> Self {
        Self {
            names: FxHashMap::with_capacity_and_hasher(name_count, FxBuildHasher),
            globals: IndexVec::with_capacity(name_count),
            by_value_number: FxHashMap::default(),
        }
    }

    pub fn start_scope(&mut self) {
        // `clear` costs as much as the capacity, which a large top level must not pass on to each function.
        const RETAINED_CAPACITY: usize = 64;
        self.by_value_number.clear();
        self.by_value_number.shrink_to(RETAINED_CAPACITY);
    }

    #[inline]
    pub fn find_derived(&self, value_number: u64) -> Option<PlaceId> {
        self.by_value_number.get(&value_number).copied()
    }
}

impl Builder<'_> {
    /// The place of the bare name `name` in the current scope.
    #[inline(always)]
    pub fn get_variable_place(&mut self, name: Symbol) -> PlaceId {
        match self.places.names.get(&name) {
            Some(&NameSlot { latest: Some((scope, place)), .. }) if scope == self.scope => place,
            _ => self.add_variable_place(name),
        }
    }

    #[inline(never)]
    fn add_variable_place(&mut self, name: Symbol) -> PlaceId {
        let (index, scope, place) = (self.index, self.scope, self.map.places.next_idx());
        let slot = self.places.names.entry(name).or_insert_with(|| {
            self.places.globals.push(index.variable(ScopeId::GLOBAL, name));
            NameSlot { id: self.map.names.push(name), latest: None }
        });
        slot.latest = Some((scope, place));
        let local = if scope == ScopeId::GLOBAL { self.places.globals[slot.id] } else { index.variable(scope, name) };
        let (global, outer) = (Some(slot.id), index.outer_scope(scope).and_then(|outer| index.variable(outer, name)));
        if let Some(outer) = outer {
            self.map.usages[outer.0 as usize].is_captured = true;
        }
        self.add_place(Place { local, outer, global, is_variable: true })
    }

    /// The place of `globals.name`, `outer.name` or `locals.name`, and the variable of this file that it names.
    #[inline]
    pub fn get_qualified_place(&mut self, id: ExprId) -> Option<(PlaceId, Option<VariableId>)> {
        let (ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) = self.tree[id].kind else {
            return None;
        };
        let scope = self.index.resolve_scope_map(syntax::as_name(self.tree, object)?, self.scope)?;
        self.get_scope_member_place(scope, syntax::as_member_access(self.tree, id)?.name)
    }

    fn get_scope_member_place(&mut self, scope: ScopeId, name: Symbol) -> Option<(PlaceId, Option<VariableId>)> {
        let variable = self.index.variable(scope, name);
        if variable.is_none() && (name == names::ISA || api::find_methods(TypeFlags::MAP, name).next().is_some()) {
            return None;
        }
        let bare_id = self.get_variable_place(name);
        let bare = self.map.places[bare_id];
        let is_global = scope == ScopeId::GLOBAL;
        let is_bare = match bare.local.or(bare.outer) {
            Some(nearest) => variable == Some(nearest),
            None => is_global,
        };
        if is_bare {
            return Some((bare_id, variable));
        }
        let place = Place {
            local: None,
            outer: variable.filter(|_| !is_global),
            global: bare.global.filter(|_| is_global),
            is_variable: true,
        };
        Some((self.get_keyed_place(combine(scope.index() as u64, name.bits()), place), variable))
    }

    /// The place and the variable that an assignment to `target` defines, if `target` denotes a variable.
    pub fn resolve_variable_target(&mut self, target: ExprId) -> Option<(PlaceId, Option<VariableId>)> {
        match self.tree[target].kind {
            ExprKind::Name(name) => {
                let place = self.get_variable_place(name);
                Some((place, self.map.places[place].local))
            }
            _ => self.get_qualified_place(target),
        }
    }

    /// The derived place that an assignment to `target` defines. A computed subscript may differ when it is read.
    pub fn get_derived_target(&mut self, target: ExprId) -> Option<PlaceId> {
        let is_stable = match self.tree[target].kind {
            ExprKind::Member { .. } => true,
            ExprKind::Index { index, .. } => {
                matches!(self.tree[index].kind, ExprKind::String | ExprKind::Number | ExprKind::Name(_))
            }
            _ => false,
        };
        is_stable.then(|| self.get_derived_place(target))
    }

    /// The place of the member, subscript or call `id`, whose operands are lowered.
    pub fn get_derived_place(&mut self, id: ExprId) -> PlaceId {
        self.get_keyed_place(self.compute_value_number(id), Place::default())
    }

    fn get_keyed_place(&mut self, value_number: u64, place: Place) -> PlaceId {
        self.places.find_derived(value_number).unwrap_or_else(|| {
            let id = self.add_place(place);
            self.places.by_value_number.insert(value_number, id);
            id
        })
    }

    /// Counts a read of `value` for each variable of this file that it may reach.
    #[inline(always)]
    pub fn count_read(&mut self, value: ValueId) {
        let Value { place, root, may_be_unbound, .. } = self.map.values[value];
        let place = &self.map.places[place];
        if !may_be_unbound && let Some(local) = place.local {
            let usage = &mut self.map.usages[local.0 as usize];
            usage.read_count += 1;
            usage.own_read_count += 1;
        } else if place.is_variable {
            self.count_nonlocal_read(*place, matches!(self.map.values[root].kind, ValueKind::Entry));
        }
    }

    fn count_nonlocal_read(&mut self, place: Place, is_unbound: bool) {
        let (index, scope) = (self.index, self.scope);
        let name = place.global.map(|id| self.map.names[id]);
        let global = || self.places.globals[place.global?].filter(|_| scope != ScopeId::GLOBAL);
        // A variable that is read from out of scope is reported there, and not also as unused.
        let out_of_scope = || index.enclosing_scopes(scope).find_map(|scope| index.variable(scope, name?));
        let fallback = place.outer.or_else(global).or_else(out_of_scope);
        if let Some(variable) = fallback {
            self.map.usages[variable.0 as usize].read_count += 1;
        }
        if let Some(local) = place.local {
            let usage = &mut self.map.usages[local.0 as usize];
            usage.own_read_count += 1;
            usage.unbound_read_count += 1;
            usage.is_read_before_assignment |= is_unbound;
            usage.may_read_outer |= !is_unbound && fallback.is_some();
            usage.read_count += u32::from(!is_unbound || fallback.is_none());
        }
    }
}
