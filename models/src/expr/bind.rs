//! Specialises an expression to one board: whatever the board fixes is worked out once.
//!
//! Binding never fails. A part that has no value stays as it is, and is an error only if it is ever needed.

use std::sync::Arc;

use super::arithmetic::Binary;
use super::column::{self, Column};
use super::{Aggregate, Env, Eval, Expr, Frame, Groups, Leaf, Op, Set, SetOp, Shape, Table, Viewpoint, offsets, tally};
use crate::board::Face;
use crate::cell_set::CellSet;
use crate::id::LayerId;

/// So many fixed cells are listed sooner than a larger stencil is.
const FEW: usize = 16;

/// Binds expressions to a board.
#[derive(Clone, Copy, Debug)]
pub struct Binder<'a>(pub Env<'a>);

impl Binder<'_> {
    /// An expression with the same value as `expr` on this board.
    pub fn expr(self, expr: &Expr) -> Expr {
        if *expr.op == Op::Leaf(Leaf::Covered) {
            return self.0.poses.over(|_| 1, expr.span).binary(Binary::Greater, Expr::int(0));
        } else if *expr.op == Op::Leaf(Leaf::Piece) {
            return self.0.poses.over(|pose| pose.piece, expr.span);
        }
        if let Some(layer) = expr.reads.facial()
            && let Some(table) = self.table(layer, &self.parts(expr, Self::constants))
        {
            let (least, most) = table.range;
            return Expr::new(
                if least == most { Op::Int(least) } else { Op::Leaf(Leaf::Lookup(Arc::new(table))) },
                expr.span,
            );
        }
        let bound = self.folded(self.parts(expr, Self::expr));
        let is_wide = matches!(&*bound.op, Op::Over(_, set, _) if !tally::is_small(set));
        Expr { memo: (is_wide && bound.reads.is_static() && bound.reads.cells == 1).then(Arc::default), ..bound }
    }

    /// Binds only the constant parts of an expression that is about to become a table.
    fn constants(self, expr: &Expr) -> Expr {
        if expr.reads.is_constant() { self.expr(expr) } else { self.parts(expr, Self::constants) }
    }

    fn parts(self, expr: &Expr, bind: fn(Self, &Expr) -> Expr) -> Expr {
        let op = match &*expr.op {
            Op::Int(_) | Op::Leaf(_) | Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::If(..) => {
                return expr.with_operands(|operand| bind(self, operand));
            }
            Op::At(frame, a) => Op::At(*frame, self.expr(a)),
            // A count over the board is that of a set, which may turn out to be a shape or a group.
            Op::Over(Aggregate::Sum, set, each) if *set.shape == Shape::Board && alike(each).is_some() => {
                Op::Over(Aggregate::Sum, self.set(&Set::new(Shape::Where(set.clone(), each.clone()))), Expr::int(1))
            }
            Op::Over(how, set, each) => Op::Over(*how, self.set(set), self.expr(each)),
            Op::Each(how, list, each) => Op::Each(*how, *list, self.expr(each)),
            Op::In(set) => Op::In(self.set(set)),
            Op::Connected(set, sight) => Op::Connected(self.set(set), self.set(sight)),
            Op::Runs(set, test, list) => Op::Runs(self.set(set), self.expr(test), *list),
        };
        Expr::new(op, expr.span)
    }

    fn folded(self, expr: Expr) -> Expr {
        let value = match (&*expr.op, expr.reads.is_constant()) {
            (Op::At(_, inner), _) => inner.constant(),
            (_, false) => None,
            (Op::Over(Aggregate::Sum, set, each), _) if let Some(sum) = self.sum(set, each) => Some(sum),
            _ => Eval::new(self.0).int(&expr, &Viewpoint::default()).ok(),
        };
        match value {
            Some(value) => Expr::new(Op::Int(value), expr.span),
            None => expr,
        }
    }

    /// A sum over fixed cells, by columns.
    fn sum(self, set: &Set, each: &Expr) -> Option<i64> {
        let cells = self.fixed(set)?;
        Column::of(self.0, each, &cells).ok()?.sum(self.0.board, &cells).try_into().ok()
    }

    fn fixed(self, set: &Set) -> Option<Arc<CellSet>> {
        if let Shape::Fixed(cells) = &*set.shape {
            return Some(cells.clone());
        }
        (*set.shape == Shape::Board).then(|| Arc::new(CellSet::full(self.0.board.size())))
    }

    /// The values of a facial expression for the whole palette, if it has them all.
    fn table(self, layer: LayerId, expr: &Expr) -> Option<Table> {
        fn at(expr: &Expr, face: Face) -> Option<i64> {
            match &*expr.op {
                Op::Int(value) => Some(*value),
                Op::Leaf(Leaf::Value(_)) => face.value(),
                Op::Leaf(Leaf::Is(_, kind)) => Some(face.is(*kind).into()),
                Op::Call(function, arguments) => {
                    (function.apply)(&arguments.iter().map(|a| at(a, face)).collect::<Option<Vec<_>>>()?).ok()
                }
                Op::Unary(op, a) => op.apply(at(a, face)?).ok(),
                Op::Binary(op, a, b) => op.apply(at(a, face)?, at(b, face)?).ok(),
                Op::If(condition, a, b) => at(if at(condition, face)? != 0 { a } else { b }, face),
                Op::Leaf(_)
                | Op::At(..)
                | Op::Over(..)
                | Op::Each(..)
                | Op::In(_)
                | Op::Connected(..)
                | Op::Runs(..) => None,
            }
        }
        let palette = &self.0.board.layer(layer).palette;
        // With a face for nearly every cell, a table saves nothing, and one for each leaf would fill the memory.
        if palette.len() > 1 << 16 {
            return None;
        }
        let mut values = palette.iter().map(|&face| at(expr, face)).collect::<Option<Vec<_>>>()?;
        let range = (*values.iter().min()?, *values.iter().max()?);
        let rises = values.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
        values.resize(values.len().max(256), range.0);
        Some(Table { layer, values, range, rises })
    }

    /// A set with the same members as `set` on this board.
    pub fn set(self, set: &Set) -> Set {
        let shape = match &*set.shape {
            Shape::Figure(figure, radius) => Shape::Figure(*figure, self.expr(radius)),
            Shape::Block(rows, cols) => Shape::Block(self.expr(rows), self.expr(cols)),
            Shape::Reach(sight) => Shape::Reach(self.set(sight)),
            Shape::Step(a, b) => Shape::Step(self.expr(a), self.expr(b)),
            Shape::Leap(a, b) => Shape::Leap(self.expr(a), self.expr(b)),
            Shape::Ray(steps, passes) => Shape::Ray(self.set(steps), self.expr(passes)),
            Shape::Hit(steps, stops) => Shape::Hit(self.set(steps), self.expr(stops)),
            Shape::Same(key) => self.same(self.expr(key)),
            Shape::Where(within, test) if let Some(set) = self.grouped(within, test) => return set,
            Shape::Where(set, test) => Shape::Where(self.set(set), self.expr(test)),
            Shape::Best(sense, set, each) => Shape::Best(*sense, self.set(set), self.expr(each)),
            Shape::Both(op, a, b) => self.both(*op, self.set(a), self.set(b)),
            Shape::If(condition, a, b) => match self.expr(condition) {
                condition if let Some(holds) = condition.constant() => return self.set(if holds != 0 { a } else { b }),
                condition => Shape::If(condition, self.set(a), self.set(b)),
            },
            Shape::At(frame, set) => Shape::At(*frame, self.set(set)),
            Shape::Linked(LayerId::PICKS) => return self.0.poses.region(),
            known @ (Shape::Board | Shape::Fixed(_) | Shape::Stencil(_) | Shape::Group(_) | Shape::Linked(_)) => {
                known.clone()
            }
        };
        let set = Set::new(shape);
        self.simpler(&set).map_or(set, Set::new)
    }

    /// The members of `within` that pass `test`, if that asks for something to be the same as at the asking cell.
    fn grouped(self, within: &Set, test: &Expr) -> Option<Set> {
        let (key, rest) = alike(test).filter(|_| within.stencil().is_none())?;
        if rest.constant() != Some(1) && offsets::is_shape(&self.expr(test)) {
            return None;
        }
        let (key, eval) = (self.expr(key), Eval::new(self.0));
        // Unlike `same`, a comparison is an error where the key has no value.
        let keys = self.0.board.size().cells().map(|cell| eval.int(&key, &Viewpoint::at(cell)).ok().map(Some));
        let group = Set::new(groups(keys.collect::<Option<Vec<_>>>()?.into_iter()));
        let set = match self.set(within) {
            within if *within.shape == Shape::Board => group,
            within => Set::new(self.both(SetOp::Intersection, within, group)),
        };
        Some(if rest.constant() == Some(1) { set } else { self.set(&Set::new(Shape::Where(set, rest))) })
    }

    fn simpler(self, set: &Set) -> Option<Shape> {
        let (eval, anywhere) = (Eval::new(self.0), Viewpoint::default());
        let known = |expr: &Expr| expr.constant().is_some();
        let steps = || eval.steps(set, &anywhere).ok().map(Shape::Stencil);
        match (&*set.shape, set.reads.is_constant()) {
            (Shape::Figure(_, radius), _) if known(radius) => steps(),
            (Shape::Block(a, b) | Shape::Step(a, b) | Shape::Leap(a, b), _) if known(a) && known(b) => steps(),
            (Shape::Reach(sight), _) if sight.reads.is_static() => {
                Groups::flooded(&eval, sight).map(|groups| Shape::Group(Arc::new(groups)))
            }
            (Shape::Both(_, a, b), _) if a.stencil().is_some() && b.stencil().is_some() => steps(),
            (Shape::Where(_, test), _) if test.constant() == Some(0) => Some(Shape::Stencil(Default::default())),
            (Shape::Where(within, test), false) if *within.shape == Shape::Board => {
                let is_quick = self.0.board.size().area() <= offsets::MOST_CELLS;
                is_quick.then(|| offsets::stencil(self.0, test))?.map(Shape::Stencil)
            }
            (Shape::Board | Shape::Fixed(_), _) | (_, false) => None,
            (Shape::Where(within, test), _) if let Some(within) = self.fixed(within) => {
                Some(Shape::Fixed(Arc::new(column::truths(self.0, test, &within).ok()?)))
            }
            _ => Some(Shape::Fixed(Arc::new(CellSet::of(self.0.board.size(), eval.members(set, &anywhere).ok()?)))),
        }
    }

    fn both(self, op: SetOp, a: Set, b: Set) -> Shape {
        // An intersection lists the members of its first set and tests them against the second.
        let breadth = |set: &Set| {
            let within = &*set.narrowed().map_or(set, |(within, _)| within).shape;
            let is_long =
                set.stencil().is_some_and(|stencil| stencil.len() > 4 * (self.0.board.rows() + self.0.board.cols()));
            let is_wide = is_long || *within == Shape::Board || matches!(*set.shape, Shape::Fixed(_) | Shape::Same(_));
            if is_wide { 2 } else { u8::from(matches!(*set.shape, Shape::Group(_))) }
        };
        match (op, &*a.shape, &*b.shape) {
            (SetOp::Intersection, Shape::Group(a), Shape::Group(b)) => Shape::Group(Arc::new(a.and(b))),
            // Groups stay groups within each part of a union.
            (SetOp::Intersection, Shape::Both(SetOp::Union, first, second), Shape::Group(_)) => {
                let [first, second] = [first, second].map(|part| Set::new(self.both(op, part.clone(), b.clone())));
                Shape::Both(SetOp::Union, first, second)
            }
            // A flood through cells that are alike stays among them.
            (SetOp::Intersection, Shape::Reach(sight), _)
                if b.likeness().is_some()
                    && matches!(&*sight.shape, Shape::Both(SetOp::Intersection, _, through) if *through == b) =>
            {
                *a.shape
            }
            // No cell sees itself by a ray, and a union of parts is what the lowering looks for.
            (SetOp::Difference, Shape::Ray(..), _) if b == Set::offsets([crate::grid::Offset::HERE]) => *a.shape,
            (SetOp::Intersection, Shape::Stencil(near), Shape::Fixed(cells))
                if cells.iter().nth(FEW.min(near.len())).is_none() =>
            {
                Shape::Both(op, b, a)
            }
            (SetOp::Intersection, ..) if breadth(&a) > breadth(&b) => self.both(op, b, a),
            _ => Shape::Both(op, a, b),
        }
    }

    fn same(self, key: Expr) -> Shape {
        let eval = Eval::new(self.0);
        let keys = || {
            self.0
                .board
                .size()
                .cells()
                .map(|cell| eval.defined(&key, &Viewpoint::at(cell)))
                .collect::<Result<Vec<_>, _>>()
        };
        if key.reads.is_static()
            && let Ok(keys) = keys()
        {
            return groups(keys.into_iter());
        }
        if key.reads.picks && key.reads.cells <= 1 && !key.mentions(|op| matches!(op, Op::Leaf(Leaf::Value(_)))) {
            let here = Expr::new(Op::At(Frame::Asker, key.clone()), key.span);
            return Shape::Where(Set::new(Shape::Board), key.binary(Binary::Equal, here));
        }
        Shape::Same(key)
    }
}

