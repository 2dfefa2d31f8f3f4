//! Looks up `receiver.name` and `receiver[key]`.

use ghlint_parser::{ExprId, Symbol};
use smallvec::SmallVec;

use super::*;
use crate::api::{self, BuiltinFunction, Tags};
use crate::{TypeFlags, names, syntax};

impl Solver<'_> {
    /// What the member `name` of `receiver` contains, before any function in it is called.
    pub(super) fn lookup_member(&mut self, id: ExprId, receiver: Type, name: Symbol) -> (Type, Resolution) {
        let flags = receiver.flags();
        if (flags - TypeFlags::NULL).is_empty() {
            return (Type::NEVER, Resolution::Unknown);
        }
        let member_name = self.solution.member_names.get(&name).copied();
        if member_name.is_none() && !flags.intersects(TypeFlags::MAP | TypeFlags::UNKNOWN) {
            let found = self.find_builtin_methods(flags - TypeFlags::NULL, name, false);
            if !found.0.is_never() {
                return found;
            }
        }
        let mut search = self.search_maps(receiver, name, member_name);
        let is_unknown = search.unresolved.contains(TypeFlags::UNKNOWN);

        let mut user_defined = search.named;
        if let Some(member_name) = member_name {
            let extensions = self.search_prototypes(&mut search.unresolved, name, member_name);
            user_defined = self.join(user_defined, extensions);
            if is_unknown || search.is_open {
                self.escape_cell(member_name.functions());
            }
            let may_be_replaced = flags.intersects(TypeFlags::ANY_MAP) && !user_defined.is(TypeFlags::FUNCTION);
            if is_unknown || may_be_replaced && !self.read_cell(member_name.unknown_stores()).is_never() {
                // A builtin method of a known receiver is not replaced by accident.
                if is_unknown || api::find_methods(search.unresolved, name).next().is_none() {
                    user_defined = user_defined.join_primitive(Type::UNKNOWN);
                }
            }
        }

        let (builtins, builtin_resolution) = self.find_builtin_methods(search.unresolved, name, member_name.is_some());
        let mut ty = self.join(user_defined, builtins);
        // A computed key seldom replaces named data, and never a method.
        if ty.is_never() {
            ty = search.computed;
        } else if !ty.is(TypeFlags::FUNCTION) && !search.computed.is_never() {
            ty = ty.join_primitive(Type::UNKNOWN);
        }
        let is_implicit = name == names::ISA || name == names::CLASS_ID;
        if builtins.is_never()
            && (is_unknown || search.is_open && search.named.is_never() || is_implicit && ty.is_never())
        {
            ty = ty.join_primitive(Type::UNKNOWN);
        }
        let resolution = match (user_defined.is_never(), builtins.is_never(), ty.is_never()) {
            (false, ..) => Resolution::Member,
            (true, false, _) => builtin_resolution,
            (true, true, false) => Resolution::Unknown,
            // Files are also joined by pasting.
            _ if self.project.name_index().extends_prototype(flags, name) => {
                return (Type::UNKNOWN, Resolution::Member);
            }
            _ if self.frame.use_def.facts(id).is_target => Resolution::Member,
            _ => Resolution::Undefined,
        };
        (ty, resolution)
    }

    /// The members that the program adds to `string`, `list` and the like. Removes their types from `unresolved`.
    fn search_prototypes(&mut self, unresolved: &mut TypeFlags, name: Symbol, member_name: MemberName) -> Type {
        let mut found = Type::NEVER;
        for (index, (_, flags)) in names::PROTOTYPES.into_iter().enumerate() {
            if unresolved.intersects(flags) {
                let extension = self.load_own_member(ObjectId::from_prototype_index(index), name, Some(member_name));
                if !extension.is_never() {
                    found = self.join(found, extension);
                    // A game object's own method hides a method of `map`.
                    let own_methods = api::find_by_name(name).iter().map(|method| method.receiver);
                    *unresolved -= flags - (own_methods.collect::<TypeFlags>() & TypeFlags::GAME_OBJECT);
                }
            }
        }
        found
    }

    /// The builtin methods `name` of values with `flags`. `is_user_defined` tells whether some map has that member.
    fn find_builtin_methods(&mut self, flags: TypeFlags, name: Symbol, is_user_defined: bool) -> (Type, Resolution) {
        let candidates = if flags.is_empty() { &[] } else { api::find_by_name(name) };
        if candidates.is_empty() {
            return (Type::NEVER, Resolution::Unknown);
        }
        let is_unknown = flags.contains(TypeFlags::UNKNOWN);
        let generic = candidates.iter().find(|method| method.receiver == TypeFlags::UNKNOWN);
        let mut methods = SmallVec::<&'static BuiltinFunction, 4>::new();
        api::select_methods(candidates, flags).for_each(|method| methods.push(method));
        if is_unknown && !is_user_defined {
            let assumed = candidates.iter().filter(|method| !method.is_global());
            let is_assumed = |method: &&BuiltinFunction| !method.tags.contains(Tags::COMMON_KEY) || !methods.is_empty();
            methods = generic.map_or_else(|| assumed.filter(is_assumed).collect(), |generic| [generic].into());
        }
        let Some(&first) = methods.first() else { return (Type::NEVER, Resolution::Unknown) };
        // One method stands for all, where they take the same arguments and return the same type.
        let is_like_first = |method: &&BuiltinFunction| {
            method.receiver.is(TypeFlags::FTP_OBJECT)
                || method.parameters.len() == first.parameters.len() && method.success == first.success
        };
        let resolve = if is_unknown { Resolution::AssumedBuiltin } else { Resolution::Builtin };
        let generic = generic.filter(|_| methods.len() > 1);
        if let Some(method) = generic.or(methods.iter().all(is_like_first).then_some(first)) {
            return (builtin_type(method), resolve(method.id));
        }
        (methods.into_iter().fold(Type::NEVER, |all, method| self.join(all, builtin_type(method))), Resolution::Unknown)
    }

    /// What `receiver[index]` yields.
    pub(super) fn lookup_subscript(&mut self, id: ExprId, receiver: Type, index: ExprId) -> (Type, Resolution) {
        let flags = receiver.flags();
        // Unlike a member of null, a subscript of null or of a number is null.
        let null = if flags.intersects(TypeFlags::NULL | TypeFlags::NUMBER) { Type::NULL } else { Type::NEVER };
        if let Some((name, _)) = syntax::as_string_key(self.frame.tree, index) {
            let (ty, resolution) = self.lookup_member(id, receiver, name);
            return match resolution {
                Resolution::Builtin(_) | Resolution::AssumedBuiltin(_) => (Type::UNKNOWN, Resolution::Unknown),
                _ if ty.is_never() => (ty, resolution),
                _ => (ty.join_primitive(null), resolution),
            };
        }
        let mut ty = self.load_elements(receiver);
        if flags.intersects(TypeFlags::STRING) || flags == TypeFlags::ERROR_STRING {
            ty = ty.join_primitive(Type::from_flags(TypeFlags::NON_EMPTY_STRING).with_taint_of(receiver));
        }
        if flags.intersects(TypeFlags::UNKNOWN | TypeFlags::GAME_OBJECT) {
            ty = ty.join_primitive(Type::UNKNOWN);
        }
        (ty.join_primitive(null), Resolution::Unknown)
    }
}

pub(super) fn builtin_type(builtin: &BuiltinFunction) -> Type {
    Type::from_references(TypeFlags::FUNCTION, Reference::Builtin(builtin.id).into())
}
