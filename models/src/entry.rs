//! The entries of a list that comes with a board.

use smallvec::SmallVec;

use crate::grid::{Cell, Size};

/// One entry of a list: a cell, a rectangle or an edge, with the integers that came with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The cell that `row` and `col` name.
    pub cell: Cell,
    /// The opposite corner of a rectangle, or the cell across an edge. Otherwise it is `cell` again.
    pub other: Cell,
    /// The values of the list's own fields.
    pub values: SmallVec<[i64; 2]>,
}

/// Something that is read of an entry, beside its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Its place in the list, from 1.
    Place,
    /// The row of its other cell, from 1.
    Row2,
    /// The column of that cell, from 1.
    Col2,
    /// One of the list's own fields.
    Own(usize),
}

impl Entry {
    /// An entry that is a cell and no more.
    pub fn at(cell: Cell) -> Self {
        Self { cell, other: cell, values: SmallVec::new() }
    }

    /// The value of `field`, if this is the entry at `index`.
    pub fn read(&self, field: Field, index: usize, size: Size) -> i64 {
        match field {
            Field::Place => index as i64 + 1,
            Field::Row2 => size.position(self.other).0 as i64 + 1,
            Field::Col2 => size.position(self.other).1 as i64 + 1,
            Field::Own(field) => self.values[field],
        }
    }
}
