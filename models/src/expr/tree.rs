//! Checked expressions: integers (a truth is 0 or 1) and sets of cells, each knowing what it reads.

use std::sync::Arc;

use super::arithmetic::{Binary, Function, Sense, Unary};
use super::fault::Span;
use super::leaf::Leaf;
use super::memo::Memo;
use super::reads::{Frame, Reads};
use crate::cell_set::CellSet;
use crate::grid::{Cell, Offset};
use crate::id::{LayerId, ListId, VarId};
use crate::lists::Lists;
use crate::stencil::{Figure, Stencil};

/// A way to make one number of many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// Their sum; a count is a sum of truths.
    Sum,
    /// Their product.
    Product,
    /// The least or the greatest.
    Best(Sense),
}

/// A partition of some of the cells.
#[derive(Debug, PartialEq)]
pub struct Groups {
    /// The group of each cell, if it has one.
    pub of: Vec<Option<u32>>,
    /// The cells of each group, in reading order.
    pub members: Lists<Cell>,
}

/// The operations that give an integer.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// A constant.
    Int(i64),
    /// Something that is read.
    Leaf(Leaf),
    /// An operation on one integer.
    Unary(Unary, Expr),
    /// An operation on two.
    Binary(Binary, Expr, Expr),
    /// A function of integers, of which evaluators know only how to apply it.
    Call(Function, Vec<Expr>),
    /// The second if the first holds, else the third. `&&`, `||` and `->` are written with it.
    If(Expr, Expr, Expr),
    /// An expression evaluated at another cell.
    At(Frame, Expr),
    /// An expression evaluated at each member of a set, and made into one number.
    Over(Aggregate, Set, Expr),
    /// The same, at each entry of a list.
    Each(Aggregate, ListId, Expr),
    /// Whether the cell is in a set.
    In(Set),
    /// Whether a set is joined. Two members are if either sees the other through the second set.
    Connected(Set, Set),
    /// Whether the members that pass a test, in reading order, make the runs that a given layer lists at the cell.
    Runs(Set, Expr, LayerId),
}

/// An integer expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub op: Box<Op>,
    /// What that depends on.
    pub reads: Reads,
    /// Where it was written.
    pub span: Span,
    /// Its values on the board that it is bound to, if it is an aggregate that may repay a table of them.
    pub(crate) memo: Option<Arc<Memo>>,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op
    }
}

impl Expr {
    /// The expression that computes `op`.
    pub fn new(op: Op, span: Span) -> Self {
        let reads = match &op {
            Op::Int(_) => Reads::NOTHING,
            Op::Leaf(leaf) => leaf.reads(),
            Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::If(..) => {
                op.operands().fold(Reads::NOTHING, |reads, operand| reads | operand.reads)
            }
            // What reads no cell may be evaluated with none asking, so it must not step out to one.
            Op::At(Frame::Asker, a) if a.reads.cells == 0 => return a.clone(),
            Op::At(frame, a) => a.reads.seen_from(*frame),
            Op::Over(_, set, each) => set.reads | each.reads.of_members(),
            Op::Each(_, _, each) => each.reads.of_members(),
            Op::In(set) => set.reads | Reads::PLACE,
            Op::Connected(set, sight) => set.reads | sight.reads.of_members(),
            Op::Runs(set, test, _) => set.reads | test.reads.of_members() | Reads::PLACE,
        };
        Self { op: Box::new(op), reads, span, memo: None }
    }

    /// A constant.
    pub fn int(value: i64) -> Self {
        Self::new(Op::Int(value), Span::default())
    }

    /// The expression that reads `leaf`.
    pub fn leaf(leaf: Leaf, span: Span) -> Self {
        Self::new(Op::Leaf(leaf), span)
    }

    /// The value, if this is a constant.
    pub fn constant(&self) -> Option<i64> {
        if let Op::Int(value) = *self.op { Some(value) } else { None }
    }

    /// The variable, if this only reads one.
    pub fn var(&self) -> Option<VarId> {
        if let Op::Leaf(Leaf::Var(var)) = *self.op { Some(var) } else { None }
    }

