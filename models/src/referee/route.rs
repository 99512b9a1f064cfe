//! A route is a solution if it may start where it does, each of its moves is legal, and it may end where it does. It
//! is played with every variable kept in full, as the rules are written, and with no graph.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::grid::Cell;
use crate::outcome::Ask;
use crate::play::Stepper;
use crate::rules::Walk;
use crate::rules::query::{Pool, Query};

impl Referee<'_> {
    /// The scores of a route.
    pub(super) fn route(self, walk: &Walk, query: &Query, ask: Ask, route: &[Cell]) -> Ruling<Vec<i64>> {
        let stepper = Stepper::literal(self.game, walk, &self.game.rules.spaces[query.plan.space])?;
        let name = |cell| self.game.board.name(cell);
        let is_asked = |pool, cell| query.pool != pool || ask.at == Some(cell);
        let (Some(&first), Some(&last)) = (route.first(), route.last()) else { return flaw("the route has no cell") };
        ensure!(
            stepper.may_start(first)? && is_asked(Pool::Starting, first),
            "the route cannot start at {}",
            name(first)
        );
        let mut vars = stepper.open(first)?;
        for &[from, to] in route.array_windows() {
            self.game.clock.tick(16)?;
            let Some(after) = stepper.step(from, &vars, to)? else {
                return flaw(format!("{} to {} is not a legal move", name(from), name(to)));
            };
            vars = after;
        }
        let stuck = || {
            let mut stuck = true;
            stepper.moves(last, &vars, |_, _| stuck = false).map(|()| stuck)
        };
        ensure!(
            stepper.may_end(last, &vars, stuck)? && is_asked(Pool::Ending, last),
            "the route cannot end at {}",
            name(last)
        );
        let eval = self.eval();
        self.scores(query, |expr| Stepper::read(&eval, expr, last, &vars, ask))
    }
}
