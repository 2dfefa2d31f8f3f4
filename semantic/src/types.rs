//! The representation of types, and what a name or a member resolves to.

use ghlint_parser::FunctionId;

use crate::api::{BuiltinFunction, BuiltinId};
use crate::solver::ReferenceSet;
use crate::{FileId, Interval, TypeFlags, VariableId};

/// A set of runtime values. It is a lattice: [`Type::NEVER`] is its bottom, and the solver only ever joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// [`TypeFlags`] in the low bits and [`Markers`] in the highest byte.
    bits: u64,
    /// The lists, maps and functions that the value may be.
    pub(crate) references: ReferenceSet,
    /// The range of a number. For a list or a string, its length when it was created or last tested.
    pub interval: Interval,
}

const _: () = assert!(size_of::<Type>() == 16);
const MARKER_SHIFT: u32 = 56;

bitflags::bitflags! {
    /// Facts on where a value came from. They select what is reported, and add no runtime value to a type.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Markers: u8 {
        /// Some path has not assigned the place.
        const UNBOUND = 1;
        /// The null in the type is a failed call, a `null` literal or a missing `return` that no guard has excluded.
        const UNCHECKED_NULL = 1 << 1;
        /// Derived from `params` or `user_input`.
        const USER_INPUT = 1 << 2;
        /// Derived from masked input.
        const SECRET = 1 << 3;
        /// On the value of a place that is called when it is read: a guard has excluded failure of the same call.
        const CHECKED_CALL = 1 << 4;
        /// On a narrowed value: the type is that of the test, and no known flow supplies it.
        const ASSUMED = 1 << 5;
    }
}

impl Markers {
    pub const TAINT: Self = Self::USER_INPUT.union(Self::SECRET);
}

impl Type {
    pub const UNKNOWN: Self = Self::from_flags(TypeFlags::UNKNOWN);
    /// No value: a type that is not computed yet, or the result of a call that never returns.
    pub const NEVER: Self = Self::from_flags(TypeFlags::empty());
    pub(crate) const NULL: Self = Self::from_flags(TypeFlags::NULL);
    pub(crate) const UNCHECKED_NULL: Self = Self::NULL.with_markers(Markers::UNCHECKED_NULL);
    pub(crate) const UNBOUND: Self = Self::NEVER.with_markers(Markers::UNBOUND);
    pub(crate) const NUMBER: Self = Self::from_flags(TypeFlags::NUMBER);
    /// The result of `and`, `or` and `not`, which are fuzzy on fractions.
    pub(crate) const TRUTH_VALUE: Self = Self::NUMBER.with_interval(Interval::UNIT);
    pub(crate) const STRING: Self = Self::from_flags(TypeFlags::STRING);

    /// Any value with one of `flags`. Nothing is known of the contents of a list or a map among them.
    #[inline]
    pub const fn from_flags(flags: TypeFlags) -> Self {
        let references =
            if flags.intersects(TypeFlags::REFERENCE) { ReferenceSet::UNKNOWN } else { ReferenceSet::EMPTY };
        Self::from_references(flags, references)
    }

    #[inline]
    pub(crate) const fn from_references(flags: TypeFlags, references: ReferenceSet) -> Self {
        let interval = if flags.intersects(TypeFlags::OTHER_NUMBER.union(TypeFlags::UNKNOWN)) {
            Interval::FULL
        } else if flags.intersects(TypeFlags::HAS_LENGTH) {
            Interval::NON_NEGATIVE
        } else if flags.intersects(TypeFlags::BOOLEAN) {
            Interval::UNIT
        } else {
            Interval::EMPTY
        };
        Self { bits: flags.bits(), references, interval }
    }

    pub(crate) fn from_number(value: f64) -> Self {
        let flags = match value {
            0.0 => TypeFlags::ZERO,
            1.0 => TypeFlags::ONE,
            _ => TypeFlags::OTHER_NUMBER,
        };
        Self::from_flags(flags).with_interval(Interval::from_constant(value))
    }

    #[inline]
    pub const fn flags(self) -> TypeFlags {
        TypeFlags::from_bits_retain(self.bits & ((1 << MARKER_SHIFT) - 1))
    }

    #[inline]
    pub const fn markers(self) -> Markers {
        Markers::from_bits_retain((self.bits >> MARKER_SHIFT) as u8)
    }

    /// Whether every value of the type has one of `flags`.
    #[inline]
    pub fn is(self, flags: TypeFlags) -> bool {
        self.flags().is(flags)
    }

    #[inline]
    pub fn is_never(self) -> bool {
        self.flags().is_empty()
    }

