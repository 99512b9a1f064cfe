//! Blasts: the plan is replayed, and the bound worked out anew.
//!
//! Whatever the first blast wastes is lost for good, so no plan scores more than all the gain less the least that a
//! first blast wastes. The same holds when only gain that some reachable blast has on its rim is counted.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::cell_set::CellSet;
use crate::grid::Cell;
use crate::outcome::{Run, Value};
use crate::play::{Field, Replay};
use crate::rules::Blast;

impl Referee<'_> {
    /// The score of a plan.
    pub(super) fn blasts(self, blast: &Blast, field: &Field, runs: &[Run]) -> Ruling<i64> {
        let mut replay = Replay::new(self.game, blast, field);
        for &run in runs {
            if let Some(cell) = replay.run(run)? {
                return flaw(format!(
                    "no blast can be set off in {} at that point of the plan",
                    self.game.board.name(cell)
                ));
            }
        }
        Ok(replay.score())
    }

    pub(super) fn first_loss(
        self,
        blast: &Blast,
        field: &Field,
        rim_only: bool,
        claimed: i64,
        value: &Value,
    ) -> Ruling {
        let bound = match rim_only {
            true => self.rim_bound(blast, field)?,
            false => self.game.opening(blast, field)?.map_or(0, |(loss, _)| field.total - loss),
        };
        ensure!(bound == claimed, "the bound is {bound}, not {claimed}");
        ensure!(*value == Value::Int(bound), "the plan scores {value}, which does not meet the bound of {bound}");
        Ok(())
    }

    /// The cells that some reachable blast has on its rim. No other can ever score.
    pub(super) fn on_a_rim(self, blast: &Blast, field: &Field) -> Ruling<CellSet> {
        let (mut reachable, mut on_a_rim) = (field.from.clone(), CellSet::empty(self.game.board.size()));
        let mut pending: Vec<Cell> = reachable.iter().collect();
        while let Some(site) = pending.pop() {
            let (rim, wasted) = self.game.footprint(blast, field, site)?;
            rim.iter().for_each(|&cell| _ = on_a_rim.insert(cell));
            pending.extend(rim.into_iter().chain(wasted).filter(|&cell| reachable.insert(cell)));
        }
        Ok(on_a_rim)
    }

    fn rim_bound(self, blast: &Blast, field: &Field) -> Ruling<i64> {
        let (board, on_a_rim) = (self.game.board, self.on_a_rim(blast, field)?);
        let (collectable, mut bound) = (field.gain.sum(board, &on_a_rim) as i64, 0);
        for start in field.from.iter() {
            let wasted =
                self.game.footprint(blast, field, start)?.1.into_iter().filter(|&cell| on_a_rim.contains(cell));
            bound = bound.max(collectable - wasted.map(|cell| field.gain.get(board, cell)).sum::<i64>());
        }
        Ok(bound)
    }
}
