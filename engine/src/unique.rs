//! Whether the best solution is the only one.

use std::sync::Arc;

use gridproof_models::board::Board;
use gridproof_models::clock::Instant;
use gridproof_models::error::Result;
use gridproof_models::outcome::{Ask, Solution};
use gridproof_models::play::Game;
use gridproof_models::referee::{self, Rest};
use gridproof_models::refutation::Refutation;
use gridproof_models::rules::{Rules, Verb};

use crate::context::{Context, Stop};
use crate::options::{Backend, Budget, Options};
use crate::prove::{self, Proof, Sought};
use crate::solve::Report;
use crate::strategy::{place_rival, walk_rival};

/// A second solution that is as good as the first.
#[derive(Clone, Debug)]
pub struct Rival {
    /// The query that both answer.
    pub ask: Ask,
    /// The second solution, which the referee has passed.
    pub solution: Solution,
}

/// Whether each query that has a solution has just one.
#[derive(Clone, Debug)]
pub enum Uniqueness {
    /// One has another.
    Rival(Rival),
    /// None has, with the proof of that for each.
    Only(Proof<Vec<(Ask, Refutation)>>),
}

impl Uniqueness {
    /// The second solution, if there is one.
    pub fn rival(&self) -> Option<&Rival> {
        if let Self::Rival(rival) = self { Some(rival) } else { None }
    }
}

/// Looks for a second solution to each query of `report` that has a first.
pub fn uniqueness(rules: &Rules, board: &Board, report: &Report, options: &Options) -> Result<Uniqueness> {
    let (budget, replies) = (Budget::on(report.clock.clone(), options).with(Backend::Auto), &report.claim.replies);
    let (start, mut game, mut searches) = (Instant::now(), Game::new(rules, board, report.clock.clone()), Vec::new());
    for finding in replies.findings() {
        let (context, ask) = (Context { game: &game, budget: &budget, replies }, finding.ask);
        let placed = |sought: Arc<Sought>| (sought.second.clone(), Some(sought));
        let searched = match (&game.verb, &finding.solution) {
            _ if let Some((_, known)) = report.sought.iter().find(|known| known.0 == ask) => Ok(placed(known.clone())),
            (Verb::Blast(_), _) => {
                Err(Stop::unsupported("blasts can always be reordered or repeated, so no plan is unique"))
            }
            (Verb::Walk(walk), Some(Solution::Route(route))) => {
                walk_rival::rival(context, walk, ask, route).map(|it| (it, None))
            }
            (_, Some(Solution::Routes(_))) => Err(Stop::unsupported("uniqueness is not decided for several walkers")),
            (Verb::Place(place), Some(Solution::Placement(first))) => {
                place_rival::rival(context, place, finding, first).map(Arc::new).map(placed)
            }
            _ => continue,
        };
        match searched.map_err(|stop| stop.into_error(&game))? {
            (Some(solution), _) => {
                referee::judge_rival(&game, replies, finding, &solution)?;
                return Ok(Uniqueness::Rival(Rival { ask, solution }));
            }
            (None, sought) => searches.push((finding, sought)),
        }
    }
    let budget = &prove::allowance(&budget, report.times.solve + start.elapsed());
    game.clock = budget.clock.clone();
    let mut proofs = Vec::new();
    for (finding, sought) in searches {
        match prove::rest(Context { game: &game, budget, replies }, finding, &[], Rest::Absent, sought.as_deref())? {
            Ok(proof) => proofs.push((finding.ask, proof)),
            Err(why) => return Ok(Uniqueness::Only(Err(why))),
        }
    }
    Ok(Uniqueness::Only(Ok(proofs)))
}
