//! Applies the predicates of the use-def map to types.

use ghlint_parser::{BinaryOp, ExprId};

use super::*;
use crate::use_def::{Predicate, ValueId};
use crate::{Interval, Markers, TypeFlags, api, names};

/// The types that have one value, which a comparison can therefore exclude.
const SINGLETONS: [TypeFlags; 4] = [TypeFlags::NULL, TypeFlags::ZERO, TypeFlags::ONE, TypeFlags::EMPTY_STRING];

impl Solver<'_> {
    /// The type of the place that `subject` reads, where `predicate` is `is_positive`. `input` is its value before.
    pub(super) fn narrow_value(
        &mut self,
        input: ValueId,
        subject: ExprId,
        predicate: Predicate,
        is_positive: bool,
    ) -> Type {
        let (before, node) = (self.value_state(input).ty, *self.node(subject));
        if node.callees != ReferenceSet::EMPTY {
            // The test was of a result. The place still contains the function, and a repeated call is likely to agree.
            let narrowed = self.narrow_type(node.ty, predicate, is_positive);
            let has_success = narrowed.flags().intersects(!(TypeFlags::NULL | TypeFlags::ERROR_STRING));
            let is_checked = has_success && narrowed.unchecked_failures() != node.ty.unchecked_failures();
            return if is_checked { before.with_markers(Markers::CHECKED_CALL) } else { before };
        }
        // A stored condition tests an earlier read, and the place may have been narrowed since.
        let is_current =
            self.frame.use_def.facts(subject).value == input || before.markers().contains(Markers::UNBOUND);
        let ty = if is_current { node.ty.with_markers(before.markers() & Markers::ASSUMED) } else { before };
        self.narrow_type(ty, predicate, is_positive)
    }

    fn narrow_type(&mut self, ty: Type, predicate: Predicate, is_positive: bool) -> Type {
        match predicate {
            _ if ty.is_never() => ty,
            Predicate::Truthy if is_positive => narrow_length(
                ty.filter(!TypeFlags::ALWAYS_FALSY),
                BinaryOp::Greater,
                Interval::from_constant(0.0),
                true,
            ),
            Predicate::Truthy if ty.flags().contains(TypeFlags::UNKNOWN) => {
                ty.filter(get_falsy_flags(ty)).join_primitive(Type::UNCHECKED_NULL)
            }
            Predicate::Truthy => {
                narrow_length(ty.filter(get_falsy_flags(ty)), BinaryOp::Greater, Interval::from_constant(0.0), false)
            }
            Predicate::Comparison { op, other } => narrow_comparison(ty, op, self.type_of(other), is_positive),
            Predicate::Length { op, other } => {
                let other = other.map_or(Type::from_number(0.0), |other| self.type_of(other));
                let bound = if other.is(TypeFlags::NUMBER) { other.interval } else { Interval::EMPTY };
                narrow_length(ty.without_markers(Markers::UNCHECKED_NULL), op, bound, is_positive)
            }
            Predicate::HasIndex(key) => match self.type_of(key) {
                key if key.is(TypeFlags::NUMBER) && key.interval.min() >= 0.0 && is_positive => {
                    narrow_length(ty, BinaryOp::Greater, key.interval, true)
                }
                _ => ty,
            },
            Predicate::TypeName { call, name } => match self.node(call).callees.as_single() {
                Some(Reference::Builtin(builtin)) if builtin.get().symbol == names::TYPEOF => {
                    self.narrow_type_name(ty, self.frame.tree.string_literal(name).unwrap_or_default(), is_positive)
                }
                // Any other function may test its argument in a way of its own.
                _ => ty.without_failures(),
            },
            Predicate::Isa(prototype) => match self.type_of(prototype).references.as_single() {
                Some(Reference::Object { id: object, .. }) if let Some(flags) = object.prototype_flags() => {
                    match is_positive {
                        true if flags == TypeFlags::ANY_MAP => ty.filter(flags | TypeFlags::UNKNOWN).without_failures(),
                        true => assume_flags(ty, flags),
                        false => ty.filter(!flags),
                    }
                }
                _ if is_positive => ty.filter(TypeFlags::ANY_MAP | TypeFlags::UNKNOWN),
                _ => ty,
            },
        }
    }

    /// Narrows `ty` by `typeof(value) == name`. For a map, `typeof` returns its `classID` if it has one.
    fn narrow_type_name(&self, ty: Type, name: &str, is_equal: bool) -> Type {
        let has_class_ids = !self.project.name_index().files_defining_member(names::CLASS_ID).is_empty();
        let named = api::TYPES.iter().find(|named| named.type_of == name && named.flags != TypeFlags::UNKNOWN);
        match (named.map(|named| named.flags.widen_literals()), is_equal) {
            (Some(TypeFlags::MAP), false) if has_class_ids => ty,
            (Some(flags), false) => ty.filter(!flags),
            (Some(flags), true) if has_class_ids && flags.is(TypeFlags::GAME_OBJECT) && self.may_be_class_id(name) => {
                let maps = ty.filter(TypeFlags::MAP | TypeFlags::UNKNOWN);
                maps.join_primitive(assume_flags(ty, flags).without_markers(Markers::ASSUMED))
            }
            (Some(flags), true) => assume_flags(ty, flags),
            (None, true) => ty.filter(TypeFlags::MAP | TypeFlags::UNKNOWN),
            (None, false) => ty,
        }
    }

    fn may_be_class_id(&self, name: &str) -> bool {
        self.project.name_index().may_be_class_id(Symbol::from_name(name))
    }
}

