//! The solutions of a tiny board, as a list.

use std::collections::BTreeSet;

use gridproof_models::grid::Cell;
use gridproof_models::outcome::Solution;

/// A point of a route, or the end of any solution.
#[derive(Clone, Debug, Default)]
pub(super) struct Landing {
    pub cell: Cell,
    pub state: Vec<i64>,
    pub total: i64,
    pub steps: i64,
    /// The routes begun, and whether the last has not moved yet.
    pub walkers: i64,
    pub first: bool,
    /// The cells landed on, if the rules read them.
    pub visited: BTreeSet<Cell>,
}

pub(super) struct Listed {
    pub solution: Solution,
    pub last: Landing,
}

#[derive(Default)]
pub(super) struct Listing {
    pub solutions: Vec<Listed>,
    /// The least and the most that a loop gains, if there is any. No listed route goes round one.
    pub loops: Option<(i64, i64)>,
    /// The cells in all its solutions.
    pub cells: usize,
}
