//! The table of decisions: the only place that knows which literal says what about which cell.

use std::ops::RangeInclusive;

use gridproof_models::cell_set::CellSet;
use gridproof_models::error::Result;
use gridproof_models::generic::Literal;
use gridproof_models::grid::{Cell, Size};
use gridproof_models::limits;
use gridproof_models::outcome::{Placement, Solution};

/// A variable for each open cell says that it is placed. With several pieces, the next say which each holds.
pub(crate) struct Decisions {
    size: Size,
    cells: Vec<Cell>,
    /// Each cell's place in `cells`.
    slots: Vec<Option<u32>>,
    lowest: i64,
    pieces: usize,
}

impl Decisions {
    pub fn new(open: &CellSet, picks: RangeInclusive<i64>) -> Result<Self> {
        let pieces = usize::try_from(picks.end().saturating_sub(*picks.start()).saturating_add(1)).unwrap_or(0);
        limits::within(variables(open.len(), pieces), limits::VARIABLES, "variables in the linear model")?;
        let mut slots = vec![None; open.size().area()];
        open.iter().zip(0..).for_each(|(cell, slot)| slots[cell.index()] = Some(slot));
        Ok(Self { size: open.size(), cells: open.iter().collect(), slots, lowest: *picks.start(), pieces })
    }

    /// How many variables make up a solution. They are the first of the model.
    pub fn variables(&self) -> usize {
        variables(self.cells.len(), self.pieces)
    }

    /// The cells that may hold a piece, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn pieces(&self) -> impl ExactSizeIterator<Item = i64> + use<> {
        let lowest = self.lowest;
        (0..self.pieces).map(move |piece| lowest + piece as i64)
    }

    /// The literal that says `cell` holds any piece; `None` if it cannot.
    pub fn placed(&self, cell: Cell) -> Option<Literal> {
        self.slots[cell.index()].map(|slot| Literal::of(slot as usize))
    }

    /// The literal that says `cell` holds `value`, a piece or 0; `None` if nothing is decided there.
    pub fn holds(&self, cell: Cell, value: i64) -> Option<Literal> {
        self.placed(cell).map(|placed| match (value, self.pieces) {
            (0, _) => !placed,
            (_, 1) => placed,
            _ => Literal::of(self.cells.len() + placed.variable() * self.pieces + (value - self.lowest) as usize),
        })
    }

    /// The values that an open cell may hold, each with its literal. Exactly one holds.
    pub fn choices(&self, cell: Cell) -> impl Iterator<Item = (i64, Literal)> {
        self.pieces().chain([0]).map_while(move |value| Some((value, self.holds(cell, value)?)))
    }

    /// The cell of one of these variables, and the piece that it puts there; `None` is any piece.
    pub fn meaning(&self, variable: usize) -> (Cell, Option<i64>) {
        match variable.checked_sub(self.cells.len()) {
            None => (self.cells[variable], None),
            Some(index) => (self.cells[index / self.pieces], Some(self.lowest + (index % self.pieces) as i64)),
        }
    }

    pub fn solution(&self, values: &[bool]) -> Solution {
        Solution::Placement(self.placement(values))
    }

    /// The placement that the variables' `values` stand for.
    pub fn placement(&self, values: &[bool]) -> Placement {
        let mut placement = Placement::of(CellSet::empty(self.size));
        for &cell in &self.cells {
            let held = self.choices(cell).find(|&(value, literal)| value != 0 && literal.holds(values));
            held.into_iter().for_each(|(piece, _)| placement.place(cell, piece));
        }
        placement
    }

    /// Literals that all hold at `placement` and at no other.
    pub fn literals(&self, placement: &Placement) -> impl Iterator<Item = Literal> {
        self.cells.iter().filter_map(|&cell| self.holds(cell, placement.pick(cell)))
    }
}

fn variables(cells: usize, pieces: usize) -> usize {
    cells.saturating_mul(if pieces > 1 { pieces.saturating_add(1) } else { 1 })
}
