use std::fmt;

use crate::api;

bitflags::bitflags! {
    /// The set of types that a value may have. Numbers and strings are subdivided as far as a truthiness test or a
    /// failure check can distinguish them. The empty set is the type of a call that never returns.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct TypeFlags: u64 {
        /// Any type. Other flags that are set with it are only hints.
        const UNKNOWN = 1;
        const NULL = 1 << 1;
        const ZERO = 1 << 2;
        const ONE = 1 << 3;
        const OTHER_NUMBER = 1 << 4;
        const EMPTY_STRING = 1 << 5;
        const NON_EMPTY_STRING = 1 << 6;
        /// The message that a builtin returns on failure.
        const ERROR_STRING = 1 << 7;
        const LIST = 1 << 8;
        const MAP = 1 << 9;
        const FUNCTION = 1 << 10;
        const SHELL = 1 << 11;
        const FTP_SHELL = 1 << 12;
        const COMPUTER = 1 << 13;
        const FTP_COMPUTER = 1 << 14;
        const FILE = 1 << 15;
        const FTP_FILE = 1 << 16;
        const ROUTER = 1 << 17;
        const PORT = 1 << 18;
        const CRYPTO = 1 << 19;
        const METAXPLOIT = 1 << 20;
        const META_LIB = 1 << 21;
        const NET_SESSION = 1 << 22;
        const DEBUG_LIBRARY = 1 << 23;
        const APT_CLIENT = 1 << 24;
        const SERVICE = 1 << 25;
        const META_MAIL = 1 << 26;
        const BLOCKCHAIN = 1 << 27;
        const WALLET = 1 << 28;
        const SUB_WALLET = 1 << 29;
        const COIN = 1 << 30;
        const SMART_APPLIANCE = 1 << 31;
        const TRAFFIC_NET = 1 << 32;
        const CTF_EVENT = 1 << 33;
    }
}

impl TypeFlags {
    pub const BOOLEAN: Self = Self::ZERO.union(Self::ONE);
    pub const NUMBER: Self = Self::BOOLEAN.union(Self::OTHER_NUMBER);
    pub const STRING: Self = Self::EMPTY_STRING.union(Self::NON_EMPTY_STRING);
    pub const ANY_STRING: Self = Self::STRING.union(Self::ERROR_STRING);
    pub const GAME_OBJECT: Self = Self::all().difference(Self::from_bits_retain(Self::SHELL.bits() - 1));
    /// Game objects are maps too.
    pub const ANY_MAP: Self = Self::MAP.union(Self::GAME_OBJECT);
    pub const FTP_OBJECT: Self = Self::FTP_SHELL.union(Self::FTP_COMPUTER).union(Self::FTP_FILE);
    pub const HAS_LENGTH: Self = Self::ANY_STRING.union(Self::LIST).union(Self::MAP);
    /// The types whose values the solver tracks by identity.
    pub(crate) const REFERENCE: Self = Self::LIST.union(Self::MAP).union(Self::FUNCTION);
    pub const ALWAYS_FALSY: Self = Self::NULL.union(Self::ZERO).union(Self::EMPTY_STRING);
    pub const MAYBE_FALSY: Self = Self::ALWAYS_FALSY.union(Self::LIST).union(Self::MAP).union(Self::UNKNOWN);

    /// Whether the value certainly has one of the types in `flags`.
    #[inline]
    pub fn is(self, flags: Self) -> bool {
        !self.is_empty() && flags.contains(self)
    }

    /// Whether the value may have one of the types in `flags`.
    #[inline]
    pub fn may_be(self, flags: Self) -> bool {
        self.is_empty() || self.intersects(flags | Self::UNKNOWN)
    }

    #[inline]
    pub fn is_known(self) -> bool {
        !self.may_be(Self::UNKNOWN)
    }

    /// Widens each subset of the numbers to `NUMBER`, and each subset of the strings to `ANY_STRING`.
    #[inline]
    pub fn widen_literals(self) -> Self {
        [Self::NUMBER, Self::ANY_STRING].into_iter().filter(|&group| self.intersects(group)).fold(self, Self::union)
    }

    /// The names of the types, as the API reference spells them.
    pub fn type_names(self) -> Vec<&'static str> {
        let types = api::TYPES.iter().filter(|ty| ty.flags.intersects(self - Self::UNKNOWN - Self::NULL));
        let rest = [(Self::ERROR_STRING, "error string"), (Self::NULL, "null"), (Self::UNKNOWN, "any")];
        let rest = rest.into_iter().filter(|&(flag, _)| self.contains(flag)).map(|(_, name)| name);
        types.map(|ty| ty.name).chain(rest).collect()
    }

    /// Formats the types for a sentence, as in "a file or null".
    pub fn display_with_article(self) -> String {
        let with_article = |name: &str| match name {
            "null" => name.to_owned(),
            "any" => "any value".to_owned(),
            _ if name.starts_with(['a', 'e']) || name.starts_with("ftp") => format!("an {name}"),
            _ => format!("a {name}"),
        };
        self.type_names().into_iter().map(with_article).collect::<Vec<_>>().join(" or ")
    }
}

impl fmt::Display for TypeFlags {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() { formatter.write_str("never") } else { formatter.write_str(&self.type_names().join(" | ")) }
    }
}
