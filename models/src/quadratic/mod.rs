//! A query on a placement as a quadratic program: a polynomial to maximise, under linear inequalities.
//!
//! There is a variable for each number at each site, which is 1 if the site holds it and else 0. This is what the rules
//! mean, in another form: the engine looks in it for cuts and flows, and the referee prices it.

mod demands;
mod polynomial;
mod program;
#[warn(clippy::wildcard_enum_match_arm)]
mod reader;
mod variables;

pub use program::Program;

use self::polynomial::Polynomial;
use self::reader::Reader;
use crate::expr::{Eval, Viewpoint};
use crate::obstacle::Obstacle;
use crate::outcome::{Ask, Replies};
use crate::play::Game;
use crate::rules::Place;

impl Program {
    /// The program whose solutions are the placements that `ask` is about, and whose gain is their score, or its
    /// negative where less is better.
    pub fn of(game: &Game, place: &Place, ask: Ask, replies: &Replies) -> Result<Self, Obstacle> {
        let goal =
            game.goal(ask).ok_or(Obstacle::Form("the query is not one optimum, or whether there is a solution"))?;
        let mut reader = Reader::new(Eval::new(game.env()).replying(replies), Self::new(game, place)?, &game.poses);
        for requirement in &place.require {
            let mut cells = game.board.size().cells();
            cells.try_for_each(|cell| reader.demand(requirement, &Viewpoint::at(cell), &Polynomial::constant(1)))?;
        }
        reader.keep_apart(game, place)?;
        Viewpoint::asking(ask, |asker| {
            let view = &asker.member(asker.cell);
            goal.filters.iter().try_for_each(|test| reader.demand(test.expr(), view, &Polynomial::constant(1)))?;
            goal.best.map_or(Ok(()), |(sense, score)| reader.gain(score, view, sense.sign()))
        })?;
        reader.program.finished()
    }
}