/// If one of the truths that `test` joins by `&&` is `key == here.key`: that key, and the other truths.
fn alike(test: &Expr) -> Option<(&Expr, Expr)> {
    let is_asked = |key: &Expr, other: &Expr| {
        key.reads.is_static() && !key.reads.is_constant() && other.reads.cells == 0b10 && unframed(other) == *key
    };
    if let Op::Binary(Binary::Equal, a, b) = &*test.op {
        return [(a, b), (b, a)]
            .into_iter()
            .find(|(key, other)| is_asked(key, other))
            .map(|pair| (pair.0, Expr::int(1)));
    }
    let Op::If(a, b, otherwise) = &*test.op else { return None };
    let after = |rest: Expr| if rest.constant() == Some(1) { a.clone() } else { a.clone().and(rest) };
    let found = alike(a)
        .map(|(key, rest)| (key, rest.and(b.clone())))
        .or_else(|| alike(b).map(|(key, rest)| (key, after(rest))));
    found.filter(|_| otherwise.constant() == Some(0) && b.is_truth())
}

/// An expression as the asking cell would write it: `row + col` for `here.row + here.col`.
fn unframed(expr: &Expr) -> Expr {
    if let Op::At(Frame::Asker, inner) = &*expr.op { inner.clone() } else { expr.with_operands(unframed) }
}

/// The cells grouped by their keys.
fn groups(keys: impl Iterator<Item = Option<i64>>) -> Shape {
    Shape::Group(Arc::new(Groups::by(keys)))
}
