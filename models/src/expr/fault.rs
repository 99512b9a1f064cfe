//! Expressions without a value: why, and where.

use std::ops::Range;

use crate::ask::Ask;
use crate::clock::Expired;
use crate::grid::Cell;

/// A stretch of one of the texts that the rules were loaded from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// Which text.
    pub source: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The bytes.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The result does not fit in 64 bits.
    Overflow,
    /// `/` or `%` by zero.
    DivisionByZero,
    /// `pow` with a negative exponent.
    NegativePower,
    /// `sqrt` of a negative number.
    NegativeRoot,
    /// `nth` with no choice of that number.
    NoSuchChoice,
    /// `value` of a cell that has none.
    NoValue,
    /// `prev` at the start of a route.
    NoPrevious,
    /// A cell name that is not on the board.
    OffBoard,
    /// A variable whose update had no value.
    Spoiled,
    /// A move that `moves` has no letter for.
    NoSideStep,
    /// Pieces past the limit on their size.
    LargePiece,
    /// A piece without the cell that it is laid from.
    HollowPiece,
    /// `min` or `max` of nothing.
    Empty,
    /// A query that has not been solved yet.
    Unanswered(Ask),
    /// A query that a loop makes infinite.
    Endless(Ask),
    /// There was no time to work it out.
    Expired(Expired),
}

/// An expression without a value: why, where in the rules, and at which cell.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Boxed, so that a `Result<i64, Fault>` is returned in registers.
    details: Box<(Cause, Span, Option<Cell>)>,
}

impl Fault {
    /// A fault of the expression at `span`.
    #[cold]
    pub fn new(cause: Cause, span: Span, cell: Option<Cell>) -> Self {
        Self { details: Box::new((cause, span, cell)) }
    }

    /// Why there is no value.
    pub fn cause(&self) -> Cause {
        self.details.0
    }

    /// Where in the rules.
    pub fn span(&self) -> Span {
        self.details.1
    }

    /// At which cell.
    pub fn cell(&self) -> Option<Cell> {
        self.details.2
    }
}

impl From<Expired> for Fault {
    fn from(expired: Expired) -> Self {
        Self::new(Cause::Expired(expired), Span::default(), None)
    }
}
