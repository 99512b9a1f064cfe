//! Evaluation of an expression along a stretch of one row, an operation at a time.
//!
//! Interpreting a tree at each cell costs several times a hand-written sweep; interpreting it once for each row costs
//! next to nothing, and leaves loops that the compiler vectorises. Every value carries its range, so overflow is
//! ruled out before a loop and not tested inside it. Where that fails, or an operation is not covered, the result is
//! `None` and the caller evaluates cell by cell.

use smallvec::SmallVec;

use super::arithmetic::{Binary, Unary};
use super::{Expr, Frame, Leaf, Op, Shape};
use crate::board::Board;
use crate::grid::{Cell, Offset};
use crate::layer::Layer;
use crate::parallel::combine;

/// Consecutive cells of one row, perhaps all entered by the same step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub first: Cell,
    pub len: usize,
    pub step: Option<Offset>,
}

/// The values of an expression along a stretch.
pub(super) enum Lanes {
    Same(i64),
    /// This value at the first cell, and one more at each next.
    Rising(i64),
    /// Any values, within a range.
    Each(Vec<i64>, (i64, i64)),
}

impl Lanes {
    /// The values, if none is missing.
    fn of(values: impl Iterator<Item = Option<i64>>) -> Option<Self> {
        let values = values.collect::<Option<Vec<_>>>()?;
        let range = (*values.iter().min()?, *values.iter().max()?);
        Some(Self::Each(values, range))
    }
}

impl Stretch {
    pub fn eval(self, board: &Board, expr: &Expr) -> Option<Lanes> {
        let (row, col) = board.size().position(self.first);
        let cells = || (0..self.len).map(|index| Cell::new(self.first.index() + index));
        let truths =
            |holds: &dyn Fn(Cell) -> bool| Lanes::Each(cells().map(|cell| holds(cell).into()).collect(), (0, 1));
        Some(match &*expr.op {
            Op::Int(value) => Lanes::Same(*value),
            Op::Leaf(Leaf::Row) => Lanes::Same(row as i64 + 1),
            Op::Leaf(Leaf::Col) => Lanes::Rising(col as i64 + 1),
            Op::Leaf(Leaf::Lookup(table)) => {
                let mut values = vec![0; self.len];
                table.read(board, self.first, &mut values);
                Lanes::Each(values, table.range)
            }
            Op::Leaf(Leaf::Value(Layer::GRID)) => Lanes::of(cells().map(|cell| board.face(cell).value()))?,
            Op::Leaf(Leaf::Is(Layer::GRID, kind)) => truths(&|cell| board.face(cell).is(*kind)),
            Op::Leaf(Leaf::Closed(side)) => truths(&|cell| board.closed(cell, *side)),
            Op::In(set) if let Shape::Fixed(cells) = &*set.shape => truths(&|cell| cells.contains(cell)),
            Op::In(set) if let Shape::At(Frame::Previous, seen) = &*set.shape => {
                Lanes::Same(seen.stencil()?.contains(self.step?).into())
            }
            Op::Call(function, arguments) => {
                let lanes = arguments.iter().map(|argument| Some(self.spread(self.eval(board, argument)?).0));
                let lanes = lanes.collect::<Option<Vec<_>>>()?;
                let at = |index: usize| lanes.iter().map(|lane| lane[index]).collect::<SmallVec<[i64; 4]>>();
                Lanes::of((0..self.len).map(|index| (function.apply)(&at(index)).ok()))?
            }
            Op::At(Frame::Previous, inner) => {
                Self { first: board.size().step(self.first, -self.step?)?, step: None, ..self }.eval(board, inner)?
            }
            Op::Unary(Unary::Not, a) => self.binary(Binary::Equal, self.eval(board, a)?, Lanes::Same(0))?,
            Op::Unary(op, a) => Lanes::of(self.spread(self.eval(board, a)?).0.into_iter().map(|a| op.apply(a).ok()))?,
            Op::Binary(op, a, b) => self.binary(*op, self.eval(board, a)?, self.eval(board, b)?)?,
            Op::If(condition, a, b) => match self.eval(board, condition)? {
                Lanes::Same(holds) => self.eval(board, if holds != 0 { a } else { b })?,
                condition @ (Lanes::Rising(_) | Lanes::Each(..)) => {
                    let (holds, _) = self.spread(condition);
                    let ((mut values, of_a), (b, of_b)) =
                        (self.spread(self.eval(board, a)?), self.spread(self.eval(board, b)?));
                    // b ^ ((a ^ b) & -holds), which has no branch.
                    combine(&mut values, &b, |a, b| a ^ b);
                    combine(&mut values, &holds, |difference, holds| difference & -holds);
                    combine(&mut values, &b, |difference, b| difference ^ b);
                    Lanes::Each(values, (of_a.0.min(of_b.0), of_a.1.max(of_b.1)))
                }
            },
            Op::Leaf(_)
            | Op::At(Frame::Asker, _)
            | Op::Over(..)
            | Op::Each(..)
            | Op::In(_)
            | Op::Connected(..)
            | Op::Runs(..) => {
                return None;
            }
        })
    }