    /// `if(self, then, otherwise)`, with a constant condition decided at once.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        let span = self.span;
        match self.constant() {
            Some(0) => otherwise,
            Some(_) => then,
            None => Self::new(Op::If(self, then, otherwise), span),
        }
    }

    /// `self && other`
    pub fn and(self, other: Self) -> Self {
        self.choose(other, Self::int(0))
    }

    /// `self || other`
    pub fn or(self, other: Self) -> Self {
        self.choose(Self::int(1), other)
    }

    /// `!self`
    pub fn negated(self) -> Self {
        let span = self.span;
        Self::new(Op::Unary(Unary::Not, self), span)
    }

    /// `self op other`
    pub fn binary(self, op: Binary, other: Self) -> Self {
        let span = other.span;
        Self::new(Op::Binary(op, self, other), span)
    }

    /// The same operation on what `map` makes of each of its [operands](Op::operands).
    pub fn with_operands(&self, mut map: impl FnMut(&Self) -> Self) -> Self {
        let op = match &*self.op {
            Op::Unary(op, a) => Op::Unary(*op, map(a)),
            Op::Binary(op, a, b) => Op::Binary(*op, map(a), map(b)),
            Op::Call(function, arguments) => Op::Call(*function, arguments.iter().map(map).collect()),
            Op::If(condition, a, b) => return map(condition).choose(map(a), map(b)),
            Op::Int(_)
            | Op::Leaf(_)
            | Op::At(..)
            | Op::Over(..)
            | Op::Each(..)
            | Op::In(_)
            | Op::Connected(..)
            | Op::Runs(..) => {
                return self.clone();
            }
        };
        Self::new(op, self.span)
    }

    /// A truth that reads no variable, and holds wherever this one may if it is the `upper` bound; else only where it must.
    pub fn without_vars(&self, upper: bool) -> Self {
        let bound = |truth: &Self| truth.without_vars(upper);
        match (&*self.op, self.reads.vars) {
            (_, 0) => self.clone(),
            (Op::Unary(Unary::Not, a), _) => a.without_vars(!upper).negated(),
            (Op::If(test, a, b), _) if test.reads.vars == 0 => test.clone().choose(bound(a), bound(b)),
            (Op::If(a, b, no), _) if no.constant() == Some(0) => bound(a).and(bound(b)),
            (Op::If(a, yes, b), _) if yes.constant() == Some(1) => bound(a).or(bound(b)),
            (Op::If(a, b, yes), _) if yes.constant() == Some(1) => a.without_vars(!upper).negated().or(bound(b)),
            _ => Self::int(upper.into()),
        }
    }

    /// Whether its form shows that it is 0 or 1.
    pub fn is_truth(&self) -> bool {
        match &*self.op {
            Op::Int(value) => (0..=1).contains(value),
            Op::Leaf(leaf) => leaf.is_truth(),
            Op::Unary(op, _) => *op == Unary::Not,
            Op::Binary(op, ..) => op.compares(),
            Op::If(_, a, b) => a.is_truth() && b.is_truth(),
            Op::At(_, inner) => inner.is_truth(),
            Op::In(_) | Op::Connected(..) | Op::Runs(..) => true,
            Op::Call(..) | Op::Over(..) | Op::Each(..) => false,
        }
    }

    /// Calls `visit` on this expression, and wherever it returns true on the expressions inside.
    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Self) -> bool) {
        if !visit(self) {
            return;
        }
        match &*self.op {
            Op::Int(_) | Op::Leaf(_) => {}
            Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::If(..) => {
                self.op.operands().for_each(|a| a.visit(visit))
            }
            Op::At(_, a) | Op::Each(_, _, a) => a.visit(visit),
            Op::Over(_, set, each) | Op::Runs(set, each, _) => {
                set.visit(visit);
                each.visit(visit);
            }
            Op::In(set) => set.visit(visit),
            Op::Connected(set, sight) => [set, sight].into_iter().for_each(|set| set.visit(visit)),
        }
    }

    /// Whether any part of the expression passes `test`.
    pub fn mentions(&self, test: impl Fn(&Op) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |inner| {
            found |= test(&inner.op);
            !found
        });
        found
    }

    /// The one partition through which alone the expression depends on the cell at hand, if there is such a one.
    pub fn groups(&self) -> Option<&Groups> {
        let Op::Over(_, set, each) = &*self.op else { return None };
        set.groups().filter(|_| self.reads.cells == 1 && each.reads.cells <= 1)
    }
}

