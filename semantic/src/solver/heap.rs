//! The heap: one abstract object for each expression that creates a list or a map.

use ghlint_parser::{ExprId, Symbol};

use super::cells::{CellId, Writer};
use super::references::Reference;
use super::{Solution, Solver};
use crate::{FileId, Type, TypeFlags, names};

oxc_index::define_index_type! { pub struct ObjectId = u32; }

impl ObjectId {
    pub(crate) const PARAMS: Self = Self::from_raw_unchecked(names::PROTOTYPES.len() as u32);
    pub(crate) const CUSTOM_OBJECT: Self = Self::from_raw_unchecked(names::PROTOTYPES.len() as u32 + 1);

    /// The map that has the user-defined methods of the type at `index` in [`names::PROTOTYPES`].
    pub(crate) fn from_prototype_index(index: usize) -> Self {
        Self::new(index)
    }

    /// The types whose methods the object has, if it is one of [`names::PROTOTYPES`].
    pub fn prototype_flags(self) -> Option<TypeFlags> {
        names::PROTOTYPES.get(self.index()).map(|&(_, flags)| flags)
    }
}

/// All the lists or all the maps that one expression creates.
pub struct Object {
    /// `None` for a predefined object.
    pub site: Option<(FileId, ExprId)>,
    pub is_list: bool,
    /// Some code may add or remove elements or keys, other than by assigning a named member.
    pub is_resized: bool,
    /// Code that the solver tracks assigns it a computed key.
    pub has_computed_keys: bool,
    /// Code that the solver does not track may change it.
    pub has_escaped: bool,
    /// Some code reads it with a computed key, so its `values` cell is maintained.
    is_enumerated: bool,
    first_cell: CellId,
    /// The last [`Solver::search_count`] that visited it.
    pub(super) last_search: u32,
    /// A Bloom filter of the names in `members`.
    name_mask: u64,
    pub(crate) members: Vec<(Symbol, CellId)>,
}

impl Object {
    /// The elements of a list, or the values that a map has under computed keys.
    pub(crate) fn elements(&self) -> CellId {
        self.first_cell
    }

    /// The computed keys of a map.
    pub(crate) fn keys(&self) -> CellId {
        self.first_cell + 1
    }

    /// The `__isa` of a map.
    pub(crate) fn parent(&self) -> CellId {
        self.first_cell + 2
    }

    /// The maps whose parent this map is.
    pub(crate) fn children(&self) -> CellId {
        self.first_cell + 3
    }

    /// All values of a map.
    pub(crate) fn values(&self) -> CellId {
        self.first_cell + 4
    }
}

const MAP_CELL_COUNT: usize = 5;

/// The cells that stand for a member name on receivers of unknown type.
#[derive(Clone, Copy)]
pub(crate) struct MemberName(pub CellId);

impl MemberName {
    pub const CELL_COUNT: usize = 3;

    /// Not empty if the member is assigned on an unknown receiver, which may be any map.
    pub fn unknown_stores(self) -> CellId {
        self.0
    }

    /// The functions stored under the name. It escapes if the member is read on an unknown receiver.
    pub fn functions(self) -> CellId {
        self.0 + 1
    }

    /// It stays empty, and notifies its readers when another map gets the member.
    pub fn new_owners(self) -> CellId {
        self.0 + 2
    }
}

fn get_name_bit(name: Symbol) -> u64 {
    1 << (name.bits() % u64::from(u64::BITS))
}

impl Solution {
    pub(crate) fn object_type(&self, object: ObjectId) -> Type {
        let is_list = self.objects[object].is_list;
        let flags = if is_list { TypeFlags::LIST } else { TypeFlags::MAP };
        Type::from_references(flags, Reference::Object { id: object, is_list }.into())
    }

    /// Whether `map` may be `ancestor`, or have it on its `__isa` chain.
    pub(crate) fn may_inherit_from(&self, mut map: ObjectId, ancestor: ObjectId) -> bool {
        for _ in 0..super::map_search::MAX_CHAIN_LENGTH {
            let parent = self.cells[self.objects[map].parent()].ty;
            match parent.references.as_single() {
                _ if map == ancestor => return true,
                _ if parent.is_never() => return false,
                Some(Reference::Object { id, is_list: false }) if parent.is(TypeFlags::MAP) => map = id,
                _ => return true,
            }
        }
        true
    }

