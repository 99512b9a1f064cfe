//! Whether the best solution is the only one.

use gridproof_models::board::Board;
use gridproof_models::error::{Error, Result};
use gridproof_models::outcome::{Ask, Finding, Solution};
use gridproof_models::play::Game;
use gridproof_models::referee;
use gridproof_models::rules::{Rules, Verb};

use crate::context::Context;
use crate::options::{Budget, Options};
use crate::solve::Report;
use crate::strategy;

/// A second solution that is as good as the first.
#[derive(Clone, Debug)]
pub struct Rival {
    /// The query that both answer.
    pub ask: Ask,
    /// The second solution, which the referee has passed.
    pub solution: Solution,
}

/// Looks for a second solution to each query of `report` that has a first.
pub fn rival(rules: &Rules, board: &Board, report: &Report, options: &Options) -> Result<Option<Rival>> {
    let (budget, replies) = (Budget::on(report.clock.clone(), options), &report.claim.replies);
    let game = &Game::new(rules, board, report.clock.clone());
    let context = Context { game, budget: &budget, replies };
    let second = |finding: &Finding| match (&game.verb, &finding.solution) {
        _ if let Some((_, known)) = report.notes.rivals.iter().find(|known| known.0 == finding.ask) => {
            Ok(known.clone())
        }
        (Verb::Blast(_), _) => {
            Err(Error::unsupported("blasts can always be reordered or repeated, so no plan is unique").into())
        }
        (Verb::Walk(walk), Some(Solution::Route(route))) => {
            strategy::walk_rival::rival(context, walk, finding.ask, route)
        }
        (_, Some(Solution::Routes(_))) => {
            Err(Error::unsupported("uniqueness is not decided for several walkers").into())
        }
        (Verb::Place(place), Some(Solution::Placement(first))) => {
            strategy::constraints::rival(context, place, finding, first)
        }
        _ => Ok(None),
    };
    for finding in replies.findings() {
        if let Some(solution) = second(finding).map_err(|stop| stop.into_error(game))? {
            referee::judge_rival(game, replies, finding, &solution)?;
            return Ok(Some(Rival { ask: finding.ask, solution }));
        }
    }
    Ok(None)
}
