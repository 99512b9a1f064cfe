//! An expression at one cell, as a polynomial. Whatever does not read the placement is simply evaluated.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::polynomial::{NOT_PAIRS, Polynomial, States, sites};
use super::program::Program;
use crate::expr::arithmetic::{Binary, Sense, Unary};
use crate::expr::{Aggregate, Eval, Expr, Leaf, Members, Op, Poses, Set, SetOp, Shape, Signature, Viewpoint};
use crate::id::LayerId;
use crate::layer::Site;
use crate::limits;
use crate::obstacle::Obstacle;

pub(super) struct Reader<'a> {
    pub eval: Eval<'a>,
    pub program: Program,
    /// The signatures of the truths that were demanded outright.
    pub demanded: FxHashSet<Signature>,
    /// The number of pieces on a cell. They do not overlap, so it is also the truth that there is one.
    covers: Expr,
    /// Variables that are 1 in the case at hand.
    assumed: Vec<u32>,
    /// How many more monomials may be read.
    room: usize,
}

impl<'a> Reader<'a> {
    pub fn new(eval: Eval<'a>, program: Program, poses: &Poses) -> Self {
        let covers = poses.over(|_| 1, Default::default());
        let room = limits::EDGES + 100 * eval.board().size().area();
        Self { eval, program, demanded: FxHashSet::default(), covers, assumed: Vec::new(), room }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Obstacle> {
        self.room = self.room.checked_sub(work).ok_or(Obstacle::Form("the model would be too large"))?;
        Ok(self.eval.clock().tick(work)?)
    }

    pub fn times(&mut self, a: &Polynomial, b: &Polynomial) -> Result<Polynomial, Obstacle> {
        match (a.value(), b.value()) {
            (Some(a), _) => Polynomial::default().plus(a, b),
            (_, Some(b)) => Polynomial::default().plus(b, a),
            _ => {
                self.spend(a.0.len().saturating_mul(b.0.len())).and_then(|()| a.times(b, self.program.variables.stride))
            }
        }
    }

    fn variables(&self, layer: LayerId, site: Option<Site>) -> Range<u32> {
        site.map_or(0..0, |site| self.program.variables.of(layer.index(), site))
    }

    /// What `read` makes of the number at a site, where it makes 0 of 0.
    fn mark(&self, layer: LayerId, site: Option<Site>, read: impl Fn(i64) -> i64) -> Polynomial {
        let own = self.variables(layer, site);
        let number = |variable| self.program.variables.layers[layer].numbers.start() + i64::from(variable - own.start);
        match self.assumed.iter().find(|assumed| own.contains(assumed)) {
            Some(&variable) => Polynomial::constant(read(number(variable))),
            None => Polynomial::linear(
                own.clone().map(|variable| (variable, read(number(variable)))).filter(|own| own.1 != 0),
            ),
        }
    }

    /// Calls `then` with truths that exclude each other, and of which one holds just where `test` does. If that is
    /// `placed`, there is one for each pick, during which the pick is known.
    pub fn in_cases(
        &mut self,
        test: &Expr,
        view: &Viewpoint,
        then: &mut dyn FnMut(&mut Self, &Polynomial) -> Result<(), Obstacle>,
    ) -> Result<(), Obstacle> {
        let holds = self.number(test, view)?;
        match holds.value() {
            Some(0) => Ok(()),
            None if matches!(*test.op, Op::Leaf(Leaf::Placed(_))) => {
                holds.0.iter().try_for_each(|&([variable, _], _)| {
                    self.assumed.push(variable);
                    then(self, &Polynomial::linear([(variable, 1)])).map(|()| _ = self.assumed.pop())
                })
            }
            _ => then(self, &holds),
        }
    }

    /// `each` where `test` holds, and else 0.
    fn gated(&mut self, test: &Expr, each: &Expr, view: &Viewpoint) -> Result<Polynomial, Obstacle> {
        let mut whole = Polynomial::default();
        self.in_cases(test, view, &mut |this, holds| {
            let part = this.number(each, view).and_then(|each| this.times(holds, &each))?;
            whole.absorb(part);
            Ok(())
        })?;
        Ok(whole)
    }

    pub fn number(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Polynomial, Obstacle> {
        let here = Some(view.cell.into());
        match &*expr.op {
            _ if !expr.reads.picks => Ok(Polynomial::constant(self.eval.int(expr, view)?)),
            Op::Leaf(Leaf::Placed(layer)) => Ok(self.mark(*layer, here, |_| 1)),
            Op::Leaf(Leaf::Pick(layer)) => Ok(self.mark(*layer, here, |number| number)),
            Op::Leaf(Leaf::Link(layer, side)) => {
                Ok(self.mark(*layer, Site::link(self.eval.board().size(), view.cell, *side), |number| number))
            }
            Op::Binary(Binary::Equal, a, b)
                if let (Op::Leaf(Leaf::Pick(layer)), Some(wanted @ 1..)) = (&*a.op, b.constant()) =>
            {
                Ok(self.mark(*layer, here, |number| (number == wanted).into()))
            }
            Op::Unary(Unary::Not, a) if a.is_truth() => self.number(a, view)?.negated(),
            Op::Unary(op, a) => self.number(a, view).and_then(|a| self.applied(&[&a], |a| op.apply(a[0]).ok())),
            Op::Binary(Binary::Greater, a, b) if b.constant() == Some(0) && *a == self.covers => self.number(a, view),
            Op::Binary(op, a, b) => {
                let (a, b) = (self.number(a, view)?, self.number(b, view)?);
                self.binary(*op, a, &b)
            }
            Op::Call(function, arguments) => {
                let arguments = arguments.iter().map(|a| self.number(a, view)).collect::<Result<Vec<_>, _>>()?;
                self.applied(&Vec::from_iter(&arguments), |values| (function.apply)(values).ok())
            }
            Op::If(test, a, b) if b.constant() == Some(0) => self.gated(test, a, view),
            Op::If(test, a, b) => {
                let (then, fails) = (self.gated(test, a, view)?, self.number(test, view)?.negated()?.tidied()?);
                let b = if fails.0.is_empty() { Polynomial::default() } else { self.number(b, view)? };
                then.plus(1, &self.times(&fails, &b)?)?.tidied()
            }
            Op::At(frame, a) => self.number(a, &view.frame(*frame)),
            Op::Over(Aggregate::Sum, set, each) => {
                let mut sum = Polynomial::default();
                self.summands(set, each, view, &mut |_, part| {
                    sum.absorb(part);
                    Ok(())
                })?;
                Ok(sum)
            }
            Op::Over(how, set, each) => {
                let op = match how {
                    Aggregate::Best(Sense::Min) => Binary::Min,
                    Aggregate::Best(Sense::Max) => Binary::Max,
                    Aggregate::Sum | Aggregate::Product => Binary::Multiply,
                };
                let mut whole = (op == Binary::Multiply).then(|| Polynomial::constant(1));
                for cell in self.members(set, view)? {
                    let own = self.number(each, &view.member(cell))?;
                    whole = Some(whole.map_or(Ok(own.clone()), |so_far| self.binary(op, so_far, &own))?);
                }
                whole.ok_or(Obstacle::NO_VALUE)
            }
            Op::Each(Aggregate::Sum, list, each) => {
                let mut entries = self.eval.entries(*list, view)?;
                entries.try_fold(Polynomial::default(), |sum, entry| sum.plus(1, &self.number(each, &entry)?))
            }
            Op::Int(_) | Op::Leaf(_) | Op::Each(..) | Op::In(_) | Op::Connected(..) | Op::Runs(..) => Err(NOT_PAIRS),
        }
    }

    fn binary(&mut self, op: Binary, a: Polynomial, b: &Polynomial) -> Result<Polynomial, Obstacle> {
        if op == Binary::Add || op == Binary::Subtract {
            a.plus(if op == Binary::Add { 1 } else { -1 }, b)
        } else if op == Binary::Multiply {
            self.times(&a.tidied()?, b)
        } else {
            self.applied(&[&a, b], |both| op.apply(both[0], both[1]).ok())
        }
    }

    /// The states of the two sites that some polynomials are about, with the work of trying each pair booked.
    pub fn states(&mut self, polynomials: &[&Polynomial]) -> Result<[States; 2], Obstacle> {
        let [first, second] = sites(polynomials, self.program.variables.stride)?;
        let monomials = polynomials.iter().map(|own| own.0.len()).sum::<usize>();
        self.spend((first.len() * second.len()).saturating_mul(monomials)).map(|()| [first, second])
    }

    /// Any function of polynomials that are about two sites at most.
    pub fn applied(
        &mut self,
        operands: &[&Polynomial],
        apply: impl Fn(&[i64]) -> Option<i64>,
    ) -> Result<Polynomial, Obstacle> {
        Polynomial::of_function(operands, &self.states(operands)?, apply)
    }

    /// Hands `add` what each cell adds to the sum of `each` over `set`.
    pub fn summands(
        &mut self,
        set: &Set,
        each: &Expr,
        view: &Viewpoint,
        add: &mut dyn FnMut(&mut Self, Polynomial) -> Result<(), Obstacle>,
    ) -> Result<(), Obstacle> {
        let narrowed = set.narrowed().filter(|(_, test)| test.reads.picks);
        for cell in self.members(narrowed.map_or(set, |(within, _)| within), view)? {
            let member = &view.member(cell);
            let part = if let Some((_, test)) = narrowed {
                self.gated(test, each, member)?
            } else {
                self.number(each, member)?
            };
            self.spend(1 + part.0.len())?;
            add(self, part)?;
        }
        Ok(())
    }

    /// The members of a set, if the case at hand settles them.
    fn members(&mut self, set: &Set, view: &Viewpoint) -> Result<Members, Obstacle> {
        if !set.reads.picks {
            return Ok(self.eval.members(set, view)?);
        } else if let Shape::If(test, a, b) = &*set.shape {
            let holds = self.number(test, view)?.value().ok_or(NOT_PAIRS)?;
            return self.members(if holds != 0 { a } else { b }, view);
        }
        let Shape::Both(op, a, b) = &*set.shape else { return Err(NOT_PAIRS) };
        let (mut members, others) = (self.members(a, view)?, self.members(b, view)?);
        members.retain(|cell| others.binary_search(cell).is_ok() == (*op == SetOp::Intersection));
        members.extend(others.into_iter().filter(|_| *op == SetOp::Union));
        members.sort_unstable();
        Ok(members)
    }

    /// Adds `factor` times a score to the gain. A long sum is never held whole.
    pub fn gain(&mut self, score: &Expr, view: &Viewpoint, factor: i64) -> Result<(), Obstacle> {
        if let Op::Over(Aggregate::Sum, set, each) = &*score.op {
            self.summands(set, each, view, &mut |this, part| this.program.gain_by(factor, &part))
        } else if let Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) = &*score.op {
            self.gain(a, view, factor)
                .and_then(|()| self.gain(b, view, if *op == Binary::Add { factor } else { -factor }))
        } else {
            self.number(score, view).and_then(|score| self.program.gain_by(factor, &score))
        }
    }
}
