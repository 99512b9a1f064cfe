//! The pieces of `[place]` on one board: their poses, and the requirements that they fit and do not overlap.

use std::sync::Arc;

use crate::cell_set::CellSet;
use crate::expr::arithmetic::Binary;
use crate::expr::bind::Binder;
use crate::expr::column::truths;
use crate::expr::{Cause, Env, Eval, Expr, Fault, Leaf, Op, Poses, Set, Shape, Viewpoint};
use crate::grid::{Offset, Size};
use crate::id::LayerId;
use crate::limits;
use crate::rules::{Pieces, Place};

impl Pieces {
    pub(super) fn poses(&self, env: Env) -> Result<Poses, Fault> {
        let (eval, anywhere, mut poses) = (Eval::new(env), &Viewpoint::default(), Poses::default());
        let (turns, flips) = (eval.holds(&self.turns, anywhere)?, eval.holds(&self.flips, anywhere)?);
        for (shape, span) in &self.shapes {
            // A piece is whole even where it is larger than the board, so no number in it may be cut short.
            let mut is_small = true;
            shape.visit(&mut |number| {
                is_small &= eval.int(number, anywhere).map_or(true, |it| it.unsigned_abs() <= limits::PIECE as u64);
                false
            });
            let room = Size { rows: limits::PIECE + 1, cols: limits::PIECE + 1 };
            let cells = eval.steps_within(room, shape, anywhere)?;
            poses.add(&cells, turns, flips);
            if !is_small || poses.0.iter().map(|pose| pose.cells.len()).sum::<usize>() > limits::PIECE {
                return Err(Fault::new(Cause::LargePiece, *span, None));
            } else if !cells.contains(Offset::HERE) {
                return Err(Fault::new(Cause::HollowPiece, *span, None));
            }
        }
        Ok(poses)
    }
}

impl Place {
    /// Gives bound rules a pick for each pose, and requires what lies there to be whole, on `on` cells and alone.
    ///
    /// Binding never fails: a fault in the poses is left as the highest pick, which every solver reads first.
    pub(super) fn lay(&mut self, Binder(env): Binder, fault: Option<Fault>) {
        let Some(span) = self.shapes.as_ref().map(|pieces| pieces.shapes[0].1) else { return };
        let on = fault.map_or_else(|| truths(env, &self.pieces().on, &CellSet::full(env.board.size())), Err);
        self.decided[LayerId::PICKS].range[1] = match &on {
            Ok(_) => Expr::int(env.poses.0.len() as i64),
            Err(fault) => Expr::leaf(Leaf::Fail(fault.cause()), fault.span()),
        };
        let Ok(on) = on else { return };
        for (is_laid, pose) in env.poses.laid(span) {
            let room = pose.cells.offsets().fold(on.clone(), |room, at| room.and(&on.moved(-at)));
            let fits = Expr::new(Op::In(Set::new(Shape::Fixed(Arc::new(room)))), span);
            self.require.push(fits.or(is_laid.negated()));
        }
        self.require.push(Expr { span, ..env.poses.over(|_| 1, span).binary(Binary::AtMost, Expr::int(1)) });
    }
}
