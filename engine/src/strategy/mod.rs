//! For each verb, an ordered table of strategies. The first that does not pass answers the query.

mod blast;
mod constraints;
mod frontier;
mod fronts;
mod packing;
mod place;
pub(crate) mod place_rival;
pub(crate) mod place_task;
mod programs;
pub(crate) mod routes;
mod self_avoiding;
mod table;
mod walk;
pub(crate) mod walk_rival;
mod walkers;

use gridproof_models::play::Game;
use gridproof_models::rules::Verb;

use crate::brute::Brute;
use crate::options::{Backend, Budget};
use crate::solver::Solver;

pub(crate) fn solver<'a>(game: &'a Game, budget: &'a Budget) -> Box<dyn Solver + 'a> {
    match &game.verb {
        _ if budget.backend() == Backend::Brute => Box::new(Brute::default()),
        Verb::Walk(walk) => Box::new(walk::WalkSolver::new(game, walk, budget.backend())),
        Verb::Place(place) => {
            Box::new(place::PlaceSolver { place, frontier: Default::default(), trace: Default::default() })
        }
        Verb::Blast(blast) => Box::new(blast::BlastSolver(blast, Default::default())),
    }
}
