//! The game's API, built from the tables in `data/`.

mod builtin;
mod documentation;
mod passwords;
mod paths;

use std::sync::LazyLock;

pub use builtin::{ApiParameter, ApiType, BuiltinFunction, BuiltinId, Tags, UnavailableName};
pub use documentation::{lookup_name, suggest_name};
use ghlint_parser::Symbol;
pub use passwords::find_password_argument;
pub use paths::{is_restricted_path, is_standard_path, is_system_path};
use rustc_hash::FxHashMap;

use crate::TypeFlags;

include!(concat!(env!("OUT_DIR"), "/api.rs"));

/// The build script sorts `BUILTINS` by name.
static BUILTINS_BY_NAME: LazyLock<FxHashMap<Symbol, &[BuiltinFunction]>> =
    LazyLock::new(|| BUILTINS.chunk_by(|a, b| a.symbol == b.symbol).map(|group| (group[0].symbol, group)).collect());

/// Returns the global and the methods called `name`.
pub fn find_by_name(name: Symbol) -> &'static [BuiltinFunction] {
    BUILTINS_BY_NAME.get(&name).copied().unwrap_or_default()
}

pub fn find_global(name: Symbol) -> Option<&'static BuiltinFunction> {
    find_by_name(name).iter().find(|builtin| builtin.is_global())
}

pub fn iter_globals() -> impl Iterator<Item = &'static BuiltinFunction> {
    BUILTINS.iter().filter(|builtin| builtin.is_global())
}

/// Iterates over the methods called `name` that a value of type `receiver` may have.
pub fn find_methods(receiver: TypeFlags, name: Symbol) -> impl Iterator<Item = &'static BuiltinFunction> + Clone {
    select_methods(find_by_name(name), receiver)
}

/// Whether a value of type `receiver` may have a builtin method called `name`.
pub fn has_method(receiver: TypeFlags, name: Symbol) -> bool {
    find_methods(receiver, name).next().is_some()
}

/// Iterates over all methods that a value of type `receiver` may have.
pub fn iter_methods(receiver: TypeFlags) -> impl Iterator<Item = &'static BuiltinFunction> {
    select_methods(BUILTINS, receiver)
}

/// Iterates over those of `builtins` that are methods of a value of type `receiver`.
pub(crate) fn select_methods(
    builtins: &'static [BuiltinFunction],
    receiver: TypeFlags,
) -> impl Iterator<Item = &'static BuiltinFunction> + Clone {
    let owners = add_inherited_types(receiver);
    builtins.iter().filter(move |builtin| builtin.receiver.intersects(owners))
}

fn add_inherited_types(receiver: TypeFlags) -> TypeFlags {
    let inherited = if receiver.intersects(TypeFlags::GAME_OBJECT) { TypeFlags::MAP } else { TypeFlags::empty() };
    (receiver.widen_literals() | inherited) - TypeFlags::UNKNOWN
}

/// Finds a type by its name or its `typeof` string, ignoring case.
pub fn find_type(name: &str) -> Option<&'static ApiType> {
    TYPES.iter().find(|ty| ty.name.eq_ignore_ascii_case(name) || ty.type_of.eq_ignore_ascii_case(name))
}

/// Returns the builtins that match `query`, which is `name` or `type.name`.
pub fn lookup(query: &str) -> Vec<&'static BuiltinFunction> {
    match query.split_once('.') {
        Some((owner, name)) => {
            find_type(owner).into_iter().flat_map(|ty| find_methods(ty.flags, Symbol::from_name(name))).collect()
        }
        None => find_by_name(Symbol::from_name(query)).iter().filter(|builtin| builtin.owner != "any").collect(),
    }
}

/// Finds the unavailable method `name` of `receiver`. If `receiver` is empty, finds a global or a library instead.
pub fn find_unavailable_name(receiver: TypeFlags, name: &str) -> Option<&'static UnavailableName> {
    let first = UNAVAILABLE_NAMES.partition_point(|unavailable| unavailable.name < name);
    let iter_candidates = || UNAVAILABLE_NAMES[first..].iter().take_while(|unavailable| unavailable.name == name);
    let find_on = |owners: TypeFlags| {
        iter_candidates().find(|builtin| builtin.receiver == owners || builtin.receiver.intersects(owners))
    };
    // The entry of a game object shadows the one that it inherits from `map`.
    find_on(receiver.widen_literals() - TypeFlags::UNKNOWN).or_else(|| find_on(add_inherited_types(receiver)))
}

/// Returns the type that `include_lib` returns for `path`.
pub(crate) fn find_library_type(path: &str) -> Option<TypeFlags> {
    let file_name = path.rsplit('/').next().filter(|name| name.ends_with(".so"))?;
    TYPES.iter().find(|ty| ty.libraries.contains(&file_name)).map(|ty| ty.flags)
}
