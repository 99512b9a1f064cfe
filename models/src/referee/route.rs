//! A route is a solution if it may start where it does, each of its moves is legal, and it may end where it does. So
//! are the routes of several walkers, if each is that in its turn and they are as many as the rules ask. They are
//! played with every variable kept in full, as the rules are written, and with no graph.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::grid::Cell;
use crate::outcome::Ask;
use crate::play::{Stepper, Vars};
use crate::rules::Walk;
use crate::rules::query::Pool;

impl Referee<'_> {
    /// The scores of a solution that is these routes.
    pub(super) fn routes(self, walk: &Walk, ask: Ask, routes: &[Vec<Cell>]) -> Ruling<Vec<i64>> {
        let (query, stepper) = (self.query(ask)?, Stepper::literal(self.game, walk, ask)?);
        let (first, last) =
            (routes.first().and_then(|route| route.first()), routes.last().and_then(|route| route.last()));
        let is_asked = |pool, cell: Option<&Cell>| query.pool != pool || ask.at == cell.copied();
        ensure!(is_asked(Pool::Starting, first), "the route cannot start anywhere but at the cell that asks");
        ensure!(is_asked(Pool::Ending, last), "the route cannot end anywhere but at the cell that asks");
        let vars = routes.iter().try_fold(stepper.blank(), |vars, route| self.route(&stepper, &vars, route))?;
        ensure!(stepper.suffices(&vars), "there cannot be {} walkers", routes.len());
        let eval = self.eval();
        self.scores(query, |expr| Stepper::read(&eval, expr, last.copied().unwrap_or_default(), &vars, ask))
    }

    /// The variables at the end of one route, where others have left them as they were `before`.
    fn route(self, stepper: &Stepper, before: &[i64], route: &[Cell]) -> Ruling<Vars> {
        let name = |cell| self.game.board.name(cell);
        let (Some(&first), Some(&last)) = (route.first(), route.last()) else { return flaw("the route has no cell") };
        let Some(mut vars) = stepper.begin(before, first)? else {
            return flaw(format!("the route cannot start at {}", name(first)));
        };
        for &[from, to] in route.array_windows() {
            self.game.clock.tick(16 + vars.len() / 16)?;
            let Some(after) = stepper.step(from, &vars, to)? else {
                return flaw(format!("{} to {} is not a legal move", name(from), name(to)));
            };
            vars = after;
        }
        let stuck = || {
            let mut stuck = true;
            stepper.moves(last, &vars, |_, _| stuck = false).map(|()| stuck)
        };
        ensure!(stepper.may_end(last, &vars, stuck)?, "the route cannot end at {}", name(last));
        Ok(vars)
    }
}
