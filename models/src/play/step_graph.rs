//! The rules of a walk without state, evaluated at every cell at once.

use super::game::Game;
use crate::board::Board;
use crate::cell_set::CellSet;
use crate::expr::arithmetic::Sense;
use crate::expr::column::{Column, Truths, truths};
use crate::expr::{Env, Expr, Fault, Lane, Leaf};
use crate::grid::Offset;
use crate::id::VarId;
use crate::rules::query::Query;
use crate::rules::{Verb, Walk};

/// More kinds of move than this are not worth a column each.
const MOST_MOVES: usize = 16;

/// A walk whose moves are fixed offsets, and whose rules read no variable.
#[derive(Debug)]
pub struct StepGraph {
    /// Where a route may begin.
    pub starts: CellSet,
    /// The gain of the first cell.
    pub opening: Column,
    /// Where a route may stop.
    pub ends: CellSet,
    /// The moves.
    pub moves: Vec<Move>,
}

/// One kind of move.
#[derive(Debug)]
pub struct Move {
    /// The step.
    pub step: Offset,
    /// The cells that it may enter.
    pub enters: CellSet,
    /// What it gains on entering each.
    pub gain: Column,
}

impl Game<'_> {
    /// The sense of `query`, if it is just the best total of a walk that needs no state for it.
    pub fn best_total(&self, query: &Query) -> Option<Sense> {
        let (sense, objective) = query.plain()?;
        let is_stateless =
            self.rules.spaces.get(query.plan.space).is_some_and(|space| space.tracked.is_empty() && !space.visits);
        (objective.var() == Some(VarId::TOTAL) && is_stateless).then_some(sense)
    }

    /// The walk as a step graph, if it is one. It must have a [best total](Self::best_total).
    pub fn step_graph(&self) -> Option<StepGraph> {
        let Verb::Walk(walk) = &self.verb else { return None };
        let steps =
            walk.moves.stencil().filter(|steps| steps.len() <= MOST_MOVES && Truths::can_see_stuck(&walk.end))?;
        // A fault may be at a cell that no route reaches, so it is left for a search from the starts to find.
        StepGraph::of(self.env(), walk, steps.offsets()).ok()
    }
}

impl StepGraph {
    fn of(env: Env, walk: &Walk, steps: impl Iterator<Item = Offset>) -> Result<Self, Fault> {
        let on = truths(env, &walk.on, &CellSet::full(env.board.size()))?;
        let legal =
            Expr::leaf(Leaf::Walled, walk.cross.span).choose(walk.cross.clone(), Expr::int(1)).and(walk.allow.clone());
        let same_gain = if walk.gain.reads.moves { None } else { Some(Column::of(env, &walk.gain, &on)?) };
        let (mut moves, mut stuck) = (Vec::new(), on.clone());
        for step in steps {
            let enters = Truths { env, step: Some(step), stuck: None }.of(&legal, &on.moved(step).and(&on))?;
            let gain = same_gain.clone().map_or_else(|| Column::entering(env, &walk.gain, Some(step), &enters), Ok)?;
            stuck = stuck.minus(&enters.moved(-step));
            moves.push(Move { step, enters, gain });
        }
        let starts = truths(env, &walk.start, &on)?;
        let opening = Column::of(env, &walk.vars[VarId::TOTAL].start, &starts)?;
        Ok(Self { starts, opening, ends: Truths { env, step: None, stuck: Some(&stuck) }.of(&walk.end, &on)?, moves })
    }

    /// A bound on the absolute value of any one gain.
    pub fn magnitude(&self) -> u64 {
        self.moves.iter().map(|step| step.gain.magnitude()).fold(self.opening.magnitude(), u64::max)
    }
}

impl Move {
    /// Writes what the move gains on entering each cell of `row`, and [`Lane::NONE`] where it may not.
    #[inline]
    pub fn gains<T: Lane>(&self, board: &Board, row: usize, out: &mut [T]) {
        self.gain.read(board, row, out);
        let first = row * board.cols();
        self.enters.absent(first..first + board.cols()).for_each(|cell| out[cell.index() - first] = T::NONE);
    }
}
