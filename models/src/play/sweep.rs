//! The rules of a walk without state, evaluated at every cell at once.

use super::Game;
use crate::board::Board;
use crate::cell_set::CellSet;
use crate::expr::arithmetic::Sense;
use crate::expr::column::{Column, Lane, Truths, truths};
use crate::expr::{Env, Expr, Fault, Op};
use crate::grid::Offset;
use crate::rules::query::Query;
use crate::rules::{TOTAL, Verb, Walk};

/// More kinds of move than this are not worth a column each.
const MOST_MOVES: usize = 16;

/// A walk whose moves are fixed offsets, and whose rules read no variable.
#[derive(Debug)]
pub struct Lattice {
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
    /// The sense of `query` and the walk as a lattice, if the query is just the best total of a walk that is one.
    pub fn lattice(&self, query: &Query) -> Option<(Sense, &Lattice)> {
        let (Verb::Walk(walk), (sense, objective)) = (&self.verb, query.plain()?) else { return None };
        let space = &self.rules.spaces[query.plan.space];
        if *objective.op != Op::Var(TOTAL) || !space.tracked.is_empty() || !Truths::can_see_stuck(&walk.end) {
            return None;
        }
        let steps = walk.moves.stencil().filter(|steps| steps.len() <= MOST_MOVES)?;
        // A fault may be at a cell that no route reaches, so it is left for a search from the starts to find.
        let lattice = self.lattice.get_or_init(|| Lattice::of(self.env(), walk, steps.offsets()).ok());
        Some((sense, lattice.as_ref()?))
    }
}

impl Lattice {
    fn of(env: Env, walk: &Walk, steps: impl Iterator<Item = Offset>) -> Result<Self, Fault> {
        let on = truths(env, &walk.on, &CellSet::full(env.board.size()))?;
        let legal =
            Expr::new(Op::Walled, walk.cross.span).choose(walk.cross.clone(), Expr::int(1)).and(walk.allow.clone());
        let same_gain = if walk.gain.reads.moves { None } else { Some(Column::of(env, &walk.gain, &on)?) };
        let (mut moves, mut stuck) = (Vec::new(), on.clone());
        for step in steps {
            let enters = Truths { env, step: Some(step), stuck: None }.of(&legal, &on.moved(step).and(&on))?;
            let gain = same_gain.clone().map_or_else(|| Column::entering(env, &walk.gain, Some(step), &enters), Ok)?;
            stuck = stuck.minus(&enters.moved(-step));
            moves.push(Move { step, enters, gain });
        }
        let starts = truths(env, &walk.start, &on)?;
        let opening = Column::of(env, &walk.vars[TOTAL].start, &starts)?;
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