impl Op {
    /// The integers that it is worked out from, at the same cell and moment. A leaf or an aggregate has none.
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        let (few, many): ([Option<&Expr>; 3], &[Expr]) = match self {
            Self::Unary(_, a) => ([Some(a), None, None], &[]),
            Self::Binary(_, a, b) => ([Some(a), Some(b), None], &[]),
            Self::If(condition, a, b) => ([condition, a, b].map(Some), &[]),
            Self::Call(_, arguments) => ([None; 3], arguments),
            Self::Int(_)
            | Self::Leaf(_)
            | Self::At(..)
            | Self::Over(..)
            | Self::Each(..)
            | Self::In(_)
            | Self::Connected(..)
            | Self::Runs(..) => ([None; 3], &[]),
        };
        few.into_iter().flatten().chain(many)
    }

    /// Whether it has [operands](Self::operands), and reads nothing else.
    pub fn is_arithmetic(&self) -> bool {
        self.operands().next().is_some()
    }
}

/// A way to make one set of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOp {
    /// `|`
    Union,
    /// `&`
    Intersection,
    /// `-`
    Difference,
}

/// A set of cells, as seen from the cell at hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// Which cells.
    pub shape: Box<Shape>,
    /// What that depends on.
    pub reads: Reads,
}

/// The operations that give a set of cells.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Every cell.
    Board,
    /// These cells, from wherever they are seen.
    Fixed(Arc<CellSet>),
    /// The cells at these offsets.
    Stencil(Stencil),
    /// A figure of some radius.
    Figure(Figure, Expr),
    /// So many rows and columns, with this cell at the top left.
    Block(Expr, Expr),
    /// One offset.
    Step(Expr, Expr),
    /// One offset, turned and mirrored all eight ways.
    Leap(Expr, Expr),
    /// Each of a set of offsets, repeated while the cells pass a test.
    Ray(Set, Expr),
    /// Along each of a set of offsets, the first cell that passes a test.
    Hit(Set, Expr),
    /// The side neighbours to which a decided layer marks the link. For the layer of picks, it is the cells of the piece
    /// that lies here, which binding spells out.
    Linked(LayerId),
    /// The cells where an expression is the same as here.
    Same(Expr),
    /// The cells in the same group as this one.
    Group(Arc<Groups>),
    /// This cell, the members of a set as seen from it, those as seen from each of them, and so on.
    Reach(Set),
    /// The members that pass a test.
    Where(Set, Expr),
    /// The members at which an expression is best.
    Best(Sense, Set, Expr),
    /// Two sets made one.
    Both(SetOp, Set, Set),
    /// One set or another.
    If(Expr, Set, Set),
    /// A set as seen from another cell.
    At(Frame, Set),
}

impl Set {
    /// The set of `shape`.
    pub fn new(shape: Shape) -> Self {
        let reads = match &shape {
            Shape::Board | Shape::Fixed(_) => Reads::NOTHING,
            Shape::Stencil(_) | Shape::Group(_) => Reads::PLACE,
            Shape::Figure(_, radius) => Reads::PLACE | radius.reads,
            Shape::Block(a, b) | Shape::Step(a, b) | Shape::Leap(a, b) => Reads::PLACE | a.reads | b.reads,
            Shape::Reach(sight) => Reads::PLACE | sight.reads,
            Shape::Same(each) => Reads::PLACE | each.reads.of_members(),
            Shape::Linked(_) => Reads { picks: true, ..Reads::PLACE },
            Shape::Ray(set, each) | Shape::Hit(set, each) | Shape::Where(set, each) | Shape::Best(_, set, each) => {
                set.reads | each.reads.of_members()
            }
            Shape::Both(_, a, b) => a.reads | b.reads,
            Shape::If(condition, a, b) => condition.reads | a.reads | b.reads,
            Shape::At(Frame::Asker, set) if set.reads.cells == 0 => return set.clone(),
            Shape::At(frame, set) => set.reads.seen_from(*frame),
        };
        Self { shape: Box::new(shape), reads }
    }

