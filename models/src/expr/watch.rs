//! Where a route keeps the cells that it has landed on.

use crate::cell_set::CellSet;
use crate::grid::Cell;

/// The cells at which it matters whether a route has been there. Each has a bit in the words that follow the route's
/// variables. At any other cell, `visited` reads as false.
#[derive(Debug, Default)]
pub struct Watch {
    /// The place of the first word among the variables.
    first: usize,
    /// For each cell, its place among the watched ones, from 1; or 0. Empty if none is watched.
    places: Vec<u32>,
    len: usize,
}

impl Watch {
    /// No cell is watched.
    pub const NONE: &Self = &Self { first: 0, places: Vec::new(), len: 0 };

    /// A watch on `cells`, in words that follow so many `variables`.
    pub fn new(cells: &CellSet, variables: usize) -> Self {
        let mut places = vec![0; if cells.is_empty() { 0 } else { cells.size().area() }];
        cells.iter().zip(1..).for_each(|(cell, place)| places[cell.index()] = place);
        Self { first: variables, places, len: cells.len() }
    }

    /// How many cells are watched.
    pub fn cells(&self) -> usize {
        self.len
    }

    /// The places of the words among a route's variables.
    pub fn words(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.len.div_ceil(64)
    }

    /// The place of a cell among the watched ones, from 1; or 0.
    pub(super) fn place(&self, cell: Cell) -> u32 {
        self.places.get(cell.index()).copied().unwrap_or(0)
    }

    fn bit(&self, cell: Cell) -> Option<(usize, i64)> {
        self.place(cell).checked_sub(1).map(|place| (self.first + place as usize / 64, 1 << (place % 64)))
    }

    /// Whether a route with these variables has landed on `cell`.
    pub(super) fn has_seen(&self, vars: &[i64], cell: Cell) -> bool {
        self.bit(cell).is_some_and(|(word, bit)| vars.get(word).is_some_and(|word| word & bit != 0))
    }

    /// Notes a landing on `cell`, if the variables have the words for it.
    #[inline]
    pub fn land(&self, vars: &mut [i64], cell: Cell) {
        if let Some((word, bit)) = self.bit(cell)
            && let Some(word) = vars.get_mut(word)
        {
            *word |= bit;
        }
    }
}
