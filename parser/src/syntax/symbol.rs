//! Hashed names.

/// A name, reduced to a 64-bit hash so that files parsed on different threads can compare names
/// with no shared table. The text is found through the span of the node that contains the symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub struct Symbol(u64);

impl Symbol {
    pub const fn from_name(name: &str) -> Self {
        Self(rapidhash::v3::rapidhash_v3_inline::<true, true, false>(
            name.as_bytes(),
            &rapidhash::v3::DEFAULT_RAPID_SECRETS,
        ))
    }

    pub const fn bits(self) -> u64 {
        self.0
    }
}
