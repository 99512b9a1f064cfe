//! Summed-area tables, upright and slanted: the sum inside any outline, in constant time for each of its edges.
//!
//! A strip's sum is the difference of two prefix sums of its row. Along a straight edge those prefix sums are
//! themselves summed, in one table for each slope.

use std::cell::OnceCell;
use std::num::Wrapping;

use crate::expr::outline::Edge;
use crate::grid::{Cell, Size};

/// Partial sums may wrap, since only their differences are used.
type Sum = Wrapping<i64>;

/// The sums of a weight for each cell. A slope takes linear time and 8 bytes a cell, when it is first met.
pub(super) struct Areas<W> {
    size: Size,
    weight: W,
    slopes: [OnceCell<Slanted>; 3],
}

impl<W: Fn(Cell) -> i64> Areas<W> {
    pub fn new(size: Size, weight: W) -> Self {
        Self { size, weight, slopes: Default::default() }
    }

    /// The sum of the weights inside `outline` when it is seen from `cell`, modulo 2⁶⁴.
    pub fn sum(&self, outline: &[Edge], cell: Cell) -> i64 {
        let (row, col) = self.size.position(cell);
        let (row, col) = (row as isize, col as isize);
        let left_of = |edge: &Edge| {
            let table = &self.slopes[(edge.slope + 1) as usize];
            let table = table.get_or_init(|| Slanted::new(self.size, edge.slope, &self.weight));
            let down_to = |end: isize| {
                let end = end.min(self.size.rows as isize - 1 - row);
                table.at(row + end, col + edge.col_in(end))
            };
            let sum = down_to(edge.bottom) - down_to(edge.top - 1);
            if edge.gains { sum } else { -sum }
        };
        outline.iter().map(left_of).sum::<Sum>().0
    }
}

/// For each cell, the sum of the weights on and left of the line that comes down to it at one slope.
struct Slanted {
    cols: isize,
    slope: isize,
    sums: Vec<Sum>,
    /// For each row, the sum of all weights down to it.
    whole: Vec<Sum>,
}

impl Slanted {
    fn new(size: Size, slope: isize, weight: impl Fn(Cell) -> i64) -> Self {
        let mut table = Self { cols: size.cols as isize, slope, sums: Vec::with_capacity(size.area()), whole: vec![] };
        for row in 0..size.rows {
            let (above, mut prefix) = (row as isize - 1, Wrapping(0));
            for col in 0..size.cols {
                prefix += weight(size.cell(row, col));
                table.sums.push(prefix + table.at(above, col as isize - slope));
            }
            table.whole.push(prefix + table.whole(above));
        }
        table
    }

    fn whole(&self, row: isize) -> Sum {
        usize::try_from(row).map_or(Wrapping(0), |row| self.whole[row])
    }

    /// The entry for a point that may lie above the board or beside it. Its line is followed up to the board.
    fn at(&self, row: isize, col: isize) -> Sum {
        let beyond = col - (self.cols - 1);
        match self.slope {
            _ if row < 0 => Wrapping(0),
            -1 if col < 0 => self.at(row + col, 0),
            _ if col < 0 => Wrapping(0),
            1 if beyond > 0 => self.whole(row) - self.whole(row - beyond) + self.at(row - beyond, self.cols - 1),
            _ if beyond > 0 => self.whole(row),
            _ => self.sums[(row * self.cols + col) as usize],
        }
    }
}
