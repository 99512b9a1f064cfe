//! The values of an aggregate at every cell, worked out only once that has become the cheaper way.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::grid::Cell;

/// Stands for the value at a cell that is left to the plain evaluator.
pub(super) const UNKNOWN: i64 = i64::MIN;

/// Filling a table costs about as much as listing this many members for each cell of the board.
const PRICE: usize = 4;

/// A table that is filled once the plain evaluator has spent its price. Whether few cells ask or all, the work is then
/// within a constant factor of the better way. All evaluators of one bound expression share it.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    listed: AtomicUsize,
    /// `None` inside, if no table can be made.
    values: OnceLock<Option<Vec<i64>>>,
}

impl Memo {
    /// The value at `cell`, if it is known.
    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Option<i64> {
        Some(self.values.get()?.as_ref()?[cell.index()]).filter(|&value| value != UNKNOWN)
    }

    /// Books the members that were `listed` on a board of `area` cells, and calls `fill` once they have paid for it.
    ///
    /// Other threads wait for `fill`, so it must not wait for the thread pool.
    pub(super) fn book(&self, listed: usize, area: usize, fill: impl FnOnce() -> Option<Vec<i64>>) {
        if self.values.get().is_none() && self.listed.fetch_add(listed, Ordering::Relaxed) >= PRICE * area {
            self.values.get_or_init(fill);
        }
    }
}
