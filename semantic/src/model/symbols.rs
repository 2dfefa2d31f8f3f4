//! The definitions behind a name, and the names and members that are visible at a position.

use ghlint_parser::{ExprId, Span, StmtKind, Symbol};
use rustc_hash::FxHashSet;

use crate::api::{self, BuiltinFunction};
use crate::use_def::Parent;
use crate::{
    FileId, MemberDefinition, ObjectId, Resolution, ScopeId, SemanticModel, Type, TypeFlags, VariableId, names, syntax,
};

/// A name that is valid at some position.
#[derive(Clone, Copy, Debug)]
pub enum VisibleSymbol<'a> {
    Variable {
        name: &'a str,
        file: FileId,
        variable: VariableId,
    },
    /// A user-defined member, and the `value` that is assigned to it.
    Member {
        name: &'a str,
        file: FileId,
        span: Span,
        value: ExprId,
    },
    Builtin(&'static BuiltinFunction),
    Predefined(&'static str),
}

impl<'a> VisibleSymbol<'a> {
    pub fn name(&self) -> &'a str {
        match *self {
            Self::Variable { name, .. } | Self::Member { name, .. } | Self::Predefined(name) => name,
            Self::Builtin(builtin) => builtin.name,
        }
    }
}

impl<'a> SemanticModel<'a> {
    /// The definitions of what the name or member `id` denotes, each as the span of the name.
    /// For a member of an unknown receiver, these are the program's members of that name.
    pub fn find_definitions(&self, id: ExprId) -> Vec<(FileId, Span)> {
        match (self.resolution(id), syntax::as_member_access(self.tree, id)) {
            (Resolution::Variable(file, variable), _) => self.list_variable_definitions(file, variable),
            (Resolution::Unbound(variable), _) => self.list_variable_definitions(self.file, variable),
            (Resolution::Member | Resolution::Unknown, Some(access)) => {
                self.find_member_definitions(self.type_of(access.object), access.name)
            }
            _ => Vec::new(),
        }
    }

    fn list_variable_definitions(&self, file: FileId, id: VariableId) -> Vec<(FileId, Span)> {
        let variable = &self.project.semantic_index(file)[id];
        let is_shared = variable.scope == ScopeId::GLOBAL && !self.project.is_module(file);
        let others = self.program.files().iter().filter(|&&other| is_shared && other != file);
        let others =
            others.filter_map(|&other| Some((other, self.project.semantic_index(other).global(variable.name)?)));
        let all = std::iter::once((file, variable)).chain(others);
        all.flat_map(|(file, variable)| variable.definitions.iter().map(move |write| (file, write.span))).collect()
    }

    /// The maps on which a member of a value of type `ty` is looked up, nearest first.
    pub(super) fn list_lookup_maps(&self, ty: Type) -> Vec<ObjectId> {
        let prototypes = (0..names::PROTOTYPES.len()).map(ObjectId::from_prototype_index);
        let mut maps = self.list_maps_with_ancestors(ty);
        maps.extend(prototypes.filter(|map| map.prototype_flags().is_some_and(|flags| flags.intersects(ty.flags()))));
        maps
    }

    /// The definitions of the member `name` in the component, on any map.
    pub fn iter_member_definitions(&self, name: Symbol) -> impl Iterator<Item = (FileId, &'a MemberDefinition)> {
        let project = self.project;
        let files = project
            .name_index()
            .files_defining_member(name)
            .iter()
            .filter(|&&file| self.solution.find_layout(file).is_some());
        files.flat_map(move |&file| {
            project.semantic_index(file).member_definitions(name).iter().map(move |found| (file, found))
        })
    }

    /// The maps that `definition`, in this file, assigns its member on.
    fn infer_definition_receiver(&self, definition: &MemberDefinition) -> Type {
        let receiver = match self.parent(definition.value) {
            Parent::Expr(map_literal) => Some(map_literal),
            Parent::Stmt(statement) if let StmtKind::Assign { target, .. } = self.tree[statement].kind => {
                syntax::as_member_access(self.tree, syntax::skip_reference(self.tree, target))
                    .map(|access| access.object)
            }
            _ => None,
        };
        receiver.map_or(Type::UNKNOWN, |receiver| self.type_of(receiver))
    }

    fn iter_definitions_on(&self, map: ObjectId, name: Symbol) -> impl Iterator<Item = (FileId, &'a MemberDefinition)> {
        self.iter_member_definitions(name).filter(move |&(file, definition)| {
            self.iter_objects(self.for_file(file).infer_definition_receiver(definition)).any(|receiver| receiver == map)
        })
    }

