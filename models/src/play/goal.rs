//! Queries that one solution and one bound can answer.

use super::counter::Counter;
use super::game::Game;
use crate::expr::Expr;
use crate::expr::arithmetic::Sense;
use crate::outcome::{Ask, Value};
use crate::rules::query::{Pool, Stage};

/// A query for one optimum, or for whether there is any solution.
#[derive(Clone, Copy, Debug)]
pub struct Goal<'a> {
    /// The stages before that, which all filter.
    pub filters: &'a [Stage],
    /// What to optimise.
    pub best: Option<(Sense, &'a Expr)>,
}

impl Goal<'_> {
    /// The reply, given the best score unless there is no solution.
    pub fn reply(self, score: Option<i64>) -> Value {
        if self.best.is_some() { score.into() } else { Value::Int(score.is_some().into()) }
    }
}

impl Game<'_> {
    /// The goal that `ask` is, if it is one.
    pub fn goal(&self, ask: Ask) -> Option<Goal<'_>> {
        let query = &self.queries[ask.query];
        let goal = match (Counter::of(self, query).ok()?, &query.stages[..]) {
            (None, [filters @ .., Stage::Best(sense, objective)]) => Goal { filters, best: Some((*sense, objective)) },
            (Some(Counter::UpTo(1)), filters) => Goal { filters, best: None },
            _ => return None,
        };
        (goal.filters.iter().all(Stage::is_filter) && query.pool == Pool::Solutions).then_some(goal)
    }
}
