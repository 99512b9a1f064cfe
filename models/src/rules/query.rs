//! What an answer asks about the solutions, and how it prints the replies.

use crate::expr::arithmetic::{Fold, Sense};
use crate::expr::bind::Binder;
use crate::expr::syntax::Syntax;
use crate::expr::{Aggregate, Expr, Leaf, Op, Set, Shape, Span};
use crate::id::{LayerId, ListId, QueryId, VarId};

/// A piece of the answer.
#[derive(Clone, Debug)]
pub enum Print {
    /// Text as it is.
    Text(String),
    /// An integer.
    Number(Expr),
    /// A text that is worked out, [packed](crate::text::pack).
    Word(Expr),
    /// One piece or another.
    If(Expr, Box<Print>, Box<Print>),
    /// A piece for every cell, a line a row, with this text between the cells.
    Grid(Box<Print>, String),
    /// A line of pieces for each cell of a set.
    Cells(Set, Vec<Print>),
    /// A line of pieces for each entry of a list.
    Entries(ListId, Vec<Print>),
    /// A piece about the placement that a query finds.
    Placing(QueryId, Box<Print>),
    /// A line of pieces for each cell of the route that a query finds.
    Route(QueryId, Vec<Print>),
    /// One of four letters for each move of that route: up, down, left and right. Each walker has a line.
    Moves(QueryId, [char; 4], Span),
}

impl Print {
    /// Whether a piece of a grid or a list depends on the placement.
    pub fn reads_picks(&self) -> bool {
        match self {
            Self::Number(expr) | Self::Word(expr) => expr.reads.picks,
            Self::If(condition, a, b) => condition.reads.picks || a.reads_picks() || b.reads_picks(),
            Self::Text(_) | Self::Route(..) | Self::Moves(..) => false,
            Self::Grid(..) | Self::Cells(..) | Self::Entries(..) | Self::Placing(..) => true,
        }
    }

    /// Whether it draws one solution, where another might be just as good.
    pub fn draws_a_solution(&self) -> bool {
        match self {
            Self::Placing(..) | Self::Route(..) | Self::Moves(..) => true,
            Self::If(_, a, b) => a.draws_a_solution() || b.draws_a_solution(),
            Self::Text(_) | Self::Number(_) | Self::Word(_) | Self::Grid(..) | Self::Cells(..) | Self::Entries(..) => {
                false
            }
        }
    }
}

/// The solutions that a query begins with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    /// All of them.
    Solutions,
    /// The routes that start at the asking cell.
    Starting,
    /// The routes that end there.
    Ending,
}

/// One narrowing of a set of solutions.
#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    /// Keeps those that pass a test.
    Filter(Expr),
    /// Keeps those at which an expression is best.
    Best(Sense, Expr),
}

impl Stage {
    /// Whether it keeps those that pass a test.
    pub fn is_filter(&self) -> bool {
        matches!(self, Self::Filter(_))
    }

    /// Whether it optimises what is plainly the same for every placement, and so keeps them all.
    pub fn is_flat(&self) -> bool {
        let Self::Best(_, objective) = self else { return false };
        !objective.reads.picks
            || matches!(&*objective.op, Op::Over(Aggregate::Sum, _, each) if each.constant() == Some(0))
    }

    /// The test, or the expression to optimise.
    pub fn expr(&self) -> &Expr {
        let (Self::Filter(expr) | Self::Best(_, expr)) = self;
        expr
    }
}

/// How exactly a count is wanted.
#[derive(Clone, Debug, PartialEq)]
pub enum Tally {
    /// In full.
    Exact,
    /// Modulo a constant.
    Modulo(Expr),
    /// Only as far as tells it from a constant: the reply is the count, or that constant plus one if that is less.
    Against(Expr),
}

/// A question about the solutions: a pool, narrowed by stages, and then counted or read.
#[derive(Clone, Debug)]
pub struct Query {
    /// The solutions to begin with.
    pub pool: Pool,
    /// The narrowings, in order.
    pub stages: Vec<Stage>,
    /// How to count what is left. Without it, the reply is the best value of the last stage.
    pub tally: Option<Tally>,
    /// A bit for the asking cell, and for each cell further out, that a stage as it was written reads. A board may
    /// make that reading a constant.
    pub askers: u8,
    /// Whether the last stage only picks a placement to print, by a gain that the rules do not state.
    pub breaks_ties: bool,
    /// For a walk, how to answer it.
    pub plan: SearchPlan,
    /// The query as a call of `min`, `max` or `count`.
    pub syntax: Syntax,
}

impl Query {
    /// Whether the reply depends on the cell that asks.
    pub fn is_local(&self) -> bool {
        self.pool != Pool::Solutions || self.askers & 1 != 0
    }

