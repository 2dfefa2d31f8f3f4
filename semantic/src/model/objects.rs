//! The shapes of maps and the elements of lists.

use ghlint_parser::{ExprId, ExprKind, Symbol};
use rustc_hash::FxHashSet;

use super::{SemanticModel, join_types};
use crate::solver::{CellId, Object, ObjectId, Writer};
use crate::{FileId, Type, TypeFlags, syntax};

impl SemanticModel<'_> {
    pub fn object(&self, id: ObjectId) -> &Object {
        &self.solution.objects[id]
    }

    /// The tracked lists and maps that a value of type `ty` may be.
    pub fn iter_objects(&self, ty: Type) -> impl Iterator<Item = ObjectId> + use<> {
        self.solution.iter_objects(ty).flatten()
    }

    /// Whether a value of type `ty` may be a list or a map that is not among [`Self::iter_objects`].
    pub fn has_untracked_object(&self, ty: Type) -> bool {
        ty.flags().contains(TypeFlags::UNKNOWN) || self.solution.iter_objects(ty).any(|object| object.is_none())
    }

    /// The maps in `ty` and their ancestors, nearest first, each once.
    pub fn list_maps_with_ancestors(&self, ty: Type) -> Vec<ObjectId> {
        const MAX_MAP_COUNT: usize = 512;
        let mut maps: Vec<_> = self.iter_objects(ty.filter(TypeFlags::MAP)).collect();
        let mut seen: FxHashSet<_> = maps.iter().copied().collect();
        let mut index = 0;
        while let Some(&map) = maps.get(index).filter(|_| index < MAX_MAP_COUNT) {
            maps.extend(
                self.iter_objects(self.parent_type(map).filter(TypeFlags::MAP)).filter(|&parent| seen.insert(parent)),
            );
            index += 1;
        }
        maps
    }

    /// Whether `map` is the pair of `key` and `value` that a loop over a map yields.
    pub fn is_loop_pair(&self, map: ObjectId) -> bool {
        self.object(map)
            .site
            .is_some_and(|(file, site)| matches!(self.project.tree(file)[site].kind, ExprKind::Name(_)))
    }

    /// The `__isa` of `map`. It is [`Type::NEVER`] if the map has none.
    pub fn parent_type(&self, map: ObjectId) -> Type {
        self.solution.cells[self.object(map).parent()].ty
    }

    /// The maps whose `__isa` is `map`.
    pub fn child_type(&self, map: ObjectId) -> Type {
        self.solution.cells[self.object(map).children()].ty
    }

    /// The keys that `map` is given by computed subscripts. It is [`Type::NEVER`] if all its keys are named.
    pub fn computed_key_type(&self, map: ObjectId) -> Type {
        self.solution.cells[self.object(map).keys()].ty
    }

    /// The elements of the lists in `ty`, and the values that its maps have under computed keys.
    pub fn element_type(&self, ty: Type) -> Type {
        let element =
            |object: Option<_>| object.map_or(Type::UNKNOWN, |id| self.solution.cells[self.object(id).elements()].ty);
        join_types(self.solution.iter_objects(ty).map(element))
    }

    /// The members that are assigned to `map` itself.
    pub fn iter_own_members(&self, map: ObjectId) -> impl Iterator<Item = (Symbol, Type)> {
        let members = self.object(map).members.iter().map(|&(name, cell)| (name, self.solution.cells[cell].ty));
        members.filter(|(_, ty)| !ty.is_never())
    }

    /// What is assigned to the member `name` of `map` itself.
    pub fn own_member_type(&self, map: ObjectId, name: Symbol) -> Option<Type> {
        self.solution
            .member_cells
            .get(&(map, name))
            .map(|&cell| self.solution.cells[cell].ty)
            .filter(|ty| !ty.is_never())
    }

    /// Expressions that are assigned to the member `name` of `map` itself: at least one for each of its types.
    pub fn iter_member_sources(&self, map: ObjectId, name: Symbol) -> impl Iterator<Item = (FileId, ExprId)> {
        let cell = self.solution.member_cells.get(&(map, name)).copied().unwrap_or(CellId::NONE);
        self.solution.iter_writers(cell).filter_map(|(file, writer)| match writer {
            Writer::Value(value) => Some((file, value)),
            _ => None,
        })
    }

    /// Whether the member `name` is assigned on a receiver of unknown type, which may be any map.
    pub fn has_unknown_store(&self, name: Symbol) -> bool {
        self.solution
            .member_names
            .get(&name)
            .is_some_and(|cells| !self.solution.cells[cells.unknown_stores()].ty.is_never())
    }

    /// The length of the list literal that a value of type `ty` is, if nothing may resize it.
    pub fn find_fixed_length(&self, ty: Type) -> Option<usize> {
        let mut lengths = self.solution.iter_objects(ty).map(|object| {
            let (file, site) = object.map(|id| self.object(id)).filter(|object| !object.is_resized)?.site?;
            let tree = self.project.tree(file);
            if let ExprKind::List(elements) = tree[site].kind { Some(tree.list(elements).len()) } else { None }
        });
        let first = lengths.next()??;
        // A slice shares the object of its list, and has a different interval.
        let is_whole = ty.is(TypeFlags::LIST) && ty.interval.min() >= (first as f64).min(f64::from(i16::MAX - 1));
        (is_whole && lengths.all(|length| length == Some(first))).then_some(first)
    }

    /// The name that the map or list `id` is first stored under, such as the name of a class.
    pub fn find_object_name(&self, id: ObjectId) -> Option<&str> {
        let (file, site) = self.object(id).site?;
        let model = self.for_file(file);
        let crate::use_def::Parent::Stmt(statement) = model.parent(site) else { return None };
        let ghlint_parser::StmtKind::Assign { target, .. } = model.tree[statement].kind else { return None };
        syntax::get_last_name(model.tree, target)?;
        Some(
            model.tree.text(
                syntax::as_member_access(model.tree, target).map_or(model.tree[target].span, |access| access.span),
            ),
        )
    }
}
