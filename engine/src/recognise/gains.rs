//! A query that is the best sum over placed cells, where there is one kind of piece.

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::column::{Column, truths};
use gridproof_models::expr::{Cause, Fault};
use gridproof_models::outcome::{Ask, Certificate, Cover, Finding, Placement, Solution, Value};
use gridproof_models::rules::Place;

use super::attempt::{Attempt, pass};
use crate::context::Context;

pub(crate) struct Gains {
    pub column: Column,
    /// The cells where a piece can stand and improves the sum.
    pub gaining: CellSet,
    pick: i64,
}

impl Gains {
    pub fn of(context: Context, place: &Place, ask: Ask) -> Attempt<Self> {
        let (board, picks) = (context.game.board, context.game.range(place.pieces())?);
        let plain = context.game.queries[ask.query]
            .plain_gain()
            .filter(|_| picks.start() == picks.end() && place.decided.len() == 1);
        let (sense, gain) = plain.ok_or_else(|| pass("the query is not the best gain of one kind of piece"))?;
        let on = truths(context.game.env(), &place.pieces().on, &CellSet::full(board.size()))?;
        let column = Column::of(context.game.env(), gain, &on)?;
        Ok(Self { gaining: column.cells(board, &on, |gain| sense.prefers(gain, 0)), column, pick: *picks.start() })
    }

    /// The finding that has a piece on each of `chosen`.
    pub fn finding(&self, context: Context, ask: Ask, chosen: CellSet, cover: Option<Cover>) -> Attempt<Finding> {
        let overflow = || Fault::new(Cause::Overflow, context.game.queries[ask.query].syntax.span, None);
        let value = Value::Int(self.column.sum(context.game.board, &chosen).try_into().map_err(|_| overflow())?);
        let mut placement = Placement::of(chosen.clone());
        chosen.iter().take_while(|_| self.pick != 1).for_each(|cell| placement.place(cell, self.pick));
        let solution = Some(Solution::Placement(placement));
        Ok(Finding { ask, value, solution, certificate: cover.map(Certificate::Cover) })
    }
}

/// The one value of all positive `gains`, if they have one.
pub(crate) fn common(gains: &[i64]) -> Option<i64> {
    let mut gains = gains.iter().copied().filter(|&gain| gain > 0);
    Some(gains.next().unwrap_or(1)).filter(|&first| gains.all(|gain| gain == first))
}
