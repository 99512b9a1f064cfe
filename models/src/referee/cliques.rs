//! Cliques: cells of which no two can hold pieces together.
//!
//! Two cells are in conflict if one sees the other, or if pieces in both fail a requirement that, by its form, goes on
//! failing whatever is added. A whole clique is shown at once where it lies on one ray or in one group, or where any
//! two of its pieces push a sum far enough to fail such a requirement.

use super::ruling::Ruling;
use crate::cell_set::CellSet;
use crate::expr::{Aggregate, Eval, Expr, Fault, Groups, Members, Op, Set, Viewpoint};
use crate::grid::Cell;
use crate::outcome::Placement;
use crate::play::{Change, ConflictShape, Game, Trend, only_forbids};
use crate::rules::Place;

/// Decides whether cells can hold pieces together.
pub(super) struct Cliques<'a> {
    game: &'a Game<'a>,
    place: &'a Place,
    shapes: Vec<ConflictShape<'a>>,
    /// The requirements that go on failing whatever is added.
    prohibitions: Vec<&'a Expr>,
    /// An empty placement to try pieces in.
    trial: Placement,
    pick: i64,
}

impl<'a> Cliques<'a> {
    pub fn new(game: &'a Game, place: &'a Place, pick: i64) -> Self {
        let prohibitions = place.require.iter().filter(|requirement| only_forbids(requirement)).collect();
        let trial = Placement::of(CellSet::empty(game.board.size()));
        Self { game, place, shapes: ConflictShape::all(&place.conflict), prohibitions, trial, pick }
    }

    /// Whether the cells are all different, and no two can hold pieces together.
    pub fn are_in_conflict(&mut self, clique: &[Cell], reason: Option<Cell>) -> Ruling<bool> {
        if !clique.is_sorted_by(|a, b| a < b) {
            return Ok(false);
        }
        if let ([a, b], [ConflictShape::Steps(stencil)], None) = (clique, &self.shapes[..], reason) {
            let step = self.game.board.size().offset(*a, *b);
            return Ok(stencil.contains(step) || stencil.contains(-step));
        }
        let eval = Eval::new(self.game.env());
        let is_plain = match reason {
            _ if clique.len() < 2 => true,
            None => self.in_one_shape(&eval, clique)?,
            Some(reason) => clique.len() > 2 && self.crowd_a_sum(clique, reason),
        };
        for (index, &a) in clique.iter().enumerate().take_while(|_| !is_plain) {
            for &b in &clique[..index] {
                self.game.clock.tick(1)?;
                let sees = |from, to| eval.contains(&self.place.conflict, &Viewpoint::at(from), to);
                if !(sees(a, b)? || sees(b, a)? || reason.map_or(Ok(false), |at| self.forbidden(&[a, b], at))?) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether one ray or one group holds the whole clique.
    fn in_one_shape(&self, eval: &Eval, clique: &[Cell]) -> Ruling<bool> {
        let share = |groups: &Groups| {
            let group = groups.of[clique[0].index()];
            group.is_some() && clique.iter().all(|cell| groups.of[cell.index()] == group)
        };
        for shape in &self.shapes {
            let holds_all = match *shape {
                ConflictShape::Group(groups) => share(groups),
                ConflictShape::Ray(step, passes, groups) if groups.is_none_or(share) => {
                    let origin = if step > -step { clique[0] } else { clique[clique.len() - 1] };
                    let mut seen = Members::from_slice(&[origin]);
                    eval.ray(step, passes, &Viewpoint::at(origin), &mut seen)?;
                    self.game.clock.tick(seen.len())?;
                    seen.sort_unstable();
                    clique.iter().all(|cell| seen.binary_search(cell).is_ok())
                }
                ConflictShape::Ray(..) | ConflictShape::Steps(_) | ConflictShape::Other(_) => false,
            };
            if holds_all {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether pieces in `cells` fail a requirement at `reason`, whatever else is placed.
    pub fn forbidden(&mut self, cells: &[Cell], reason: Cell) -> Ruling<bool> {
        for requirement in self.prohibitions.clone() {
            if !self.with_pieces(cells, |eval| eval.holds(requirement, &Viewpoint::at(reason)))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn with_pieces<T>(&mut self, cells: &[Cell], read: impl FnOnce(&Eval) -> T) -> T {
        cells.iter().for_each(|&cell| self.trial.place(cell, self.pick));
        let value = read(&Eval::new(self.game.env()).placing(&self.trial));
        cells.iter().for_each(|&cell| self.trial.lift(cell));
        value
    }

    /// Whether a requirement fails at `reason` even with each of its sums moved only as far as any two pieces of the
    /// clique must move it.
    fn crowd_a_sum(&mut self, clique: &[Cell], reason: Cell) -> bool {
        let view = Viewpoint::at(reason);
        self.prohibitions.clone().into_iter().any(|requirement| {
            let mildest = self.at_its_mildest(requirement, clique, &view);
            self.with_pieces(&[], |eval| eval.holds(&mildest, &view)).is_ok_and(|holds| !holds)
        })
    }

    fn at_its_mildest(&mut self, expr: &Expr, clique: &[Cell], view: &Viewpoint) -> Expr {
        match &*expr.op {
            _ if !expr.reads.picks => expr.clone(),
            Op::Over(Aggregate::Sum, set, each) => self
                .with_any_two(expr, (set, each), clique, view)
                .ok()
                .flatten()
                .map_or_else(|| expr.clone(), Expr::int),
            _ => expr.with_operands(|operand| self.at_its_mildest(operand, clique, view)),
        }
    }

    /// A value that `sum` reaches or passes once any two cells of the clique hold pieces. Its terms all move one way,
    /// so each of those two has moved at least as far as its own piece alone moves it.
    fn with_any_two(
        &mut self,
        sum: &Expr,
        (set, each): (&Set, &Expr),
        clique: &[Cell],
        view: &Viewpoint,
    ) -> Result<Option<i64>, Fault> {
        if let Trend { may_rise: true, may_fall: true } = Change::Piece.trend(sum) {
            return Ok(None);
        }
        let mut changes = Vec::new();
        for &cell in clique {
            let term =
                |eval: &Eval| if eval.contains(set, view, cell)? { eval.int(each, &view.member(cell)) } else { Ok(0) };
            changes.push(i128::from(self.with_pieces(&[cell], term)?) - i128::from(self.with_pieces(&[], term)?));
        }
        changes.sort_unstable_by_key(|change| change.abs());
        let empty = self.with_pieces(&[], |eval| eval.int(sum, view))?;
        Ok((i128::from(empty) + changes[0] + changes[1]).try_into().ok())
    }
}
