//! A set of cells as a signed sum of simple terms, by inclusion and exclusion.
//!
//! `(same(row) | same(col)) & gold` is the gold in the row, plus that in the column, less that in both.

use std::sync::Arc;

use crate::cell_set::CellSet;
use crate::expr::outline::{self, Outline};
use crate::expr::{Aggregate, Env, Eval, Expr, Fault, Groups, Op, Set, SetOp, Shape, Viewpoint, offsets};
use crate::grid::{Cell, Offset};
use crate::stencil::{Figure, Stencil};

/// The most terms that are looked at for one set. Each costs a pass over the board, and unions multiply them.
const MOST_TERMS: usize = 200;

/// Those of some fixed cells that the asking cell sees in each of up to four ways.
#[derive(Clone)]
pub(super) struct Term<'a> {
    /// Whether its members are taken away.
    pub subtracts: bool,
    pub cells: CellSet,
    pub stencil: Option<Stencil>,
    pub groups: Option<Arc<Groups>>,
    /// A step, and the cells that let the ray pass.
    pub ray: Option<(Offset, CellSet)>,
    /// A figure or a block whose size is read from the asking cell.
    pub scaled: Option<&'a Set>,
}

type Terms<'a> = Vec<Term<'a>>;

/// Takes apart the set of a bound, static aggregate.
///
/// It evaluates every test wherever the plain evaluator might, and gives up at a fault. So where there are terms, the
/// plain evaluator meets no fault in the set, except from the cells in `faulty`.
pub(super) struct Splitter<'a> {
    eval: &'a Eval<'a>,
    how: Aggregate,
    budget: usize,
    /// The cells at which the size of a shape has no value.
    pub faulty: CellSet,
}

impl<'a> Splitter<'a> {
    pub fn new(eval: &'a Eval<'a>, how: Aggregate) -> Self {
        Self { eval, how, budget: MOST_TERMS, faulty: CellSet::empty(eval.board.size()) }
    }

    /// The terms of the members of `set` that pass all `tests`. Those of a `min` or `max` overlap, and none subtracts.
    pub fn split(&mut self, set: &'a Set, tests: &[&Expr]) -> Option<Terms<'a>> {
        let cells = CellSet::full(self.eval.board.size());
        let all = Term { subtracts: false, cells, stencil: None, groups: None, ray: None, scaled: None };
        let terms = self.within(all, set)?;
        tests.iter().try_fold(terms, |terms, test| self.passing(terms, test))
    }

    /// The part of `term` that lies in `set`.
    fn within(&mut self, term: Term<'a>, set: &'a Set) -> Option<Terms<'a>> {
        self.budget = self.budget.checked_sub(1)?;
        let eval = self.eval;
        let is_in = |set, cell| eval.contains(set, &Viewpoint::default(), cell);
        Some(match &*set.shape {
            _ if set.reads.is_constant() => vec![self.keeping(term, |cell| is_in(set, cell))?],
            Shape::Stencil(stencil) => vec![term.under(stencil)],
            Shape::Group(groups) => {
                let term = self.keeping(term, |cell| Ok(groups.of[cell.index()].is_some()))?;
                let groups = term.groups.as_ref().map_or_else(|| groups.clone(), |own| Arc::new(own.and(groups)));
                vec![Term { groups: Some(groups), ..term }]
            }
            Shape::Figure(..) | Shape::Block(..) if term.scaled.is_none() => {
                let all = CellSet::full(eval.board.size());
                self.faulty = self.those(&all, |cell| Ok(eval.outline(set, cell).is_none()))?.or(&self.faulty);
                vec![Term { scaled: Some(set), ..term }]
            }
            Shape::Ray(steps, passes) if passes.reads.is_static() => self.along(&term, steps.stencil()?, passes)?,
            Shape::Where(within, test) => {
                let terms = self.within(term, within)?;
                self.passing(terms, test)?
            }
            Shape::Both(op, a, b) => {
                let first = self.within(term.clone(), a)?;
                match (op, self.how) {
                    (SetOp::Intersection, _) => self.all_within(first, b)?,
                    (SetOp::Difference, _) if b.reads.is_constant() => {
                        let outside = |term| self.keeping(term, |cell| Ok(!is_in(b, cell)?));
                        first.into_iter().map(outside).collect::<Option<_>>()?
                    }
                    (SetOp::Difference, Aggregate::Sum | Aggregate::Product) => self.without(first, b)?,
                    (SetOp::Difference, Aggregate::Best(_)) => {
                        let others = Stencil::figure(Figure::Square, i64::MAX, eval.board.size()).minus(b.stencil()?);
                        first.into_iter().map(|term| term.under(&others)).collect()
                    }
                    (SetOp::Union, Aggregate::Sum | Aggregate::Product) => {
                        [self.without(first, b)?, self.within(term, b)?].concat()
                    }
                    (SetOp::Union, Aggregate::Best(_)) => [first, self.within(term, b)?].concat(),
                }
            }
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Figure(..)
            | Shape::Block(..)
            | Shape::Step(..)
            | Shape::Leap(..)
            | Shape::Ray(..)
            | Shape::Same(_)
            | Shape::Reach(_)
            | Shape::Hit(..)
            | Shape::Linked(_)
            | Shape::Best(..)
            | Shape::If(..)
            | Shape::At(..) => return None,
        })
    }

