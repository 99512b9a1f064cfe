//! A walk's `moves`, taken apart: single steps, and chains along which one move may go any distance.

use std::rc::Rc;

use crate::cell_set::CellSet;
use crate::expr::{Expr, Frame, Op, Set, SetOp, Shape};
use crate::grid::{Cell, Offset, Size};

/// Some of a walk's moves.
#[derive(Debug)]
pub(super) struct Part {
    /// Whether the cell left, in its state, has these moves.
    pub guard: Expr,
    pub targets: Targets,
    /// Which of the targets count, as a truth about the move.
    pub filter: Expr,
}

/// Where the moves of a part lead.
#[derive(Debug)]
pub(super) enum Targets {
    /// To the offsets of a set that [is steps](Set::is_steps).
    Steps(Set),
    /// Along one step, for as long as the cells pass a test.
    Ray(Offset, Expr),
    /// To the next cell of a list, and on from there. Two such chains, one each way, stand for all pairs of a group.
    Links(Rc<[Option<Cell>]>),
}

/// The parts that `moves` is the union of, if it has only such parts.
pub(super) fn parts(moves: &Set, size: Size) -> Option<Vec<Part>> {
    let mut splitter = Splitter { size, parts: Vec::new() };
    splitter.split(moves, Expr::int(1), Expr::int(1), true).map(|()| splitter.parts)
}

struct Splitter {
    size: Size,
    parts: Vec<Part>,
}

impl Splitter {
    fn split(&mut self, set: &Set, guard: Expr, filter: Expr, may_stay: bool) -> Option<()> {
        let here = Set::offsets([Offset::HERE]);
        let mut add = |targets, filter| self.parts.push(Part { guard: guard.clone(), targets, filter });
        match &*set.shape {
            _ if set.is_steps() && may_stay => add(Targets::Steps(set.clone()), filter),
            _ if set.is_steps() => {
                add(Targets::Steps(Set::new(Shape::Both(SetOp::Difference, set.clone(), here))), filter)
            }
            Shape::Ray(steps, passes) if passes.reads.is_static() => {
                let steps = steps.stencil()?.offsets().filter(|&step| step != Offset::HERE);
                steps.for_each(|step| add(Targets::Ray(step, passes.clone()), filter.clone()));
            }
            Shape::Board | Shape::Fixed(_) | Shape::Group(_) => {
                links(set, self.size).into_iter().for_each(|links| add(Targets::Links(links), filter.clone()));
                if may_stay {
                    add(Targets::Steps(here), entered(&members(set, self.size)).and(filter));
                }
            }
            Shape::Both(SetOp::Union, a, b) => {
                self.split(a, guard.clone(), filter.clone(), may_stay)?;
                self.split(b, guard, filter, may_stay)?;
            }
            Shape::Both(SetOp::Difference, a, b) if *b == here => self.split(a, guard, filter, false)?,
            Shape::Both(SetOp::Difference, a, b) => self.split(a, guard, entered(b).negated().and(filter), may_stay)?,
            Shape::Both(SetOp::Intersection, a, b) => self.split(a, guard, entered(b).and(filter), may_stay)?,
            Shape::Where(within, test) => {
                let passing = Set::new(Shape::Where(Set::new(Shape::Board), test.clone()));
                self.split(within, guard, entered(&passing).and(filter), may_stay)?;
            }
            Shape::If(test, a, b) => {
                self.split(a, guard.clone().and(test.clone()), filter.clone(), may_stay)?;
                self.split(b, guard.and(test.clone().negated()), filter, may_stay)?;
            }
            _ => return None,
        }
        Some(())
    }
}

/// Whether a move enters `set`, as it is seen from the cell left.
fn entered(set: &Set) -> Expr {
    fn as_move(test: &Expr) -> Expr {
        match &*test.op {
            Op::At(Frame::Asker, inner) => Expr::new(Op::At(Frame::Previous, inner.clone()), test.span),
            _ => test.with_operands(as_move),
        }
    }
    // The same truth with `prev.` for `here.` can be evaluated a row at a time.
    let test = set.narrowed().filter(|(within, test)| *within.shape == Shape::Board && test.reads.vars == 0);
    let seen = if set.reads.is_constant() { set.clone() } else { Set::new(Shape::At(Frame::Previous, set.clone())) };
    let test = test.map(|(_, test)| as_move(test)).filter(|test| test.reads.cells <= 1);
    test.unwrap_or_else(|| Expr::new(Op::In(seen), Default::default()))
}

/// The cells that are in their own `set`.
fn members(set: &Set, size: Size) -> Set {
    let Shape::Group(groups) = &*set.shape else { return set.clone() };
    Set::new(Shape::Fixed(CellSet::of(size, groups.members.items().iter().copied()).into()))
}

/// For each cell, the member of its `set` that comes last before it, and the one that comes first after it.
fn links(set: &Set, size: Size) -> [Rc<[Option<Cell>]>; 2] {
    let group = |cell: Cell| if let Shape::Group(groups) = &*set.shape { groups.of[cell.index()] } else { Some(0) };
    let is_member = |cell| !matches!(&*set.shape, Shape::Fixed(cells) if !cells.contains(cell));
    let along = |cells: &mut dyn Iterator<Item = Cell>| {
        let (mut links, mut last) = (vec![None; size.area()], vec![None; size.area()]);
        for (cell, group) in cells.filter_map(|cell| Some((cell, group(cell)? as usize))) {
            links[cell.index()] = last[group];
            last[group] = Some(cell).filter(|&cell| is_member(cell)).or(last[group]);
        }
        links.into()
    };
    [along(&mut size.cells()), along(&mut size.cells().rev())]
}
