//! A walk's `moves`, taken apart: single steps, and chains along which one move may go any distance.

use std::rc::Rc;

use crate::cell_set::CellSet;
use crate::expr::column::truths;
use crate::expr::{Env, Expr, Frame, Op, Set, SetOp, Shape};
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
    /// To the cell that a list gives, and on from there along a ray.
    Return(Rc<[Option<Cell>]>, Offset, Expr),
}

/// The parts that `moves` is the union of, if it has only such parts.
pub(super) fn parts(moves: &Set, env: Env) -> Option<Vec<Part>> {
    let mut splitter = Splitter { env, size: env.board.size(), parts: Vec::new() };
    splitter.split(moves, Expr::int(1), Expr::int(1), true).map(|()| splitter.parts)
}

struct Splitter<'a> {
    env: Env<'a>,
    size: Size,
    parts: Vec<Part>,
}

impl Splitter<'_> {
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
            Shape::Both(SetOp::Intersection, a, b)
                if let Some(all) = cut_rays(self.env, a, b).or_else(|| cut_rays(self.env, b, a)) =>
            {
                all.into_iter().for_each(|targets| add(targets, filter.clone()));
            }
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

/// The chains for the cells of `rays` that are also `within` a stencil, if that cuts each ray off at some length.
fn cut_rays(env: Env, rays: &Set, within: &Set) -> Option<Vec<Targets>> {
    let (Shape::Ray(steps, passes), size, mut chains) = (&*rays.shape, env.board.size(), Vec::new()) else {
        return None;
    };
    let (within, steps) = (within.stencil()?, steps.stencil().filter(|_| passes.reads.is_static())?);
    let passing = truths(env, passes, &CellSet::full(size)).ok()?;
    for step in steps.offsets().filter(|&step| step != Offset::HERE) {
        let multiples = (1..).map(|times| Offset::new(step.rows * times, step.cols * times));
        let kept: Vec<bool> =
            multiples.take_while(|&far| size.first_with(far).is_some()).map(|far| within.contains(far)).collect();
        match kept.iter().take_while(|&&is_kept| is_kept).count() {
            length if kept[length..].contains(&true) => return None,
            0 => {}
            length if length == kept.len() => chains.push(Targets::Ray(step, passes.clone())),
            length => chains.extend(cut_ray(step, length, &passing)),
        }
    }
    Some(chains)
}

/// Two chains for a ray of at most `length` steps over the `passing` cells. Its line is cut into blocks of that length,
/// so a move ends in the rest of its own block, or in the first part of the next, which is gone through backwards.
fn cut_ray(step: Offset, length: usize, passing: &CellSet) -> [Targets; 2] {
    let size = passing.size();
    let block = |cell| match (size.position(cell), step.rows) {
        ((_, col), 0) => col / step.cols.unsigned_abs() as usize / length,
        ((row, _), _) => row / step.rows.unsigned_abs() as usize / length,
    };
    let is_joined = |cell, step| size.step(cell, step).is_some_and(|other| block(other) == block(cell));
    let holding = |cells: CellSet| Expr::new(Op::In(Set::new(Shape::Fixed(cells.into()))), Default::default());
    let (mut runs, mut furthest) = (vec![0; size.area()], vec![None; size.area()]);
    for cell in
        size.cells().map(|cell| if step > Offset::HERE { Cell::new(size.area() - 1 - cell.index()) } else { cell })
    {
        let next = size.step(cell, step).filter(|&next| passing.contains(next));
        let run = next.map_or(0, |next| (runs[next.index()] + 1).min(length as i32));
        let last = size.step(cell, Offset::new(step.rows * run, step.cols * run));
        (runs[cell.index()], furthest[cell.index()]) = (run, last.filter(|&last| block(last) != block(cell)));
    }
    let onward = holding(CellSet::of(size, passing.iter().filter(|&cell| is_joined(cell, -step))));
    let back = holding(CellSet::of(size, size.cells().filter(|&cell| is_joined(cell, step))));
    [Targets::Ray(step, onward), Targets::Return(furthest.into(), -step, back)]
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
    let groups = if let Shape::Group(groups) = &*set.shape { groups.members.len() } else { 1 };
    let is_member = |cell| !matches!(&*set.shape, Shape::Fixed(cells) if !cells.contains(cell));
    let along = |cells: &mut dyn Iterator<Item = Cell>| {
        let (mut links, mut last) = (vec![None; size.area()], vec![None; groups]);
        for (cell, group) in cells.filter_map(|cell| Some((cell, group(cell)? as usize))) {
            links[cell.index()] = last[group];
            last[group] = Some(cell).filter(|&cell| is_member(cell)).or(last[group]);
        }
        links.into()
    };
    [along(&mut size.cells()), along(&mut size.cells().rev())]
}