/// The values of `ty` for which `not` is truthy. Logic is fuzzy, so those include the fractions between -1 and 1.
fn get_falsy_flags(ty: Type) -> TypeFlags {
    let has_fractions = ty.interval.min() < 1.0 && ty.interval.max() > -1.0;
    TypeFlags::MAYBE_FALSY | if has_fractions { TypeFlags::OTHER_NUMBER } else { TypeFlags::empty() }
}

/// Narrows `ty` to `flags`, which a test has established even if no known flow supplies them.
fn assume_flags(ty: Type, flags: TypeFlags) -> Type {
    let supplied = ty.filter(flags);
    if !supplied.is_never() && !ty.flags().contains(TypeFlags::UNKNOWN) {
        return supplied;
    }
    let assumed = Type::from_flags(flags - TypeFlags::ERROR_STRING).with_taint_of(ty).with_markers(Markers::ASSUMED);
    match supplied.references {
        // The author expects null from a value that the solver knows nothing of.
        _ if flags == TypeFlags::NULL && ty.flags().contains(TypeFlags::UNKNOWN) => {
            assumed.with_markers(Markers::UNCHECKED_NULL)
        }
        ReferenceSet::EMPTY => assumed.join_primitive(supplied),
        // The tracked objects would be lost in the untracked one.
        _ => supplied.join_primitive(Type::UNKNOWN),
    }
}

fn narrow_length(ty: Type, op: BinaryOp, bound: Interval, is_true: bool) -> Type {
    if !(ty.flags() - TypeFlags::NULL).is(TypeFlags::HAS_LENGTH) {
        return ty;
    }
    ty.with_interval(ty.interval.intersect(Interval::NON_NEGATIVE).narrow_integers(op, bound, is_true))
}

/// Narrows `ty` by `value op other`.
fn narrow_comparison(ty: Type, op: BinaryOp, other: Type, is_true: bool) -> Type {
    let other_flags = other.flags();
    if op.is_ordering() {
        // Ordering null gives null, which is falsy.
        return if is_true { ty.without_markers(Markers::UNCHECKED_NULL) } else { ty };
    }
    match is_true == (op == BinaryOp::Equal) {
        true if other_flags == TypeFlags::NULL => assume_flags(ty, other_flags),
        true if !other_flags.is_known() => ty.without_failures(),
        true if SINGLETONS.contains(&other_flags) => ty.filter(other_flags | TypeFlags::UNKNOWN),
        true => ty.filter(other_flags.widen_literals() | TypeFlags::UNKNOWN),
        false if SINGLETONS.contains(&other_flags) => ty.filter(!other_flags),
        // The author compares with the one message that the call is known to fail with.
        false if other_flags.is(TypeFlags::STRING) && ty.flags().contains(TypeFlags::ERROR_STRING) => {
            ty.without_failures().with_markers(ty.markers())
        }
        false => ty,
    }
}
