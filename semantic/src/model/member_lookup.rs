//! The maps on which a member access may find or store its member.

use super::SemanticModel;
use crate::{ObjectId, Type, TypeFlags};

/// Where the members of one receiver are looked up.
#[derive(Clone, Debug)]
pub struct MemberLookup {
    /// The maps that the receiver may be. An assignment stores the member on these.
    pub receivers: Vec<ObjectId>,
    /// `receivers`, their ancestors, and the prototypes of the receiver's builtin types. A read searches these.
    pub maps: Vec<ObjectId>,
    /// Whether the lookup may also reach a map that is not among `maps`, or a member that a computed key has copied.
    pub is_open: bool,
}

impl SemanticModel<'_> {
    pub fn resolve_member_lookup(&self, receiver: Type) -> MemberLookup {
        let (maps, is_untracked) = (self.list_lookup_maps(receiver), |ty: Type| {
            self.has_untracked_object(ty.filter(TypeFlags::MAP | TypeFlags::UNKNOWN))
        });
        let is_open = is_untracked(receiver)
            || receiver.flags().intersects(TypeFlags::GAME_OBJECT)
            || maps.iter().any(|&map| {
                is_untracked(self.parent_type(map))
                    || self.computed_key_type(map).flags().intersects(TypeFlags::ANY_STRING | TypeFlags::UNKNOWN)
            });
        MemberLookup { receivers: self.iter_objects(receiver.filter(TypeFlags::MAP)).collect(), maps, is_open }
    }

    /// Whether `map` has neither methods of its own nor instances, so that its members belong to its class.
    pub fn is_instance(&self, map: ObjectId) -> bool {
        self.child_type(map).is_never() && !self.iter_own_members(map).any(|(_, ty)| ty.is(TypeFlags::FUNCTION))
    }
}