    /// The cells at `offsets`.
    pub fn offsets(offsets: impl IntoIterator<Item = Offset>) -> Self {
        Self::new(Shape::Stencil(Stencil::of(offsets)))
    }

    /// The offsets, if they are the same from every cell.
    pub fn stencil(&self) -> Option<&Stencil> {
        if let Shape::Stencil(stencil) = &*self.shape { Some(stencil) } else { None }
    }

    /// Whether the set is made of offsets alone, so that a ray can repeat them.
    pub fn is_steps(&self) -> bool {
        match &*self.shape {
            Shape::Stencil(_) | Shape::Figure(..) | Shape::Block(..) | Shape::Step(..) | Shape::Leap(..) => true,
            Shape::Both(_, a, b) | Shape::If(_, a, b) => a.is_steps() && b.is_steps(),
            Shape::Board | Shape::Fixed(_) | Shape::Ray(..) | Shape::Same(_) | Shape::Group(_) => false,
            Shape::Reach(_) | Shape::Where(..) | Shape::Best(..) | Shape::At(..) => false,
            Shape::Hit(..) | Shape::Linked(_) => false,
        }
    }

    /// The partition, if the set is the group of the cell at hand, perhaps narrowed by what is the same for all.
    fn groups(&self) -> Option<&Groups> {
        match (&*self.shape, self.narrowed()) {
            (Shape::Group(groups), _) => Some(groups),
            (_, Some((set, test))) if test.reads.cells <= 1 => set.groups(),
            (Shape::Both(_, a, b), _) if b.reads.cells == 0 => a.groups(),
            (Shape::Both(_, a, b), _) if a.reads.cells == 0 => b.groups(),
            _ => None,
        }
    }

    /// The set that this one narrows, and the test, if it is those members of one that pass a test.
    pub fn narrowed(&self) -> Option<(&Self, &Expr)> {
        if let Shape::Where(set, test) = &*self.shape { Some((set, test)) } else { None }
    }

    /// The key, if the set is all cells at which that is the same as at the cell at hand, and it reads the placement.
    pub fn likeness(&self) -> Option<&Expr> {
        let (within, test) = self.narrowed()?;
        let Op::Binary(Binary::Equal, key, own) = &*test.op else { return None };
        let is_own = matches!(&*own.op, Op::At(Frame::Asker, asked) if asked == key);
        (*within.shape == Shape::Board && is_own && key.reads.picks && key.reads.cells <= 1).then_some(key)
    }

    /// The sets that this one is the union of.
    pub fn parts(&self) -> Vec<&Self> {
        if let Shape::Both(SetOp::Union, a, b) = &*self.shape { [a.parts(), b.parts()].concat() } else { vec![self] }
    }

    /// Calls [`Expr::visit`] on every expression inside.
    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr) -> bool) {
        let (exprs, sets): (&[&'a Expr], &[&'a Self]) = match &*self.shape {
            Shape::Board | Shape::Fixed(_) | Shape::Stencil(_) | Shape::Group(_) | Shape::Linked(_) => (&[], &[]),
            Shape::Figure(_, a) | Shape::Same(a) => (&[a], &[]),
            Shape::Block(a, b) | Shape::Step(a, b) | Shape::Leap(a, b) => (&[a, b], &[]),
            Shape::Ray(set, a) | Shape::Hit(set, a) | Shape::Where(set, a) | Shape::Best(_, set, a) => (&[a], &[set]),
            Shape::Both(_, a, b) => (&[], &[a, b]),
            Shape::If(condition, a, b) => (&[condition], &[a, b]),
            Shape::Reach(set) | Shape::At(_, set) => (&[], &[set]),
        };
        exprs.iter().for_each(|expr| expr.visit(visit));
        sets.iter().for_each(|set| set.visit(visit));
    }
}
