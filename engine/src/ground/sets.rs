//! Sets of cells before the placement is known: each cell that may be a member, with the condition that it is.

use gridproof_models::expr::{Expr, Set, SetOp, Shape, Viewpoint};
use gridproof_models::grid::Cell;

use super::formula::Formula;
use super::grounder::Grounder;
use crate::context::Stop;

impl Grounder<'_> {
    pub(super) fn connected(&mut self, set: &Set, view: &Viewpoint) -> Result<Formula, Stop> {
        let (members, size) = (self.members(set, view)?, self.eval.board().size());
        let node = |cell: Cell| members.binary_search_by_key(&cell, |member| member.0).ok().map(|node| node as u32);
        let nodes = members.iter().map(|(cell, when)| {
            let literal = (*when != Formula::Known(true)).then(|| self.name(when.clone()));
            (literal, size.sides(*cell).filter_map(node).collect())
        });
        Ok(Formula::Connected(nodes.collect()))
    }

    /// The cells that may be in `set`, in reading order, each with the condition that it is.
    pub(super) fn members(&mut self, set: &Set, view: &Viewpoint) -> Result<Vec<(Cell, Formula)>, Stop> {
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
            Shape::Ray(steps, passes) if !steps.reads.picks => self.rays(steps, passes, view)?,
            Shape::Both(SetOp::Union, a, b) => [self.members(a, view)?, self.members(b, view)?].concat(),
            Shape::Where(within, _) | Shape::Both(_, within, _) => self.members(within, view)?,
            Shape::If(condition, a, b) => {
                let condition = self.truth(condition, view)?;
                let (a, b) = self.branches(&condition, [a, b], |this, branch| this.members(branch, view))?;
                [a, b].concat()
            }
            Shape::Board | Shape::Fixed(_) | Shape::Stencil(_) | Shape::Group(_) => {
                unreachable!("these read no placement")
            }
            Shape::Reach(_) => return Err(Stop::unsupported("`reach` and `group` cannot depend on the placement")),
            Shape::Figure(..)
            | Shape::Block(..)
            | Shape::Step(..)
            | Shape::Leap(..)
            | Shape::Ray(..)
            | Shape::Same(_)
            | Shape::Best(..) => {
                return Err(Stop::unsupported(
                    "a radius, a block, a step, `same`, `argmin` or `argmax` cannot depend on the placement like this",
                ));
            }
        };
        members.sort_by_key(|member| member.0);
        let mut merged = Vec::new();
        for same in members.chunk_by(|a, b| a.0 == b.0) {
            let when = if matches!(*set.shape, Shape::Ray(..) | Shape::Both(SetOp::Union, ..)) {
                Formula::any(same.iter().map(|member| member.1.clone()))
            } else {
                self.contains(set, view, same[0].0)?
            };
            merged.extend((when != Formula::Known(false)).then_some((same[0].0, when)));
        }
        Ok(merged)
    }

    fn rays(&mut self, steps: &Set, passes: &Expr, view: &Viewpoint) -> Result<Vec<(Cell, Formula)>, Stop> {
        let (size, mut members) = (self.eval.board().size(), Vec::new());
        for step in self.eval.steps(steps, view)?.offsets().filter(|&step| step != -step) {
            let (mut cell, mut clear) = (view.cell, Formula::Known(true));
            while let Some(next) = size.step(cell, step).filter(|_| clear != Formula::Known(false)) {
                let passes = self.under(&clear, true, |this| this.truth(passes, &view.member(next)))?;
                (cell, clear) = (next, self.brief(Formula::all([clear, passes])));
                members.push((cell, clear.clone()));
            }
        }
        Ok(members)
    }

    pub(super) fn contains(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Result<Formula, Stop> {
        Ok(match &*set.shape {
            _ if !set.reads.picks => Formula::Known(self.eval.contains(set, view, cell)?),
            Shape::Where(within, test) => {
                let within = self.contains(within, view, cell)?;
                let passes = self.under(&within, true, |this| this.truth(test, &view.member(cell)))?;
                Formula::all([within, passes])
            }
            Shape::Both(op, a, b) => {
                let a = self.contains(a, view, cell)?;
                let b = self.under(&a, *op != SetOp::Union, |this| this.contains(b, view, cell))?;
                match op {
                    SetOp::Union => Formula::any([a, b]),
                    SetOp::Intersection => Formula::all([a, b]),
                    SetOp::Difference => Formula::all([a, !b]),
                }
            }
            Shape::If(condition, a, b) => {
                let condition = self.truth(condition, view)?;
                let (a, b) = self.branches(&condition, [a, b], |this, branch| this.contains(branch, view, cell))?;
                Formula::any([Formula::all([condition.clone(), a]), Formula::all([!condition, b])])
            }
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Stencil(_)
            | Shape::Group(_)
            | Shape::Reach(_)
            | Shape::Figure(..)
            | Shape::Block(..)
            | Shape::Step(..)
            | Shape::Leap(..)
            | Shape::Ray(..)
            | Shape::Same(_)
            | Shape::Best(..)
            | Shape::At(..) => self
                .members(set, view)?
                .into_iter()
                .find(|member| member.0 == cell)
                .map_or(Formula::Known(false), |member| member.1),
        })
    }
}
