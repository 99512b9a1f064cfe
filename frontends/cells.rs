//! A board's cells, and boards that are made of values and not of text.

use std::fmt;

use gridproof_models::board::Kind;
use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::{self, Address, Size};
use gridproof_models::rules::part::PartForm;
use gridproof_models::rules::spelling::{Spelled, Spelling};

use crate::puzzle::{Board, Puzzle};

/// A cell of a board. It is displayed as in a spreadsheet, where row 0 and column 0 is `A1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, from 0 at the top.
    pub row: usize,
    /// The column, from 0 on the left.
    pub col: usize,
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Address { row: self.row, col: self.col }.fmt(f)
    }
}

impl Puzzle {
    /// The board whose grid has these tokens, and whose header and footer have these values. The size is the grid's.
    ///
    /// ```
    /// let board = gridproof::Puzzle::builtin("mine")?.board_from([['.', 'g'], ['#', 'g']], &[("k", 1)])?;
    /// assert_eq!(board.to_text(), "2 2 1\n.g\n#g\n");
    /// assert_eq!(board.cells_of("gold")?, [(0, 1).into(), (1, 1).into()]);
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rules read anything but one grid, a token or a parameter is unknown or missing, or the board fails
    /// `valid`.
    pub fn board_from<R: IntoIterator<Item: ToString>>(
        &self,
        rows: impl IntoIterator<Item = R>,
        params: &[(&str, i64)],
    ) -> Result<Board> {
        let (rules, layout) = (&*self.rules, &self.rules.layout);
        let parts = layout.spelled();
        let ([part], []) = (&parts[..], &layout.lists[..]) else {
            return Err(Error::input("a board of these rules is not just one grid").help("give it as text"));
        };
        let mut rows: Vec<Vec<String>> =
            rows.into_iter().map(|row| row.into_iter().map(|token| token.to_string()).collect()).collect();
        let cols = rows.iter().map(Vec::len).max().unwrap_or(0);
        if let Some(short) = rows.iter().position(|row| row.len() < cols).filter(|_| layout.padding.is_none()) {
            return Err(Error::input(format!(
                "row {} has {}; expected {cols}",
                short + 1,
                counted(rows[short].len(), "cell")
            )));
        }
        rows.iter_mut().for_each(|row| row.resize(cols, String::new()));
        let rim = i64::from(part.form == PartForm::Points);
        let size = Size::checked(rows.len() as i64 - rim, cols as i64 - rim)?;
        if layout.rows.is_some() && layout.rows == layout.cols && size.rows != size.cols {
            return Err(Error::input(format!("the grid is {size}; expected a square")));
        }
        let mut values: Vec<Option<i64>> = rules.params.iter().map(|param| param.default).collect();
        for &(name, value) in params {
            let unknown = || {
                Error::input(format!("{} is not a parameter", quoted(name)))
                    .suggest(name, rules.params.iter().map(|param| &param.name))
            };
            let param = rules.param(name).ok_or_else(unknown)?;
            if !layout.holds(param) || [layout.rows, layout.cols].contains(&Some(param)) {
                return Err(Error::input(format!("a board does not give {}", quoted(name)))
                    .help("the grid gives its size, and the rules the rest"));
            }
            values[param] = Some(value);
        }
        for (at, (param, value)) in rules.params.iter().zip(&mut values).enumerate() {
            let is_optional = [layout.rows, layout.cols].contains(&Some(at))
                || layout.has_short_header && layout.header.last() == Some(&at);
            *value = param.pinned.or(*value);
            if value.is_none() && !is_optional {
                return Err(Error::input(format!("nothing gives `{}` a value", param.name)));
            }
        }
        let board = Spelling { size, params: values, parts: vec![Spelled::new(part, rows.concat())] }.board(rules)?;
        rules.admit(&board, Clock::NEVER).map(|()| self.holding(board))
    }
}

impl Board {
    /// The tokens of the grid, row by row; of rules with several parts, those of the first grid. Without a grid, every
    /// token is empty.
    pub fn tokens(&self) -> Vec<Vec<String>> {
        let Spelling { size, parts, .. } = Spelling::of(&self.rules, &self.board);
        let is_grid = |part: &&Spelled| {
            matches!(part.form, PartForm::Grid | PartForm::Labels | PartForm::Points) && !part.tokens.is_empty()
        };
        match parts.iter().find(is_grid) {
            Some(part) => part.tokens.chunks(part.form.extent(size).cols).map(<[_]>::to_vec).collect(),
            None => vec![vec![String::new(); size.cols]; size.rows],
        }
    }

    /// How many rows and columns of cells there are. Where the rules play on the corners of the squares, that is one
    /// more than [`rows`](Self::rows) and [`cols`](Self::cols).
    pub fn extent(&self) -> (usize, usize) {
        (self.board.size().rows, self.board.size().cols)
    }

    /// The number in a cell, if that is on the board and has one.
    pub fn value(&self, cell: Cell) -> Option<i64> {
        self.board.face(self.inner(cell).ok()?).value()
    }

    /// The cells of a kind that the rules name, such as `knight`, in reading order.
    ///
    /// # Errors
    /// If the rules have no such kind.
    pub fn cells_of(&self, kind: &str) -> Result<Vec<Cell>> {
        let kinds = &self.rules.kinds;
        let unknown = || Error::input(format!("{} is not a kind of cell", quoted(kind))).suggest(kind, kinds);
        let kind = Kind(kinds.iter().position(|own| own == kind).ok_or_else(unknown)? as u8);
        Ok(self
            .board
            .size()
            .cells()
            .filter(|&cell| self.board.face(cell).is(kind))
            .map(|cell| self.outer(cell))
            .collect())
    }

    /// The pairs of neighbours that have a wall between them.
    pub fn walls(&self) -> Vec<[Cell; 2]> {
        let pair = |(cell, side)| Some([cell, self.board.size().step(cell, side)?].map(|cell| self.outer(cell)));
        self.board.walls().filter_map(pair).collect()
    }

    /// The name of each parameter that has a value, and that value.
    pub fn params(&self) -> Vec<(&str, i64)> {
        self.rules
            .params
            .iter()
            .enumerate()
            .filter_map(|(at, param)| Some((param.name.as_str(), self.board.param(at)?)))
            .collect()
    }

    pub(crate) fn outer(&self, cell: grid::Cell) -> Cell {
        self.board.size().position(cell).into()
    }

    pub(crate) fn inner(&self, cell: Cell) -> Result<grid::Cell> {
        let (size, Cell { row, col }) = (self.board.size(), cell);
        let off = || Error::input(format!("row {row}, column {col}, counted from 0, is not on a board of {size}"));
        (row < size.rows && col < size.cols).then(|| size.cell(row, col)).ok_or_else(off)
    }
}
