//! Walks whose rules know nothing of a route but whether it has been to the cell that it lands on.

use super::game::Game;
use crate::cell_set::CellSet;
use crate::expr::bind::Binder;
use crate::expr::column::truths;
use crate::expr::{Before, Eval, Expr, Fault, Leaf, Op, Viewpoint};
use crate::grid::Cell;
use crate::id::VarId;
use crate::obstacle::Obstacle;
use crate::rules::Walk;

/// A start or a move.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    /// The cell that a move leaves.
    pub from: Option<Cell>,
    /// The cell that is landed on.
    pub to: Cell,
    /// What it gains if no route has been there, unless it is then illegal.
    pub fresh: Option<i64>,
    /// The same, if one has.
    pub again: Option<i64>,
}

/// `expr`, given whether the cell at hand has been visited.
fn assuming(expr: &Expr, is_visited: bool) -> Expr {
    match *expr.op {
        Op::Leaf(Leaf::Visited) => Expr::int(is_visited.into()),
        _ => expr.with_operands(|operand| assuming(operand, is_visited)),
    }
}

impl Game<'_> {
    /// Calls `visit` with each start, and then each move, that can be legal. Returns the cells that may be stood on.
    pub fn landings(
        &self,
        walk: &Walk,
        mut visit: impl FnMut(Landing) -> Result<(), Obstacle>,
    ) -> Result<CellSet, Obstacle> {
        let (eval, has_walls) = (Eval::new(self.env()), self.board.walls().next().is_some());
        let legal = Expr::int(has_walls.into())
            .and(Expr::leaf(Leaf::Walled, walk.cross.span))
            .choose(walk.cross.clone(), Expr::int(1));
        let [starting, moving] =
            [[&walk.start, &walk.vars[VarId::TOTAL].start], [&legal.and(walk.allow.clone()), &walk.gain]].map(
                |rules| {
                    [false, true]
                        .map(|is_visited| rules.map(|rule| Binder(self.env()).expr(&assuming(rule, is_visited))))
                },
            );
        if walk.moves.reads.vars != 0 || starting.iter().chain(&moving).flatten().any(|rule| rule.reads.vars != 0) {
            return Err(Obstacle::Form("a move depends on more of the route than whether its cell is visited"));
        }

        let mut land = |[fresh, again]: &[[Expr; 2]; 2], from: Option<Cell>, to| {
            let before = from.map(|from| Before { from, vars: &[], walled: has_walls && self.board.walled(from, to) });
            let view = &Viewpoint { before: before.as_ref(), ..Viewpoint::at(to) };
            let gain = |[legal, gain]: &[Expr; 2]| -> Result<_, Fault> {
                eval.holds(legal, view)?.then(|| eval.int(gain, view)).transpose()
            };
            match (gain(fresh)?, gain(again)?) {
                (None, None) => Ok(()),
                (fresh, again) => visit(Landing { from, to, fresh, again }),
            }
        };
        let on = truths(self.env(), &walk.on, &CellSet::full(self.board.size()))?;
        let may_start = truths(self.env(), &starting[0][0].clone().or(starting[1][0].clone()), &on)?;
        may_start.iter().try_for_each(|cell| land(&starting, None, cell))?;
        for from in on.iter() {
            let onward = eval.members(&walk.moves, &Viewpoint::at(from))?;
            onward.into_iter().filter(|&to| on.contains(to)).try_for_each(|to| land(&moving, Some(from), to))?;
        }
        Ok(on)
    }

    /// The cells of `on` where any route may stop, if it is the cell alone that decides that.
    pub fn ends(&self, walk: &Walk, on: &CellSet) -> Result<CellSet, Obstacle> {
        let end = assuming(&walk.end, true);
        if !end.reads.is_static() {
            return Err(Obstacle::Form("`end` depends on more than the cell"));
        }
        Ok(truths(self.env(), &end, on)?)
    }
}
