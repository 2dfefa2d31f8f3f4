use ghlint_parser::Symbol;

use crate::TypeFlags;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Tags: u32 {
        /// Has no side effect, so a call is useless unless its result is used.
        const PURE = 1;
        /// Changes its receiver in place.
        const MUTATES = 1 << 1;
        const RETURNS_RECEIVER = 1 << 2;
        /// Is not known to reject an argument of another type.
        const COERCES = 1 << 3;
        /// Raises a runtime error for an argument of the wrong type.
        const THROWS = 1 << 4;
        /// Its failure value is truthy.
        const TRUTHY_ERROR = 1 << 5;
        /// Success is falsy and failure is truthy.
        const INVERTED = 1 << 6;
        /// Success and failure are both strings.
        const SAME_TYPE = 1 << 7;
        /// A match at index 0 is falsy.
        const ZERO_INDEX = 1 << 8;
        /// Fails only when it is passed arguments.
        const ARGS_ONLY = 1 << 9;
        /// Fails only on an empty receiver.
        const EMPTY_ONLY = 1 << 10;
        /// Its pattern is a .NET regular expression.
        const REGEX = 1 << 11;
        /// Throws inside an SSH encryption script.
        const NO_SSH = 1 << 12;
        /// The global form of a method, which takes the receiver first.
        const FUNCTION_FORM = 1 << 13;
        /// Missing from older builds of the game.
        const NEW = 1 << 14;
        /// Older builds of the game behave differently.
        const CHANGED = 1 << 15;
        /// Its name is also a common key of data, so an unknown receiver with that member need not be a game object.
        const COMMON_KEY = 1 << 16;
        /// Two calls in a row may return different values.
        const VOLATILE = 1 << 17;
        /// Fails only on contents, such as a missing element, that the author usually knows.
        const FAILS_ON_CONTENT = 1 << 18;
        /// Fails so seldom that careful authors do not check.
        const FAILS_RARELY = 1 << 19;
        /// Likely to fail only if its first argument is user input.
        const FAILS_ON_INPUT = 1 << 20;
        /// Fails if no file is at its first argument.
        const OPENS_PATH = 1 << 21;
        /// Returns a path or an address that exists.
        const RETURNS_LOCATION = 1 << 22;
        const CREATES_FILE = 1 << 23;
        const CONNECTS = 1 << 24;
        /// Older builds took one more argument, before the others.
        const LOST_FIRST_ARGUMENT = 1 << 25;
        /// Its result tells whether a file or a machine is at its argument.
        const PROBES = 1 << 26;
        /// A function form that returns a receiver of another type unchanged.
        const ACCEPTS_ANY_RECEIVER = 1 << 27;
    }
}

/// A compact handle for a [`BuiltinFunction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinId(pub(super) u32);

impl BuiltinId {
    pub(crate) fn from_raw(index: u32) -> Self {
        Self(index)
    }

    pub(crate) fn raw(self) -> u32 {
        self.0
    }

    pub fn get(self) -> &'static BuiltinFunction {
        &super::BUILTINS[self.0 as usize]
    }
}

/// A global function of the game, or a method of one of its types.
#[derive(Debug)]
pub struct BuiltinFunction {
    pub id: BuiltinId,
    /// A type's name, `general` for a global, or `any` for a receiver of unknown type.
    pub owner: &'static str,
    pub name: &'static str,
    pub symbol: Symbol,
    /// Empty for a global.
    pub receiver: TypeFlags,
    pub parameters: &'static [ApiParameter],
    pub required_arguments: usize,
    /// The index of the parameter that is a password.
    pub password: Option<usize>,
    pub success: TypeFlags,
    /// The element type, if the result is a list.
    pub element_flags: TypeFlags,
    pub failure: TypeFlags,
    /// Failures that are too unlikely to require a check.
    pub rare_failure: TypeFlags,
    pub tags: Tags,
    pub success_text: &'static str,
    pub(super) failure_text: &'static str,
    pub description: &'static str,
}

#[derive(Debug)]
pub struct ApiParameter {
    pub name: &'static str,
    pub flags: TypeFlags,
    pub type_text: &'static str,
    /// `None` for a required parameter.
    pub default: Option<&'static str>,
}

#[derive(Debug)]
pub struct ApiType {
    pub name: &'static str,
    pub flags: TypeFlags,
    /// The string that `typeof` returns for it.
    pub type_of: &'static str,
    pub obtained_by: &'static str,
    /// The file names for which `include_lib` returns it.
    pub libraries: &'static [&'static str],
    pub notes: &'static str,
}

/// A name that scripts often use, but that the game does not define.
#[derive(Debug)]
pub struct UnavailableName {
    /// Empty for a global or a library.
    pub receiver: TypeFlags,
    pub name: &'static str,
    pub was_in_game: bool,
    /// The replacement has exactly the same meaning.
    pub is_exact: bool,
    /// What to write instead, as a description or an identifier. May be empty.
    pub replacement: &'static str,
}

impl BuiltinFunction {
    pub fn is_global(&self) -> bool {
        self.receiver.is_empty()
    }

    /// `print`, or `computer.File`.
    pub fn qualified_name(&self) -> String {
        if self.is_global() { self.name.to_owned() } else { format!("{}.{}", self.owner, self.name) }
    }

    /// `computer.File(path: string) -> file`.
    pub fn signature(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(ApiParameter::label).collect();
        format!("{}({}) -> {}", self.qualified_name(), parameters.join(", "), self.success_text)
    }

    /// Describes the failure values, as in "null, or rarely an error string".
    pub fn describe_failure(&self) -> Option<String> {
        let describe =
            |alternative: &str| alternative.replace("rare:", "rarely ").replace("error_string", "an error string");
        let alternatives: Vec<_> = self.failure_text.split_terminator('|').map(describe).collect();
        (!alternatives.is_empty()).then(|| alternatives.join(", or "))
    }
}

impl PartialEq for BuiltinFunction {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for BuiltinFunction {}

impl ApiParameter {
    /// `port: number = 0`.
    pub fn label(&self) -> String {
        let default = self.default.map(|default| format!(" = {default}")).unwrap_or_default();
        format!("{}: {}{default}", self.name, self.type_text)
    }
}

impl ApiType {
    /// The type's own methods, by name.
    pub fn members(&self) -> impl Iterator<Item = &'static BuiltinFunction> + use<> {
        let name = self.name;
        super::BUILTINS.iter().filter(move |builtin| builtin.owner == name)
    }
}
