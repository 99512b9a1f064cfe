//! Evaluation of a set of cells, as seen from one cell.

use std::rc::Rc;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Cause, Eval, Expr, Fault, Groups, Reads, Set, SetOp, Shape, Viewpoint};
use crate::cell_set::CellSet;
use crate::grid::{Cell, Offset, Size};
use crate::stencil::Stencil;

/// The cells of a set, in reading order.
pub type Members = SmallVec<[Cell; 16]>;

impl Eval<'_> {
    /// The cells of `set`.
    ///
    /// Every long evaluation goes through many members, so this is where the clock is looked at.
    pub fn members(&self, set: &Set, view: &Viewpoint) -> Result<Members, Fault> {
        let members = self.list(set, view)?;
        self.clock.tick(1 + members.len())?;
        self.listed.set(self.listed.get().saturating_add(members.len()));
        Ok(members)
    }

    #[inline]
    fn list(&self, set: &Set, view: &Viewpoint) -> Result<Members, Fault> {
        let size = self.board.size();
        let mut cells = match &*set.shape {
            Shape::Board => return Ok(size.cells().collect()),
            Shape::Fixed(cells) => return Ok(cells.iter().collect()),
            Shape::Stencil(stencil) => {
                let mut cells = Members::new();
                stencil.around(size, view.cell).for_each(|cell| cells.push(cell));
                return Ok(cells);
            }
            Shape::Figure(..) | Shape::Block(..) | Shape::Step(..) | Shape::Leap(..) => {
                return Ok(self.steps(set, view)?.around(size, view.cell).collect());
            }
            Shape::Group(groups) => return Ok(groups.with(view.cell).into()),
            Shape::Same(_) => {
                self.clock.tick(size.area())?;
                return keep(size.cells().collect(), |cell| self.contains(set, view, cell));
            }
            Shape::Where(set, test) => {
                return keep(self.members(set, view)?, |cell| self.holds(test, &view.member(cell)));
            }
            Shape::Both(op @ (SetOp::Intersection | SetOp::Difference), a, b) => {
                let wanted = *op == SetOp::Intersection;
                return keep(self.members(a, view)?, |cell| Ok(self.contains(b, view, cell)? == wanted));
            }
            Shape::If(condition, a, b) => return self.members(if self.holds(condition, view)? { a } else { b }, view),
            Shape::At(frame, set) => return self.members(set, &view.frame(*frame)),
            Shape::Best(sense, set, each) => {
                let members = self.members(set, view)?;
                let values = members.iter().map(|&cell| self.exact(each, &view.member(cell)));
                let values = values.collect::<Result<Vec<_>, _>>()?;
                let best = sense.best(&values);
                return Ok(members
                    .iter()
                    .zip(&values)
                    .filter(|&(_, value)| Some(value) == best)
                    .map(|m| *m.0)
                    .collect());
            }
            Shape::Both(SetOp::Union, a, b) => {
                self.members(a, view)?.into_iter().chain(self.members(b, view)?).collect()
            }
            Shape::Reach(_) if let Some(groups) = self.flooded(set) => return Ok(groups.with(view.cell).into()),
            Shape::Reach(sight) => self.flood(sight, view)?,
            Shape::Linked(layer) => {
                let sides = Offset::SIDES.into_iter().filter(|&side| self.link(*layer, view.cell, side) != 0);
                return Ok(sides.filter_map(|side| size.step(view.cell, side)).collect());
            }
            Shape::Hit(steps, stops) => {
                let steps = self.steps(steps, view)?;
                let hits = steps.offsets().map(|step| self.hit(step, stops, view));
                hits.filter_map(Result::transpose).collect::<Result<_, _>>()?
            }
            Shape::Ray(steps, passes) => {
                let mut cells = Members::new();
                for step in self.steps(steps, view)?.offsets() {
                    self.ray(step, passes, view, &mut cells)?;
                }
                cells
            }
        };
        cells.sort_unstable();
        cells.dedup();
        Ok(cells)
    }

    /// Whether `cell` is in `set`.
    pub fn contains(&self, set: &Set, view: &Viewpoint, cell: Cell) -> Result<bool, Fault> {
        Ok(match &*set.shape {
            Shape::Board => true,
            Shape::Fixed(cells) => cells.contains(cell),
            Shape::Stencil(stencil) => stencil.contains(self.board.size().offset(view.cell, cell)),
            Shape::Group(groups) => groups.of[cell.index()].is_some_and(|g| groups.of[view.cell.index()] == Some(g)),
            Shape::Same(key) => match self.defined(key, &view.member(view.cell))? {
                Some(here) => self.defined(key, &view.member(cell))? == Some(here),
                None => false,
            },
            Shape::Where(set, test) => self.contains(set, view, cell)? && self.holds(test, &view.member(cell))?,
            Shape::Both(op, a, b) => match (op, self.contains(a, view, cell)?) {
                (SetOp::Union, true) => true,
                (SetOp::Union, false) | (SetOp::Intersection, true) => self.contains(b, view, cell)?,
                (SetOp::Difference, true) => !self.contains(b, view, cell)?,
                (SetOp::Intersection | SetOp::Difference, false) => false,
            },
            Shape::If(condition, a, b) => {
                self.contains(if self.holds(condition, view)? { a } else { b }, view, cell)?
            }
            Shape::At(frame, set) => self.contains(set, &view.frame(*frame), cell)?,
            Shape::Reach(_) if let Some(groups) = self.flooded(set) => {
                groups.of[cell.index()] == groups.of[view.cell.index()]
            }
            Shape::Figure(..)
            | Shape::Block(..)
            | Shape::Step(..)
            | Shape::Leap(..)
            | Shape::Ray(..)
            | Shape::Hit(..)
            | Shape::Linked(_)
            | Shape::Reach(_)
            | Shape::Best(..) => self.members(set, view)?.binary_search(&cell).is_ok(),
        })
    }

    /// The value of `expr`, unless it reads a value that a cell does not have.
    pub fn defined(&self, expr: &Expr, view: &Viewpoint) -> Result<Option<i64>, Fault> {
        match self.int(expr, view) {
            Err(fault) if fault.cause() == Cause::NoValue => Ok(None),
            result => result.map(Some),
        }
    }

    /// The groups that a `reach` makes of the placement's cells, if it makes groups. Then each is flooded only once.
    pub(super) fn flooded(&self, set: &Set) -> Option<Rc<Groups>> {
        let Shape::Reach(sight) = &*set.shape else { return None };
        if !sight.reads.picks || !(Reads { picks: false, ..sight.reads }).is_static() {
            return None;
        }
        let key = std::ptr::from_ref::<Shape>(&sight.shape).addr();
        let known = self.floods.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let groups = Groups::flooded(self, sight).map(Rc::new);
            self.floods.borrow_mut().entry(key).or_insert(groups).clone()
        })
    }

    /// Whether the members of `set` are joined, where two are if either sees the other through `sight`.
    pub(super) fn is_connected(&self, set: &Set, sight: &Set, view: &Viewpoint) -> Result<bool, Fault> {
        let members = self.members(set, view)?;
        if *sight == Set::offsets(Offset::SIDES) {
            return Ok(CellSet::of(self.board.size(), members).components().len() <= 1);
        }
        let (mut parts, mut count) = (UnionFind::new(members.len()), members.len());
        for (place, &member) in members.iter().enumerate() {
            let seen = self.members(sight, &view.member(member))?;
            let others = seen.iter().filter_map(|other| members.binary_search(other).ok());
            count -= others.filter(|&other| parts.union(place, other)).count();
        }
        Ok(count <= 1)
    }

    /// The first cell along `step` at which `stops` holds.
    fn hit(&self, step: Offset, stops: &Expr, view: &Viewpoint) -> Result<Option<Cell>, Fault> {
        let mut cell = view.cell;
        while let Some(next) = self.board.size().step(cell, step).filter(|&next| next != cell) {
            self.clock.tick(1)?;
            if self.holds(stops, &view.member(next))? {
                return Ok(Some(next));
            }
            cell = next;
        }
        Ok(None)
    }

    /// The cell at hand and all that it reaches through `sight`, which is listed once from each of them.
    fn flood(&self, sight: &Set, view: &Viewpoint) -> Result<Members, Fault> {
        let (mut reached, mut pending) = (FxHashSet::from_iter([view.cell]), vec![view.cell]);
        while let Some(cell) = pending.pop() {
            let seen = self.members(sight, &Viewpoint { cell, ..*view })?;
            pending.extend(seen.into_iter().filter(|&cell| reached.insert(cell)));
        }
        Ok(reached.into_iter().collect())
    }

    /// Adds the cells of one ray to `cells`, nearest first.
    pub fn ray(&self, step: Offset, passes: &Expr, view: &Viewpoint, cells: &mut Members) -> Result<(), Fault> {
        let mut cell = view.cell;
        while let Some(next) = self.board.size().step(cell, step).filter(|&next| next != cell) {
            if !self.holds(passes, &view.member(next))? {
                break;
            }
            cells.push(next);
            cell = next;
        }
        Ok(())
    }

    /// The offsets of a set that [is steps](Set::is_steps).
    pub fn steps(&self, set: &Set, view: &Viewpoint) -> Result<Stencil, Fault> {
        self.steps_within(self.board.size(), set, view)
    }

    /// The same, as far as they would fit on a board of `size`.
    pub fn steps_within(&self, size: Size, set: &Set, view: &Viewpoint) -> Result<Stencil, Fault> {
        let steps = |set| self.steps_within(size, set, view);
        Ok(match &*set.shape {
            Shape::Stencil(stencil) => stencil.clone(),
            Shape::Figure(figure, radius) => Stencil::figure(*figure, self.int(radius, view)?, size),
            Shape::Block(rows, cols) => Stencil::block(self.int(rows, view)?, self.int(cols, view)?, size),
            Shape::Step(rows, cols) => Stencil::steps([(self.int(rows, view)?, self.int(cols, view)?)], size),
            Shape::Leap(a, b) => {
                let signed = |value: i64| [value, value.saturating_neg()];
                let (a, b) = (signed(self.int(a, view)?), signed(self.int(b, view)?));
                Stencil::steps(a.into_iter().flat_map(|a| b.into_iter().flat_map(move |b| [(a, b), (b, a)])), size)
            }
            Shape::Both(SetOp::Union, a, b) => steps(a)?.or(&steps(b)?),
            Shape::Both(SetOp::Intersection, a, b) => steps(a)?.and(&steps(b)?),
            Shape::Both(SetOp::Difference, a, b) => steps(a)?.minus(&steps(b)?),
            Shape::If(condition, a, b) => steps(if self.holds(condition, view)? { a } else { b })?,
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Ray(..)
            | Shape::Same(_)
            | Shape::Group(_)
            | Shape::Reach(_)
            | Shape::Hit(..)
            | Shape::Linked(_)
            | Shape::Where(..)
            | Shape::Best(..)
            | Shape::At(..) => unreachable!("the checker admits only steps here"),
        })
    }
}

fn keep(mut cells: Members, test: impl Fn(Cell) -> Result<bool, Fault>) -> Result<Members, Fault> {
    let mut kept = 0;
    for index in 0..cells.len() {
        cells[kept] = cells[index];
        kept += usize::from(test(cells[index])?);
    }
    cells.truncate(kept);
    Ok(cells)
}
