//! A way to find a state among those that are listed.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::grid::Cell;

/// A map from states to numbers.
///
/// One hash table of all states misses the cache at every look-up, which was half the time of a large search. But
/// the values come in few combinations, and a move stays near its cell. So each combination gets a plain array over
/// the cells, for as long as those take little room.
#[derive(Debug)]
pub struct StateIndex {
    cells: usize,
    combinations: IndexSet<Box<[i64]>, FxBuildHasher>,
    arrays: Vec<Vec<u32>>,
    /// The states of the combinations that came too late for an array.
    rest: FxHashMap<(u32, Cell), u32>,
}

/// The most entries in all arrays after the first.
const ROOM: usize = 1 << 25;

impl StateIndex {
    /// An empty index for a board of so many cells.
    pub fn new(cells: usize) -> Self {
        Self { cells, combinations: IndexSet::default(), arrays: Vec::new(), rest: FxHashMap::default() }
    }

    #[inline]
    fn combination(&self, values: &[i64]) -> Option<usize> {
        if values.is_empty() && !self.arrays.is_empty() { Some(0) } else { self.combinations.get_index_of(values) }
    }

    /// The number of a state, which becomes `new` if it had none.
    #[inline]
    pub fn number(&mut self, cell: Cell, values: &[i64], new: u32) -> u32 {
        let combination = self.combination(values).unwrap_or_else(|| {
            if self.arrays.len() * self.cells <= ROOM {
                self.arrays.push(vec![0; self.cells]);
            }
            self.combinations.insert_full(values.into()).0
        });
        // An entry is one more than its number, so that a fresh array is empty.
        let entry = match self.arrays.get_mut(combination) {
            Some(array) => &mut array[cell.index()],
            None => self.rest.entry((combination as u32, cell)).or_default(),
        };
        if *entry == 0 {
            *entry = new + 1;
        }
        *entry - 1
    }
}