    /// Every value written out, and their range.
    pub fn spread(self, lanes: Lanes) -> (Vec<i64>, (i64, i64)) {
        let range = self.range(&lanes);
        match lanes {
            Lanes::Same(value) => (vec![value; self.len], range),
            Lanes::Rising(first) => ((0..self.len as i64).map(|index| first + index).collect(), range),
            Lanes::Each(values, _) => (values, range),
        }
    }

    fn range(self, lanes: &Lanes) -> (i64, i64) {
        match *lanes {
            Lanes::Same(value) => (value, value),
            Lanes::Rising(first) => (first, first + (self.len as i64 - 1)),
            Lanes::Each(_, range) => range,
        }
    }

    fn binary(self, op: Binary, a: Lanes, b: Lanes) -> Option<Lanes> {
        if let (&Lanes::Same(a), &Lanes::Same(b)) = (&a, &b) {
            return op.apply(a, b).ok().map(Lanes::Same);
        }
        let range = result_range(op, self.range(&a), self.range(&b))?;
        match (op, &a, &b) {
            (_, &Lanes::Rising(a), &Lanes::Rising(b)) if op.compares() || op == Binary::Subtract => {
                return op.apply(a, b).ok().map(Lanes::Same);
            }
            (Binary::Add | Binary::Subtract, Lanes::Rising(_), Lanes::Same(_)) => return Some(Lanes::Rising(range.0)),
            _ => {}
        }
        // Division does not vectorise, and a parity needs none.
        let power = if let Lanes::Same(b @ 1..) = b { b.count_ones() == 1 } else { false };
        let ((mut a, _), (b, _)) = (self.spread(a), self.spread(b));
        macro_rules! each {
            ($combine:expr) => {
                combine(&mut a, &b, |a, b| i64::from($combine(a, b)))
            };
        }
        match op {
            Binary::Add => each!(i64::wrapping_add),
            Binary::Subtract => each!(i64::wrapping_sub),
            Binary::Multiply => each!(i64::wrapping_mul),
            Binary::Remainder if power => each!(|a, b| a & (b - 1)),
            Binary::Divide => each!(i64::div_euclid),
            Binary::Remainder => each!(i64::rem_euclid),
            Binary::Min => each!(i64::min),
            Binary::Max => each!(i64::max),
            Binary::Equal => each!(|a, b| a == b),
            Binary::Unequal => each!(|a, b| a != b),
            Binary::Less => each!(|a, b| a < b),
            Binary::AtMost => each!(|a, b| a <= b),
            Binary::Greater => each!(|a, b| a > b),
            Binary::AtLeast => each!(|a, b| a >= b),
            Binary::Power => return None,
        }
        Some(Lanes::Each(a, range))
    }
}

/// The range of `a op b`, if no pair of values in the two ranges can fail.
fn result_range(op: Binary, a: (i64, i64), b: (i64, i64)) -> Option<(i64, i64)> {
    match op {
        Binary::Equal | Binary::Unequal | Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast => {
            Some((0, 1))
        }
        Binary::Power => None,
        Binary::Divide | Binary::Remainder if b.0 <= 0 => None,
        Binary::Remainder => Some((0, b.1 - 1)),
        Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide | Binary::Min | Binary::Max => {
            let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
            corners.into_iter().try_fold((i64::MAX, i64::MIN), |(least, most), (a, b)| {
                op.apply(a, b).ok().map(|corner| (least.min(corner), most.max(corner)))
            })
        }
    }
}
