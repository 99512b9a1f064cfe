//! Cells, the steps between them, and their spreadsheet names.

use std::fmt;
use std::ops::{Add, Neg};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::limits;

/// A cell of a board: its place in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

impl Cell {
    /// The cell at `index` in reading order.
    #[doc(hidden)]
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The number of cells before this one in reading order.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A step across the board: so many rows down, so many columns right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset {
    /// Rows down.
    pub rows: i32,
    /// Columns right.
    pub cols: i32,
}

impl Offset {
    /// No step at all.
    pub const HERE: Self = Self::new(0, 0);
    /// One row up.
    pub const UP: Self = Self::new(-1, 0);
    /// One row down.
    pub const DOWN: Self = Self::new(1, 0);
    /// One column left.
    pub const LEFT: Self = Self::new(0, -1);
    /// One column right.
    pub const RIGHT: Self = Self::new(0, 1);
    /// The steps to the four cells that share a side, in reading order.
    pub const SIDES: [Self; 4] = [Self::UP, Self::LEFT, Self::RIGHT, Self::DOWN];

    /// The step of `rows` down and `cols` right.
    pub const fn new(rows: i32, cols: i32) -> Self {
        Self { rows, cols }
    }

    /// Whether both steps lead in just the same direction.
    pub fn points_as(self, other: Self) -> bool {
        let [a, b, c, d] = [self.rows, self.cols, other.rows, other.cols].map(i64::from);
        a * d == b * c && a * c + b * d > 0
    }

    /// The one-cell step in the same direction, and how many of them make this step, if it is along a row or column.
    pub fn straight(self) -> Option<(Self, i32)> {
        let unit = Self::new(self.rows.signum(), self.cols.signum());
        (self.rows == 0 || self.cols == 0).then_some((unit, self.rows.abs() + self.cols.abs()))
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.rows + other.rows, self.cols + other.cols)
    }
}

impl Neg for Offset {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.rows, -self.cols)
    }
}

/// The extent of a board: at least one cell, and at most [`limits::CELLS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
}

impl Size {
    /// Checks a size that came from outside, before anything is allocated for it.
    pub fn checked(rows: i64, cols: i64) -> Result<Self> {
        if rows < 1 || cols < 1 {
            return Err(Error::input(format!("a board cannot be {rows}×{cols}; expected at least one row and column")));
        }
        if rows.checked_mul(cols).is_none_or(|cells| cells > limits::CELLS as i64) {
            let message = format!("a board of {rows}×{cols} is past the limit of {} cells", limits::CELLS);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(Self { rows: rows as usize, cols: cols as usize })
    }

    /// The number of cells.
    #[inline]
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + Clone {
        (0..self.area()).map(Cell::new)
    }

    /// The cell in `row` and `col`, counted from 0.
    #[inline]
    pub fn cell(self, row: usize, col: usize) -> Cell {
        Cell::new(row * self.cols + col)
    }

    /// The row and column of `cell`, counted from 0.
    #[inline]
    pub fn position(self, cell: Cell) -> (usize, usize) {
        let cols = self.cols as u32;
        ((cell.0 / cols) as usize, (cell.0 % cols) as usize)
    }

    /// The cell that `offset` leads to, unless that is off the board.
    #[inline]
    pub fn step(self, cell: Cell, offset: Offset) -> Option<Cell> {
        let (row, col) = self.position(cell);
        let (row, col) = (row.wrapping_add_signed(offset.rows as isize), col.wrapping_add_signed(offset.cols as isize));
        (row < self.rows && col < self.cols).then(|| self.cell(row, col))
    }

    /// The first cell from which `offset` stays on the board, if there is any.
    pub fn first_with(self, offset: Offset) -> Option<Cell> {
        let (row, col) = (offset.rows.min(0).unsigned_abs() as usize, offset.cols.min(0).unsigned_abs() as usize);
        let fits =
            (offset.rows.unsigned_abs() as usize) < self.rows && (offset.cols.unsigned_abs() as usize) < self.cols;
        fits.then(|| self.cell(row, col))
    }

    /// The step that leads from one cell to another.
    #[inline]
    pub fn offset(self, from: Cell, to: Cell) -> Offset {
        let (from, to) = (self.position(from), self.position(to));
        Offset::new(to.0 as i32 - from.0 as i32, to.1 as i32 - from.1 as i32)
    }

    /// The cells that share a side with `cell`.
    pub fn sides(self, cell: Cell) -> impl Iterator<Item = Cell> {
        Offset::SIDES.into_iter().filter_map(move |side| self.step(cell, side))
    }

    /// The columns that a step of `cols` columns can arrive in.
    pub fn arrivals(self, cols: i32) -> std::ops::Range<usize> {
        let distance = (cols.unsigned_abs() as usize).min(self.cols);
        if cols >= 0 { distance..self.cols } else { 0..self.cols - distance }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.rows, self.cols)
    }
}