    /// The lists and maps that a value of type `ty` may be. `None` stands for one that is not tracked.
    #[inline]
    pub(crate) fn iter_objects(&self, ty: Type) -> impl Iterator<Item = Option<ObjectId>> + use<> {
        let (has_lists, has_maps) = (ty.flags().contains(TypeFlags::LIST), ty.flags().contains(TypeFlags::MAP));
        self.references.iter(ty.references).filter_map(move |reference| match reference {
            Reference::Object { id, is_list } if (if is_list { has_lists } else { has_maps }) => Some(Some(id)),
            Reference::Unknown if has_lists || has_maps => Some(None),
            _ => None,
        })
    }
}

impl Solver<'_> {
    pub(super) fn allocate_object(&mut self, site: Option<(FileId, ExprId)>, is_list: bool) -> ObjectId {
        let first_cell = self.allocate_cells(if is_list { 1 } else { MAP_CELL_COUNT });
        let members = Vec::new();
        let object = Object {
            site,
            is_list,
            is_resized: false,
            has_computed_keys: false,
            has_escaped: false,
            is_enumerated: false,
            first_cell,
            last_search: 0,
            name_mask: 0,
            members,
        };
        self.solution.objects.push(object)
    }

    /// The object that the expression `id` creates.
    pub(super) fn get_site_object(&mut self, id: ExprId, is_list: bool) -> ObjectId {
        let site = (self.frame.file.id, id);
        self.site_objects.get(&(site, is_list)).copied().unwrap_or_else(|| {
            let object = self.allocate_object(Some(site), is_list);
            self.site_objects.insert((site, is_list), object);
            object
        })
    }

    /// The list that `id` creates, with `element` joined into its elements.
    pub(super) fn create_list(&mut self, id: ExprId, element: Type) -> Type {
        let list = self.get_site_object(id, true);
        self.write_cell(self.solution.objects[list].elements(), element);
        self.solution.object_type(list)
    }

    /// The cell of the member `name` of the map `object`, if it has one. An empty cell means that the map lacks it too.
    #[inline]
    pub(super) fn find_member_cell(&self, object: ObjectId, name: Symbol) -> Option<CellId> {
        match &self.solution.objects[object] {
            map if name == names::ISA => Some(map.parent()),
            map if map.name_mask & get_name_bit(name) == 0 => None,
            _ => self.solution.member_cells.get(&(object, name)).copied(),
        }
    }

    /// [`Self::find_member_cell`] that creates the cell.
    pub(super) fn get_member_cell(&mut self, object: ObjectId, name: Symbol) -> CellId {
        self.find_member_cell(object, name).unwrap_or_else(|| {
            let cell = self.allocate_cells(1);
            self.solution.member_cells.insert((object, name), cell);
            self.solution.objects[object].members.push((name, cell));
            self.solution.objects[object].name_mask |= get_name_bit(name);
            if let Some(member_name) = self.solution.member_names.get(&name) {
                self.notify_readers(member_name.new_owners());
            }
            cell
        })
    }

    /// `receiver.name = value`.
    pub(super) fn store_member(&mut self, receiver: Type, name: Symbol, value: Type, writer: Writer) {
        let mut is_untracked = receiver.flags().intersects(TypeFlags::UNKNOWN | TypeFlags::GAME_OBJECT);
        for object in self.solution.iter_objects(receiver.filter(TypeFlags::MAP)) {
            let Some(object) = object else {
                is_untracked = true;
                continue;
            };
            let cell = self.get_member_cell(object, name);
            self.store_in_cell(cell, value, writer);
            if name == names::ISA {
                self.register_child(object, value);
            } else if self.solution.objects[object].has_escaped {
                self.escape_data(value);
            }
            if self.solution.objects[object].is_enumerated {
                self.write_cell(self.solution.objects[object].values(), value);
            }
        }
        let member_name = self.solution.member_names.get(&name).copied();
        if value.flags().contains(TypeFlags::FUNCTION) {
            self.register_method(value, receiver);
            if let Some(member_name) = member_name {
                self.write_cell(member_name.functions(), value.filter(TypeFlags::FUNCTION));
            }
        }
        if is_untracked {
            self.escape(value);
            if let Some(member_name) = member_name {
                self.write_cell(member_name.unknown_stores(), Type::UNKNOWN);
            }
        }
    }

    /// `receiver[key] = value` for a computed `key`, or a method that adds `value` to a list.
    pub(super) fn store_element(&mut self, receiver: Type, key: Type, value: Type, writer: Writer) {
        if receiver.flags().intersects(TypeFlags::UNKNOWN | TypeFlags::GAME_OBJECT) {
            self.escape(value);
        }
        for object in self.solution.iter_objects(receiver) {
            let Some(id) = object else {
                self.escape(value);
                continue;
            };
            self.store_in_cell(self.solution.objects[id].elements(), value, writer);
            if !self.solution.objects[id].is_list {
                self.solution.objects[id].is_resized = true;
                self.solution.objects[id].has_computed_keys = true;
                self.add_keys(id, key);
            }
        }
    }

    fn add_keys(&mut self, map: ObjectId, keys: Type) {
        if self.write_cell(self.solution.objects[map].keys(), keys) {
            self.notify_readers(self.solution.objects[map].parent());
        }
    }

    pub(super) fn mark_resized(&mut self, receiver: Type) {
        for object in self.solution.iter_objects(receiver).flatten() {
            self.solution.objects[object].is_resized = true;
        }
    }

    /// The elements of the lists and the values of the maps in `receiver`.
    pub(super) fn load_elements(&mut self, receiver: Type) -> Type {
        let mut elements = Type::NEVER;
        for object in self.solution.iter_objects(receiver) {
            let Some(id) = object else {
                elements = elements.join_primitive(Type::UNKNOWN);
                continue;
            };
            let computed = self.load_from_cell(self.solution.objects[id].elements());
            elements = self.join(elements, computed);
            if !self.solution.objects[id].is_list {
                let named = self.load_named_values(id);
                elements = self.join(elements, named);
            }
            // Other scripts add their own keys.
            if id == ObjectId::CUSTOM_OBJECT {
                elements = elements.join_primitive(Type::UNKNOWN);
            }
        }
        elements
    }

    fn load_named_values(&mut self, map: ObjectId) -> Type {
        let values = self.solution.objects[map].values();
        if !std::mem::replace(&mut self.solution.objects[map].is_enumerated, true) {
            for index in 0..self.solution.objects[map].members.len() {
                let (_, cell) = self.solution.objects[map].members[index];
                self.write_cell(values, self.solution.cells[cell].ty);
            }
        }
        // A computed key may also find an inherited member, or `__isa` itself.
        let has_parent = !self.read_cell(self.solution.objects[map].parent()).is_never();
        let named = self.read_cell(values).without_failures();
        if has_parent { named.join_primitive(Type::UNKNOWN) } else { named }
    }

    /// The keys of the maps in `receiver`.
    pub(super) fn load_keys(&mut self, receiver: Type) -> Type {
        let mut keys = Type::STRING;
        for object in self.solution.iter_objects(receiver.filter(TypeFlags::MAP)) {
            let computed = object.map_or(Type::UNKNOWN, |id| self.read_cell(self.solution.objects[id].keys()));
            keys = self.join(keys, computed.without_failures());
        }
        keys
    }

    fn register_child(&mut self, child: ObjectId, parents: Type) {
        for parent in self.solution.iter_objects(parents.filter(TypeFlags::MAP)).flatten() {
            self.write_cell(self.solution.objects[parent].children(), self.solution.object_type(child));
        }
    }

    /// A method of an escaped map escapes by its name instead; see [`MemberName::functions`].
    fn escape_data(&mut self, ty: Type) {
        self.escape(ty.filter(!TypeFlags::FUNCTION));
    }

    /// Applies the escapes that were recorded since the last call, and those that they cause.
    pub(super) fn propagate_escapes(&mut self) {
        while let Some(set) = self.solution.references.dropped.pop() {
            if set.is_interned() && !self.escaped_sets.insert(set) {
                continue;
            }
            for reference in self.solution.references.iter(set) {
                match reference {
                    Reference::Object { id, .. } => self.escape_object(id),
                    Reference::Function(scope) => self.escape_function(scope),
                    Reference::Builtin(_) | Reference::Unknown => {}
                }
            }
        }
    }

    fn escape_object(&mut self, id: ObjectId) {
        let object = &mut self.solution.objects[id];
        if std::mem::replace(&mut object.has_escaped, true) {
            return;
        }
        object.is_resized = true;
        let (elements, is_list) = (object.elements(), object.is_list);
        self.escape_cell(elements);
        self.write_cell(elements, Type::UNKNOWN);
        if !is_list {
            self.add_keys(id, Type::UNKNOWN);
        }
        for index in 0..self.solution.objects[id].members.len() {
            let (_, cell) = self.solution.objects[id].members[index];
            self.escape_data(self.solution.cells[cell].ty);
        }
    }
}
