//! Fronts: a few states that stand for all.
//!
//! One state *dominates* another on the same cell if it is at least as good in each ordered variable, and equal in the
//! rest. If the rules [keep that order](crate::play::Dominance), whatever a route can do from a state it can do as well
//! from one that dominates it. So if each start, and each move from a listed state, leads to a state that a listed one
//! dominates, then by induction no route ends better than a listed state does. And a listed state is that of a route,
//! if it is a start or a move from an earlier one leads to it.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::grid::Cell;
use crate::labels::Label;
use crate::lists::Lists;
use crate::outcome::{Finding, Fronts, States};
use crate::play::Dominance;
use crate::routes::StateIndex;
use crate::rules::Walk;

impl Referee<'_> {
    pub(super) fn fronts(self, walk: &Walk, finding: &Finding, Fronts { states, order }: &Fronts) -> Ruling {
        let Some(dominance) = Dominance::checked(self.game, walk, finding.ask, order.clone()) else {
            return flaw("the form of the rules does not show that they keep this order");
        };
        ensure!(
            states.values.len() == states.cells.len() * order.len(),
            "each state should have {} values",
            order.len()
        );
        let (stepper, mut listed) =
            (dominance.stepper()?, Listed::of(states, &dominance, self.game.board.size().area()));
        let (eval, mut replies, mut is_closed) = (self.eval(), dominance.no_replies(), true);
        for start in dominance.starts(&stepper)?.iter() {
            self.game.clock.tick(4)?;
            is_closed &= listed.covers(None, start, &stepper.pack(&stepper.open(start)?));
        }
        for state in 0..states.cells.len() {
            let ((place, cell), vars, mut is_stuck) =
                (listed.states[state], stepper.unpack(listed.values(state)), true);
            self.game.clock.tick(4 + std::mem::take(&mut listed.compared))?;
            stepper.moves(cell, &vars, |to, after| {
                is_stuck = false;
                is_closed &= listed.covers(Some(place), to, &stepper.pack(after));
            })?;
            if stepper.may_end(cell, &vars, || Ok(is_stuck))?
                && let Some(score) = dominance.score(&eval, cell, &vars)?
            {
                replies.offer(dominance.group(cell), Label::Length(score), dominance.sense());
            }
        }
        if let Some(state) = listed.is_reached.iter().position(|is_reached| !is_reached) {
            return flaw(format!(
                "no start, and no move from an earlier state, leads to state {}",
                listed.states[state].0
            ));
        }
        ensure!(is_closed, "a start or a move leads to a state that no listed one dominates");
        let proved = dominance.reply(replies);
        ensure!(
            proved == finding.value,
            "the certificate gives {proved}, which differs from the reply, {}",
            finding.value
        );
        Ok(())
    }
}

/// The listed states, sorted by cell so that what a move looks up is near in memory.
struct Listed<'a> {
    dominance: &'a Dominance<'a>,
    /// Each with its place in the certificate.
    states: Vec<(u32, Cell)>,
    values: Vec<i64>,
    /// Those that can be compared share a front, which has the number of the first of them.
    index: StateIndex,
    fronts: Lists<u32>,
    is_reached: Vec<bool>,
    compared: usize,
}

impl<'a> Listed<'a> {
    fn of(listed: &States, dominance: &'a Dominance, cells: usize) -> Self {
        let (count, width, mut index) = (listed.cells.len(), dominance.order.len(), StateIndex::new(cells));
        let by_cell = Lists::grouped(
            cells,
            (0..count as u32).zip(&listed.cells).map(|(place, &cell)| (cell.index(), (place, cell))),
        );
        let states = by_cell.items().to_vec();
        let values: Vec<i64> =
            states.iter().flat_map(|state| &listed.values[state.0 as usize * width..][..width]).copied().collect();
        let mut front =
            |state: usize| index.number(states[state].1, &dominance.unordered(&values[state * width..]), state as u32);
        let members: Vec<_> = (0..count).map(|state| (front(state) as usize, state as u32)).collect();
        let fronts = Lists::grouped(count + 1, members.iter().copied());
        Self { dominance, states, values, index, fronts, is_reached: vec![false; count], compared: 0 }
    }

    fn values(&self, state: usize) -> &[i64] {
        &self.values[state * self.dominance.order.len()..][..self.dominance.order.len()]
    }

    /// Whether a listed state dominates one that is a start, or comes by a move `from` the state listed in that place.
    /// If a later one is the same, that shows it reached.
    fn covers(&mut self, from: Option<u32>, cell: Cell, own: &[i64]) -> bool {
        let (front, mut covers) =
            (self.index.number(cell, &self.dominance.unordered(own), self.states.len() as u32), false);
        for rival in self.fronts[front as usize].iter().map(|&rival| rival as usize) {
            self.is_reached[rival] |= from < Some(self.states[rival].0) && self.values(rival).iter().eq(own);
            covers |= self.dominance.holds(self.values(rival), own);
            self.compared += 1;
        }
        covers
    }
}
