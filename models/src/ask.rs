//! A query, with the cells that ask it.

use crate::grid::Cell;
use crate::id::QueryId;

/// A query, as asked by one cell or by none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ask {
    /// The query.
    pub query: QueryId,
    /// The asking cell. Without one, a query that depends on the asker is answered for every cell.
    pub at: Option<Cell>,
    /// The cell that asks about the asking cell, and the one that asks about that, where the query reads them.
    pub outer: [Option<Cell>; 2],
}

impl Ask {
    /// How many levels of askers a query can read.
    pub const LEVELS: usize = 3;

    /// The cell that asks from so many levels out.
    pub fn cell(self, level: usize) -> Option<Cell> {
        level.checked_sub(1).map_or(self.at, |level| self.outer[level])
    }

    /// A query that no cell asks.
    pub fn of(query: QueryId) -> Self {
        Self { query, at: None, outer: Default::default() }
    }
}