    fn all_within(&mut self, terms: Terms<'a>, set: &'a Set) -> Option<Terms<'a>> {
        Some(terms.into_iter().map(|term| self.within(term, set)).collect::<Option<Vec<_>>>()?.concat())
    }

    fn without(&mut self, mut terms: Terms<'a>, set: &'a Set) -> Option<Terms<'a>> {
        let shared = self.all_within(terms.clone(), set)?;
        terms.extend(shared.into_iter().map(|term| Term { subtracts: !term.subtracts, ..term }));
        Some(terms)
    }

    /// The part of `term` on each ray. Rays share no cell unless they point the same way.
    fn along(&mut self, term: &Term<'a>, steps: &Stencil, passes: &Expr) -> Option<Terms<'a>> {
        self.budget = self.budget.checked_sub(steps.len())?;
        let all = CellSet::full(self.eval.board.size());
        let open = self.those(&all, |cell| self.eval.holds(passes, &Viewpoint::at(cell)))?;
        let mut terms = Vec::new();
        for step in steps.offsets().filter(|&step| step != Offset::HERE) {
            let open = match &term.ray {
                _ if steps.offsets().any(|other| other != step && other.points_as(step)) => return None,
                None => open.clone(),
                Some((own, also)) if *own == step => open.clone().and(also),
                Some((own, _)) if own.points_as(step) => return None,
                Some(_) => continue,
            };
            terms.push(Term { cells: term.cells.clone().and(&open), ray: Some((step, open)), ..term.clone() });
        }
        Some(terms)
    }

    /// The parts of `terms` that pass a test about the member, or about how it lies to the asking cell, or both.
    fn passing(&self, terms: Terms<'a>, test: &Expr) -> Option<Terms<'a>> {
        if test.reads.is_static() {
            let holds = |cell| self.eval.holds(test, &Viewpoint::at(cell));
            return terms.into_iter().map(|term| self.keeping(term, holds)).collect();
        }
        if let Some(stencil) = offsets::stencil(Env::new(self.eval.board, self.eval.clock), test) {
            return Some(terms.into_iter().map(|term| term.under(&stencil)).collect());
        }
        let (first, second) = guarded(test)?;
        self.passing(self.passing(terms, first)?, second)
    }

    fn keeping(&self, term: Term<'a>, test: impl Fn(Cell) -> Result<bool, Fault>) -> Option<Term<'a>> {
        Some(Term { cells: self.those(&term.cells, test)?, ..term })
    }

    fn those(&self, cells: &CellSet, test: impl Fn(Cell) -> Result<bool, Fault>) -> Option<CellSet> {
        let mut kept = cells.clone();
        for cell in cells.iter() {
            self.eval.clock.tick(1).ok()?;
            if !test(cell).ok()? {
                kept.remove(cell);
            }
        }
        Some(kept)
    }
}

impl Term<'_> {
    fn under(self, stencil: &Stencil) -> Self {
        Self { stencil: Some(self.stencil.map_or_else(|| stencil.clone(), |own| own.and(stencil))), ..self }
    }
}

/// The test and the rest, if `expr` is `if(test, rest, 0)`, as `test && rest` is.
pub(super) fn guarded(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let Op::If(test, rest, otherwise) = &*expr.op else { return None };
    (otherwise.constant() == Some(0)).then_some((test, rest))
}

impl Eval<'_> {
    /// The outline of a static figure or block as seen from `cell`, if its size has a value there.
    pub(super) fn outline(&self, set: &Set, cell: Cell) -> Option<Outline> {
        let far = (self.board.rows() + self.board.cols()) as i64;
        let length = |expr| Some(self.int(expr, &Viewpoint::at(cell)).ok()?.clamp(-1, far) as isize);
        if let Shape::Figure(figure, radius) = &*set.shape {
            return Some(outline::figure(*figure, length(radius)?));
        }
        let Shape::Block(rows, cols) = &*set.shape else { return None };
        Some(outline::rectangle((0, length(rows)? - 1), (0, length(cols)? - 1)))
    }
}
