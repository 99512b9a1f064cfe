//! A route is a solution if it may start where it does, each of its moves is legal, and it may end where it does. So
//! are the routes of several walkers, if each is that in its turn and they are as many as the rules ask. They are
//! played with every variable kept in full, as the rules are written, and with no graph.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::grid::Cell;
use crate::outcome::Ask;
use crate::play::{Stepper, Vars, standing};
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
            let keys: &[&str] = if stepper.on.contains(first) { &["start"] } else { &["on"] };
            return flaw(format!("the route cannot start at {}: {}", name(first), self.failing(keys)));
        };
        for &[from, to] in route.array_windows() {
            self.game.clock.tick(16 + vars.len() / 16)?;
            let Some(after) = stepper.step(from, &vars, to)? else {
                let why = self.obstacle(stepper, from, &vars, to)?;
                return flaw(format!("{} to {} is not a legal move: {why}", name(from), name(to)));
            };
            vars = after;
        }
        ensure!(stepper.ends(last, &vars)?, "the route cannot end at {}: {}", name(last), self.failing(&["end"]));
        Ok(vars)
    }

    /// Which rule forbids an illegal move.
    fn obstacle(self, stepper: &Stepper, from: Cell, vars: &[i64], to: Cell) -> Ruling<String> {
        let (walk, is_walled) = (&stepper.walk, self.game.board.walled(from, to));
        Ok(if !self.eval().contains(&walk.moves, &standing(from, vars), to)? {
            "it is not among `moves`".into()
        } else if !stepper.on.contains(to) {
            self.failing(&["on"])
        } else if is_walled && walk.cross.constant() == Some(0) {
            "a wall is in the way".into()
        } else {
            // The part of `on` that reads `visited` is asked along with `allow`.
            let keys = [("on", stepper.visits), ("cross", is_walled), ("allow", true)];
            self.failing(&Vec::from_iter(keys.into_iter().filter(|key| key.1).map(|key| key.0)))
        })
    }

    /// The complaint that one of these keys of `[walk]` fails.
    fn failing(self, keys: &[&str]) -> String {
        let rules = self.game.rules;
        let written =
            |key: &&str| Some(format!("`{key} = {}`", rules.text(rules.written.keys.get(*key)?.first()?.span)));
        Vec::from_iter(keys.iter().filter_map(written)).join(" or ") + " fails"
    }
}
