//! The result types of binary operators.

use ghlint_parser::BinaryOp;

use crate::TypeFlags;

/// The result of an operator for one pair of operand types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorResult {
    Value(TypeFlags),
    /// The result is null, with no error.
    Null,
    /// A runtime error.
    Error,
}

const TYPES: [TypeFlags; 6] = [
    TypeFlags::NULL,
    TypeFlags::NUMBER,
    TypeFlags::ANY_STRING,
    TypeFlags::LIST,
    TypeFlags::ANY_MAP,
    TypeFlags::FUNCTION,
];

/// Iterates over the results of the arithmetic or ordering operator `op`, for each pair of types in `left` and `right`.
pub fn infer_results(op: BinaryOp, left: TypeFlags, right: TypeFlags) -> impl Iterator<Item = OperatorResult> {
    let iter_types = |flags: TypeFlags| TYPES.into_iter().filter(move |ty| ty.intersects(flags));
    iter_types(left).flat_map(move |left| iter_types(right).map(move |right| infer_single_result(op, left, right)))
}

fn infer_single_result(op: BinaryOp, left: TypeFlags, right: TypeFlags) -> OperatorResult {
    use BinaryOp::{Add, Divide, Multiply, Subtract};
    const STRING: TypeFlags = TypeFlags::ANY_STRING;

    let number = OperatorResult::Value(if op.is_ordering() { TypeFlags::BOOLEAN } else { TypeFlags::NUMBER });
    match (left, op, right) {
        (TypeFlags::NUMBER, _, TypeFlags::NUMBER | TypeFlags::NULL) => number,
        (STRING, _, STRING | TypeFlags::NULL) if op.is_ordering() => number,
        (STRING, Add, _) | (_, Add, STRING) | (STRING, Subtract, STRING | TypeFlags::NULL) => {
            OperatorResult::Value(TypeFlags::STRING)
        }
        (STRING, Multiply | Divide, TypeFlags::NUMBER) => OperatorResult::Value(TypeFlags::STRING),
        (TypeFlags::LIST, Multiply | Divide, TypeFlags::NUMBER) | (TypeFlags::LIST, Add, TypeFlags::LIST) => {
            OperatorResult::Value(TypeFlags::LIST)
        }
        (TypeFlags::ANY_MAP, Add, TypeFlags::ANY_MAP) => OperatorResult::Value(TypeFlags::MAP),
        (STRING | TypeFlags::LIST, Multiply | Divide, _) | (TypeFlags::LIST | TypeFlags::ANY_MAP, Add, _) => {
            OperatorResult::Error
        }
        _ => OperatorResult::Null,
    }
}

/// The possible results of an arithmetic, bitwise or ordering operator.
///
/// An operand of unknown type is assumed to be one that the operator works with.
pub(crate) fn infer_result(op: BinaryOp, left: TypeFlags, right: TypeFlags) -> TypeFlags {
    let known_results = |right| {
        infer_results(op, left, right).fold(TypeFlags::empty(), |all, result| match result {
            OperatorResult::Value(flags) => all | flags,
            OperatorResult::Null => all | TypeFlags::NULL,
            OperatorResult::Error => all,
        })
    };
    let is_unknown = (left | right).contains(TypeFlags::UNKNOWN);
    match op {
        _ if op.is_ordering() && (is_unknown || (left | right).is(TypeFlags::NUMBER)) => TypeFlags::BOOLEAN,
        BinaryOp::Add if is_unknown => TypeFlags::UNKNOWN,
        BinaryOp::Subtract if !left.is_known() && right.is(TypeFlags::NUMBER) => TypeFlags::NUMBER,
        BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide if !left.is_known() => TypeFlags::UNKNOWN,
        _ if !left.is_known() || op.is_bitwise() => TypeFlags::NUMBER,
        BinaryOp::Subtract if is_unknown && left.is(TypeFlags::ANY_STRING) => TypeFlags::STRING,
        _ if is_unknown => known_results(right | TypeFlags::NUMBER),
        // An operation that always fails is reported where it is, and causes no further finding.
        _ => Some(known_results(right)).filter(|flags| !flags.is_empty()).unwrap_or(TypeFlags::UNKNOWN),
    }
}
