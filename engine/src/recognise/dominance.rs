//! Variables of a walk of which more, or less, is never worse.

use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::outcome::Ask;
use gridproof_models::play::{Dominance, Game};
use gridproof_models::rules::Walk;

use super::attempt::{Attempt, pass};

/// Each variable can go three ways, and all combinations are tried.
const MOST_VARIABLES: usize = 7;

/// The order that compares states in most variables, if it spares tracking one in full.
pub(crate) fn of<'a>(game: &'a Game, walk: &'a Walk, ask: Ask) -> Attempt<Dominance<'a>> {
    let (tracked, whole) = (&game.space(ask).tracked, game.queries[ask.query].whole(game.space(ask)).tracked);
    if tracked.is_empty() || whole.len() > MOST_VARIABLES {
        return Err(pass(format!("the states have no variable, or over {MOST_VARIABLES}")));
    }
    let ways = [None, Some(Sense::Min), Some(Sense::Max)];
    let order =
        |code: usize| (0..whole.len() as u32).map(|place| ways[code / 3usize.pow(place) % 3]).collect::<Vec<_>>();
    let spares = |order: &Vec<Option<Sense>>| {
        whole.iter().zip(order).any(|(var, sense)| sense.is_some() && tracked.contains(var))
    };
    let mut orders: Vec<_> = (0..3usize.pow(whole.len() as u32)).map(order).filter(spares).collect();
    orders.sort_by_key(|order| order.iter().filter(|sense| sense.is_none()).count());
    let found = orders.into_iter().find_map(|order| Dominance::checked(game, walk, ask, order));
    found.ok_or_else(|| pass("the query is not one optimum, or the rules keep no variable in order"))
}
