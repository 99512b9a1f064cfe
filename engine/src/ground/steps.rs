//! Offsets that depend on the placement, such as `cross(pick)`, and the rays along any offsets.

use std::collections::BTreeMap;

use gridproof_models::expr::{Expr, Set, SetOp, Shape, Viewpoint};
use gridproof_models::grid::{Cell, Offset};

use super::formula::Formula;
use super::grounder::Grounder;
use crate::context::Stop;

/// Offsets, each with the condition that it is one of a set.
type Steps = BTreeMap<Offset, Formula>;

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

    /// The cells along each of the `steps` while they pass a test; or, if it `hits`, the first that does.
    pub(super) fn rays(
        &mut self,
        steps: &Set,
        test: &Expr,
        hits: bool,
        view: &Viewpoint,
    ) -> Result<Vec<(Cell, Formula)>, Stop> {
        let (size, mut members) = (self.eval.board().size(), Vec::new());
        for (step, mut clear) in self.steps(steps, view)?.into_iter().filter(|step| step.0 != Offset::HERE) {
            let mut cell = view.cell;
            while let Some(next) = size.step(cell, step).filter(|_| clear != Formula::Known(false)) {
                let passes = self.under(&clear, true, |this| this.truth(test, &view.member(next)))?;
                let onward =
                    self.brief(Formula::all([clear.clone(), if hits { !passes.clone() } else { passes.clone() }]));
                members.push((next, if hits { Formula::all([clear, passes]) } else { onward.clone() }));
                (cell, clear) = (next, onward);
            }
        }
        Ok(members)
    }
}

fn zipped(mut a: Steps, mut b: Steps, join: impl Fn(Formula, Formula) -> Formula) -> Steps {
    b.keys().for_each(|&step| _ = a.entry(step).or_default());
    a.into_iter().map(|(step, own)| (step, join(own, b.remove(&step).unwrap_or_default()))).collect()
}
