//! Walks whose rules know nothing of a route but whether it has been to the cell that it lands on.

use super::game::Game;
use crate::cell_set::CellSet;
use crate::expr::bind::Binder;
use crate::expr::column::{Column, truths};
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

/// Whether a landing is legal, and what it gains.
enum Rule {
    ByCell { legal: CellSet, gain: Column },
    ByMove { legal: Expr, gain: Expr },
}

impl Rule {
    #[inline(always)]
    fn gain(&self, eval: &Eval, from: Option<Cell>, to: Cell) -> Result<Option<i64>, Fault> {
        match self {
            Self::ByCell { legal, gain } => Ok(legal.contains(to).then(|| gain.get(eval.board(), to))),
            Self::ByMove { legal, gain } => {
                let before = from.map(|from| Before { from, vars: &[], walled: eval.board().walled(from, to) });
                let view = &Viewpoint { before: before.as_ref(), ..Viewpoint::at(to) };
                eval.holds(legal, view)?.then(|| eval.int(gain, view)).transpose()
            }
        }
    }
}

/// `expr`, given whether the cell at hand has been visited.
fn assuming(expr: &Expr, is_visited: bool) -> Expr {
    match *expr.op {
        Op::Leaf(Leaf::Visited) => Expr::int(is_visited.into()),
        _ => expr.with_operands(|operand| assuming(operand, is_visited)),
    }
}

impl Game<'_> {
    /// Calls `visit` with each start and each move that can be legal. Returns the cells that may be stood on.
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

        let on = truths(self.env(), &walk.on, &CellSet::full(self.board.size()))?;
        let rule = |[legal, gain]: [Expr; 2]| -> Result<_, Fault> {
            if legal.reads.moves || gain.reads.moves {
                return Ok(Rule::ByMove { legal, gain });
            }
            let legal = truths(self.env(), &legal, &on)?;
            Ok(Rule::ByCell { gain: Column::of(self.env(), &gain, &legal)?, legal })
        };
        let [starting, moving] = [starting, moving].map(|[fresh, again]| Ok::<_, Fault>([rule(fresh)?, rule(again)?]));
        let mut land =
            |[fresh, again]: &[Rule; 2], from, to| match (fresh.gain(&eval, from, to)?, again.gain(&eval, from, to)?) {
                (None, None) => Ok(()),
                (fresh, again) => visit(Landing { from, to, fresh, again }),
            };
        let (starting, moving) = (starting?, moving?);
        for cell in on.iter() {
            land(&starting, None, cell)?;
            let onward = eval.members(&walk.moves, &Viewpoint::at(cell))?;
            onward.iter().filter(|&&to| on.contains(to)).try_for_each(|&to| land(&moving, Some(cell), to))?;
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
