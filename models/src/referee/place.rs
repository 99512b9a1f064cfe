//! A placement is a solution if each layer marks only sites that it may, with numbers that it may, no two equal pieces
//! are in conflict, no border runs inside a region, each region has the form that the rules want, and every requirement
//! holds at every cell.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::expr::column::{Column, truths};
use crate::expr::{Cause, Fault, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::layer::Marks;
use crate::outcome::{Ask, Placement};
use crate::rules::query::Query;
use crate::rules::{Decided, Place, Role};

impl Referee<'_> {
    pub(super) fn placement(self, place: &Place, query: &Query, ask: Ask, placement: &Placement) -> Ruling<Vec<i64>> {
        let (board, placed) = (self.game.board, placement.placed());
        ensure!(
            placement.layers.len() == place.decided.len(),
            "the placement should have {} layers",
            place.decided.len()
        );
        place.decided.iter().zip(&placement.layers).try_for_each(|(layer, marks)| self.marks(layer, marks))?;
        if let Some((a, b)) = self.conflict(place, placement)? {
            return flaw(format!("{} and {} are in conflict", board.name(a), board.name(b)));
        }
        let eval = self.eval();
        let eval = eval.placing(placement);
        for requirement in &place.require {
            for cell in board.size().cells() {
                self.game.clock.tick(1)?;
                let text = self.game.rules.text(requirement.span);
                ensure!(eval.holds(requirement, &Viewpoint::at(cell))?, "`{text}` fails at {}", board.name(cell));
            }
        }
        if let Some((_, gain)) = query.plain_gain() {
            let total = Column::of(self.game.env(), gain, placed)?.sum(board, placed);
            return Ok(vec![total.try_into().map_err(|_| Fault::new(Cause::Overflow, gain.span, None))?]);
        }
        Viewpoint::asking(ask, |asker| self.scores(query, |expr| eval.int(expr, &asker.member(asker.cell))))
    }

    fn marks(self, layer: &Decided, marks: &Marks) -> Ruling {
        let (board, range) = (self.game.board, self.game.range(layer)?);
        for marked in marks.planes() {
            if let Some(cell) = marked.clone().minus(&truths(self.game.env(), &layer.on, marked)?).iter().next() {
                return flaw(format!("{} cannot hold a piece", board.name(cell)));
            }
        }
        if let Role::Joins { rectangles } = layer.role {
            self.regions(marks, rectangles)?;
        }
        match marks
            .sites()
            .take(if marks.is_plain() { 1 } else { usize::MAX })
            .find(|&site| !range.contains(&marks.at(site)))
        {
            Some(site) => {
                let what =
                    if layer.role == Role::Pieces { "is not one of the picks" } else { "is too many for a link" };
                flaw(format!("{} holds {}, which {what}", board.name(site.cell), marks.at(site)))
            }
            None => Ok(()),
        }
    }

    fn regions(self, joins: &Marks, rectangles: bool) -> Ruling {
        let (board, size, firsts) = (self.game.board, self.game.board.size(), joins.regions());
        ensure!(*joins == Marks::joining(size, &firsts), "a border runs inside a region");
        // A joined shape with no inward corner is a rectangle.
        for cell in size.cells().filter(|_| rectangles) {
            let beyond = |side| size.step(cell, side).map(|other| firsts[other.index()]);
            for (rows, cols) in [(-1, -1), (-1, 1), (1, -1), (1, 1)] {
                let [a, b, across] = [(rows, 0), (0, cols), (rows, cols)]
                    .map(|(rows, cols)| beyond(Offset::new(rows, cols)) == Some(firsts[cell.index()]));
                ensure!(!a || !b || across, "the region of {} is no rectangle", board.name(cell));
            }
        }
        Ok(())
    }

    /// Two cells that hold the same piece, of which one sees the other.
    fn conflict(self, place: &Place, placement: &Placement) -> Ruling<Option<(Cell, Cell)>> {
        let (eval, placed) = (self.eval(), placement.placed());
        if let Some(stencil) = place.conflict.stencil().filter(|stencil| placement.is_plain() && stencil.len() <= 64) {
            let mut steps = stencil.offsets().filter(|step| *step != -*step);
            let seen = |step| placed.moved(step).and(placed).iter().next();
            return Ok(
                steps.find_map(|step| seen(step).and_then(|cell| Some((placed.size().step(cell, -step)?, cell))))
            );
        }
        for cell in placed.iter() {
            let seen = eval.members(&place.conflict, &Viewpoint::at(cell))?;
            if let Some(&other) =
                seen.iter().find(|&&other| other != cell && placement.pick(other) == placement.pick(cell))
            {
                return Ok(Some((cell, other)));
            }
        }
        Ok(None)
    }
}
