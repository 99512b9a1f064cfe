//! Offsets that depend on the placement, such as `cross(pick)`, and the rays along any offsets.

use std::collections::BTreeMap;

use gridproof_models::expr::{Expr, Set, SetOp, Shape, Viewpoint};
use gridproof_models::grid::{Cell, Offset};

use super::formula::Formula;
use super::grounder::Grounder;
use crate::context::Stop;

/// Offsets, each with the condition that it is one of a set.
type Steps = BTreeMap<Offset, Formula>;

/// A truth about each cell of a ray, and a count of the cells where it holds past which the rest make no difference.
pub(super) type Horizon<'e> = Option<(&'e Expr, i64)>;

impl Grounder<'_> {
    /// The offsets of a set that [is steps](Set::is_steps).
    pub(super) fn steps(&mut self, set: &Set, view: &Viewpoint) -> Result<Steps, Stop> {
        let int = Expr::int;
        match &*set.shape {
            _ if !set.reads.picks => {
                Ok(self.eval.steps(set, view)?.offsets().map(|step| (step, Formula::Known(true))).collect())
            }
            Shape::Figure(figure, radius) => self.sized(&[radius], |x| Shape::Figure(*figure, int(x[0])), view),
            Shape::Block(a, b) => self.sized(&[a, b], |x| Shape::Block(int(x[0]), int(x[1])), view),
            Shape::Step(a, b) => self.sized(&[a, b], |x| Shape::Step(int(x[0]), int(x[1])), view),
            Shape::Leap(a, b) => self.sized(&[a, b], |x| Shape::Leap(int(x[0]), int(x[1])), view),
            Shape::Both(op, a, b) => Ok(zipped(self.steps(a, view)?, self.steps(b, view)?, |a, b| match op {
                SetOp::Union => Formula::any([a, b]),
                SetOp::Intersection => Formula::all([a, b]),
                SetOp::Difference => Formula::all([a, !b]),
            })),
            Shape::If(condition, a, b) => {
                let condition = self.truth(condition, view)?;
                let (a, b) = self.branches(&condition, [a, b], |this, branch| this.steps(branch, view))?;
                Ok(zipped(a, b, |a, b| {
                    Formula::any([Formula::all([condition.clone(), a]), Formula::all([!condition.clone(), b])])
                }))
            }
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Stencil(_)
            | Shape::Ray(..)
            | Shape::Hit(..)
            | Shape::Linked(_)
            | Shape::Same(_)
            | Shape::Group(_)
            | Shape::Reach(_)
            | Shape::Where(..)
            | Shape::Best(..)
            | Shape::At(..) => unreachable!("the checker admits only steps here"),
        }
    }

    /// The offsets of the `shape` that each combination of some numbers makes.
    fn sized(&mut self, numbers: &[&Expr], shape: impl Fn(&[i64]) -> Shape, view: &Viewpoint) -> Result<Steps, Stop> {
        let mut cases: BTreeMap<Offset, Vec<Formula>> = BTreeMap::new();
        for (values, when) in self.combinations(numbers.iter().copied(), view)? {
            let (stencil, when) = (self.eval.steps(&Set::new(shape(&values)), view)?, self.brief(when));
            self.budget.tick(stencil.len())?;
            stencil.offsets().for_each(|step| cases.entry(step).or_default().push(when.clone()));
        }
        Ok(cases.into_iter().map(|(step, cases)| (step, Formula::any(cases))).collect())
    }

    /// The cells along each of the `steps` while they pass a test.
    pub(super) fn rays(
        &mut self,
        steps: &Set,
        test: &Expr,
        horizon: Horizon,
        view: &Viewpoint,
    ) -> Result<Vec<(Cell, Formula)>, Stop> {
        let mut members = Vec::new();
        for (step, mut clear) in self.steps(steps, view)? {
            let mut left = horizon.map_or(0, |horizon| horizon.1);
            for cell in self.along(view.cell, step) {
                let passes = self.under(&clear, true, |this| this.truth(test, &view.member(cell)))?;
                clear = self.brief(Formula::all([clear, passes]));
                members.push((cell, clear.clone()));
                left -= horizon.map_or(0, |(weight, _)| self.eval.int(weight, &view.member(cell)).unwrap_or(0));
                if clear == Formula::Known(false)
                    || left < 0 && self.along(cell, step).next().is_some() && self.takes_shortcut()
                {
                    break;
                }
            }
        }
        Ok(members)
    }

    /// The first cell along each of the `steps` that passes a test.
    pub(super) fn hits(&mut self, steps: &Set, test: &Expr, view: &Viewpoint) -> Result<Vec<(Cell, Formula)>, Stop> {
        let mut members = Vec::new();
        for (step, mut clear) in self.steps(steps, view)? {
            for cell in self.along(view.cell, step) {
                let passes = self.under(&clear, true, |this| this.truth(test, &view.member(cell)))?;
                members.push((cell, Formula::all([clear.clone(), passes.clone()])));
                clear = self.brief(Formula::all([clear, !passes]));
                if clear == Formula::Known(false) {
                    break;
                }
            }
        }
        Ok(members)
    }

    fn along(&self, first: Cell, step: Offset) -> impl Iterator<Item = Cell> + use<> {
        let size = self.eval.board().size();
        std::iter::successors(Some(first), move |&cell| size.step(cell, step).filter(|_| step != Offset::HERE)).skip(1)
    }
}

fn zipped(mut a: Steps, mut b: Steps, join: impl Fn(Formula, Formula) -> Formula) -> Steps {
    b.keys().for_each(|&step| _ = a.entry(step).or_default());
    a.into_iter().map(|(step, own)| (step, join(own, b.remove(&step).unwrap_or_default()))).collect()
}
