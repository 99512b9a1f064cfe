//! What gates are made of: other gates, and the floods and lines that those open and close.

use std::ops::Not;

use crate::lists::Lists;

/// A gate or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(pub u32);

pub(super) const TRUE: Term = Term(0);
pub(super) const FALSE: Term = Term(1);

impl Term {
    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_plain(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// The term if `holds`, and else its negation.
    pub fn is(self, holds: bool) -> Self {
        Self(self.0 ^ u32::from(!holds))
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        self.is(false)
    }
}

/// Arcs from a cell to a cell, or weights on a cell, each with the truth that it is there.
pub(super) type Conditional = Vec<(u32, u32, Term)>;

/// A network, with its arcs by their tails and by their heads, and its weights by their cells.
pub(super) struct Flood {
    pub given: [Conditional; 2],
    pub out: Lists<(u32, Term)>,
    pub into: Lists<(u32, Term)>,
    pub weights: Lists<(u32, Term)>,
    pub all_weight: i128,
    pub is_symmetric: bool,
}

impl Flood {
    /// The least and the most that a cell can reach.
    pub fn range(&self, cell: u32) -> (i128, i128) {
        let sure = self.weights[cell as usize].iter().filter(|weight| weight.1 == TRUE);
        (sure.map(|weight| i128::from(weight.0)).sum(), self.all_weight)
    }
}

/// The runs 2 1 are the pattern `.##.#.`, in which each dot may repeat and the outer two may be missing. A state is the
/// last place matched, or the one past them all once a cell has failed to match.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Reader {
    pub pattern: Vec<bool>,
    /// For each cell, whether it is a member, and whether it passes the test.
    pub cells: Vec<(Term, Term)>,
}

impl Reader {
    pub fn after(&self, state: usize, passes: bool) -> usize {
        match self.pattern.get(state..) {
            Some(&[_, next, ..]) if next == passes => state + 1,
            Some(&[false, ..]) if !passes => state,
            _ => self.pattern.len(),
        }
    }
}
