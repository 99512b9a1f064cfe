//! Specialises an expression to one board: whatever the board fixes is worked out once.
//!
//! Binding never fails. A part that has no value stays as it is, and is an error only if it is ever needed.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::arithmetic::Binary;
use super::column::{self, Column};
use super::{Aggregate, Env, Eval, Expr, Frame, Groups, Op, Set, SetOp, Shape, Spot, Table, offsets};
use crate::board::Face;
use crate::cell_set::CellSet;
use crate::lists::Lists;

/// Binds expressions to a board.
#[derive(Clone, Copy, Debug)]
pub struct Binder<'a>(pub Env<'a>);

impl Binder<'_> {
    /// An expression with the same value as `expr` on this board.
    pub fn expr(self, expr: &Expr) -> Expr {
        if expr.reads.is_facial()
            && !expr.reads.is_constant()
            && let Some(table) = self.table(&self.parts(expr, Self::constants))
        {
            let (least, most) = table.range;
            return Expr::new(if least == most { Op::Int(least) } else { Op::Lookup(Arc::new(table)) }, expr.span);
        }
        self.folded(self.parts(expr, Self::expr))
    }

    /// Binds only the constant parts of an expression that is about to become a table.
    fn constants(self, expr: &Expr) -> Expr {
        if expr.reads.is_constant() { self.expr(expr) } else { self.parts(expr, Self::constants) }
    }

    fn parts(self, expr: &Expr, bind: fn(Self, &Expr) -> Expr) -> Expr {
        let op = match &*expr.op {
            Op::Unary(op, a) => Op::Unary(*op, bind(self, a)),
            Op::Binary(op, a, b) => Op::Binary(*op, bind(self, a), bind(self, b)),
            Op::If(condition, a, b) => return bind(self, condition).choose(bind(self, a), bind(self, b)),
            Op::At(frame, a) => Op::At(*frame, self.expr(a)),
            // A count over the board is that of a set, which may turn out to be a shape or a group.
            Op::Over(Aggregate::Sum, set, each) if *set.shape == Shape::Board && alike(each).is_some() => {
                Op::Over(Aggregate::Sum, self.set(&Set::new(Shape::Where(set.clone(), each.clone()))), Expr::int(1))
            }
            Op::Over(how, set, each) => Op::Over(*how, self.set(set), self.expr(each)),
            Op::In(set) => Op::In(self.set(set)),
            Op::Connected(set) => Op::Connected(self.set(set)),
            leaf => leaf.clone(),
        };
        Expr::new(op, expr.span)
    }

    fn folded(self, expr: Expr) -> Expr {
        let value = match &*expr.op {
            Op::At(_, inner) => inner.constant(),
            _ if !expr.reads.is_constant() => None,
            Op::Over(Aggregate::Sum, set, each) if let Some(sum) = self.sum(set, each) => Some(sum),
            _ => Eval::new(self.0).int(&expr, &Spot::default()).ok(),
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
        match &*set.shape {
            Shape::Board => Some(Arc::new(CellSet::full(self.0.board.size()))),
            Shape::Fixed(cells) => Some(cells.clone()),
            _ => None,
        }
    }

    /// The values of a facial expression for the whole palette, if it has them all.
    fn table(self, expr: &Expr) -> Option<Table> {
        fn at(expr: &Expr, face: Face) -> Option<i64> {
            match &*expr.op {
                Op::Int(value) => Some(*value),
                Op::Value => face.value(),
                Op::Is(kind) => Some(face.is(*kind).into()),
                Op::Unary(op, a) => op.apply(at(a, face)?).ok(),
                Op::Binary(op, a, b) => op.apply(at(a, face)?, at(b, face)?).ok(),
                Op::If(condition, a, b) => at(if at(condition, face)? != 0 { a } else { b }, face),
                _ => None,
            }
        }
        let palette = &self.0.board.faces().palette;
        // With a face for nearly every cell, a table saves nothing, and one for each leaf would fill the memory.
        if palette.len() > 1 << 16 {
            return None;
        }
        let mut values = palette.iter().map(|&face| at(expr, face)).collect::<Option<Vec<_>>>()?;
        let range = (*values.iter().min()?, *values.iter().max()?);
        let rises = values.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
        values.resize(values.len().max(256), range.0);
        Some(Table { values, range, rises })
    }

    /// A set with the same members as `set` on this board.
    pub fn set(self, set: &Set) -> Set {
        let shape = match &*set.shape {
            Shape::Figure(figure, radius) => Shape::Figure(*figure, self.expr(radius)),
            Shape::Step(a, b) => Shape::Step(self.expr(a), self.expr(b)),
            Shape::Leap(a, b) => Shape::Leap(self.expr(a), self.expr(b)),
            Shape::Ray(steps, passes) => Shape::Ray(self.set(steps), self.expr(passes)),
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
            leaf => leaf.clone(),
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
        let keys = self.0.board.size().cells().map(|cell| eval.int(&key, &Spot::at(cell)).ok().map(Some));
        let group = Set::new(groups(keys.collect::<Option<Vec<_>>>()?.into_iter()));
        let set = match self.set(within) {
            within if *within.shape == Shape::Board => group,
            within => Set::new(self.both(SetOp::Intersection, within, group)),
        };
        Some(if rest.constant() == Some(1) { set } else { self.set(&Set::new(Shape::Where(set, rest))) })
    }

    fn simpler(self, set: &Set) -> Option<Shape> {
        let (eval, anywhere) = (Eval::new(self.0), Spot::default());
        let known = |expr: &Expr| expr.constant().is_some();
        let steps = || eval.steps(set, &anywhere).ok().map(Shape::Stencil);
        match &*set.shape {
            Shape::Figure(_, radius) if known(radius) => steps(),
            Shape::Step(a, b) | Shape::Leap(a, b) if known(a) && known(b) => steps(),
            Shape::Both(_, a, b) if a.stencil().is_some() && b.stencil().is_some() => steps(),
            Shape::Where(_, test) if test.constant() == Some(0) => Some(Shape::Stencil(Default::default())),
            Shape::Where(within, test) if *within.shape == Shape::Board && !set.reads.is_constant() => {
                offsets::stencil(self.0, test).map(Shape::Stencil)
            }
            Shape::Board | Shape::Fixed(_) => None,
            _ if !set.reads.is_constant() => None,
            Shape::Where(within, test) if let Some(within) = self.fixed(within) => {
                Some(Shape::Fixed(Arc::new(column::truths(self.0, test, &within).ok()?)))
            }
            _ => Some(Shape::Fixed(Arc::new(CellSet::of(self.0.board.size(), eval.members(set, &anywhere).ok()?)))),
        }
    }

    fn both(self, op: SetOp, a: Set, b: Set) -> Shape {
        // An intersection lists the members of its first set and tests them against the second.
        let breadth = |set: &Set| match &*set.shape {
            Shape::Group(_) => 1,
            Shape::Board | Shape::Fixed(_) | Shape::Same(_) => 2,
            Shape::Where(within, _) if *within.shape == Shape::Board => 2,
            _ => 0,
        };
        match (op, &*a.shape, &*b.shape) {
            (SetOp::Intersection, Shape::Group(a), Shape::Group(b)) => {
                groups(a.of.iter().zip(&b.of).map(|(a, b)| Some((i64::from((*a)?) << 32) + i64::from((*b)?))))
            }
            // Groups stay groups within each part of a union.
            (SetOp::Intersection, Shape::Both(SetOp::Union, first, second), Shape::Group(_)) => {
                let [first, second] = [first, second].map(|part| Set::new(self.both(op, part.clone(), b.clone())));
                Shape::Both(SetOp::Union, first, second)
            }
            // No cell sees itself by a ray, and a union of parts is what the lowering looks for.
            (SetOp::Difference, Shape::Ray(..), _) if b == Set::offsets([crate::grid::Offset::HERE]) => *a.shape,
            (SetOp::Intersection, ..) if breadth(&a) > breadth(&b) => self.both(op, b, a),
            _ => Shape::Both(op, a, b),
        }
    }

    fn same(self, key: Expr) -> Shape {
        let eval = Eval::new(self.0);
        let keys = || {
            self.0.board.size().cells().map(|cell| eval.defined(&key, &Spot::at(cell))).collect::<Result<Vec<_>, _>>()
        };
        if key.reads.is_static()
            && let Ok(keys) = keys()
        {
            return groups(keys.into_iter());
        }
        if key.reads.picks && key.reads.cells <= 1 && !key.mentions(|op| *op == Op::Value) {
            let here = Expr::new(Op::At(Frame::Asker, key.clone()), key.span);
            return Shape::Where(Set::new(Shape::Board), key.binary(Binary::Equal, here));
        }
        Shape::Same(key)
    }
}

/// If one of the truths that `test` joins by `&&` is `key == here.key`: that key, and the other truths.
fn alike(test: &Expr) -> Option<(&Expr, Expr)> {
    let is_asked = |key: &Expr, other: &Expr| {
        key.reads.is_static() && !key.reads.is_constant() && unframed(other).is_some_and(|other| other == *key)
    };
    match &*test.op {
        Op::Binary(Binary::Equal, a, b) if is_asked(a, b) => Some((a, Expr::int(1))),
        Op::Binary(Binary::Equal, a, b) if is_asked(b, a) => Some((b, Expr::int(1))),
        Op::If(a, b, otherwise) if otherwise.constant() == Some(0) && b.is_truth() => match alike(a) {
            Some((key, rest)) => Some((key, rest.and(b.clone()))),
            None => alike(b)
                .map(|(key, rest)| (key, if rest.constant() == Some(1) { a.clone() } else { a.clone().and(rest) })),
        },
        _ => None,
    }
}

/// An expression about the asking cell alone, as that cell would write it: `row + col` for `here.row + here.col`.
fn unframed(expr: &Expr) -> Option<Expr> {
    let op = match &*expr.op {
        _ if expr.reads.is_constant() => return Some(expr.clone()),
        Op::At(Frame::Asker, inner) => return Some(inner.clone()),
        Op::Unary(op, a) => Op::Unary(*op, unframed(a)?),
        Op::Binary(op, a, b) => Op::Binary(*op, unframed(a)?, unframed(b)?),
        _ => return None,
    };
    Some(Expr::new(op, expr.span))
}

/// The cells grouped by their keys.
fn groups(keys: impl Iterator<Item = Option<i64>>) -> Shape {
    let mut seen = IndexSet::with_hasher(FxBuildHasher);
    let of: Vec<Option<u32>> = keys.map(|key| Some(seen.insert_full(key?).0 as u32)).collect();
    let pairs =
        of.iter().enumerate().filter_map(|(cell, group)| Some(((*group)? as usize, crate::grid::Cell::new(cell))));
    let members = Lists::grouped(seen.len(), pairs);
    Shape::Group(Arc::new(Groups { of, members }))
}
