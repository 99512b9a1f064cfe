//! An aggregate at every cell at once, in linear time however many members each cell sees.
//!
//! The set is split into [`terms`], and each takes one pass: a total for each group, a running total
//! along a ray, or a [summed area](areas).

mod areas;
mod peaks;
mod terms;
#[cfg(test)]
mod tests;

use self::areas::Areas;
use self::terms::{Splitter, Term, guarded};
use crate::cell_set::CellSet;
use crate::expr::arithmetic::Sense;
use crate::expr::memo::UNKNOWN;
use crate::expr::{Aggregate, Eval, Expr, Set, SetOp, Shape, Viewpoint, outline};
use crate::grid::{Cell, Offset};

/// So many members are read one by one as quickly as a table of them is filled.
const FEW: usize = 12;
/// The most edges of a stencil that is summed by areas.
const MOST_EDGES: usize = 64;

/// Whether the form of a bound set shows that its few members are listed quickly.
pub(super) fn is_small(set: &Set) -> bool {
    match &*set.shape {
        Shape::Stencil(stencil) => stencil.len() <= FEW,
        Shape::Step(..) | Shape::Leap(..) | Shape::Linked(_) => true,
        Shape::Both(SetOp::Union, a, b) | Shape::If(_, a, b) => is_small(a) && is_small(b),
        Shape::Both(_, set, _) | Shape::Where(set, _) | Shape::Best(_, set, _) | Shape::At(_, set) => is_small(set),
        Shape::Board | Shape::Fixed(_) | Shape::Figure(..) | Shape::Block(..) | Shape::Ray(..) => false,
        Shape::Same(_) | Shape::Group(_) | Shape::Reach(_) | Shape::Hit(..) => false,
    }
}

impl Aggregate {
    /// What joins with any value to give that value.
    fn neutral(self) -> i64 {
        match self {
            Self::Sum => 0,
            Self::Product => 1,
            Self::Best(Sense::Min) => i64::MAX,
            Self::Best(Sense::Max) => i64::MIN,
        }
    }

    #[inline]
    fn join(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Sum => a.wrapping_add(b),
            Self::Product => a.wrapping_mul(b),
            Self::Best(sense) => sense.better(a, b),
        }
    }
}

