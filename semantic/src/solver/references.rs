//! Interned sets of the lists, maps and functions that a value may be.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heap::ObjectId;
use super::scopes::SolverScopeId;
use crate::api::BuiltinId;

/// A larger union becomes [`ReferenceSet::OVERFLOW`]. A command table has up to about this many handlers.
const MAX_SET_SIZE: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference {
    /// A list, a map or a function that the solver does not track.
    Unknown,
    Builtin(BuiltinId),
    Function(SolverScopeId),
    Object {
        id: ObjectId,
        is_list: bool,
    },
}

/// The two highest bits are a tag. A set of one reference is stored inline, so most types need no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ReferenceSet(u32);

const TAG_SHIFT: u32 = 30;
const FUNCTION_TAG: u32 = 1;
const OBJECT_TAG: u32 = 2;
const INTERNED_TAG: u32 = 3;
const FIRST_BUILTIN: u32 = 3;

impl ReferenceSet {
    pub const EMPTY: Self = Self(0);
    pub const UNKNOWN: Self = Self(1);
    /// Reads like [`Self::UNKNOWN`], and absorbs whatever is joined with it.
    const OVERFLOW: Self = Self(2);

    fn payload(self) -> usize {
        (self.0 & ((1 << TAG_SHIFT) - 1)) as usize
    }

    /// Whether the set has several references.
    #[inline]
    pub fn is_interned(self) -> bool {
        self.0 >> TAG_SHIFT == INTERNED_TAG
    }

    /// The only reference in the set.
    #[inline(always)]
    pub fn as_single(self) -> Option<Reference> {
        match (self.0 >> TAG_SHIFT, self) {
            (INTERNED_TAG, _) | (_, Self::EMPTY) => None,
            (FUNCTION_TAG, _) => Some(Reference::Function(self.payload().into())),
            (OBJECT_TAG, _) => Some(Reference::Object { id: (self.payload() >> 1).into(), is_list: self.0 & 1 != 0 }),
            (_, Self::UNKNOWN | Self::OVERFLOW) => Some(Reference::Unknown),
            _ => Some(Reference::Builtin(BuiltinId::from_raw(self.0 - FIRST_BUILTIN))),
        }
    }
}

impl From<Reference> for ReferenceSet {
    #[inline]
    fn from(reference: Reference) -> Self {
        match reference {
            Reference::Unknown => Self::UNKNOWN,
            Reference::Builtin(builtin) => Self(FIRST_BUILTIN + builtin.raw()),
            Reference::Function(scope) => Self(FUNCTION_TAG << TAG_SHIFT | scope.raw()),
            Reference::Object { id, is_list } => Self(OBJECT_TAG << TAG_SHIFT | id.raw() << 1 | u32::from(is_list)),
        }
    }
}

#[derive(Default)]
pub(crate) struct ReferenceTable {
    /// Each set of several references, as sorted inline sets.
    sets: Vec<Arc<[ReferenceSet]>>,
    ids: FxHashMap<Arc<[ReferenceSet]>, ReferenceSet>,
    unions: FxHashMap<(ReferenceSet, ReferenceSet), ReferenceSet>,
    /// The sets that an overflow has dropped. The solver must treat their references as escaped.
    pub dropped: Vec<ReferenceSet>,
}

impl ReferenceTable {
    #[inline]
    pub fn as_slice<'a>(&'a self, set: &'a ReferenceSet) -> &'a [ReferenceSet] {
        match (set.0 >> TAG_SHIFT, *set) {
            (INTERNED_TAG, _) => &self.sets[set.payload()],
            (_, ReferenceSet::EMPTY) => &[],
            _ => std::slice::from_ref(set),
        }
    }

    /// The references of `set`. The iterator owns them, so the table may grow meanwhile.
    #[inline]
    pub fn iter(&self, set: ReferenceSet) -> impl Iterator<Item = Reference> + use<> {
        let interned = set.is_interned().then(|| Arc::clone(&self.sets[set.payload()]));
        let mut count = 0;
        std::iter::from_fn(move || {
            count += 1;
            match &interned {
                Some(members) => members.get(count - 1)?.as_single(),
                None => set.as_single().filter(|_| count == 1),
            }
        })
    }

    #[inline]
    pub fn union(&mut self, left: ReferenceSet, right: ReferenceSet) -> ReferenceSet {
        match (left, right) {
            (ReferenceSet::EMPTY, other) | (other, ReferenceSet::EMPTY) => other,
            _ if left == right => left,
            _ => self.union_distinct(left.min(right), left.max(right)),
        }
    }

    /// The set of `members`, which are sorted and distinct sets of one reference.
    pub fn intern(&mut self, members: &[ReferenceSet]) -> ReferenceSet {
        if let [only] = *members {
            return only;
        }
        self.ids.get(members).copied().unwrap_or_else(|| {
            let id = ReferenceSet(INTERNED_TAG << TAG_SHIFT | self.sets.len() as u32);
            self.ids.insert(Arc::clone(self.sets.push_mut(members.into())), id);
            id
        })
    }

    fn union_distinct(&mut self, left: ReferenceSet, right: ReferenceSet) -> ReferenceSet {
        if let Some(&union) = self.unions.get(&(left, right)) {
            return union;
        }
        let (left_members, right_members) = (self.as_slice(&left), self.as_slice(&right));
        let (fewer, more) = if left_members.len() < right_members.len() {
            (left_members, right_members)
        } else {
            (right_members, left_members)
        };
        let mut members = Vec::with_capacity(fewer.len() + more.len());
        members.extend_from_slice(more);
        for member in fewer {
            if let Err(index) = members.binary_search(member) {
                members.insert(index, *member);
            }
        }
        let union = if members.len() > MAX_SET_SIZE || left == ReferenceSet::OVERFLOW || right == ReferenceSet::OVERFLOW
        {
            self.dropped.extend([left, right]);
            ReferenceSet::OVERFLOW
        } else if members.len() == left_members.len() {
            left
        } else if members.len() == right_members.len() {
            right
        } else {
            self.intern(&members)
        };
        self.unions.insert((left, right), union);
        union
    }
}
