//! Requirements and conflicts, as linear inequalities.

use super::polynomial::{NONE, Polynomial};
use super::reader::Reader;
use crate::cell_set::CellSet;
use crate::expr::arithmetic::Binary;
use crate::expr::{Aggregate, Expr, Op, Viewpoint};
use crate::id::LayerId;
use crate::limits;
use crate::obstacle::Obstacle;
use crate::play::Game;
use crate::rules::Place;

impl Reader<'_> {
    /// Makes `truth` hold wherever the truth `guard` does.
    pub fn demand(&mut self, truth: &Expr, view: &Viewpoint, guard: &Polynomial) -> Result<(), Obstacle> {
        let is_outright = guard.value() == Some(1);
        let may_repeat =
            is_outright && truth.reads.picks && (truth.reads.cells == 0 || !matches!(*truth.op, Op::If(..)));
        if may_repeat && self.eval.signature(truth, view).is_some_and(|own| !self.demanded.insert(own)) {
            return Ok(());
        }
        match &*truth.op {
            _ if !truth.reads.picks => {
                if self.eval.holds(truth, view)? {
                    Ok(())
                } else {
                    self.forbid(guard)
                }
            }
            Op::If(test, a, b) if !test.reads.picks => {
                self.demand(if self.eval.holds(test, view)? { a } else { b }, view, guard)
            }
            Op::If(a, b, otherwise) if otherwise.constant() == Some(0) => {
                self.demand(a, view, guard).and_then(|()| self.demand(b, view, guard))
            }
            Op::If(test, a, b) => {
                self.in_cases(test, view, &mut |this, holds| {
                    this.times(guard, holds).and_then(|guard| this.demand(a, view, &guard))
                })?;
                let fails = self.number(test, view)?.negated()?;
                let guard = self.times(guard, &fails)?.tidied()?;
                if guard.0.is_empty() { Ok(()) } else { self.demand(b, view, &guard) }
            }
            // That none of some truths holds is a rule for each of them.
            Op::Binary(op, count, limit)
                if let (Binary::Equal | Binary::AtMost, Some(0)) | (Binary::Less, Some(1)) = (op, limit.constant())
                    && let Op::Over(Aggregate::Sum, set, each) = &*count.op
                    && each.is_truth() =>
            {
                self.summands(set, each, view, &mut |this, holds| {
                    this.times(guard, &holds).and_then(|both| this.forbid(&both))
                })
            }
            Op::Binary(op, a, b) if is_outright && op.compares() && *op != Binary::Unequal => {
                let difference = self.number(a, view)?.plus(-1, &self.number(b, view)?)?;
                self.compare(*op, difference)
            }
            _ => {
                let fails = self.number(truth, view)?.negated()?;
                self.times(guard, &fails).and_then(|both| self.forbid(&both))
            }
        }
    }

    /// Requires `difference op 0`.
    fn compare(&mut self, op: Binary, difference: Polynomial) -> Result<(), Obstacle> {
        let difference = difference.tidied()?;
        // Any inequality on two cells with one pick rules out some of their four states, and a cut needs to know which.
        let is_pair =
            self.program.variables.stride == 1 && difference.0.iter().filter(|own| own.0[0] != NONE).count() == 2;
        if is_pair && op != Binary::Equal || !difference.is_linear() {
            let fails = self.applied(&[&difference], |own| Some(1 - op.apply(own[0], 0).ok()?))?;
            return self.forbid(&fails);
        }
        let limit = i64::from(op.apply(0, 0) == Ok(1)) - 1;
        let mut signs = [1, -1].into_iter().filter(|&sign| op.apply(sign, 0) == Ok(0));
        signs.try_for_each(|sign| self.program.at_most(Polynomial::default().plus(sign, &difference)?, limit))
    }

    /// Rules out that `truth` holds: at once if it is linear, and else in each state of its two sites.
    fn forbid(&mut self, truth: &Polynomial) -> Result<(), Obstacle> {
        if truth.is_linear() {
            return self.program.at_most(truth.clone(), 0);
        }
        let [first, second] = self.states(&[truth])?;
        let is_in = |state: u32, site: &[u32]| match state {
            NONE => Polynomial::linear(site[..site.len() - 1].iter().map(|&variable| (variable, 1))).negated(),
            _ => Ok(Polynomial::linear([(state, 1)])),
        };
        for [a, b] in first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])) {
            if truth.at([a, b])? != 0 {
                self.program.at_most(is_in(a, &first)?.plus(1, &is_in(b, &second)?)?, 1)?;
            }
        }
        Ok(())
    }

    /// Requires that no two equal pieces are in conflict.
    pub fn keep_apart(&mut self, game: &Game, place: &Place) -> Result<(), Obstacle> {
        let (size, layer) = (game.board.size(), LayerId::PICKS.index());
        let open =
            CellSet::of(size, size.cells().filter(|&cell| !self.program.variables.of(layer, cell.into()).is_empty()));
        for clique in game.cliques(place, &open, limits::EDGES / 4)?.iter() {
            for pick in 0..self.program.variables.of(layer, clique[0].into()).len() as u32 {
                self.spend(clique.len())?;
                let holders =
                    clique.iter().map(|&cell| (self.program.variables.of(layer, cell.into()).start + pick, 1));
                self.program.at_most(Polynomial::linear(holders), 1)?;
            }
        }
        Ok(())
    }
}
