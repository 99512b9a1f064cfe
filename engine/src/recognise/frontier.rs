//! Local rules on a board that is narrow either way round: few of them are open at once as a frontier moves along it.

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::column::truths;
use gridproof_models::frontier::Machine;
use gridproof_models::grid::Order;
use gridproof_models::outcome::Ask;
use gridproof_models::rules::Verb;

use super::attempt::{Attempt, pass};
use crate::context::Context;

/// A frontier across more cells than this can be short only where few are open.
const WIDEST: usize = 64;
const FEW_CELLS: usize = 4096;

/// The order whose frontier is shorter, and then the other.
pub(crate) fn orders(context: Context) -> [Order; 2] {
    let size = context.game.board.size();
    if size.cols <= size.rows { [Order::Rows, Order::Columns] } else { [Order::Columns, Order::Rows] }
}

/// The machine that goes through the cells in `order`. It takes less trouble if there is `another_way`.
pub(crate) fn of(context: Context, ask: Ask, order: Order, another_way: bool) -> Attempt<Machine> {
    let (game, size) = (context.game, context.game.board.size());
    let on = match &game.verb {
        Verb::Walk(walk) => Some(&walk.on),
        Verb::Place(place) => Some(&place.pieces().on).filter(|_| place.decided.len() == 1),
        Verb::Blast(_) => None,
    };
    let open =
        on.and_then(|on| truths(game.env(), on, &CellSet::full(size)).ok()).map_or(size.area(), |open| open.len());
    if another_way && size.rows.min(size.cols) > WIDEST && open > FEW_CELLS {
        return Err(pass("the board is not narrow"));
    }
    let effort = (if another_way { 4_000_000 } else { 40_000_000 }) + 1000 * open;
    Ok(Machine::of(game, ask, context.replies, order, effort.min(Machine::MOST_EFFORT))?)
}
