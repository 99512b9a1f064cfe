//! Placements: every rule is checked at every cell, and the cover clique by clique.

use super::{Referee, Ruling, ensure, flaw};
use crate::cell_set::CellSet;
use crate::expr::column::{Column, truths};
use crate::expr::{Cause, Eval, Fault, Members, Spot};
use crate::grid::Cell;
use crate::outcome::{Cover, Placement, Value};
use crate::play::{Sight, only_forbids};
use crate::rules::Place;
use crate::rules::query::Query;

impl Referee<'_> {
    pub(super) fn placement(
        self,
        place: &Place,
        query: &Query,
        at: Option<Cell>,
        placement: &Placement,
    ) -> Ruling<Vec<i64>> {
        let (board, placed) = (self.game.board, placement.placed());
        if let Some(cell) = placed.clone().minus(&truths(board, &place.on, placed)?).iter().next() {
            return flaw(format!("{} cannot hold a piece", board.name(cell)));
        }
        let picks = self.game.picks(place)?;
        let stray = placed
            .iter()
            .take(if placement.is_plain() { 1 } else { usize::MAX })
            .find(|&cell| !picks.contains(&placement.pick(cell)));
        if let Some(cell) = stray {
            return flaw(format!("{} holds {}, which is not one of the picks", board.name(cell), placement.pick(cell)));
        }
        if let Some((a, b)) = self.conflict(place, placement)? {
            return flaw(format!("{} and {} are in conflict", board.name(a), board.name(b)));
        }
        let eval = self.eval();
        let eval = eval.placing(placement);
        for requirement in &place.require {
            for cell in board.size().cells() {
                let text = self.game.rules.text(requirement.span);
                ensure!(eval.holds(requirement, &Spot::at(cell))?, "`{text}` fails at {}", board.name(cell));
            }
        }
        if let Some((_, gain)) = query.plain_gain() {
            let total = Column::of(board, gain, placed)?.sum(board, placed);
            return Ok(vec![total.try_into().map_err(|_| Fault::new(Cause::Overflow, gain.span, None))?]);
        }
        let asker = Spot::at(at.unwrap_or_default());
        self.scores(query, |expr| eval.int(expr, &asker.member(asker.cell)))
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
            let seen = eval.members(&place.conflict, &Spot::at(cell))?;
            if let Some(&other) =
                seen.iter().find(|&&other| other != cell && placement.pick(other) == placement.pick(cell))
            {
                return Ok(Some((cell, other)));
            }
        }
        Ok(None)
    }

    pub(super) fn cover(self, place: &Place, query: &Query, cover: &Cover, value: &Value) -> Ruling {
        let board = self.game.board;
        let Some((sense, gain)) = query.plain_gain() else { return flaw("a cover cannot prove this query") };
        let picks = self.game.picks(place)?;
        ensure!(picks.start() == picks.end(), "a cover proves nothing where there are several picks");
        let mut pairs =
            Pairs { referee: self, place, sights: Sight::all(&place.conflict), trial: None, pick: *picks.start() };
        let mut open = truths(board, &place.on, &CellSet::full(board.size()))?;
        let gain = Column::of(board, gain, &open)?;
        for &(cell, reason) in &cover.barred {
            ensure!(pairs.forbidden(&[cell], reason)?, "nothing at {} bars {}", board.name(reason), board.name(cell));
            open.remove(cell);
        }
        let mut bound = 0i128;
        for (index, clique) in cover.cliques.iter().enumerate() {
            let names = || clique.iter().take(8).map(|&cell| board.name(cell)).collect::<Vec<_>>().join(" ");
            ensure!(cover.multiplier(index) >= 0, "the clique {} has a negative multiplier", names());
            ensure!(
                pairs.are_in_conflict(clique, cover.reasons.get(index).copied().flatten())?,
                "{} is not a clique",
                names()
            );
            bound += i128::from(cover.multiplier(index));
        }
        let sign = i128::from(sense.sign());
        if cover.multipliers.is_empty() && gain.magnitude() <= 1 {
            let gaining = gain.cells(board, &open, |gain| gain == sense.sign());
            bound += gaining.minus(&CellSet::of(board.size(), cover.cliques.items().iter().copied())).len() as i128;
        } else {
            let mut covered = vec![0i64; board.size().area()];
            for (index, clique) in cover.cliques.iter().enumerate() {
                clique.iter().for_each(|cell| {
                    covered[cell.index()] = covered[cell.index()].saturating_add(cover.multiplier(index))
                });
            }
            let uncovered =
                |cell: Cell| (sign * i128::from(gain.get(board, cell)) - i128::from(covered[cell.index()])).max(0);
            bound += open.iter().map(uncovered).sum::<i128>();
        }
        let bound = sign * bound;
        ensure!(
            matches!(value, Value::Int(value) if i128::from(*value) == bound),
            "the cover gives a bound of {bound}, not {value}"
        );
        Ok(())
    }
}

