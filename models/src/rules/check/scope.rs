//! What an expression may read, which depends on where it stands.

use crate::id::ListId;
use crate::rules::builtins::{Moment, Needs};

/// What can be read at one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    /// Whether there is a cell at hand.
    pub cell: bool,
    /// Whether that is a member of a set, and so not the route's own.
    pub member: bool,
    /// The list whose entry that member is, if it is one.
    pub entry: Option<ListId>,
    pub moment: Moment,
    /// Whether there is a placement.
    pub picks: bool,
    /// Whether there is a whole solution, of which `total` can be read.
    pub solution: bool,
}

impl Level {
    /// About the board as a whole.
    pub const BOARD: Self =
        Self { cell: false, member: false, entry: None, moment: Moment::Nowhere, picks: false, solution: false };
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
        let level = Level { cell: true, member: true, entry: None, ..self.level };
        Self { level, asker: Some(self), sealed: false, ..*self }
    }

    /// About an entry of a list that is asked for here.
    pub fn entry(&'a self, list: ListId) -> Self {
        let member = self.member();
        Self { level: Level { entry: Some(list), ..member.level }, ..member }
    }

    /// The same, as a query that is asked here sees it.
    pub fn sealed(self) -> Self {
        Self { level: Level { cell: self.level.cell, entry: self.level.entry, ..Level::BOARD }, sealed: true, ..self }
    }

    /// About one solution of `verb`, in a query that is asked here. The scope must be [sealed](Self::sealed). A lone
    /// route has a last cell, and several walkers have none.
    pub fn solution(&'a self, verb: &str, has_walkers: bool) -> Self {
        let moment = if verb == "walk" { Moment::Standing } else { Moment::Nowhere };
        let level = Level {
            cell: verb == "walk" && !has_walkers,
            moment,
            picks: verb == "place",
            solution: true,
            ..Level::BOARD
        };
        Self { level, ..self.member() }
    }

    /// Why something that has these `needs` cannot be read here, in rules of `verb`, if it cannot.
    pub fn lacks(self, needs: Needs, verb: &str) -> Option<&'static str> {
        let Level { cell, member, moment, picks, solution, .. } = self.level;
        let needs =
            if matches!(needs, Needs::Links | Needs::Regions | Needs::Pieces) { Needs::Placement } else { needs };
        let no_route = match (verb, self.queries) {
            ("walk", true) => "it describes one route; ask about them all, as in `min(solutions, steps)`",
            ("walk", false) => "it describes a route, and this key is about a cell alone; `allow` can test a move",
            _ if needs == Needs::Solution && self.key == "gain" => {
                "the total is the sum of the gains, so none can read it"
            }
            _ if needs == Needs::Solution => "it describes one solution; `max` and `min` are the best totals",
            _ => "it describes a route, and these rules have no [walk]",
        };
        Some(match (needs, moment) {
            (Needs::Answer | Needs::Routes | Needs::Placement | Needs::Solution, _) if verb.is_empty() => {
                "these rules have no solutions: they need a verb, [walk], [place] or [blast]"
            }
            (Needs::Answer | Needs::Routes, _) if !self.queries => "only `answer` can ask about the solutions",
            (Needs::Routes, _) if verb != "walk" => "only routes start and end",
            (Needs::Placement, _) if !picks => {
                "it describes one placement: read it in `require` or `gain`, in `grid(…)`, or in a query such as `max(solutions, count(placed))`"
            }
            (Needs::Cell | Needs::Visit, Moment::Standing) if !cell => {
                "several walkers have no one last cell; they share `total`, `steps` and `visited`"
            }
            (Needs::Cell | Needs::Placement | Needs::Routes | Needs::Visit, _) if !cell => {
                "it is about one cell, and no cell is at hand; range over some, as in `sum(board, value)`"
            }
            (Needs::Solution, Moment::Nowhere) if !solution => no_route,
            (Needs::Visit | Needs::Walkers, _) if verb == "walk" && ["start", "on"].contains(&self.key) => return None,
            (Needs::Route | Needs::Move | Needs::Stop | Needs::Visit | Needs::Walkers, Moment::Nowhere) => no_route,
            (Needs::Move, Moment::Standing | Moment::Stopping) => {
                "it describes a move: read it in `cross`, `gain`, `allow` or a state's `next`"
            }
            (Needs::Stop, _) if moment != Moment::Stopping => "only `end` can read it",
            (Needs::Move | Needs::Stop, _) if member => {
                "it describes the route, and no member of a set; put `here.` before it"
            }
            _ => return None,
        })
    }

    /// Where `here.` leads, if any cell asks.
    pub fn outer(self) -> Option<Self> {
        self.asker.map(|&asker| if self.sealed { asker.sealed() } else { asker })
    }
}
