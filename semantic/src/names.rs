//! The names that have a special meaning in the analysis.

use ghlint_parser::Symbol;

use crate::TypeFlags;

pub const GLOBALS: Symbol = Symbol::from_name("globals");
pub const LOCALS: Symbol = Symbol::from_name("locals");
pub const OUTER: Symbol = Symbol::from_name("outer");
pub const SELF: Symbol = Symbol::from_name("self");
pub const SUPER: Symbol = Symbol::from_name("super");
pub const PARAMS: Symbol = Symbol::from_name("params");
pub const MODULE: Symbol = Symbol::from_name("module");
pub const EXPORTS: Symbol = Symbol::from_name("exports");
pub const ISA: Symbol = Symbol::from_name("__isa");
pub const CLASS_ID: Symbol = Symbol::from_name("classID");

pub const STRING: Symbol = Symbol::from_name("string");
pub const LIST: Symbol = Symbol::from_name("list");
pub const MAP: Symbol = Symbol::from_name("map");
pub const NUMBER: Symbol = Symbol::from_name("number");
pub const FUNC_REF: Symbol = Symbol::from_name("funcRef");

pub const EXIT: Symbol = Symbol::from_name("exit");
pub const TYPEOF: Symbol = Symbol::from_name("typeof");
pub const INCLUDE_LIB: Symbol = Symbol::from_name("include_lib");
pub const CONNECT_SERVICE: Symbol = Symbol::from_name("connect_service");
pub const LAUNCH: Symbol = Symbol::from_name("launch");
pub const GET_CUSTOM_OBJECT: Symbol = Symbol::from_name("get_custom_object");
pub const PUSH: Symbol = Symbol::from_name("push");
pub const VALUES: Symbol = Symbol::from_name("values");
pub const INDEXES: Symbol = Symbol::from_name("indexes");
pub const HAS_INDEX: Symbol = Symbol::from_name("hasIndex");
pub const KEY: Symbol = Symbol::from_name("key");
pub const VALUE: Symbol = Symbol::from_name("value");
pub const LEN: Symbol = Symbol::from_name("len");
pub const IMPORT_CODE: Symbol = Symbol::from_name("import_code");

/// The variables that every script has.
pub const PREDEFINED: [&str; 6] = ["params", "globals", "locals", "outer", "self", "super"];

/// The maps that contain the methods of the built-in types.
pub const PROTOTYPES: [(Symbol, TypeFlags); 5] = [
    (STRING, TypeFlags::ANY_STRING),
    (LIST, TypeFlags::LIST),
    (MAP, TypeFlags::ANY_MAP),
    (NUMBER, TypeFlags::NUMBER),
    (FUNC_REF, TypeFlags::FUNCTION),
];

/// Returns the types that inherit from the prototype called `name`.
pub fn get_prototype_flags(name: Symbol) -> Option<TypeFlags> {
    PROTOTYPES.iter().find(|(prototype, _)| *prototype == name).map(|&(_, flags)| flags)
}

/// Whether `name` is that of the variable in which a `for` loop keeps its index: `__item_idx` for `item`.
pub fn is_loop_counter(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("_idx")
}
