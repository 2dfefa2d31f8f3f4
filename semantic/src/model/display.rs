//! Types as a person writes them.

use super::SemanticModel;
use crate::solver::ObjectId;
use crate::{Type, TypeFlags};

/// Deeper element types are left out, since a list may contain itself.
const MAX_ELEMENT_DEPTH: u32 = 2;
/// A union of more classes is shown as `map`.
const MAX_CLASS_NAMES: usize = 3;

impl SemanticModel<'_> {
    /// `list<string>`, `file | null`, or the name of a class. Beside known types, the unknown one is left out.
    pub fn display_type(&self, ty: Type) -> String {
        self.display_at_depth(ty, 0)
    }

    /// Whether nothing is known of `ty`.
    pub fn is_unknown(&self, ty: Type) -> bool {
        ty.flags() - TypeFlags::NULL == TypeFlags::UNKNOWN
    }

    /// Whether `ty` is fully known, and is more than `null` or a function, so that an inlay hint should show it.
    pub fn is_informative(&self, ty: Type) -> bool {
        ty.flags().is_known() && !ty.is(TypeFlags::NULL | TypeFlags::FUNCTION)
    }

    pub fn is_function(&self, ty: Type) -> bool {
        ty.is(TypeFlags::FUNCTION)
    }

    /// The name of the one class that a value of type `ty` is, or inherits from.
    pub fn get_class_name(&self, ty: Type) -> Option<ghlint_parser::Symbol> {
        self.display_maps(ty).map(|name| ghlint_parser::Symbol::from_name(&name))
    }

    fn display_at_depth(&self, ty: Type, depth: u32) -> String {
        let flags = ty.flags();
        let known = if (flags - TypeFlags::NULL) == TypeFlags::UNKNOWN {
            TypeFlags::UNKNOWN
        } else {
            flags - TypeFlags::UNKNOWN
        };
        let display_name = |name: &'static str| match name {
            "list" if depth < MAX_ELEMENT_DEPTH => match self.element_type(ty.filter(TypeFlags::LIST)) {
                element if element.flags().is_known() => format!("list<{}>", self.display_at_depth(element, depth + 1)),
                _ => name.to_owned(),
            },
            "map" => self.display_maps(ty).unwrap_or_else(|| name.to_owned()),
            _ => name.to_owned(),
        };
        let names: Vec<_> = known.type_names().into_iter().map(display_name).collect();
        if names.is_empty() { known.to_string() } else { names.join(" | ") }
    }

    fn display_maps(&self, ty: Type) -> Option<String> {
        let mut names: Vec<_> =
            self.iter_objects(ty.filter(TypeFlags::MAP)).map(|map| self.find_class_name(map)).collect::<Option<_>>()?;
        names.sort_unstable();
        names.dedup();
        (1..=MAX_CLASS_NAMES).contains(&names.len()).then(|| names.join(" | "))
    }

    /// The name of the nearest map on the `__isa` chain of `map` that has methods or instances.
    fn find_class_name(&self, map: ObjectId) -> Option<&str> {
        let maps = self.list_maps_with_ancestors(self.solution.object_type(map));
        maps.into_iter().filter(|&map| !self.is_instance(map)).find_map(|map| self.find_object_name(map))
    }
}
