//! Which way an expression can go when a piece is added or variables change, as far as its form shows.

use crate::expr::arithmetic::{Binary, Sense, Unary};
use crate::expr::{Aggregate, Expr, Leaf, Op, Reads, Set, SetOp, Shape};

/// Whether a requirement that fails goes on failing whatever pieces are added. Two pieces that fail it on an
/// otherwise empty board are then in conflict.
pub fn only_forbids(requirement: &Expr) -> bool {
    !Change::Piece.trend(requirement).may_rise
}

/// Something that happens to what expressions read.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// A piece is added, where every piece is the same.
    Piece,
    /// Variables of a route move, each one way or not at all.
    Variables {
        /// A bit for each that may grow.
        rising: u128,
        /// A bit for each that may shrink.
        falling: u128,
    },
}

/// What a change can do to a value.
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

    /// Whether the value can only get better by `sense`, or without one only stay as it is.
    pub fn is_never_worse(self, sense: Option<Sense>) -> bool {
        (!self.may_rise || sense == Some(Sense::Max)) && (!self.may_fall || sense == Some(Sense::Min))
    }

    fn and(self, other: Self) -> Self {
        Self { may_rise: self.may_rise || other.may_rise, may_fall: self.may_fall || other.may_fall }
    }

    fn reversed(self) -> Self {
        Self { may_rise: self.may_fall, may_fall: self.may_rise }
    }
}

impl Change {
    fn moves(self, reads: Reads) -> bool {
        match self {
            Self::Piece => reads.picks,
            Self::Variables { rising, falling } => reads.vars & (rising | falling) != 0,
        }
    }

    /// The trend that the form of `expr` shows.
    pub fn trend(self, expr: &Expr) -> Trend {
        let (trend, growth) = (|expr| self.trend(expr), |set| self.growth(set));
        let scales = |factor: &Expr| !self.moves(factor.reads) && never_negative(factor);
        let turns = |factor: &Expr| factor.constant().is_some_and(|factor| factor < 0);
        let zero_and = |a: &Expr, b: &Expr| a.constant() == Some(0) && never_negative(b);
        match &*expr.op {
            _ if !self.moves(expr.reads) => Trend::STEADY,
            Op::Leaf(Leaf::Var(var)) if let Self::Variables { rising, falling } = self => {
                Trend { may_rise: rising >> var.0 & 1 != 0, may_fall: falling >> var.0 & 1 != 0 }
            }
            Op::Leaf(Leaf::Placed(_) | Leaf::Pick(_)) => Trend { may_rise: true, may_fall: false },
            Op::At(_, inner) => trend(inner),
            Op::Unary(Unary::Not, a) => trend(a).reversed(),
            Op::Binary(op, a, b) => match op {
                Binary::Add | Binary::Min | Binary::Max => trend(a).and(trend(b)),
                Binary::Multiply if never_negative(a) && never_negative(b) || scales(a) || scales(b) => {
                    trend(a).and(trend(b))
                }
                Binary::Multiply if turns(a) || turns(b) => trend(a).and(trend(b)).reversed(),
                Binary::Divide if scales(b) => trend(a),
                Binary::Subtract | Binary::Greater | Binary::AtLeast => trend(a).and(trend(b).reversed()),
                Binary::Less | Binary::AtMost => trend(a).reversed().and(trend(b)),
                Binary::Equal if zero_and(a, b) || zero_and(b, a) => trend(a).and(trend(b)).reversed(),
                Binary::Unequal if zero_and(a, b) || zero_and(b, a) => trend(a).and(trend(b)),
                Binary::Multiply
                | Binary::Divide
                | Binary::Remainder
                | Binary::Power
                | Binary::Equal
                | Binary::Unequal => Trend::ANY,
            },
            Op::If(condition, a, b) => trend(a).and(trend(b)).and(match () {
                () if !self.moves(condition.reads) => Trend::STEADY,
                () if zero_and(b, a) || a.constant() == Some(1) && b.is_truth() => trend(condition),
                () if zero_and(a, b) || b.constant() == Some(1) && a.is_truth() => trend(condition).reversed(),
                () => Trend::ANY,
            }),
            Op::Over(Aggregate::Sum, set, each) if !self.moves(set.reads) || never_negative(each) => {
                growth(set).and(trend(each))
            }
            Op::Int(_)
            | Op::Leaf(_)
            | Op::Unary(..)
            | Op::Call(..)
            | Op::Over(..)
            | Op::Each(..)
            | Op::In(_)
            | Op::Connected(..)
            | Op::Runs(..) => Trend::ANY,
        }
    }

    /// The trend of a set: whether it may gain members, or lose some.
    pub fn growth(self, set: &Set) -> Trend {
        let (trend, growth) = (|expr| self.trend(expr), |set| self.growth(set));
        match (&*set.shape, self.moves(set.reads)) {
            (_, false) => Trend::STEADY,
            (Shape::Where(within, test), _) => growth(within).and(trend(test)),
            (Shape::Both(SetOp::Difference, a, b), _) => growth(a).and(growth(b).reversed()),
            (Shape::Both(_, a, b), _) => growth(a).and(growth(b)),
            _ => Trend::ANY,
        }
    }
}

fn never_negative(expr: &Expr) -> bool {
    match &*expr.op {
        Op::Int(value) => *value >= 0,
        Op::Leaf(Leaf::Pick(_) | Leaf::Row | Leaf::Col) => true,
        Op::Leaf(Leaf::Lookup(table)) => table.range.0 >= 0,
        Op::Binary(Binary::Add | Binary::Multiply, a, b) | Op::If(_, a, b) => never_negative(a) && never_negative(b),
        Op::Over(_, _, inner) | Op::Each(_, _, inner) | Op::At(_, inner) => never_negative(inner),
        Op::Leaf(_) | Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::In(_) | Op::Connected(..) | Op::Runs(..) => {
            expr.is_truth()
        }
    }
}
