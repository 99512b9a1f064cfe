//! An order on the states of a cell, in which the rules never favour the worse.

use super::counter::Counter;
use super::game::Game;
use super::stepper::{Stepper, Vars};
use super::trend::{Change, Trend};
use crate::cell_set::CellSet;
use crate::expr::arithmetic::Sense;
use crate::expr::{Eval, Expr, Fault, Leaf, Op};
use crate::grid::Cell;
use crate::labels::Label;
use crate::outcome::{Ask, Value, Values};
use crate::rules::Walk;
use crate::rules::query::{Pool, Query, Space, Stage};

/// An order that the rules of a walk keep, for a query that asks for one optimum, or whether there is any route.
#[derive(Debug)]
pub struct Dominance<'a> {
    game: &'a Game<'a>,
    walk: &'a Walk,
    query: &'a Query,
    ask: Ask,
    space: Space,
    /// For each variable of the query's whole space, which way is never worse, if states are compared in it.
    pub order: Vec<Option<Sense>>,
}

impl<'a> Dominance<'a> {
    /// The dominance of `order`, if the form of the rules shows that from a better state every move stays legal and
    /// leads to a better state, and every route still ends, passes the filters, and scores as well.
    pub fn checked(game: &'a Game, walk: &'a Walk, ask: Ask, order: Vec<Option<Sense>>) -> Option<Self> {
        let (query, counter) = (&game.queries[ask.query], Counter::of(game, &game.queries[ask.query]).ok()?);
        let space = query.whole(game.space(ask));
        let is_simple = query.plan.measures.len() == usize::from(counter.is_none())
            && counter.is_none_or(|counter| counter == Counter::UpTo(1));
        let is_forward = query.plan.through.is_none() && (query.pool != Pool::Starting || ask.at.is_some());
        if !is_simple || !is_forward || space.visits || walk.walkers.is_some() || order.len() != space.tracked.len() {
            return None;
        }
        let ordered = || space.tracked.iter().copied().zip(order.iter().copied());
        let those = |sense| ordered().filter(|pair| pair.1 == Some(sense)).fold(0, |mask, (var, _)| mask | 1 << var.0);
        let change = Change::Variables { rising: those(Sense::Max), falling: those(Sense::Min) };
        let keeps = |expr: &Expr, sense: Option<Sense>| change.trend(expr).is_never_worse(sense);
        // With more moves to choose from, a route may no longer be stuck.
        let guards = Some(Sense::Max).filter(|_| !walk.end.mentions(|op| *op == Op::Leaf(Leaf::Stuck)));
        let keeps_stage = |stage: &Stage| match stage {
            Stage::Filter(test) => keeps(test, Some(Sense::Max)),
            Stage::Best(sense, objective) => keeps(objective, Some(*sense)),
        };
        let is_kept = ordered().all(|(var, sense)| keeps(&walk.vars[var].next, sense))
            && [&walk.cross, &walk.allow].into_iter().all(|guard| keeps(guard, guards))
            && Trend::is_never_worse(change.growth(&walk.moves), guards)
            && keeps(&walk.end, Some(Sense::Max))
            && query.stages.iter().all(keeps_stage);
        is_kept.then_some(Self { game, walk, query, ask, space, order })
    }

    /// A stepper whose states hold the variables of the order.
    pub fn stepper(&self) -> Result<Stepper<'a>, Fault> {
        Stepper::new(self.game, self.walk, &self.space, self.ask)
    }

    /// Whether a state with the values `a` dominates one with `b`, where both have the same unordered ones.
    #[inline]
    pub fn holds(&self, a: &[i64], b: &[i64]) -> bool {
        self.order.iter().zip(a.iter().zip(b)).all(|(sense, (a, b))| sense.is_none_or(|sense| !sense.prefers(b, a)))
    }

    /// Those of a state's `values` in which it is not compared.
    #[inline]
    pub fn unordered(&self, values: &[i64]) -> Vars {
        self.order.iter().zip(values).filter(|pair| pair.0.is_none()).map(|pair| *pair.1).collect()
    }

    /// The cells where the query's routes begin.
    pub fn starts(&self, stepper: &Stepper) -> Result<CellSet, Fault> {
        let (starts, asker) = (stepper.starts()?, self.ask.at.filter(|_| self.query.pool == Pool::Starting));
        Ok(asker.iter().fold(starts, |starts, &asker| starts.and(&CellSet::of(self.game.board.size(), [asker]))))
    }

    /// The score of a route that ends like this, or 1 for a count; `None` if the query leaves it out.
    pub fn score(&self, eval: &Eval, cell: Cell, vars: &[i64]) -> Result<Option<i64>, Fault> {
        let is_asked = self.query.pool != Pool::Ending || self.ask.at.is_none_or(|asker| asker == cell);
        self.query.stages.iter().try_fold(is_asked.then_some(1), |score, stage| {
            let value = score.map(|_| Stepper::read(eval, stage.expr(), cell, vars, self.ask)).transpose()?;
            Ok(value.filter(|&value| value != 0 || matches!(stage, Stage::Best(..))))
        })
    }

    /// Which scores are better.
    pub fn sense(&self) -> Sense {
        self.query.objectives().next().map_or(Sense::Max, |(sense, _)| sense)
    }

    fn is_for_every_cell(&self) -> bool {
        self.query.is_local() && self.ask.at.is_none()
    }

    /// The replies where there is no route: one, or one for each cell.
    pub fn no_replies(&self) -> Values {
        let mut replies = Values::new(if self.is_for_every_cell() { self.game.board.size().area() } else { 1 });
        replies.reset(if self.query.tally.is_some() { Label::Length(0) } else { Label::Unreached });
        replies
    }

    /// The place among the replies of the routes that end at `cell`.
    pub fn group(&self, cell: Cell) -> usize {
        if self.is_for_every_cell() { cell.index() } else { 0 }
    }

    /// The replies as the query's value.
    pub fn reply(&self, replies: Values) -> Value {
        if self.is_for_every_cell() { Value::ForEveryCell(replies.into()) } else { replies.at(0).into_owned() }
    }
}
