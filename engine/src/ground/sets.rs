//! Sets of cells before the placement is known: each cell that may be a member, with the condition that it is.

use gridproof_models::expr::arithmetic::{Binary, Sense};
use gridproof_models::expr::{Cause, Expr, Set, SetOp, Shape, Viewpoint};
use gridproof_models::grid::{Cell, Offset};

use super::formula::{Formula, Term};
use super::grounder::Grounder;
use super::numbers::overflow;
use super::steps::Horizon;
use crate::context::Stop;

pub(super) type Members = Vec<(Cell, Formula)>;

impl Grounder<'_> {
    /// The cells that may be in `set`, in reading order, each with the condition that it is.
    pub(super) fn members(&mut self, set: &Set, view: &Viewpoint) -> Result<Members, Stop> {
        self.members_until(set, None, view)
    }

    /// The same, but a ray need not go past its `horizon`.
    pub(super) fn members_until(&mut self, set: &Set, horizon: Horizon, view: &Viewpoint) -> Result<Members, Stop> {
        let size = self.eval.board().size();
        let mut members = match &*set.shape {
            _ if !set.reads.picks => {
                return Ok(self
                    .eval
                    .members(set, view)?
                    .into_iter()
                    .map(|cell| (cell, Formula::Known(true)))
                    .collect());
            }
            Shape::At(frame, set) => return self.members(set, &view.frame(*frame)),
            Shape::Ray(steps, test) => self.rays(steps, test, horizon, view)?,
            Shape::Hit(steps, test) => self.hits(steps, test, view)?,
            Shape::Figure(..) | Shape::Block(..) | Shape::Step(..) | Shape::Leap(..) => {
                let steps = self.steps(set, view)?.into_iter();
                steps.filter_map(|(step, when)| Some((size.step(view.cell, step)?, when))).collect()
            }
            Shape::Linked(layer) => {
                let layer = &self.model.decisions.layers[*layer];
                let link = |side| Some((size.step(view.cell, side)?, self.given(layer.beside(view.cell, side)?)));
                Offset::SIDES.into_iter().filter_map(link).collect()
            }
            Shape::Both(SetOp::Union, a, b) => {
                [self.members_until(a, horizon, view)?, self.members_until(b, horizon, view)?].concat()
            }
            Shape::Where(within, _) | Shape::Both(_, within, _) => self.narrowed(set, within, view)?,
            Shape::If(condition, a, b) => {
                let condition = self.truth(condition, view)?;
                let (a, b) = self.branches(&condition, [a, b], |this, branch| this.members(branch, view))?;
                let gate = |members: Members, gate: Formula| {
                    members.into_iter().map(move |(cell, when)| (cell, Formula::all([gate.clone(), when])))
                };
                gate(a, condition.clone()).chain(gate(b, !condition)).collect()
            }
            Shape::Reach(sight) => {
                let flood = self.flood(sight, view)?;
                let cells = self.ball(flood, view.cell);
                cells.into_iter().map(|cell| (cell, self.reaches(flood, view.cell, cell))).collect()
            }
            Shape::Same(_) => {
                size.cells().map(|cell| Ok((cell, self.contains(set, view, cell)?))).collect::<Result<_, Stop>>()?
            }
            Shape::Best(sense, set, each) => self.winners(*sense, set, each, view)?,
            Shape::Board | Shape::Fixed(_) | Shape::Stencil(_) | Shape::Group(_) => {
                unreachable!("these read no placement")
            }
        };
        members.sort_by_key(|member| member.0);
        let same = members.chunk_by_mut(|a, b| a.0 == b.0);
        let merged =
            same.map(|same| (same[0].0, Formula::any(same.iter_mut().map(|member| std::mem::take(&mut member.1)))));
        Ok(merged.filter(|member| member.1 != Formula::Known(false)).collect())
    }

    /// The members of `set`, all of which are members of `within`.
    fn narrowed(&mut self, set: &Set, within: &Set, view: &Viewpoint) -> Result<Members, Stop> {
        // To ask whether a flood reaches a cell is costly, so it is asked only of the cells that may pass the rest.
        if let Shape::Reach(sight) = &*within.shape
            && sight.reads.picks
        {
            let flood = self.flood(sight, view)?;
            let cells = self.ball(flood, view.cell).into_iter();
            return cells.map(|cell| Ok((cell, self.contains(set, view, cell)?))).collect();
        }
        let members = self.members(within, view)?.into_iter();
        members.map(|(cell, is_within)| Ok((cell, self.passes(set, is_within, view, cell)?))).collect()
    }

    /// Whether `cell` is in a set that narrows another, given whether it `is_within` that one.
    fn passes(&mut self, set: &Set, is_within: Formula, view: &Viewpoint, cell: Cell) -> Result<Formula, Stop> {
        let passes = self.under(&is_within, true, |this| this.filter(set, view, cell))?;
        Ok(Formula::all([is_within, passes]))
    }

    /// Whether `cell` passes what `set` narrows another by.
    pub(super) fn filter(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Result<Formula, Stop> {
        if let Shape::Both(op, _, other) = &*set.shape {
            return self.contains(other, view, cell).map(|is_in| if *op == SetOp::Difference { !is_in } else { is_in });
        }
        self.truth(set.narrowed().expect("only these narrow a set").1, &view.member(cell))
    }

    /// Whether the board alone keeps `cell` out of a set that narrows a flood. The flood must have a value all the same.
    fn is_kept_out(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Result<bool, Stop> {
        let (within, reads) = match (&*set.shape, set.narrowed()) {
            (Shape::Both(_, within, other), _) => (within, other.reads),
            (_, narrowed) => narrowed.map(|(within, test)| (within, test.reads)).expect("only these narrow a set"),
        };
        let Shape::Reach(sight) = &*within.shape else { return Ok(false) };
        let is_out = !reads.picks && matches!(self.filter(set, view, cell), Ok(Formula::Known(false)));
        if is_out { self.flood(sight, view).map(|_| true) } else { Ok(false) }
    }

    /// The members of `set` at which `each` is best.
    fn winners(&mut self, sense: Sense, set: &Set, each: &Expr, view: &Viewpoint) -> Result<Members, Stop> {
        let members = self.members(set, view)?;
        let best =
            self.best(sense, members.iter().map(|(cell, when)| (view.member(*cell), when.clone())).collect(), each)?;
        let winner = |(cell, is_member): (Cell, Formula)| {
            let own = self.under(&is_member, true, |this| this.term(each, &view.member(cell)))?;
            let wins = self.compare(Binary::Equal, own, best.clone()).ok_or_else(|| overflow(each, view))?;
            Ok((cell, Formula::all([is_member, wins])))
        };
        members.into_iter().map(winner).collect()
    }

    pub(super) fn contains(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Result<Formula, Stop> {
        Ok(match &*set.shape {
            _ if !set.reads.picks => Formula::Known(self.eval.contains(set, view, cell)?),
            Shape::At(frame, set) => self.contains(set, &view.frame(*frame), cell)?,
            Shape::Both(SetOp::Union, a, b) => {
                let a = self.contains(a, view, cell)?;
                let b = self.under(&a, false, |this| this.contains(b, view, cell))?;
                Formula::any([a, b])
            }
            Shape::Where(..) | Shape::Both(..) if self.is_kept_out(set, view, cell)? => Formula::Known(false),
            Shape::Where(within, _) | Shape::Both(_, within, _) => {
                let is_within = self.contains(within, view, cell)?;
                self.passes(set, is_within, view, cell)?
            }
            Shape::If(condition, a, b) => {
                let condition = self.truth(condition, view)?;
                let (a, b) = self.branches(&condition, [a, b], |this, branch| this.contains(branch, view, cell))?;
                Formula::any([Formula::all([condition.clone(), a]), Formula::all([!condition, b])])
            }
            Shape::Reach(sight) => {
                let flood = self.flood(sight, view)?;
                self.reaches(flood, view.cell, cell)
            }
            Shape::Same(key) => match self.key(key, view, cell)?.zip(self.key(key, view, view.cell)?) {
                Some((other, own)) => self.compare(Binary::Equal, other, own).ok_or_else(|| overflow(key, view))?,
                None => Formula::Known(false),
            },
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Stencil(_)
            | Shape::Group(_)
            | Shape::Linked(_)
            | Shape::Figure(..)
            | Shape::Block(..)
            | Shape::Step(..)
            | Shape::Leap(..)
            | Shape::Ray(..)
            | Shape::Hit(..)
            | Shape::Best(..) => {
                self.members(set, view)?.into_iter().find(|member| member.0 == cell).unwrap_or_default().1
            }
        })
    }

    /// The key of `same` at a cell, unless that reads a value which the cell does not have.
    fn key(&mut self, key: &Expr, view: &Viewpoint, cell: Cell) -> Result<Option<Term>, Stop> {
        match self.term(key, &view.member(cell)) {
            Err(Stop::Fault(fault)) if fault.cause() == Cause::NoValue => Ok(None),
            term => term.map(Some),
        }
    }
}
