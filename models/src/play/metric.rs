//! An objective, as the length of a path.

use super::game::Game;
use super::stepper::{Stepper, Vars};
use crate::expr::arithmetic::{Fold, Sense};
use crate::expr::{Cause, Eval, Expr, Fault};
use crate::grid::Cell;
use crate::id::VarId;
use crate::outcome::Ask;
use crate::rules::query::Query;

/// One stage's objective on one board: turns what a move brings to the gathered variables into a length.
#[derive(Debug)]
pub struct Metric<'a> {
    /// Which way is better.
    pub sense: Sense,
    /// How lengths gather along a route.
    pub fold: Fold,
    objective: &'a Expr,
    /// Each term's variable, its place among the gathered ones, and its factor.
    terms: Vec<(VarId, usize, i64)>,
}

impl<'a> Metric<'a> {
    /// The metric of the stage that is this far among those of `query` that optimise.
    pub fn new(game: &Game, query: &'a Query, stage: usize) -> Result<Self, Fault> {
        let (sense, objective) = query.objectives().nth(stage).expect("a measure for each objective");
        let (gathered, measure) = (&game.rules.spaces[query.plan.space].gathered, &query.plan.measures[stage]);
        let term = |(var, factor): &(VarId, Expr)| {
            game.constant(factor).map(|factor| (*var, gathered.partition_point(|(other, _)| other < var), factor))
        };
        Ok(Self {
            sense,
            fold: measure.fold,
            objective,
            terms: measure.terms.iter().map(term).collect::<Result<_, _>>()?,
        })
    }

    /// The length of a move or a start that brings `brought`.
    #[inline]
    pub fn length(&self, brought: &[i64]) -> Result<i64, Fault> {
        let mut terms = self.terms.iter();
        let sum = terms.try_fold(0i64, |sum, &(_, at, factor)| sum.checked_add(brought[at].checked_mul(factor)?));
        sum.ok_or_else(|| self.overflow(None))
    }

    /// The length of stopping in a state: the part of the objective that is not gathered.
    #[inline]
    pub fn closing(&self, eval: &Eval, ask: Ask, state: impl FnOnce() -> (Cell, Vars)) -> Result<i64, Fault> {
        if self.objective.var().is_some() && !self.terms.is_empty() {
            return Ok(self.fold.neutral());
        }
        let (cell, mut vars) = state();
        self.terms.iter().for_each(|&(var, ..)| vars[var.index()] = self.fold.neutral());
        Stepper::read(eval, self.objective, cell, &vars, ask)
    }

    /// The fault of a length that overflows.
    pub fn overflow(&self, cell: Option<Cell>) -> Fault {
        Fault::new(Cause::Overflow, self.objective.span, cell)
    }
}
