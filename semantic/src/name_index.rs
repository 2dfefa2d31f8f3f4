use std::hash::BuildHasher;

use ghlint_parser::Symbol;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{FileId, Program, Project, ScopeId, TypeFlags, names};

type DefiningFiles = FxHashMap<Symbol, SmallVec<FileId, 4>>;

/// Which files of a project define each global and each member, imported or not. Files are also joined
/// by pasting, so a name that any file defines is not certainly undefined.
#[derive(Debug, Default)]
pub struct NameIndex {
    globals: DefiningFiles,
    members: DefiningFiles,
    /// For each member that is added to a prototype, the types that inherit it.
    extensions: FxHashMap<Symbol, TypeFlags>,
    maps_with_dynamic_keys: FxHashSet<Symbol>,
    exposes_prototype: bool,
    /// The string literals that are assigned to a `classID`.
    class_ids: FxHashSet<Symbol>,
    /// The files that assign another value to a `classID`, sorted.
    computed_class_id_files: Vec<FileId>,
}

impl NameIndex {
    pub(crate) fn from_project(project: &Project) -> Self {
        let mut index = Self::default();

        for file in project.files() {
            let file_index = project.semantic_index(file);
            for (_, variable) in file_index.variables().filter(|(_, variable)| variable.scope == ScopeId::GLOBAL) {
                index.globals.entry(variable.name).or_default().push(file);
            }
            for (&name, definitions) in &file_index.members {
                index.members.entry(name).or_default().push(file);
                for flags in definitions.iter().filter_map(|definition| names::get_prototype_flags(definition.owner?)) {
                    *index.extensions.entry(name).or_insert(flags) |= flags;
                }
            }
            for definition in file_index.member_definitions(names::CLASS_ID) {
                match project.tree(file).string_literal(definition.value) {
                    Some(name) => _ = index.class_ids.insert(Symbol::from_name(name)),
                    None => index.computed_class_id_files.push(file),
                }
            }
            index.maps_with_dynamic_keys.extend(&file_index.maps_with_dynamic_keys);
            index.exposes_prototype |= file_index.exposes_prototype;
        }
        index.exposes_prototype |=
            names::PROTOTYPES.iter().any(|(name, _)| index.maps_with_dynamic_keys.contains(name));
        index
    }

    /// Returns a hash of the index's whole content.
    pub fn compute_hash(&self) -> u64 {
        let hash_entries = |(tag, files_by_name): (u8, &DefiningFiles)| {
            files_by_name.iter().map(move |entry| FxBuildHasher.hash_one((tag, entry))).collect::<Vec<_>>()
        };
        let names = [(0, &self.globals), (1, &self.members)].into_iter().flat_map(hash_entries);
        let extensions = self.extensions.iter().map(|entry| FxBuildHasher.hash_one(entry));
        let maps_with_dynamic_keys = self.maps_with_dynamic_keys.iter().chain(&self.class_ids).map(|name| name.bits());
        names.chain(extensions).chain(maps_with_dynamic_keys).fold(self.exposes_prototype.into(), u64::wrapping_add)
    }

    /// The files that assign a global called `name`, sorted.
    pub fn files_defining_global(&self, name: Symbol) -> &[FileId] {
        self.globals.get(&name).map_or(&[], |files| files)
    }

    /// The files that assign a member called `name` on any map, sorted.
    pub fn files_defining_member(&self, name: Symbol) -> &[FileId] {
        self.members.get(&name).map_or(&[], |files| files)
    }

    /// Whether a file adds the member `name` to the prototype of one of the types in `flags`.
    pub fn extends_prototype(&self, flags: TypeFlags, name: Symbol) -> bool {
        self.extensions.get(&name).is_some_and(|extended| extended.intersects(flags))
    }

    /// Whether a member that is assigned on any map may be a member of a prototype.
    pub fn exposes_prototype(&self) -> bool {
        self.exposes_prototype
    }

    /// Whether `typeof` may return `name` for a user-defined map.
    pub fn may_be_class_id(&self, name: Symbol) -> bool {
        !self.computed_class_id_files.is_empty() || self.is_class_id(name)
    }

    /// Whether some file assigns the literal `name` to a `classID`.
    pub fn is_class_id(&self, name: Symbol) -> bool {
        self.class_ids.contains(&name)
    }

    pub fn has_computed_class_id(&self, program: &Program) -> bool {
        program.intersect_files(&self.computed_class_id_files).next().is_some()
    }
}
