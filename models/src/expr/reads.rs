//! What an expression depends on, which decides where and how often it must be evaluated.

use std::ops::BitOr;

use crate::id::{LayerId, VarId};

/// What an expression depends on, beyond the board as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    /// Bit 0 is the cell at hand, bit 1 the cell that asks about it, bit 2 the cell that asks about that, and so on.
    pub cells: u128,
    /// A bit for each given layer whose faces it reads.
    pub layers: u64,
    /// More of a cell than its face: where it is, its walls, or its neighbours.
    pub geometry: bool,
    /// A field of an entry at hand, in which two entries on one cell may differ.
    pub entry: bool,
    /// A bit for each variable of a route.
    pub vars: u128,
    /// The move in hand, or the moves that could follow.
    pub moves: bool,
    /// The placement.
    pub picks: bool,
    /// The result of a query.
    pub queries: bool,
}

impl Reads {
    pub(super) const NOTHING: Self = Self {
        cells: 0,
        layers: 0,
        geometry: false,
        entry: false,
        vars: 0,
        moves: false,
        picks: false,
        queries: false,
    };
    pub(super) const PLACE: Self = Self { cells: 1, geometry: true, ..Self::NOTHING };

    /// Whether the board alone fixes the value.
    pub fn is_constant(self) -> bool {
        self.cells == 0 && self.is_static()
    }

    /// Whether the board and the cell at hand fix the value.
    pub fn is_static(self) -> bool {
        self.cells <= 1 && !self.entry && self.vars == 0 && !self.moves && !self.picks && !self.queries
    }

    /// The given layer whose face at the cell at hand fixes the value, if there is such a one.
    pub fn facial(self) -> Option<LayerId> {
        let is_facial = self.is_static() && self.cells == 1 && !self.geometry && self.layers.is_power_of_two();
        is_facial.then_some(LayerId(self.layers.trailing_zeros()))
    }

    /// Whether it reads `var`.
    pub fn var(self, var: VarId) -> bool {
        self.vars >> var.0 & 1 != 0
    }

    /// Whether the value is the same at every cell and moment of one solution.
    pub fn is_global(self) -> bool {
        self.cells == 0 && self.vars == 0 && !self.moves
    }

    /// What an expression about each member of a set reads, as seen from the cell that asks.
    pub(super) fn of_members(self) -> Self {
        Self {
            cells: self.cells >> 1,
            layers: if self.cells > 1 { self.layers } else { 0 },
            geometry: self.cells > 1,
            entry: self.entry && self.cells > 1,
            ..self
        }
    }

    pub(super) fn seen_from(self, frame: Frame) -> Self {
        match frame {
            Frame::Asker => Self { cells: self.cells << 1, ..self },
            Frame::Previous => Self { cells: 0, moves: true, ..self },
        }
    }
}

impl BitOr for Reads {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            cells: self.cells | other.cells,
            layers: self.layers | other.layers,
            geometry: self.geometry | other.geometry,
            entry: self.entry | other.entry,
            vars: self.vars | other.vars,
            moves: self.moves | other.moves,
            picks: self.picks | other.picks,
            queries: self.queries | other.queries,
        }
    }
}

/// Another cell to evaluate at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// `here.`
    Asker,
    /// `prev.`
    Previous,
}