/// Decides whether cells can hold pieces together.
struct Pairs<'a> {
    referee: Referee<'a>,
    place: &'a Place,
    sights: Vec<Sight<'a>>,
    /// An empty placement to try pieces in.
    trial: Option<Placement>,
    pick: i64,
}

impl Pairs<'_> {
    /// Whether the cells are all different, and no two can hold pieces together.
    fn are_in_conflict(&mut self, clique: &[Cell], reason: Option<Cell>) -> Ruling<bool> {
        let eval = Eval::new(self.referee.game.board);
        if !clique.is_sorted_by(|a, b| a < b) {
            return Ok(false);
        }
        if let ([a, b], [Sight::Steps(stencil)], None) = (clique, &self.sights[..], reason) {
            let step = eval.board().size().offset(*a, *b);
            return Ok(stencil.contains(step) || stencil.contains(-step));
        }
        if clique.len() < 2 || reason.is_none() && self.in_one_sight(&eval, clique)? {
            return Ok(true);
        }
        for (index, &a) in clique.iter().enumerate() {
            for &b in &clique[..index] {
                let sees = |from, to| eval.contains(&self.place.conflict, &Spot::at(from), to);
                if !(sees(a, b)?
                    || sees(b, a)?
                    || reason.map_or(Ok(false), |reason| self.forbidden(&[a, b], reason))?)
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether one ray or one group holds the whole clique, which spares looking at each pair.
    fn in_one_sight(&self, eval: &Eval, clique: &[Cell]) -> Ruling<bool> {
        for sight in &self.sights {
            let holds_all = match *sight {
                Sight::Group(groups) => {
                    let group = groups.of[clique[0].index()];
                    group.is_some() && clique.iter().all(|cell| groups.of[cell.index()] == group)
                }
                Sight::Ray(step, passes) => {
                    let origin = if step > -step { clique[0] } else { clique[clique.len() - 1] };
                    let mut seen = Members::from_slice(&[origin]);
                    eval.ray(step, passes, &Spot::at(origin), &mut seen)?;
                    seen.sort_unstable();
                    clique.iter().all(|cell| seen.binary_search(cell).is_ok())
                }
                Sight::Steps(_) | Sight::Other(_) => false,
            };
            if holds_all {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether pieces in `cells` fail a requirement at `reason`, whatever else is placed.
    fn forbidden(&mut self, cells: &[Cell], reason: Cell) -> Ruling<bool> {
        let board = self.referee.game.board;
        let trial = self.trial.get_or_insert_with(|| Placement::of(CellSet::empty(board.size())));
        cells.iter().for_each(|&cell| trial.place(cell, self.pick));
        let mut fails = false;
        for requirement in self.place.require.iter().filter(|requirement| only_forbids(requirement)) {
            fails = fails || !Eval::new(board).placing(trial).holds(requirement, &Spot::at(reason))?;
        }
        cells.iter().for_each(|&cell| trial.lift(cell));
        Ok(fails)
    }
}