    /// The definitions that a lookup of `name` on a value of type `receiver` may find. An override shadows a method.
    fn find_member_definitions(&self, receiver: Type, name: Symbol) -> Vec<(FileId, Span)> {
        let mut found = Vec::new();
        let mut hidden = FxHashSet::default();
        for map in self.list_lookup_maps(receiver) {
            let own = self.own_member_type(map, name);
            if hidden.contains(&map) || own.is_some_and(|ty| ty.is(TypeFlags::FUNCTION)) {
                hidden.extend(self.iter_objects(self.parent_type(map)));
            }
            if own.is_some() && !hidden.contains(&map) {
                found.extend(self.iter_definitions_on(map, name).map(|(file, definition)| (file, definition.span)));
            }
        }
        if found.is_empty() {
            let in_program = self.iter_member_definitions(name).filter(|&(file, _)| self.program.contains(file));
            found.extend(in_program.map(|(file, definition)| (file, definition.span)));
        }
        let mut seen = FxHashSet::default();
        found.retain(|&location| seen.insert(location));
        found
    }

    /// The members that a value of type `ty` is known to have, user-defined ones first, each name once.
    pub fn list_members(&self, ty: Type) -> Vec<VisibleSymbol<'a>> {
        let mut members = Vec::new();
        let mut seen = FxHashSet::default();
        for map in self.list_lookup_maps(ty) {
            let first = members.len();
            for (name, _) in self.iter_own_members(map).filter(|&(name, _)| seen.insert(name)) {
                let defined =
                    self.iter_definitions_on(map, name).next().map(|(file, &MemberDefinition { span, value, .. })| {
                        VisibleSymbol::Member { name: self.project.tree(file).text(span), file, span, value }
                    });
                // A loop over a map creates pairs, whose members no code defines.
                let implicit = ["key", "value"].into_iter().find(|&text| Symbol::from_name(text) == name);
                members.extend(defined.or(implicit.map(VisibleSymbol::Predefined)));
            }
            members[first..].sort_by_key(VisibleSymbol::name);
        }
        let success = ty.flags() - TypeFlags::ERROR_STRING;
        let flags = if success.is_empty() { ty.flags() } else { success };
        remove_duplicates(members.into_iter().chain(api::iter_methods(flags).map(VisibleSymbol::Builtin)))
    }

    /// Every member that the program defines, with the name of the map that it is assigned to.
    pub fn list_program_members(&self) -> impl Iterator<Item = (Option<Symbol>, VisibleSymbol<'a>)> {
        let project = self.project;
        self.program.files().iter().flat_map(move |&file| {
            project.semantic_index(file).members.values().flatten().map(move |found| {
                let name = project.tree(file).text(found.span);
                (found.owner, VisibleSymbol::Member { name, file, span: found.span, value: found.value })
            })
        })
    }

    /// The names that can be read at an offset, nearest scope first, each name once.
    pub fn list_visible_symbols(&self, offset: u32) -> Vec<VisibleSymbol<'a>> {
        remove_duplicates(self.iter_symbols_in_scope(offset))
    }

    /// Like [`Self::list_visible_symbols`], with the names that nearer ones shadow.
    pub fn iter_symbols_in_scope(&self, offset: u32) -> impl Iterator<Item = VisibleSymbol<'a>> {
        let project = self.project;
        let scope = self.index.scope_at(offset);
        let own = [Some(scope), self.index.outer_scope(scope), Some(ScopeId::GLOBAL)].into_iter().flatten();
        let others = self.program.files().iter().filter(move |&&file| file != self.file && !project.is_module(file));
        let scopes = own.map(|scope| (self.file, scope)).chain(others.map(|&file| (file, ScopeId::GLOBAL)));
        let variables = scopes.flat_map(move |(file, scope)| {
            let in_scope =
                project.semantic_index(file).variables().filter(move |(_, variable)| variable.scope == scope);
            in_scope.map(move |(variable, found)| VisibleSymbol::Variable {
                name: project.tree(file).text(found.span()),
                file,
                variable,
            })
        });
        variables
            .chain(names::PREDEFINED.map(VisibleSymbol::Predefined))
            .chain(api::iter_globals().map(VisibleSymbol::Builtin))
    }
}

fn remove_duplicates<'a>(candidates: impl Iterator<Item = VisibleSymbol<'a>>) -> Vec<VisibleSymbol<'a>> {
    let mut seen = FxHashSet::default();
    candidates.filter(|candidate| seen.insert(candidate.name())).collect()
}
