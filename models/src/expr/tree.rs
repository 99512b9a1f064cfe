//! Checked expressions: integers (a truth is 0 or 1) and sets of cells, each knowing what it reads.

use std::ops::BitOr;
use std::sync::Arc;

use super::Cause;
use super::arithmetic::{Binary, Sense, Unary};
use super::syntax::Span;
use crate::board::Kind;
use crate::cell_set::CellSet;
use crate::grid::{Address, Cell, Offset};
use crate::lists::Lists;
use crate::stencil::{Figure, Stencil};

/// What an expression depends on, beyond the board as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    /// Bit 0 is the cell at hand, bit 1 the cell that asks about it, bit 2 the cell that asks about that, and so on.
    pub cells: u128,
    /// More of a cell than its face: where it is, its walls, or its neighbours.
    pub geometry: bool,
    /// A bit for each variable of a route.
    pub vars: u64,
    /// The move in hand, or the moves that could follow.
    pub moves: bool,
    /// The placement.
    pub picks: bool,
    /// The result of a query.
    pub queries: bool,
}

impl Reads {
    const NOTHING: Self = Self { cells: 0, geometry: false, vars: 0, moves: false, picks: false, queries: false };
    const FACE: Self = Self { cells: 1, ..Self::NOTHING };
    const PLACE: Self = Self { geometry: true, ..Self::FACE };

    /// Whether the board alone fixes the value.
    pub fn is_constant(self) -> bool {
        self.cells == 0 && self.is_static()
    }

    /// Whether the board and the cell at hand fix the value.
    pub fn is_static(self) -> bool {
        self.cells <= 1 && self.vars == 0 && !self.moves && !self.picks && !self.queries
    }

    /// Whether the face of the cell at hand fixes the value.
    pub fn is_facial(self) -> bool {
        self.is_static() && !self.geometry
    }

    /// Whether the value is the same at every cell and moment of one solution.
    pub fn is_global(self) -> bool {
        self.cells == 0 && self.vars == 0 && !self.moves
    }

    /// What an expression about each member of a set reads, as seen from the cell that asks.
    fn of_members(self) -> Self {
        Self { cells: self.cells >> 1, geometry: self.cells > 1, ..self }
    }

    fn seen_from(self, frame: Frame) -> Self {
        match frame {
            Frame::Asker => Self { cells: self.cells << 1, ..self },
            Frame::Previous => Self { cells: 0, moves: true, ..self },
        }
    }
}

impl BitOr for Reads {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            cells: self.cells | other.cells,
            geometry: self.geometry | other.geometry,
            vars: self.vars | other.vars,
            moves: self.moves | other.moves,
            picks: self.picks | other.picks,
            queries: self.queries | other.queries,
        }
    }
}

/// Another cell to evaluate at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// `here.`
    Asker,
    /// `prev.`
    Previous,
}

/// A way to make one number of many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// Their sum; a count is a sum of truths.
    Sum,
    /// The least or the greatest.
    Best(Sense),
}

/// An expression's value for each entry of a board's palette.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// At least 256 entries.
    pub values: Vec<i64>,
    /// The least and the greatest for any entry of the palette.
    pub range: (i64, i64),
    /// Whether each entry is one more than the one before, so that a sum can stand for the look-up.
    pub rises: bool,
}

/// A partition of some of the cells.
#[derive(Debug, PartialEq)]
pub struct Groups {
    /// The group of each cell, if it has one.
    pub of: Vec<Option<u32>>,
    /// The cells of each group, in reading order.
    pub members: Lists<Cell>,
}

/// The reply to a query, as an expression reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    /// Its place among the rules' queries.
    pub query: usize,
    /// The cells that it depends on, as in [`Reads::cells`].
    pub askers: u8,
    /// Whether it is a count, which may be of any size.
    pub counts: bool,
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
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op
    }
}

