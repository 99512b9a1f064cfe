//! For each verb, an ordered table of strategies. The first that does not pass answers the query.

mod blast;
pub(crate) mod constraints;
mod packing;
mod place;
pub(crate) mod place_task;
pub(crate) mod survey;
mod table;
pub(crate) mod walk;

use gridproof_models::play::Game;
use gridproof_models::rules::Verb;

use crate::brute::Brute;
use crate::options::Backend;
use crate::solver::Solver;

pub(crate) fn solver<'a>(game: &'a Game, backend: Backend) -> Box<dyn Solver + 'a> {
    match &game.verb {
        _ if backend == Backend::Brute => Box::new(Brute::default()),
        Verb::Walk(walk) => Box::new(walk::WalkSolver::new(walk)),
        Verb::Place(place) => Box::new(place::PlaceSolver(place)),
        Verb::Blast(blast) => Box::new(blast::BlastSolver(blast)),
    }
}