/// An order in which to go through the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Row after row, each from the left.
    Rows,
    /// Column after column, each from the top.
    Columns,
}

impl Order {
    /// The number of cells before `cell`.
    pub fn rank(self, size: Size, cell: Cell) -> usize {
        let (row, col) = size.position(cell);
        if self == Self::Rows { cell.index() } else { col * size.rows + row }
    }
}

/// A cell of a sheet, written as in a spreadsheet: `L11` is row 10, column 11, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// The row, counted from 0.
    pub row: usize,
    /// The column, counted from 0.
    pub col: usize,
}

impl Address {
    /// The letters that name column `col`.
    pub fn letters(col: usize) -> String {
        let digits = std::iter::successors(Some(col), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        letters.iter().rev().collect()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::letters(self.col), self.row + 1)
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        let col = letters.bytes().try_fold(0u32, |col, letter| {
            col.checked_mul(26)?.checked_add(u32::from(letter.to_ascii_uppercase() - b'A') + 1)
        });
        match (digits.parse::<u32>(), col) {
            (Ok(row @ 1..), Some(col @ 1..)) if !digits.starts_with('+') => {
                Ok(Self { row: row as usize - 1, col: col as usize - 1 })
            }
            _ => Err(Error::input(format!("{} is not a cell; expected a name such as L11", quoted(text)))),
        }
    }
}

/// A rectangle of a sheet, written `A1:T20`, or `A1` for one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The top-left cell.
    pub first: Address,
    /// The bottom-right cell.
    pub last: Address,
}

impl Area {
    /// The smallest area that holds both cells.
    pub fn spanning(a: Address, b: Address) -> Self {
        let first = Address { row: a.row.min(b.row), col: a.col.min(b.col) };
        Self { first, last: Address { row: a.row.max(b.row), col: a.col.max(b.col) } }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.last.row - self.first.row + 1
    }

    /// The number of columns.
    pub fn cols(self) -> usize {
        self.last.col - self.first.col + 1
    }

    /// Whether `address` lies inside.
    pub fn contains(self, address: Address) -> bool {
        (self.first.row..=self.last.row).contains(&address.row)
            && (self.first.col..=self.last.col).contains(&address.col)
    }

    /// Every cell, in reading order.
    pub fn addresses(self) -> impl Iterator<Item = Address> + Clone {
        let Self { first, last } = self;
        (first.row..=last.row).flat_map(move |row| (first.col..=last.col).map(move |col| Address { row, col }))
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { self.first.fmt(f) } else { write!(f, "{}:{}", self.first, self.last) }
    }
}

impl FromStr for Area {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        Ok(Self::spanning(first.trim().parse()?, last.trim().parse()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        for (name, row, col) in [("A1", 0, 0), ("L11", 10, 11), ("Z3", 2, 25), ("AA1", 0, 26), ("AAA9", 8, 702)] {
            assert_eq!(name.parse::<Address>().unwrap(), Address { row, col });
            assert_eq!(Address { row, col }.to_string(), name);
        }
        for bad in ["", "A", "7", "A0", "A+1", "A1B", "ZZZZZZZZZ1", "Я1"] {
            assert!(bad.parse::<Address>().is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_are_checked_before_use() {
        assert_eq!(Size::checked(4_000_000_000, 4_000_000_000).unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(Size::checked(0, 3).unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(Size::checked(5000, 5000).unwrap().area(), 25_000_000);
    }
}
