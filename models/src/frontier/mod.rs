//! A query as a machine that reads a solution one decision at a time, across the board.
//!
//! Each rule is unrolled at each cell into a *term* over the decisions. What is left of a term once some are made is
//! its *residue*, and its residues are the states of a small automaton. A state of the [`Machine`] has a few bits for
//! each automaton that has begun and not ended, and *plugs* for what must be joined. So two partial
//! solutions in the same state have the same completions, which gain the same.
//!
//! This is what the rules mean, in another form: the engine lists the states, and the referee checks the list.

mod assemble;
mod automaton;
mod layout;
mod machine;
mod of_placement;
mod of_routes;
mod plugs;
mod problem;
mod terms;
#[warn(clippy::wildcard_enum_match_arm)]
mod unroll;

pub use machine::{Choice, Machine, State, Step, dead};
pub use problem::Decision;

use crate::expr::Eval;
use crate::grid::Order;
use crate::obstacle::Obstacle;
use crate::outcome::{Ask, Replies};
use crate::play::Game;
use crate::rules::Verb;

impl Machine {
    /// The most work that goes into a machine, in terms built.
    pub const MOST_EFFORT: usize = 200_000_000;

    /// The machine for `ask` that goes through the cells in `order`, if `effort` is enough to build it.
    pub fn of(game: &Game, ask: Ask, replies: &Replies, order: Order, effort: usize) -> Result<Self, Obstacle> {
        let problem = problem::Problem::new(Eval::new(game.env()).replying(replies), order, effort);
        match &game.verb {
            Verb::Place(place) => problem.of_placement(game, place, ask),
            Verb::Walk(walk) => problem.of_routes(game, walk, ask),
            Verb::Blast(_) => Err(Obstacle::Form("blasts have no frontier")),
        }
        .and_then(Self::assemble)
    }
}
