//! Variables that are 0 or 1, and their negations.

use std::ops::Not;

/// A variable of a model, or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    /// The place of the variable in its model.
    #[inline]
    pub fn variable(self) -> usize {
        (self.0 / 2) as usize
    }

    /// Whether this is the variable itself, and not its negation.
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// Whether it holds, given the value of every variable.
    #[inline]
    pub fn holds(self, values: &[bool]) -> bool {
        values[self.variable()] == self.is_positive()
    }

    #[doc(hidden)]
    #[inline]
    pub fn of(variable: usize) -> Self {
        Self(variable as u32 * 2)
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
