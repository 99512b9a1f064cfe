//! A walk as a graph of its states, within the limits.

use gridproof_models::cell_set::CellSet;
use gridproof_models::error::{Error, Result};
use gridproof_models::expr::column::truths;
use gridproof_models::limits;
use gridproof_models::outcome::{Ask, States};
use gridproof_models::play::Game;
use gridproof_models::routes::StateGraph;
use gridproof_models::rules::Walk;
use gridproof_models::rules::query::Space;
use rustc_hash::FxHashSet;

use crate::context::Stop;
use crate::options::{Budget, Spent};

const WHAT: &str = "moves in the graph of the walk";
/// A listed state of up to this many variables counts as one, and so do this many nodes of a product.
const VARIABLES_A_STATE: usize = 4;
const NODES_A_STATE: usize = 16;

/// The graph as a product of cells and modes, or why there is none.
pub(crate) fn product<'a>(
    game: &'a Game,
    walk: &'a Walk,
    ask: Ask,
    budget: &Budget,
) -> Result<StateGraph<'a>, &'static str> {
    let cells = game.board.size().area();
    let room = budget.state_limit().saturating_mul(NODES_A_STATE);
    // Without variables the states are the cells, and the board's own limit holds.
    StateGraph::product(
        game,
        walk,
        ask,
        if game.variables(game.space(ask)).is_empty() { room.max(cells * NODES_A_STATE) } else { room },
    )
}

/// The graph of the states that routes reach, written out.
pub(crate) fn listed<'a>(
    game: &'a Game,
    walk: &'a Walk,
    (space, ask): (&Space, Ask),
    budget: &Budget,
) -> Result<StateGraph<'a>, Stop> {
    let (size, variables) = (game.board.size(), game.variables(space));
    if let Some(steps) = walk.moves.stencil() {
        let on = truths(game.env(), &walk.on, &CellSet::full(size))?;
        limits::within(steps.pairs(size, on.len()), budget.most_edges(), WHAT)?;
    }
    let room = |states: &States, moves| {
        let held = budget.hold(states.cells.len() * variables.len().div_ceil(VARIABLES_A_STATE));
        held.map_err(|Spent(reason)| Error::from(Spent(format!("{reason}{}", culprit(states, &variables)))))?;
        limits::within(moves, budget.most_edges(), WHAT)
    };
    Ok(StateGraph::listed(game, walk, (space, ask), States::default(), &room)?)
}

/// The variable that takes most values, in words for a message.
fn culprit(states: &States, variables: &[&str]) -> String {
    const SAMPLE: usize = 1 << 18;
    let variety =
        |place| FxHashSet::from_iter(states.values.iter().skip(place).step_by(variables.len()).take(SAMPLE)).len();
    let varieties = variables.iter().enumerate().take(64).map(|(place, name)| (variety(place), name));
    varieties.max().map_or(String::new(), |(count, name)| format!(" (`{name}` is state, with {count} values or more)"))
}
