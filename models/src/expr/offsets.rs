//! Conditions that are shapes in disguise.
//!
//! `abs(row - here.row) + abs(col - here.col) <= 2` would be tested at every cell, from every cell. But it reads
//! only how the two cells lie to each other, so it is tested once for each offset.

use super::arithmetic::Binary;
use super::{Env, Eval, Expr, Leaf, Op, Shape, Viewpoint};
use crate::stencil::Stencil;

/// A board has four times as many offsets as cells. On a larger one, testing them must wait until it is known to pay.
pub(super) const MOST_CELLS: usize = 1 << 22;

/// The offsets from an asking cell at which a bound `test` holds, if nothing else decides that.
pub(super) fn stencil(env: Env, test: &Expr) -> Option<Stencil> {
    let (eval, size) = (Eval::new(env), env.board.size());
    if !is_shape(test) {
        return None;
    }
    Stencil::passing(size, |offset| {
        env.clock.tick(1).ok()?;
        let asker = size.first_with(offset)?;
        eval.holds(test, &Viewpoint::at(asker).member(size.step(asker, offset)?)).ok()
    })
}

/// Whether a bound `test` reads only how a cell lies to the one that asks.
pub(super) fn is_shape(test: &Expr) -> bool {
    test.reads.cells == 0b11 && !test.reads.moves && drift(test) == Some((0, 0))
}

/// Whether a bound `expr` about a move reads only which step that is.
pub fn reads_only_the_step(expr: &Expr) -> bool {
    expr.reads.cells <= 1 && drift(expr) == Some((0, 0))
}

/// What `expr` gains when all cells that it reads move a row down, and a column right, if that is the same everywhere.
fn drift(expr: &Expr) -> Option<(i8, i8)> {
    match &*expr.op {
        Op::Int(_) => Some((0, 0)),
        Op::Leaf(Leaf::Row) => Some((1, 0)),
        Op::Leaf(Leaf::Col) => Some((0, 1)),
        Op::At(_, inner) => drift(inner),
        Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) => {
            let (a, b) = (drift(a)?, drift(b)?);
            let join = if *op == Binary::Add { i8::checked_add } else { i8::checked_sub };
            join(a.0, b.0).zip(join(a.1, b.1))
        }
        Op::Binary(op, a, b) if op.compares() => (drift(a)? == drift(b)?).then_some((0, 0)),
        Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::If(..) => {
            expr.op.operands().all(|operand| drift(operand) == Some((0, 0))).then_some((0, 0))
        }
        Op::In(set) => matches!(&*set.shape, Shape::At(_, seen) if seen.stencil().is_some()).then_some((0, 0)),
        Op::Leaf(_) | Op::Over(..) | Op::Each(..) | Op::Connected(..) | Op::Runs(..) => None,
    }
}