impl Eval<'_> {
    /// The value of a bound, static aggregate at each cell, or [`UNKNOWN`] where it may have none.
    ///
    /// `None` if it is a product, the set has no terms that a pass can total, a member has no value, a sum may
    /// overflow, or the time is up. Takes linear time for each term, and at most 40 bytes a cell, of which it keeps 8.
    pub(super) fn tally(&self, how: Aggregate, set: &Set, each: &Expr) -> Option<Vec<i64>> {
        if how == Aggregate::Product {
            return None;
        }
        let (size, one, mut splitter) = (self.board.size(), Expr::int(1), Splitter::new(self, how));
        // What a sum reads of the asking cell may be a condition on the members, and so belong to the set.
        let (mut tests, mut each) = (Vec::new(), each);
        while !each.reads.is_static() {
            let (test, rest) = guarded(each).or(each.is_truth().then_some((each, &one)))?;
            tests.push((how == Aggregate::Sum).then_some(test)?);
            each = rest;
        }
        let terms = splitter.split(set, &tests)?;

        let mut values = vec![0; size.area()];
        for cell in terms.iter().fold(CellSet::empty(size), |cells, term| cells.or(&term.cells)).iter() {
            self.clock.tick(1).ok()?;
            values[cell.index()] = self.int(each, &Viewpoint::at(cell)).ok()?;
        }
        // Then every true sum fits, and arithmetic that wraps on the way to it is exact.
        if how == Aggregate::Sum {
            values.iter().try_fold(0i64, |sum, value| sum.checked_add(value.checked_abs()?))?;
        }

        let mut totals = vec![how.neutral(); size.area()];
        for term in &terms {
            let weight = |cell: Cell| if term.cells.contains(cell) { values[cell.index()] } else { how.neutral() };
            let part = self.pass(how, term, weight)?;
            for (cell, total) in size.cells().zip(&mut totals) {
                self.clock.tick(1).ok()?;
                *total = if term.subtracts { total.wrapping_sub(part(cell)) } else { how.join(*total, part(cell)) };
            }
        }
        let may_be_empty = |total: &&mut i64| how != Aggregate::Sum && **total == how.neutral();
        totals.iter_mut().filter(may_be_empty).for_each(|total| *total = UNKNOWN);
        splitter.faulty.iter().for_each(|cell| totals[cell.index()] = UNKNOWN);
        Some(totals)
    }

    /// A function that gives the total weight of `term`, as seen from any cell, in constant time.
    fn pass<'t>(
        &'t self,
        how: Aggregate,
        term: &'t Term,
        weight: impl Fn(Cell) -> i64 + 't,
    ) -> Option<Box<dyn Fn(Cell) -> i64 + 't>> {
        let size = self.board.size();
        let join = move |a, b| how.join(a, b);
        Some(match (&term.stencil, &term.groups, &term.ray, term.scaled) {
            (Some(stencil), ..) if stencil.len() <= FEW => Box::new(move |cell| {
                let members = stencil.around(size, cell).filter(|&member| self.sees(term, cell, member));
                members.map(&weight).fold(how.neutral(), join)
            }),
            (None, None, None, None) => {
                let total = size.cells().map(weight).fold(how.neutral(), join);
                Box::new(move |_| total)
            }
            (None, Some(groups), None, None) => {
                let total = |members: &[Cell]| members.iter().map(|&cell| weight(cell)).fold(how.neutral(), join);
                let totals: Vec<i64> = groups.members.iter().map(total).collect();
                Box::new(move |cell| groups.of[cell.index()].map_or(how.neutral(), |group| totals[group as usize]))
            }
            (None, None, Some((step, open)), None) => {
                let mut runs = vec![how.neutral(); size.area()];
                // Against the step, so that the next cell is always done.
                for index in 0..size.area() {
                    let cell = Cell::new(if *step < Offset::HERE { index } else { size.area() - 1 - index });
                    if let Some(next) = size.step(cell, *step).filter(|&next| open.contains(next)) {
                        runs[cell.index()] = join(weight(next), runs[next.index()]);
                    }
                }
                Box::new(move |cell| runs[cell.index()])
            }
            (Some(stencil), groups, None, None) => {
                let stencil =
                    groups.as_ref().map_or(Some(stencil.clone()), |own| Some(own.lines(size)?.and(stencil)))?;
                if let Aggregate::Best(sense) = how {
                    let peaks = peaks::under(size, &stencil, sense, how.neutral(), weight)?;
                    return Some(Box::new(move |cell| peaks[cell.index()]));
                }
                let outline = Some(outline::of(&stencil)).filter(|edges| edges.len() <= MOST_EDGES)?;
                let areas = Areas::new(size, weight);
                Box::new(move |cell| areas.sum(&outline, cell))
            }
            (None, None, None, Some(scaled)) if how == Aggregate::Sum => {
                let areas = Areas::new(size, weight);
                Box::new(move |cell| areas.sum(&self.outline(scaled, cell).unwrap_or_default(), cell))
            }
            _ => return None,
        })
    }

    /// Whether `cell` sees a `member` under its stencil in the other ways of `term` too.
    fn sees(&self, term: &Term, cell: Cell, member: Cell) -> bool {
        let size = self.board.size();
        let offset = size.offset(cell, member);
        let is_on_ray = |(step, open): &(Offset, CellSet)| {
            let ray = std::iter::successors(size.step(cell, *step), |&at| size.step(at, *step));
            let near = ray.take(offset.rows.abs().max(offset.cols.abs()) as usize);
            offset.points_as(*step) && near.take_while(|&at| open.contains(at)).any(|at| at == member)
        };
        term.groups.as_ref().is_none_or(|groups| groups.of[cell.index()] == groups.of[member.index()])
            && term.ray.as_ref().is_none_or(is_on_ray)
            && term.scaled.is_none_or(|set| outline::encloses(&self.outline(set, cell).unwrap_or_default(), offset))
    }
}
