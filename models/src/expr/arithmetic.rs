//! The operations on integers, and what they do at the edges.

use serde::{Deserialize, Serialize};

use super::fault::Cause;

/// A function of integers that evaluators have no special form for.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// What tells it from others.
    pub name: &'static str,
    /// The result, or why there is none.
    pub apply: fn(&[i64]) -> Result<i64, Cause>,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// An operation on two integers. A comparison gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Remainder,
    Power,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Binary {
    /// The result, or why there is none.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Result<i64, Cause> {
        let result = match self {
            Self::Divide | Self::Remainder if b == 0 => return Err(Cause::DivisionByZero),
            Self::Power if b < 0 => return Err(Cause::NegativePower),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(a % b != 0 && (a < 0) != (b < 0))),
            Self::Remainder => Some(match a.wrapping_rem(b) {
                rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
                rest => rest,
            }),
            // Only 0, 1 and -1 survive an exponent past 63, and for them only its parity matters.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Equal => Some((a == b).into()),
            Self::Unequal => Some((a != b).into()),
            Self::Less => Some((a < b).into()),
            Self::AtMost => Some((a <= b).into()),
            Self::Greater => Some((a > b).into()),
            Self::AtLeast => Some((a >= b).into()),
        };
        result.ok_or(Cause::Overflow)
    }

    /// The comparison that holds of `b` and `a` when this one holds of `a` and `b`.
    pub fn mirrored(self) -> Self {
        let pairs = [(Self::Less, Self::Greater), (Self::AtMost, Self::AtLeast)];
        pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }

    /// Whether the result is a truth.
    pub fn compares(self) -> bool {
        matches!(self, Self::Equal | Self::Unequal | Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }
}

/// An operation on one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// The absolute value.
    Abs,
    /// The square root, rounded down.
    Sqrt,
    /// The opposite truth.
    Not,
}

impl Unary {
    /// The result, or why there is none.
    #[inline]
    pub fn apply(self, a: i64) -> Result<i64, Cause> {
        match self {
            Self::Abs => a.checked_abs().ok_or(Cause::Overflow),
            Self::Sqrt => a.checked_isqrt().ok_or(Cause::NegativeRoot),
            Self::Not => Ok((a == 0).into()),
        }
    }
}

/// Which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    /// Less is better.
    Min,
    /// More is better.
    Max,
}

impl Sense {
    /// Whether `a` is strictly better than `b`.
    #[inline(always)]
    pub fn prefers<T: Ord>(self, a: T, b: T) -> bool {
        match self {
            Self::Min => a < b,
            Self::Max => a > b,
        }
    }

    /// The better of two values.
    #[inline(always)]
    pub fn better<T: Ord>(self, a: T, b: T) -> T {
        match self {
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    /// The best of `values`.
    pub fn best<T: Ord>(self, values: impl IntoIterator<Item = T>) -> Option<T> {
        values.into_iter().reduce(|a, b| self.better(a, b))
    }

    /// The mask that, by exclusive or, makes better values less. Unlike a negation, that cannot overflow.
    #[doc(hidden)]
    pub fn flip(self) -> i64 {
        -i64::from(self == Self::Max)
    }

    /// The factor that turns this sense into maximising.
    #[doc(hidden)]
    pub fn sign(self) -> i64 {
        match self {
            Self::Min => -1,
            Self::Max => 1,
        }
    }
}

/// How a quantity gathers along a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// Each move adds to it.
    Sum,
    /// It is the least, or the greatest, that any move has brought.
    Extreme(Sense),
}

impl Fold {
    /// The value that leaves any other unchanged.
    pub fn neutral(self) -> i64 {
        match self {
            Self::Sum => 0,
            Self::Extreme(Sense::Min) => i64::MAX,
            Self::Extreme(Sense::Max) => i64::MIN,
        }
    }

    /// What has gathered once `step` joins `so_far`; `None` on overflow.
    #[inline]
    pub fn apply(self, so_far: i64, step: i64) -> Option<i64> {
        match self {
            Self::Sum => so_far.checked_add(step),
            Self::Extreme(sense) => Some(sense.better(so_far, step)),
        }
    }
}

/// The greatest common divisor. Equal numbers, such as the weights of a count, cost no division.
pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if a == 0 || a == b { b } else { gcd(b % a, a) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down_and_edges_are_errors() {
        for (a, b, quotient, rest) in [(-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1), (6, -3, -2, 0)] {
            assert_eq!((Binary::Divide.apply(a, b), Binary::Remainder.apply(a, b)), (Ok(quotient), Ok(rest)));
        }
        assert_eq!(Binary::Divide.apply(i64::MIN, -1), Err(Cause::Overflow));
        assert_eq!(Binary::Remainder.apply(i64::MIN, -1), Ok(0));
        assert_eq!(Binary::Remainder.apply(1, 0), Err(Cause::DivisionByZero));
        assert_eq!(Binary::Power.apply(-1, i64::MAX), Ok(-1));
        assert_eq!(Binary::Power.apply(2, 63), Err(Cause::Overflow));
        assert_eq!(Unary::Sqrt.apply(15), Ok(3));
    }
}