    /// The stages that a second solution must do as well at, to show that the first is not the only one.
    pub fn demands(&self) -> &[Stage] {
        &self.stages[..self.stages.len() - usize::from(self.breaks_ties)]
    }

    /// Whether it counts, and not just to compare. It then tells solutions apart by every layer, shown or not.
    pub fn counts_in_full(&self) -> bool {
        matches!(self.tally, Some(Tally::Exact | Tally::Modulo(_)))
    }

    /// Its `space`, but with all that it reads tracked and nothing gathered.
    pub fn whole(&self, space: &Space) -> Space {
        let gathered = self.plan.measures.iter().flat_map(|measure| &measure.terms).map(|term| term.0);
        // Steps that are optimised must be counted in full, however little the rules tell them apart.
        let horizon = if gathered.clone().any(|var| var == VarId::STEPS) { Vec::new() } else { space.horizon.clone() };
        let mut tracked: Vec<VarId> = gathered.chain(space.tracked.iter().copied()).collect();
        tracked.sort_unstable();
        tracked.dedup();
        Space { tracked, gathered: Vec::new(), horizon, ..space.clone() }
    }

    /// The stages that a search makes.
    pub fn searched(&self) -> impl Iterator<Item = &Stage> {
        self.stages.iter().enumerate().filter(|&(index, _)| Some(index) != self.plan.through).map(|stage| stage.1)
    }

    /// Whether the reply is the best at the stage that is this far among those that optimise.
    pub fn is_decided_by(&self, stage: usize) -> bool {
        self.tally.is_none() && stage + 1 == self.plan.measures.len()
    }

    /// The stages that optimise, each with its sense.
    pub fn objectives(&self) -> impl Iterator<Item = (Sense, &Expr)> {
        self.stages
            .iter()
            .filter_map(|stage| if let Stage::Best(sense, expr) = stage { Some((*sense, expr)) } else { None })
    }

    /// The sense and the expression, if the query is just the best of one expression over all solutions.
    pub fn plain(&self) -> Option<(Sense, &Expr)> {
        match (&self.stages[..], &self.tally) {
            ([Stage::Best(sense, expr)], None) if self.pool == Pool::Solutions && self.askers == 0 => {
                Some((*sense, expr))
            }
            _ => None,
        }
    }

    /// The sense and each piece's gain, if the query is just the best sum over the placed cells.
    pub fn plain_gain(&self) -> Option<(Sense, &Expr)> {
        let (sense, objective) = self.plain()?;
        let Op::Over(Aggregate::Sum, cells, gain) = &*objective.op else { return None };
        let Shape::Where(within, test) = &*cells.shape else { return None };
        (*within.shape == Shape::Board && *test.op == Op::Leaf(Leaf::Placed(LayerId::PICKS)) && gain.reads.is_static())
            .then_some((sense, gain))
    }

    /// The same query, on one board.
    pub fn bound(&self, binder: Binder) -> Self {
        let stage = |stage: &Stage| match stage {
            Stage::Filter(test) => Stage::Filter(binder.expr(test)),
            Stage::Best(sense, objective) => Stage::Best(*sense, binder.expr(objective)),
        };
        Self { stages: self.stages.iter().map(stage).collect(), ..self.clone() }
    }
}

/// The variables that a search keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Space {
    /// The variables that are part of a state.
    pub tracked: Vec<VarId>,
    /// The variables that each move contributes to.
    pub gathered: Vec<(VarId, Fold)>,
    /// If `steps` is tracked only to be compared with constants, those constants: counting can stop past them all.
    pub horizon: Vec<Expr>,
    /// Whether a state also holds which cells have been visited.
    pub visits: bool,
    /// The [contact](super::Contact) with the one cell where routes need be started, if there is such a one.
    pub origin: Option<VarId>,
}

/// How one query is answered.
#[derive(Clone, Debug, Default)]
pub struct SearchPlan {
    /// Which of the rules' spaces it searches.
    pub space: usize,
    /// For each stage that optimises, the length of a path.
    pub measures: Vec<Measure>,
    /// Whether one search gives the reply for every asking cell.
    pub for_every_cell: bool,
    /// The stage that keeps the routes through the asking cell, if a search from each end stands in for it.
    pub through: Option<usize>,
}

/// An objective as the length of a path: its terms folded along the route, with its value at the last state.
#[derive(Clone, Debug)]
pub struct Measure {
    /// How the terms gather.
    pub fold: Fold,
    /// Gathered variables, each with its constant factor.
    pub terms: Vec<(VarId, Expr)>,
}
