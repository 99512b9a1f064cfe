//! For each verb, the choice of model and algorithm for one query.

pub(crate) mod blast;
pub(crate) mod conflicts;
pub(crate) mod place;
pub(crate) mod survey;
pub(crate) mod walk;

use gridproof_models::outcome::{Ask, Finding};
use gridproof_models::play::Game;
use gridproof_models::rules::Verb;

use crate::brute::Brute;
use crate::context::{Context, Notes, Stop};
use crate::options::Backend;

/// Answers the queries of one game, and may keep what it has built from one to the next.
pub(crate) trait Solver {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop>;

    /// Whether it takes a query that is planned for every cell in that form.
    fn answers_every_cell(&self) -> bool {
        false
    }

    /// The text of the answer, given the one that the findings lead to.
    fn answer(&mut self, _: Context, text: String) -> Result<String, Stop> {
        Ok(text)
    }
}

pub(crate) fn solver<'a>(game: &'a Game, backend: Backend) -> Box<dyn Solver + 'a> {
    match &game.verb {
        _ if backend == Backend::Brute => Box::new(Brute::default()),
        Verb::Walk(walk) => Box::new(walk::Walker::new(walk)),
        Verb::Place(place) => Box::new(place::Placer(place)),
        Verb::Blast(blast) => Box::new(blast::Blaster(blast)),
    }
}
