//! A sheet in no particular format. It is sparse: a million repeated cells take the room of one.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use gridproof_models::grid::{Address, Area};

use super::colour::Fill;

/// Cells that are looked at one by one. A workbook within the limit on its bytes has more only by repeating them.
pub(super) const CELLS: usize = 5_000_000;

/// The weight of a border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Line {
    #[default]
    None,
    Hair,
    Thin,
    /// Medium, thick or double.
    Thick,
}

/// What matters here of how a cell looks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    pub left: Line,
    pub right: Line,
    pub top: Line,
    pub bottom: Line,
    pub fill: Option<Fill>,
    /// Whether a number is shown as a date or a time.
    pub date: bool,
}

/// A cell that the file mentions.
pub(super) struct Cell {
    /// Trimmed. For a formula, its saved result.
    pub text: Rc<str>,
    pub formula: bool,
    /// `None` leaves it to the row or the column.
    pub style: Option<Style>,
}

/// Values over stretches of rows or of columns, which are in order and do not overlap.
pub(super) struct Runs<T>(Vec<(Range<usize>, T)>);

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Runs<T> {
    pub fn push(&mut self, span: Range<usize>, value: T) {
        self.0.push((span, value));
    }

    fn get(&self, index: usize) -> Option<&T> {
        let (span, value) = self.0[..self.0.partition_point(|(span, _)| span.start <= index)].last()?;
        span.contains(&index).then_some(value)
    }
}

#[derive(Default)]
pub(super) struct Sheet {
    pub name: String,
    pub hidden: bool,
    pub rows: Runs<Runs<Cell>>,
    pub row_styles: Runs<Style>,
    pub col_styles: Runs<Style>,
    pub merged: Vec<Area>,
}

impl Sheet {
    /// Completes a sheet of a format that lists cells singly, and anything in any order.
    pub fn finish(&mut self, cells: BTreeMap<Address, Cell>) {
        self.row_styles.0.sort_by_key(|(span, _)| span.start);
        self.col_styles.0.sort_by_key(|(span, _)| span.start);
        let mut cells = cells.into_iter().peekable();
        while let Some(&(Address { row, .. }, _)) = cells.peek() {
            let in_row = std::iter::from_fn(|| cells.next_if(|(at, _)| at.row == row));
            self.rows.push(row..row + 1, Runs(in_row.map(|(at, cell)| (at.col..at.col + 1, cell)).collect()));
        }
    }

    pub fn cell(&self, at: Address) -> Option<&Cell> {
        self.rows.get(at.row)?.get(at.col)
    }

    pub fn text(&self, at: Address) -> &str {
        self.cell(at).map_or("", |cell| &cell.text)
    }

    pub fn is_formula(&self, at: Address) -> bool {
        self.cell(at).is_some_and(|cell| cell.formula)
    }

    /// The cell's own style, or else its row's, or else its column's.
    pub fn style(&self, at: Address) -> Style {
        let inherited = || self.row_styles.get(at.row).or_else(|| self.col_styles.get(at.col)).copied();
        self.cell(at).and_then(|cell| cell.style).or_else(inherited).unwrap_or_default()
    }

    /// Every cell that shows something, with the area over which it is repeated.
    pub fn values(&self) -> impl Iterator<Item = (Area, &Cell)> + Clone {
        self.rows.0.iter().flat_map(|(rows, cells)| {
            cells.0.iter().filter(|(_, cell)| !cell.text.is_empty()).map(|(cols, cell)| {
                let first = Address { row: rows.start, col: cols.start };
                (Area { first, last: Address { row: rows.end - 1, col: cols.end - 1 } }, cell)
            })
        })
    }

    /// Whether a thick border runs along the top of `row`, over all the columns of `area`.
    pub fn ruled_above(&self, row: usize, area: Area) -> bool {
        (area.first.col..=area.last.col).all(|col| {
            self.style(Address { row, col }).top == Line::Thick
                || row > 0 && self.style(Address { row: row - 1, col }).bottom == Line::Thick
        })
    }

    /// Whether a thick border runs along the left of `col`, over all the rows of `area`.
    pub fn ruled_before(&self, col: usize, area: Area) -> bool {
        (area.first.row..=area.last.row).all(|row| {
            self.style(Address { row, col }).left == Line::Thick
                || col > 0 && self.style(Address { row, col: col - 1 }).right == Line::Thick
        })
    }

    /// Whether a thick border runs all round `area`. The edge of the sheet serves as one.
    pub fn is_framed(&self, area: Area) -> bool {
        let Area { first, last } = area;
        self.ruled_above(last.row + 1, area)
            && self.ruled_before(last.col + 1, area)
            && (first.row == 0 || self.ruled_above(first.row, area))
            && (first.col == 0 || self.ruled_before(first.col, area))
    }
}
