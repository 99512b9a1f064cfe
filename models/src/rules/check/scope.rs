//! What an expression may read, which depends on where it stands.

/// How the variables of a route read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Moment {
    /// There is no route.
    Nowhere,
    /// In a state variable's `start`: no variable has a value yet.
    Opening,
    /// In the gain of the first cell.
    First,
    /// During a move, or just after it: `prev` and `walled` can be read.
    Moving,
    /// At a cell of the route, with no move in hand.
    Standing,
    /// The same, in `end`, where `stuck` can be read.
    Stopping,
}

/// What can be read at one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    /// Whether there is a cell at hand.
    pub cell: bool,
    /// Whether that is a member of a set, and so not the route's own.
    pub member: bool,
    pub moment: Moment,
    /// Whether there is a placement.
    pub picks: bool,
    /// Whether there is a whole solution, of which `total` can be read.
    pub solution: bool,
}

impl Level {
    /// About the board as a whole.
    pub const BOARD: Self = Self { cell: false, member: false, moment: Moment::Nowhere, picks: false, solution: false };
}

/// What can be read here, and at each cell that asks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope<'a> {
    /// The key being checked, for messages.
    pub key: &'static str,
    pub level: Level,
    pub asker: Option<&'a Scope<'a>>,
    /// Whether the solutions can be asked about.
    pub queries: bool,
    /// Whether a query is asked here. It is answered once for each asking cell, so from inside it nothing can be
    /// read of the askers but their cells.
    pub sealed: bool,
}

impl<'a> Scope<'a> {
    /// About the board as a whole.
    pub fn board(key: &'static str) -> Self {
        Self { key, level: Level::BOARD, asker: None, queries: false, sealed: false }
    }

    /// About one cell, at `moment` of a route.
    pub fn cell(key: &'static str, moment: Moment) -> Self {
        let scope = Self::board(key);
        Self { level: Level { cell: true, moment, ..scope.level }, ..scope }
    }

    /// The same, with a placement.
    pub fn placing(self) -> Self {
        Self { level: Level { picks: true, solution: true, ..self.level }, ..self }
    }

    /// About a member of a set of cells that is asked for here.
    pub fn member(&'a self) -> Self {
        Self { level: Level { cell: true, member: true, ..self.level }, asker: Some(self), sealed: false, ..*self }
    }

    /// The same, as a query that is asked here sees it.
    pub fn sealed(self) -> Self {
        Self { level: Level { cell: self.level.cell, ..Level::BOARD }, sealed: true, ..self }
    }

    /// Where `here.` leads, if any cell asks.
    pub fn outer(self) -> Option<Self> {
        self.asker.map(|&asker| if self.sealed { asker.sealed() } else { asker })
    }
}
