//! What the conflicts and requirements of a placement amount to.

use std::ops::RangeInclusive;

use super::Game;
use crate::error::{ErrorKind, Result};
use crate::expr::arithmetic::{Binary, Unary};
use crate::expr::{Aggregate, Expr, Frame, Groups, Op, Set, SetOp, Shape};
use crate::grid::Offset;
use crate::rules::Place;
use crate::stencil::Stencil;

impl Game<'_> {
    /// The pieces that a cell may hold.
    pub fn picks(&self, place: &Place) -> Result<RangeInclusive<i64>> {
        let [low, high] = place.picks.each_ref().map(|pick| self.constant(pick).map_err(|fault| self.error(&fault)));
        match (low?, high?) {
            (low @ 1.., high) => Ok(low..=high),
            (low, _) => {
                let message = format!("the lowest pick is {low}; expected at least 1, since 0 means no piece");
                Err(self.rules.error(ErrorKind::Evaluation, place.picks[0].span, message))
            }
        }
    }
}

/// One of the ways in which a cell sees others. `conflict` is their union.
#[derive(Clone, Copy, Debug)]
pub enum Sight<'a> {
    /// At fixed offsets.
    Steps(&'a Stencil),
    /// Along one step, while the cells pass a test that is about them alone. A cell and all it so sees are a clique.
    Ray(Offset, &'a Expr),
    /// Within a group, which is a clique.
    Group(&'a Groups),
    /// In any other way.
    Other(&'a Set),
}

impl<'a> Sight<'a> {
    /// The sights that `conflict` is the union of.
    pub fn all(conflict: &'a Set) -> Vec<Self> {
        let mut sights = Vec::new();
        for part in conflict.parts() {
            match &*part.shape {
                Shape::Stencil(stencil) => sights.extend((!stencil.is_empty()).then_some(Self::Steps(stencil))),
                Shape::Group(groups) => sights.push(Self::Group(groups)),
                Shape::Ray(steps, passes) if let Some(steps) = steps.stencil().filter(|_| passes.reads.is_static()) => {
                    sights.extend(
                        steps.offsets().filter(|&step| step != Offset::HERE).map(|step| Self::Ray(step, passes)),
                    );
                }
                // A cell is never in conflict with itself, so taking it out of its own sight changes nothing.
                Shape::Both(SetOp::Difference, seen, own) if *own == Set::offsets([Offset::HERE]) => {
                    sights.extend(Self::all(seen))
                }
                _ => sights.push(Self::Other(part)),
            }
        }
        sights
    }
}

/// Whether a requirement that fails goes on failing whatever pieces are added. Two pieces that fail it on an
/// otherwise empty board are then in conflict.
pub fn only_forbids(requirement: &Expr) -> bool {
    !trend(requirement).may_rise
}

/// What can happen to a value when a piece is added, where every piece is the same.
#[derive(Clone, Copy)]
struct Trend {
    may_rise: bool,
    may_fall: bool,
}

impl Trend {
    const STEADY: Self = Self { may_rise: false, may_fall: false };
    const ANY: Self = Self { may_rise: true, may_fall: true };

    fn and(self, other: Self) -> Self {
        Self { may_rise: self.may_rise || other.may_rise, may_fall: self.may_fall || other.may_fall }
    }

    fn reversed(self) -> Self {
        Self { may_rise: self.may_fall, may_fall: self.may_rise }
    }
}

fn trend(expr: &Expr) -> Trend {
    let zero_and = |a: &Expr, b: &Expr| a.constant() == Some(0) && never_negative(b);
    match &*expr.op {
        _ if !expr.reads.picks => Trend::STEADY,
        Op::Placed | Op::Pick => Trend { may_rise: true, may_fall: false },
        Op::At(Frame::Asker, inner) => trend(inner),
        Op::Unary(Unary::Not, a) => trend(a).reversed(),
        Op::Binary(op, a, b) => match op {
            Binary::Add | Binary::Min | Binary::Max => trend(a).and(trend(b)),
            Binary::Multiply if never_negative(a) && never_negative(b) => trend(a).and(trend(b)),
            Binary::Subtract | Binary::Greater | Binary::AtLeast => trend(a).and(trend(b).reversed()),
            Binary::Less | Binary::AtMost => trend(a).reversed().and(trend(b)),
            Binary::Equal if zero_and(a, b) || zero_and(b, a) => trend(a).and(trend(b)).reversed(),
            Binary::Unequal if zero_and(a, b) || zero_and(b, a) => trend(a).and(trend(b)),
            _ => Trend::ANY,
        },
        Op::If(condition, a, b) => trend(a).and(trend(b)).and(match () {
            () if !condition.reads.picks => Trend::STEADY,
            () if zero_and(b, a) || a.constant() == Some(1) && is_truth(b) => trend(condition),
            () if zero_and(a, b) || b.constant() == Some(1) && is_truth(a) => trend(condition).reversed(),
            () => Trend::ANY,
        }),
        Op::Over(Aggregate::Sum, set, each) if !set.reads.picks || never_negative(each) => growth(set).and(trend(each)),
        _ => Trend::ANY,
    }
}

/// The trend of a set: whether it may gain members, or lose some.
fn growth(set: &Set) -> Trend {
    match &*set.shape {
        _ if !set.reads.picks => Trend::STEADY,
        Shape::Where(within, test) => growth(within).and(trend(test)),
        Shape::Both(SetOp::Difference, a, b) => growth(a).and(growth(b).reversed()),
        Shape::Both(_, a, b) => growth(a).and(growth(b)),
        _ => Trend::ANY,
    }
}

fn is_truth(expr: &Expr) -> bool {
    match &*expr.op {
        Op::Int(value) => (0..=1).contains(value),
        Op::Lookup(table) => table.range.0 >= 0 && table.range.1 <= 1,
        Op::Is(_) | Op::Named(_) | Op::Closed(_) | Op::Placed | Op::In(_) | Op::Unary(Unary::Not, _) => true,
        Op::Binary(op, ..) => op.compares(),
        Op::If(_, a, b) => is_truth(a) && is_truth(b),
        Op::At(_, inner) => is_truth(inner),
        _ => false,
    }
}

fn never_negative(expr: &Expr) -> bool {
    match &*expr.op {
        Op::Int(value) => *value >= 0,
        Op::Pick => true,
        Op::Binary(Binary::Add | Binary::Multiply, a, b) | Op::If(_, a, b) => never_negative(a) && never_negative(b),
        Op::Over(_, _, inner) | Op::At(_, inner) => never_negative(inner),
        _ => is_truth(expr),
    }
}
