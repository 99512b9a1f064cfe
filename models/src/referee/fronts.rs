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
use crate::outcome::{Finding, Fronts};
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
        let (stepper, values) =
            (dominance.stepper()?, |state: usize| &states.values[state * order.len()..][..order.len()]);
        // The states that can be compared share a front, which has the number of the first of them.
        let (mut index, count) = (StateIndex::new(self.game.board.size().area()), states.cells.len());
        let mut front =
            |cell, values: &[i64], new: usize| index.number(cell, &dominance.unordered(values), new as u32) as usize;
        let members: Vec<_> =
            (0..count).map(|state| (front(states.cells[state], values(state), state), state)).collect();
        let fronts = Lists::grouped(count + 1, members.into_iter());
        // Whether a listed state dominates one that a route reaches. If it is the same, that route shows it reached.
        let mut covers = |is_reached: &mut [bool], cell: Cell, vars: &[i64]| {
            let own = stepper.pack(vars);
            let rivals = &fronts[front(cell, &own, count)];
            rivals.iter().for_each(|&rival| is_reached[rival] |= values(rival).iter().eq(&own));
            self.game.clock.tick(4 + rivals.len()).is_ok()
                && rivals.iter().any(|&rival| dominance.holds(values(rival), &own))
        };
        let (mut is_reached, mut is_closed) = (vec![false; states.cells.len()], true);
        for start in dominance.starts(&stepper)?.iter() {
            is_closed &= covers(&mut is_reached, start, &stepper.open(start)?);
        }
        let (eval, mut replies) = (self.eval(), dominance.no_replies());
        for (state, &cell) in states.cells.iter().enumerate() {
            self.game.clock.tick(4)?;
            ensure!(is_reached[state], "no start, and no move from an earlier state, leads to state {state}");
            let (vars, mut is_stuck) = (stepper.unpack(values(state)), true);
            stepper.moves(cell, &vars, |to, after| {
                (is_stuck, is_closed) = (false, is_closed & covers(&mut is_reached, to, after))
            })?;
            if stepper.may_end(cell, &vars, || Ok(is_stuck))?
                && let Some(score) = dominance.score(&eval, cell, &vars)?
            {
                replies.offer(dominance.group(cell), Label::Length(score), dominance.sense());
            }
        }
        self.game.clock.check()?;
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
