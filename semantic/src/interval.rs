//! Closed ranges with small integer bounds, for numbers and lengths.

use ghlint_parser::BinaryOp;

/// The real numbers from `min` to `max`. `i16::MIN` and `i16::MAX` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    min: i16,
    max: i16,
}

impl Interval {
    pub const EMPTY: Self = Self { min: i16::MAX, max: i16::MIN };
    pub const FULL: Self = Self { min: i16::MIN, max: i16::MAX };
    pub const NON_NEGATIVE: Self = Self { min: 0, max: i16::MAX };
    pub const UNIT: Self = Self { min: 0, max: 1 };

    /// The smallest interval that contains `min` and `max`.
    pub fn new(min: f64, max: f64) -> Self {
        if min.is_nan() || max.is_nan() {
            return Self::FULL;
        }
        Self { min: (min.floor() as i16).min(i16::MAX - 1), max: (max.ceil() as i16).max(i16::MIN + 1) }
    }

    pub fn from_constant(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn min(self) -> f64 {
        if self.min == i16::MIN { f64::NEG_INFINITY } else { self.min.into() }
    }

    pub fn max(self) -> f64 {
        if self.max == i16::MAX { f64::INFINITY } else { self.max.into() }
    }

    pub fn is_empty(self) -> bool {
        self.min > self.max
    }

    fn as_constant(self) -> Option<f64> {
        (self.min == self.max).then(|| self.min())
    }

    #[inline]
    pub(crate) fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Drops the upper bound, and a lower bound below 0, so that a counter reaches a fixed point in one step.
    pub(crate) fn widen(self) -> Self {
        match self.min {
            _ if self.is_empty() => self,
            0.. => Self::NON_NEGATIVE,
            _ => Self::FULL,
        }
    }

    /// The results of an arithmetic operator on two numbers.
    pub(crate) fn apply(self, op: BinaryOp, other: Self) -> Self {
        match op {
            _ if self.is_empty() || other.is_empty() => Self::FULL,
            BinaryOp::Add => Self::new(self.min() + other.min(), self.max() + other.max()),
            BinaryOp::Subtract => Self::new(self.min() - other.max(), self.max() - other.min()),
            _ => Self::FULL,
        }
    }

    /// The part of an interval of integers for which `value op other` is `is_true`.
    pub(crate) fn narrow_integers(self, op: BinaryOp, other: Self, is_true: bool) -> Self {
        let (low, high) = (f64::NEG_INFINITY, f64::INFINITY);
        let allowed = match (op, is_true) {
            _ if other.is_empty() => Self::FULL,
            (BinaryOp::Equal, true) | (BinaryOp::NotEqual, false) => other,
            (BinaryOp::Less, true) | (BinaryOp::GreaterOrEqual, false) => Self::new(low, other.max() - 1.0),
            (BinaryOp::LessOrEqual, true) | (BinaryOp::Greater, false) => Self::new(low, other.max()),
            (BinaryOp::Greater, true) | (BinaryOp::LessOrEqual, false) => Self::new(other.min() + 1.0, high),
            (BinaryOp::GreaterOrEqual, true) | (BinaryOp::Less, false) => Self::new(other.min(), high),
            _ if other.as_constant() == Some(self.min()) => Self::new(self.min() + 1.0, high),
            _ if other.as_constant() == Some(self.max()) => Self::new(low, self.max() - 1.0),
            _ => Self::FULL,
        };
        // A list may have changed since its length was observed, and then the test is the better evidence.
        Some(self.intersect(allowed)).filter(|both| !both.is_empty()).unwrap_or(allowed.intersect(Self::NON_NEGATIVE))
    }
}
