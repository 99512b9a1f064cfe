//! Which way an expression can go when a piece is added, as far as its form shows.

use crate::expr::arithmetic::{Binary, Unary};
use crate::expr::{Aggregate, Expr, Frame, Leaf, Op, Set, SetOp, Shape};

/// Whether a requirement that fails goes on failing whatever pieces are added. Two pieces that fail it on an
/// otherwise empty board are then in conflict.
pub fn only_forbids(requirement: &Expr) -> bool {
    !trend(requirement).may_rise
}

/// What can happen to a value when a piece is added, where every piece is the same.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    /// Whether it can grow.
    pub may_rise: bool,
    /// Whether it can shrink.
    pub may_fall: bool,
}

impl Trend {
    const STEADY: Self = Self { may_rise: false, may_fall: false };
    const ANY: Self = Self { may_rise: true, may_fall: true };

    /// The trend that the form of `expr` shows.
    pub fn of(expr: &Expr) -> Self {
        trend(expr)
    }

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
        Op::Leaf(Leaf::Placed(_) | Leaf::Pick(_)) => Trend { may_rise: true, may_fall: false },
        Op::At(Frame::Asker, inner) => trend(inner),
        Op::Unary(Unary::Not, a) => trend(a).reversed(),
        Op::Binary(op, a, b) => match op {
            Binary::Add | Binary::Min | Binary::Max => trend(a).and(trend(b)),
            Binary::Multiply if never_negative(a) && never_negative(b) => trend(a).and(trend(b)),
            Binary::Subtract | Binary::Greater | Binary::AtLeast => trend(a).and(trend(b).reversed()),
            Binary::Less | Binary::AtMost => trend(a).reversed().and(trend(b)),
            Binary::Equal if zero_and(a, b) || zero_and(b, a) => trend(a).and(trend(b)).reversed(),
            Binary::Unequal if zero_and(a, b) || zero_and(b, a) => trend(a).and(trend(b)),
            Binary::Multiply | Binary::Divide | Binary::Remainder | Binary::Power | Binary::Equal | Binary::Unequal => {
                Trend::ANY
            }
        },
        Op::If(condition, a, b) => trend(a).and(trend(b)).and(match () {
            () if !condition.reads.picks => Trend::STEADY,
            () if zero_and(b, a) || a.constant() == Some(1) && b.is_truth() => trend(condition),
            () if zero_and(a, b) || b.constant() == Some(1) && a.is_truth() => trend(condition).reversed(),
            () => Trend::ANY,
        }),
        Op::Over(Aggregate::Sum, set, each) if !set.reads.picks || never_negative(each) => growth(set).and(trend(each)),
        Op::Int(_)
        | Op::Leaf(_)
        | Op::Unary(..)
        | Op::Call(..)
        | Op::At(..)
        | Op::Over(..)
        | Op::Each(..)
        | Op::In(_)
        | Op::Connected(_) => Trend::ANY,
    }
}

/// The trend of a set: whether it may gain members, or lose some.
fn growth(set: &Set) -> Trend {
    match (&*set.shape, set.reads.picks) {
        (_, false) => Trend::STEADY,
        (Shape::Where(within, test), _) => growth(within).and(trend(test)),
        (Shape::Both(SetOp::Difference, a, b), _) => growth(a).and(growth(b).reversed()),
        (Shape::Both(_, a, b), _) => growth(a).and(growth(b)),
        _ => Trend::ANY,
    }
}

fn never_negative(expr: &Expr) -> bool {
    match &*expr.op {
        Op::Int(value) => *value >= 0,
        Op::Leaf(Leaf::Pick(_)) => true,
        Op::Binary(Binary::Add | Binary::Multiply, a, b) | Op::If(_, a, b) => never_negative(a) && never_negative(b),
        Op::Over(_, _, inner) | Op::Each(_, _, inner) | Op::At(_, inner) => never_negative(inner),
        Op::Leaf(_) | Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::In(_) | Op::Connected(_) => expr.is_truth(),
    }
}
