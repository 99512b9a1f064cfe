//! A placement has at most one piece in each [clique](super::cliques) of a cover. So its gain is at most the sum of the
//! cliques' multipliers, plus whatever part of each cell's gain the multipliers of its cliques leave uncovered.

use super::cliques::Cliques;
use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::cell_set::CellSet;
use crate::expr::column::{Column, truths};
use crate::grid::Cell;
use crate::outcome::{Cover, Value};
use crate::rules::Place;
use crate::rules::query::Query;

impl Referee<'_> {
    pub(super) fn cover(self, place: &Place, query: &Query, cover: &Cover, value: &Value) -> Ruling {
        let board = self.game.board;
        let Some((sense, gain)) = query.plain_gain() else { return flaw("a cover cannot prove this query") };
        let picks = self.game.range(place.pieces())?;
        ensure!(
            picks.start() == picks.end() && place.decided.len() == 1,
            "a cover proves nothing where there are several picks"
        );
        let mut pairs = Cliques::new(self.game, place, *picks.start());
        let mut open = truths(self.game.env(), &place.pieces().on, &CellSet::full(board.size()))?;
        let gain = Column::of(self.game.env(), gain, &open)?;
        for &(cell, reason) in &cover.barred {
            ensure!(pairs.forbidden(&[cell], reason)?, "nothing at {} bars {}", board.name(reason), board.name(cell));
            open.remove(cell);
        }
        let mut bound = 0i128;
        for (index, clique) in cover.cliques.iter().enumerate() {
            let names = || clique.iter().take(8).map(|&cell| board.name(cell)).collect::<Vec<_>>().join(" ");
            ensure!(cover.multiplier(index) >= 0, "the clique {} has a negative multiplier", names());
            ensure!(
                pairs.are_in_conflict(clique, cover.reasons.get(index).copied().flatten())?,
                "{} is not a clique",
                names()
            );
            bound += i128::from(cover.multiplier(index));
        }
        let sign = i128::from(sense.sign());
        if cover.multipliers.is_empty() && gain.magnitude() <= 1 {
            let gaining = gain.cells(board, &open, |gain| gain == sense.sign());
            bound += gaining.minus(&CellSet::of(board.size(), cover.cliques.items().iter().copied())).len() as i128;
        } else {
            let mut covered = vec![0i64; board.size().area()];
            for (index, clique) in cover.cliques.iter().enumerate() {
                clique.iter().for_each(|cell| {
                    covered[cell.index()] = covered[cell.index()].saturating_add(cover.multiplier(index))
                });
            }
            let uncovered =
                |cell: Cell| (sign * i128::from(gain.get(board, cell)) - i128::from(covered[cell.index()])).max(0);
            bound += open.iter().map(uncovered).sum::<i128>();
        }
        let bound = sign * bound;
        ensure!(
            matches!(value, Value::Int(value) if i128::from(*value) == bound),
            "the cover gives a bound of {bound}, not {value}"
        );
        Ok(())
    }
}
