//! A set at one cell, as the cells that may be in it, each with the truth that it is.

use std::collections::BTreeMap;

use super::circuit::Parts;
use super::numbers::Number;
use super::terms::{Conditional, FALSE, TRUE, Term};
use super::unroll::{Unroller, used};
use crate::cell_set::CellSet;
use crate::expr::arithmetic::Binary;
use crate::expr::{Aggregate, Expr, Op, Set, SetOp, Shape, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::id::LayerId;
use crate::layer::Site;
use crate::referee::ruling::{Objection, Ruling};
use crate::rules::Role;

impl Unroller<'_> {
    /// Each item once and in order, with the truth that any of its ways holds.
    fn merged<T: Ord>(&mut self, ways: impl IntoIterator<Item = (T, Term)>) -> Vec<(T, Term)> {
        let mut items = BTreeMap::<T, Parts>::new();
        ways.into_iter()
            .filter(|way| way.1 != FALSE)
            .for_each(|(item, when)| items.entry(item).or_default().push(when));
        items.into_iter().map(|(item, ways)| (item, self.circuit.any(ways))).collect()
    }

    pub fn members(&mut self, set: &Set, view: &Viewpoint) -> Ruling<Vec<(Cell, Term)>> {
        let (size, mut ways) = (self.eval.board().size(), Vec::new());
        match &*set.shape {
            _ if !set.reads.picks => {
                return Ok(self.known(self.eval.members(set, view))?.into_iter().map(|cell| (cell, TRUE)).collect());
            }
            Shape::At(frame, set) => return self.members(set, &view.frame(*frame)),
            Shape::Both(SetOp::Union, a, b) => ways = [self.members(a, view)?, self.members(b, view)?].concat(),
            Shape::Where(within, _) | Shape::Both(_, within, _) => {
                for (cell, is_in) in self.members(within, view)? {
                    ways.push((cell, self.and(is_in, |this| this.passes(set, view, cell))?));
                }
            }
            Shape::If(test, a, b) => ways = self.branches(test, [a, b], view, Self::members)?,
            Shape::Figure(..) | Shape::Block(..) | Shape::Step(..) | Shape::Leap(..) => {
                ways.extend(
                    self.steps(set, view)?
                        .into_iter()
                        .filter_map(|(step, when)| Some((size.step(view.cell, step)?, when))),
                );
            }
            Shape::Linked(layer) => {
                let sides = Offset::SIDES.into_iter().filter_map(|side| Some((side, size.step(view.cell, side)?)));
                ways.extend(sides.map(|(side, other)| (other, self.link(*layer, view.cell, side))));
            }
            Shape::Ray(steps, test) | Shape::Hit(steps, test) => {
                for (step, mut is_clear) in self.steps(steps, view)?.into_iter().filter(|step| step.0 != Offset::HERE) {
                    let mut cell = view.cell;
                    while let Some(next) = size.step(cell, step).filter(|_| is_clear != FALSE) {
                        let passes = self.truth(test, &view.member(next))?;
                        ways.push((next, self.circuit.all([is_clear, passes])));
                        (cell, is_clear) =
                            (next, self.circuit.all([is_clear, passes.is(matches!(*set.shape, Shape::Ray(..)))]));
                    }
                }
            }
            Shape::Same(_) => {
                ways = size.cells().map(|cell| Ok((cell, self.contains(set, view, cell)?))).collect::<Ruling<_>>()?
            }
            Shape::Reach(sight) => {
                let flood = self.flood(sight, view)?;
                let (arcs, mut found, mut pending) =
                    (self.circuit.floods[flood].clone(), CellSet::empty(size), vec![view.cell]);
                while let Some(cell) = pending.pop() {
                    pending.extend(
                        found
                            .insert(cell)
                            .then(|| &arcs.out[cell.index()])
                            .into_iter()
                            .flatten()
                            .map(|arc| Cell::new(arc.0 as usize)),
                    );
                }
                ways.extend(found.iter().map(|cell| (cell, self.reaches(sight, flood, view.cell, cell))));
            }
            Shape::Best(sense, set, each) => {
                let members = self.members(set, view)?;
                let numbers = members.iter().map(|&(cell, is_in)| Ok((is_in, self.number(each, &view.member(cell))?)));
                let numbers = numbers.collect::<Ruling<Vec<(Term, Number)>>>()?;
                let best = self.circuit.best(*sense, numbers.clone())?;
                for ((cell, is_in), (_, own)) in members.into_iter().zip(numbers) {
                    ways.push((cell, self.and(is_in, |this| this.circuit.compare(Binary::Equal, own, best.clone()))?));
                }
            }
            Shape::Board | Shape::Fixed(_) | Shape::Stencil(_) | Shape::Group(_) => {
                unreachable!("these read no placement")
            }
        }
        self.circuit.work += 4 * ways.len();
        Ok(self.merged(ways))
    }

    pub fn contains(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Ruling<Term> {
        Ok(match &*set.shape {
            _ if !set.reads.picks => TRUE.is(self.known(self.eval.contains(set, view, cell))?),
            Shape::At(frame, set) => self.contains(set, &view.frame(*frame), cell)?,
            Shape::Both(SetOp::Union, a, b) => {
                let is_in = self.contains(a, view, cell)?;
                !self.and(!is_in, |this| Ok(!this.contains(b, view, cell)?))?
            }
            Shape::Where(within, _) | Shape::Both(_, within, _) => {
                let is_in = self.contains(within, view, cell)?;
                self.and(is_in, |this| this.passes(set, view, cell))?
            }
            Shape::If(test, a, b) => {
                let ways = self
                    .branches(test, [a, b], view, |this, set, view| Ok(vec![((), this.contains(set, view, cell)?)]))?;
                self.circuit.any(ways.into_iter().map(|way| way.1))
            }
            Shape::Reach(sight) => self.flood(sight, view).map(|flood| self.reaches(sight, flood, view.cell, cell))?,
            Shape::Same(key) => {
                // Here alone, to have no value is no fault: the cell is then like no other.
                let (a, b) = (self.number(key, &view.member(cell))?, self.number(key, &view.member(view.cell))?);
                self.is_whole.then_some(()).ok_or(Objection::Doubt("the key of `same` may have no value"))?;
                self.circuit.compare(Binary::Equal, a, b)?
            }
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Stencil(_)
            | Shape::Group(_)
            | Shape::Linked(_)
            | Shape::Figure(..)
            | Shape::Block(..)
            | Shape::Step(..)
            | Shape::Leap(..)
            | Shape::Ray(..)
            | Shape::Hit(..)
            | Shape::Best(..) => {
                self.members(set, view)?.into_iter().find(|member| member.0 == cell).map_or(FALSE, |member| member.1)
            }
        })
    }

    /// Whether `cell` passes what `set` narrows another by.
    fn passes(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Ruling<Term> {
        if let Shape::Both(op, _, other) = &*set.shape {
            return Ok(self.contains(other, view, cell)?.is(*op == SetOp::Intersection));
        }
        self.truth(set.narrowed().expect("only these narrow a set").1, &view.member(cell))
    }

    /// The items of one set where `test` holds, and of the other elsewhere.
    fn branches<T>(
        &mut self,
        test: &Expr,
        sets: [&Set; 2],
        view: &Viewpoint,
        items: impl Fn(&mut Self, &Set, &Viewpoint) -> Ruling<Vec<(T, Term)>>,
    ) -> Ruling<Vec<(T, Term)>> {
        let (test, mut ways) = (self.truth(test, view)?, Vec::new());
        for (set, test) in sets.into_iter().zip([test, !test]).filter(|branch| branch.1 != FALSE) {
            ways.extend(items(self, set, view)?.into_iter().map(|(item, when)| (item, self.circuit.all([test, when]))));
        }
        Ok(ways)
    }

    /// The offsets of a set that [is steps](Set::is_steps).
    fn steps(&mut self, set: &Set, view: &Viewpoint) -> Ruling<Vec<(Offset, Term)>> {
        let (mut ways, size) = (Vec::new(), |x: &[i64], place: usize| Expr::int(x[place]));
        type Shaper<'s> = &'s dyn Fn(&[i64]) -> Shape;
        let (numbers, shape): (&[&Expr], Shaper) = match &*set.shape {
            _ if !set.reads.picks => (&[], &|_| (*set.shape).clone()),
            Shape::Figure(figure, radius) => (&[radius], &|x| Shape::Figure(*figure, size(x, 0))),
            Shape::Block(a, b) => (&[a, b], &|x| Shape::Block(size(x, 0), size(x, 1))),
            Shape::Step(a, b) => (&[a, b], &|x| Shape::Step(size(x, 0), size(x, 1))),
            Shape::Leap(a, b) => (&[a, b], &|x| Shape::Leap(size(x, 0), size(x, 1))),
            Shape::If(test, a, b) => {
                return self.branches(test, [a, b], view, Self::steps).map(|ways| self.merged(ways));
            }
            Shape::Both(op, a, b) => {
                let (a, b) = (self.steps(a, view)?, self.steps(b, view)?);
                let is_in = |step| b.binary_search_by_key(&step, |it| it.0).map_or(FALSE, |place| b[place].1);
                let narrowed =
                    |&(step, when)| (step, self.circuit.all([when, is_in(step).is(*op == SetOp::Intersection)]));
                ways = if *op == SetOp::Union { [&a[..], &b].concat() } else { a.iter().map(narrowed).collect() };
                return Ok(self.merged(ways));
            }
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Stencil(_)
            | Shape::Ray(..)
            | Shape::Hit(..)
            | Shape::Linked(_)
            | Shape::Same(_)
            | Shape::Group(_)
            | Shape::Reach(_)
            | Shape::Where(..)
            | Shape::Best(..)
            | Shape::At(..) => unreachable!("the checker admits only steps here"),
        };
        let numbers = numbers.iter().map(|number| self.number(number, view)).collect::<Ruling<_>>()?;
        for (values, when) in self.circuit.combinations(numbers)? {
            let own = Set::new(shape(&values));
            let steps = self.eval.steps(if set.reads.picks { &own } else { set }, view);
            ways.extend(
                self.known(steps.map(|steps| Vec::from_iter(steps.offsets())))?.into_iter().map(|step| (step, when)),
            );
        }
        Ok(self.merged(ways))
    }

    pub fn link(&mut self, layer: LayerId, cell: Cell, side: Offset) -> Term {
        !self.mark(layer, Site::link(self.eval.board().size(), cell, side), 0)
    }

    fn arcs(&mut self, sight: &Set, view: &Viewpoint) -> Ruling<Conditional> {
        let key = used::<Shape>(&sight.shape, sight.reads, view, 1);
        if !self.arcs.contains_key(&key) {
            let mut arcs = Conditional::new();
            for cell in self.eval.board().size().cells() {
                let others =
                    self.members(sight, &Viewpoint { cell, ..*view })?.into_iter().filter(|seen| seen.0 != cell);
                arcs.extend(others.map(|(seen, when)| (cell.index() as u32, seen.index() as u32, when)));
            }
            self.arcs.insert(key.clone(), arcs);
        }
        Ok(self.arcs[&key].clone())
    }

    /// The flood through `sight`, with no weights.
    pub fn flood(&mut self, sight: &Set, view: &Viewpoint) -> Ruling<usize> {
        let key = used::<Shape>(&sight.shape, sight.reads, view, 1);
        if let Some(&Some(known)) = self.floods.get(&key) {
            return Ok(known);
        }
        let arcs = self.arcs(sight, view)?;
        let flood = self.circuit.flood(self.eval.board().size().area(), [arcs, Vec::new()])?;
        self.floods.insert(key, Some(flood));
        Ok(flood)
    }

    /// Whether `from` reaches `to`. No border runs inside a region, so for a neighbour, or in a rectangle, one path
    /// tells.
    fn reaches(&mut self, sight: &Set, flood: usize, mut from: Cell, to: Cell) -> Term {
        let size = self.eval.board().size();
        let Offset { rows, cols } = size.offset(from, to);
        if let Shape::Linked(layer) = *sight.shape
            && let Role::Joins { rectangles } = self.place.decided[layer].role
            && (rectangles || rows.abs() + cols.abs() == 1)
        {
            let down = (0..rows.abs()).map(|_| Offset::new(rows.signum(), 0));
            let steps = down.chain((0..cols.abs()).map(|_| Offset::new(0, cols.signum())));
            let onward = |step| {
                let next = size.step(from, step).expect("the path stays between two cells");
                self.link(layer, std::mem::replace(&mut from, next), step)
            };
            let path = Vec::from_iter(steps.map(onward));
            return self.circuit.all(path);
        }
        self.circuit.reaches(flood, from.index() as u32, to.index() as u32)
    }

    /// The flood of which `expr` is a total, if it sums over a `reach` what is never negative and the same whoever
    /// asks.
    pub fn weighed(&mut self, expr: &Expr, view: &Viewpoint) -> Ruling<Option<usize>> {
        let Op::Over(Aggregate::Sum, set, each) = &*expr.op else { return Ok(None) };
        let (mut inner, mut narrowings) = (set, Vec::new());
        let sight = loop {
            narrowings.push(inner);
            inner = match &*inner.shape {
                Shape::Reach(sight) if sight.reads.picks && each.reads.cells <= 1 => break sight,
                Shape::Where(within, test) if test.reads.cells <= 1 => within,
                Shape::Both(SetOp::Intersection | SetOp::Difference, within, other) if other.reads.cells == 0 => within,
                _ => return Ok(None),
            };
        };
        let key = used::<Op>(&expr.op, sight.reads | each.reads, view, 1);
        if !self.floods.contains_key(&key) {
            let (size, mut weights) = (self.eval.board().size(), Vec::new());
            for cell in size.cells() {
                let counts = narrowings
                    .iter()
                    .rev()
                    .skip(1)
                    .try_fold(TRUE, |counts, set| self.and(counts, |this| this.passes(set, view, cell)))?;
                let number = if counts == FALSE { Number::known(0) } else { self.number(each, &view.member(cell))? };
                let sum = self.circuit.gated(counts, number);
                let terms = sum.terms.into_iter().chain([(sum.constant, TRUE)]).filter(|term| term.0 != 0);
                weights.extend(
                    terms.map(|(weight, when)| (cell.index() as u32, weight.try_into().unwrap_or(u32::MAX), when)),
                );
            }
            let fits = weights.iter().map(|weight| u64::from(weight.1)).sum::<u64>() <= i32::MAX as u64;
            let arcs = self.arcs(sight, view)?;
            let flood = fits.then(|| self.circuit.flood(size.area(), [arcs, weights])).transpose()?;
            self.floods.insert(key.clone(), flood);
        }
        Ok(self.floods[&key])
    }
}