/// The operations that give an integer.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// A constant.
    Int(i64),
    /// A parameter of the board.
    Param(usize),
    /// The number of rows.
    Rows,
    /// The number of columns.
    Cols,
    /// The cell's row, from 1.
    Row,
    /// The cell's column, from 1.
    Col,
    /// The cell's value.
    Value,
    /// Whether the cell is of a kind.
    Is(Kind),
    /// Whether the cell has this name.
    Named(Address),
    /// Whether a wall or the edge is on one side of the cell.
    Closed(Offset),
    /// Whatever a table holds for the cell's face.
    Lookup(Arc<Table>),
    /// A variable of the route.
    Var(usize),
    /// Whether the move in hand meets a wall.
    Walled,
    /// Whether no move is legal.
    Stuck,
    /// Whether the cell holds a piece.
    Placed,
    /// The cell's piece, or 0.
    Pick,
    /// The result of a query.
    Query(Reply),
    /// An error, if it is ever evaluated.
    Fail(Cause),
    /// An operation on one integer.
    Unary(Unary, Expr),
    /// An operation on two.
    Binary(Binary, Expr, Expr),
    /// The second if the first holds, else the third. `&&`, `||` and `->` are written with it.
    If(Expr, Expr, Expr),
    /// An expression evaluated at another cell.
    At(Frame, Expr),
    /// An expression evaluated at each member of a set, and made into one number.
    Over(Aggregate, Set, Expr),
    /// Whether the cell is in a set.
    In(Set),
    /// Whether a set is joined by sides.
    Connected(Set),
}

impl Expr {
    /// The expression that computes `op`.
    pub fn new(op: Op, span: Span) -> Self {
        let reads = match &op {
            Op::Int(_) | Op::Param(_) | Op::Rows | Op::Cols => Reads::NOTHING,
            Op::Value | Op::Is(_) | Op::Lookup(_) => Reads::FACE,
            Op::Row | Op::Col | Op::Named(_) | Op::Closed(_) | Op::Fail(_) => Reads::PLACE,
            Op::Var(var) => Reads { vars: 1 << var, ..Reads::NOTHING },
            Op::Walled | Op::Stuck => Reads { moves: true, ..Reads::NOTHING },
            Op::Placed | Op::Pick => Reads { picks: true, ..Reads::PLACE },
            Op::Query(Reply { askers, .. }) => {
                Reads { queries: true, cells: (*askers).into(), geometry: *askers != 0, ..Reads::NOTHING }
            }
            Op::Unary(_, a) => a.reads,
            Op::Binary(_, a, b) => a.reads | b.reads,
            Op::If(a, b, c) => a.reads | b.reads | c.reads,
            // What reads no cell may be evaluated with none asking, so it must not step out to one.
            Op::At(Frame::Asker, a) if a.reads.cells == 0 => return a.clone(),
            Op::At(frame, a) => a.reads.seen_from(*frame),
            Op::Over(_, set, each) => set.reads | each.reads.of_members(),
            Op::In(set) => set.reads | Reads::PLACE,
            Op::Connected(set) => set.reads,
        };
        Self { op: Box::new(op), reads, span }
    }

    /// A constant.
    pub fn int(value: i64) -> Self {
        Self::new(Op::Int(value), Span::default())
    }