    /// The failures in the type that no guard has excluded: `NULL`, `ERROR_STRING` or both.
    #[inline]
    pub fn unchecked_failures(self) -> TypeFlags {
        let null = if self.markers().contains(Markers::UNCHECKED_NULL) { TypeFlags::NULL } else { TypeFlags::empty() };
        null | self.flags() & TypeFlags::ERROR_STRING
    }

    #[inline]
    pub(crate) const fn with_markers(self, markers: Markers) -> Self {
        Self { bits: self.bits | (markers.bits() as u64) << MARKER_SHIFT, ..self }
    }

    #[inline]
    pub(crate) const fn without_markers(self, markers: Markers) -> Self {
        Self { bits: self.bits & !((markers.bits() as u64) << MARKER_SHIFT), ..self }
    }

    pub(crate) const fn with_interval(self, interval: Interval) -> Self {
        Self { interval, ..self }
    }

    /// Adds the taint of `source`, from which the value is computed.
    #[inline]
    pub(crate) fn with_taint_of(self, source: Self) -> Self {
        self.with_markers(source.markers() & Markers::TAINT)
    }

    /// The same runtime values, with nothing left to report: an error string becomes an ordinary string.
    pub(crate) fn without_failures(mut self) -> Self {
        if self.flags().contains(TypeFlags::ERROR_STRING) {
            self.bits = self.bits & !TypeFlags::ERROR_STRING.bits() | TypeFlags::NON_EMPTY_STRING.bits();
        }
        self.without_markers(Markers::UNCHECKED_NULL)
    }

    /// The values that have one of `flags`.
    #[inline]
    pub fn filter(self, flags: TypeFlags) -> Self {
        let flags = self.flags() & flags;
        if flags.is_empty() {
            return Self::NEVER;
        }
        let references = if flags.intersects(TypeFlags::REFERENCE) { self.references } else { ReferenceSet::EMPTY };
        let filtered = Self::from_references(flags, references);
        let dropped = if flags.contains(TypeFlags::NULL) { Markers::empty() } else { Markers::UNCHECKED_NULL };
        filtered.with_interval(filtered.interval.intersect(self.interval)).with_markers(self.markers() - dropped)
    }

    /// The join with `other`, given the union of their references.
    #[inline]
    pub(crate) fn join_with_references(self, other: Self, references: ReferenceSet) -> Self {
        Self { bits: self.bits | other.bits, references, interval: self.interval.join(other.interval) }
    }

    /// Whether the type contains `other`, as far as that shows without the table of references.
    #[inline]
    pub(crate) fn is_obvious_supertype(self, other: Self) -> bool {
        (other.references == ReferenceSet::EMPTY || other.references == self.references)
            && self.join_primitive(other) == self
    }

    /// The join with `other`, which has no references.
    #[inline]
    pub(crate) fn join_primitive(self, other: Self) -> Self {
        self.join_with_references(other, self.references)
    }

    /// Forgets the details that differ between most calls and stores, so that a cell seldom changes.
    #[inline]
    pub(crate) fn widen(mut self) -> Self {
        let flags = self.flags();
        if flags.intersects(TypeFlags::NON_EMPTY_STRING) {
            self = self.join_primitive(Self::STRING);
        }
        if flags.intersects(TypeFlags::OTHER_NUMBER) {
            self = self.join_primitive(Self::NUMBER);
        }
        if flags.intersects(TypeFlags::BOOLEAN) {
            self.interval = self.interval.join(Interval::UNIT);
        }
        self
    }

    #[inline]
    pub(crate) fn or_unknown(self) -> Self {
        if self.is_never() { Self::UNKNOWN } else { self }
    }
}

/// A function that can be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Builtin(BuiltinId),
    Function(FileId, FunctionId),
}

/// What a name or a member denotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Unknown,
    /// A global that several files of a program assign is given as the variable of one of them.
    Variable(FileId, VariableId),
    /// A variable of the reading scope that no path has assigned yet.
    Unbound(VariableId),
    /// A member that the program defines; see [`crate::SemanticModel::find_definitions`].
    Member,
    Builtin(BuiltinId),
    /// A builtin method that is identified by its name, because the receiver's type is not fully known.
    AssumedBuiltin(BuiltinId),
    /// `params`, `self`, `globals` and the like, or a global named in the configuration.
    Predefined,
    /// A name that is in no scope, or a member that every possible receiver lacks.
    Undefined,
}

impl Resolution {
    pub fn as_builtin(self) -> Option<&'static BuiltinFunction> {
        match self {
            Self::Builtin(builtin) | Self::AssumedBuiltin(builtin) => Some(builtin.get()),
            _ => None,
        }
    }
}