    /// The value, if this is a constant.
    pub fn constant(&self) -> Option<i64> {
        if let Op::Int(value) = *self.op { Some(value) } else { None }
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

    /// Whether its form shows that it is 0 or 1.
    pub fn is_truth(&self) -> bool {
        match &*self.op {
            Op::Int(value) => (0..=1).contains(value),
            Op::Lookup(table) => table.range.0 >= 0 && table.range.1 <= 1,
            Op::Is(_) | Op::Named(_) | Op::Closed(_) | Op::Placed | Op::In(_) | Op::Unary(Unary::Not, _) => true,
            Op::Binary(op, ..) => op.compares(),
            Op::If(_, a, b) => a.is_truth() && b.is_truth(),
            Op::At(_, inner) => inner.is_truth(),
            _ => false,
        }
    }

    /// Calls `visit` on this expression, and wherever it returns true on the expressions inside.
    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Self) -> bool) {
        if !visit(self) {
            return;
        }
        match &*self.op {
            Op::Unary(_, a) | Op::At(_, a) => a.visit(visit),
            Op::Binary(_, a, b) => [a, b].into_iter().for_each(|inner| inner.visit(visit)),
            Op::If(a, b, c) => [a, b, c].into_iter().for_each(|inner| inner.visit(visit)),
            Op::Over(_, set, each) => {
                set.visit(visit);
                each.visit(visit);
            }
            Op::In(set) | Op::Connected(set) => set.visit(visit),
            _ => {}
        }
    }

    /// The one partition through which alone the expression depends on the cell at hand, if there is such a one.
    pub fn groups(&self) -> Option<&Groups> {
        let Op::Over(_, set, each) = &*self.op else { return None };
        set.groups().filter(|_| self.reads.cells == 1 && each.reads.cells <= 1)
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
    /// One offset.
    Step(Expr, Expr),
    /// One offset, turned and mirrored all eight ways.
    Leap(Expr, Expr),
    /// Each of a set of offsets, repeated while the cells pass a test.
    Ray(Set, Expr),
    /// The cells where an expression is the same as here.
    Same(Expr),
    /// The cells in the same group as this one.
    Group(Arc<Groups>),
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
            Shape::Step(a, b) | Shape::Leap(a, b) => Reads::PLACE | a.reads | b.reads,
            Shape::Same(each) => Reads::PLACE | each.reads.of_members(),
            Shape::Ray(set, each) | Shape::Where(set, each) | Shape::Best(_, set, each) => {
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
            Shape::Stencil(_) | Shape::Figure(..) | Shape::Step(..) | Shape::Leap(..) => true,
            Shape::Both(_, a, b) | Shape::If(_, a, b) => a.is_steps() && b.is_steps(),
            _ => false,
        }
    }

    /// The partition, if the set is the group of the cell at hand, perhaps narrowed by what is the same for all.
    fn groups(&self) -> Option<&Groups> {
        match &*self.shape {
            Shape::Group(groups) => Some(groups),
            Shape::Where(set, test) | Shape::Best(_, set, test) if test.reads.cells <= 1 => set.groups(),
            Shape::Both(_, a, b) if b.reads.cells == 0 => a.groups(),
            Shape::Both(_, a, b) if a.reads.cells == 0 => b.groups(),
            _ => None,
        }
    }

    /// The sets that this one is the union of.
    pub fn parts(&self) -> Vec<&Self> {
        match &*self.shape {
            Shape::Both(SetOp::Union, a, b) => [a.parts(), b.parts()].concat(),
            _ => vec![self],
        }
    }

    /// Calls [`Expr::visit`] on every expression inside.
    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr) -> bool) {
        let (exprs, sets): (&[&'a Expr], &[&'a Self]) = match &*self.shape {
            Shape::Board | Shape::Fixed(_) | Shape::Stencil(_) | Shape::Group(_) => (&[], &[]),
            Shape::Figure(_, a) | Shape::Same(a) => (&[a], &[]),
            Shape::Step(a, b) | Shape::Leap(a, b) => (&[a, b], &[]),
            Shape::Ray(set, a) | Shape::Where(set, a) | Shape::Best(_, set, a) => (&[a], &[set]),
            Shape::Both(_, a, b) => (&[], &[a, b]),
            Shape::If(condition, a, b) => (&[condition], &[a, b]),
            Shape::At(_, set) => (&[], &[set]),
        };
        exprs.iter().for_each(|expr| expr.visit(visit));
        sets.iter().for_each(|set| set.visit(visit));
    }
}
