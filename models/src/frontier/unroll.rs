//! An expression at one cell, as a term over the decisions. Whatever does not read them is simply evaluated.

use rustc_hash::FxHashMap;

use super::terms::{Parts, Term, Terms};
use crate::expr::arithmetic::{Binary, Function, Sense, Unary};
use crate::expr::{Aggregate, Eval, Expr, Fault, Leaf, Op, Reads, Set, SetOp, Shape, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::id::LayerId;
use crate::layer::Site;
use crate::obstacle::Obstacle;

/// The cells that may be in a set, in reading order, each with the truth that it is.
pub(super) type Members = Vec<(Cell, Term)>;

const NOT_LOCAL: Obstacle = Obstacle::Form("a rule reads the solution in a way that is not local");
/// The most terms that are kept.
const MOST_TERMS: usize = 12_000_000;
/// The most values of a number, or cells of a ray, that are gone through one by one.
const MOST_CASES: usize = 200;

pub(super) struct Unroller<'a> {
    pub eval: Eval<'a>,
    pub terms: Terms,
    /// For each decided layer, the number at each site. For a route, the one layer says whether a cell is visited.
    pub marks: Vec<Vec<Term>>,
    /// The variables of a route, as far as they follow from its moves.
    pub vars: Vec<Option<Term>>,
    /// The aggregates that are the same for the whole board or a whole group, by their addresses.
    shared: FxHashMap<(usize, Option<u32>), Term>,
    /// The most effort there may be, and how much the clock has been told of.
    effort: usize,
    booked: usize,
}

fn is_known(reads: Reads) -> bool {
    !reads.picks && reads.vars == 0 && !reads.moves
}

impl<'a> Unroller<'a> {
    pub fn new(eval: Eval<'a>, effort: usize) -> Self {
        let (marks, vars, shared) = Default::default();
        Self { eval, terms: Terms::new(), marks, vars, shared, effort, booked: 0 }
    }

    /// Books `work`, and refuses to go on once there has been too much.
    pub fn spend(&mut self, work: usize) -> Result<(), Obstacle> {
        self.terms.effort += work;
        self.eval.clock().tick(self.terms.effort - std::mem::replace(&mut self.booked, self.terms.effort))?;
        let fits = self.terms.effort <= self.effort && self.terms.len() <= MOST_TERMS;
        if fits { Ok(()) } else { Err(Obstacle::Form("the rules are too long, or leave too much to remember")) }
    }

    /// A value, or none. That matters only if a solution leads to it.
    fn known(&mut self, value: Result<i64, Fault>) -> Result<Term, Obstacle> {
        match value.map_err(Obstacle::from) {
            Err(Obstacle::Form(_)) => Ok(Term::UNDEFINED),
            value => Ok(self.terms.int(value?)),
        }
    }

    fn mark(&self, layer: LayerId, site: Option<Site>) -> Term {
        site.map_or(Term::ZERO, |site| self.marks[layer][site.index(self.eval.board().size())])
    }

    fn is_marked(&mut self, layer: LayerId, site: Option<Site>) -> Term {
        self.terms.binary(Binary::Unequal, self.mark(layer, site), Term::ZERO)
    }

    pub fn number(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Obstacle> {
        let link = |side| Site::link(self.eval.board().size(), view.cell, side);
        Ok(match &*expr.op {
            _ if is_known(expr.reads) => self.known(self.eval.int(expr, view))?,
            Op::Leaf(Leaf::Pick(layer)) => self.mark(*layer, Some(view.cell.into())),
            Op::Leaf(Leaf::Placed(layer)) => self.is_marked(*layer, Some(view.cell.into())),
            Op::Leaf(Leaf::Link(layer, side)) => self.mark(*layer, link(*side)),
            Op::Leaf(Leaf::Visited) => self.mark(LayerId::PICKS, Some(view.cell.into())),
            Op::Leaf(Leaf::Var(var)) => {
                self.vars[*var].ok_or(Obstacle::Form("the query or `end` reads a state variable"))?
            }
            Op::Unary(op, a) => self.number(a, view).map(|a| self.terms.unary(*op, a))?,
            Op::Binary(op, a, b) => {
                let (a, b) = (self.number(a, view)?, self.number(b, view)?);
                self.spend(1)?;
                self.terms.binary(*op, a, b)
            }
            Op::Call(function, arguments) => {
                let arguments = arguments.iter().map(|a| self.number(a, view)).collect::<Result<Parts, _>>()?;
                self.applied(*function, &[], &arguments)?
            }
            Op::If(test, a, b) => {
                let test = self.number(test, view)?;
                if let Some(holds) = self.terms.constant(test) {
                    return self.number(if holds != 0 { a } else { b }, view);
                }
                let (a, b) = (self.number(a, view)?, self.number(b, view)?);
                self.terms.choose(test, a, b)
            }
            Op::At(frame, a) if !expr.reads.moves => self.number(a, &view.frame(*frame))?,
            Op::Over(..) | Op::Each(..) => self.aggregate(expr, view)?,
            Op::In(set) => self.contains(set, view, view.cell)?,
            Op::Int(_) | Op::Leaf(_) | Op::At(..) | Op::Connected(..) | Op::Runs(..) => return Err(NOT_LOCAL),
        })
    }

    /// A function of some `values` and then some `terms`, by cases on each of those.
    fn applied(&mut self, function: Function, values: &[i64], terms: &[Term]) -> Result<Term, Obstacle> {
        let Some((&first, later)) = terms.split_first() else {
            return Ok((function.apply)(values).map_or(Term::UNDEFINED, |value| self.terms.int(value)));
        };
        let facts = self.terms.facts(first);
        if facts.most.abs_diff(facts.least) >= MOST_CASES as u64 {
            return Err(NOT_LOCAL);
        }
        (facts.least..=facts.most).try_fold(Term::ZERO, |otherwise, value| {
            self.spend(1)?;
            let (then, value) = (self.applied(function, &[values, &[value]].concat(), later)?, self.terms.int(value));
            let is_so = self.terms.binary(Binary::Equal, first, value);
            Ok(self.terms.choose(is_so, then, otherwise))
        })
    }

    fn aggregate(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Obstacle> {
        let group = expr.groups().and_then(|groups| groups.of[view.cell.index()]);
        let key =
            (expr.reads.cells == 0 || group.is_some()).then(|| (std::ptr::from_ref::<Op>(&expr.op).addr(), group));
        if let Some(&term) = key.and_then(|key| self.shared.get(&key)) {
            return Ok(term);
        }
        let (how, each, members): (_, _, Vec<_>) = if let Op::Over(how, set, each) = &*expr.op {
            (how, each, self.members(set, view)?.into_iter().map(|(cell, is_in)| (view.member(cell), is_in)).collect())
        } else if let Op::Each(how, list, each) = &*expr.op {
            (how, each, self.eval.entries(*list, view)?.map(|entry| (entry, Term::ONE)).collect())
        } else {
            unreachable!("only an aggregate has members")
        };
        let members =
            members.iter().map(|(member, is_in)| self.spend(1).and_then(|()| Ok((*is_in, self.number(each, member)?))));
        let members = members.collect::<Result<Vec<_>, _>>()?;

        let (op, neutral) = match how {
            Aggregate::Sum => (Binary::Add, 0),
            Aggregate::Product => (Binary::Multiply, 1),
            Aggregate::Best(sense) => {
                let sure = members.iter().find(|member| member.0 == Term::ONE).ok_or(Obstacle::NO_VALUE)?;
                let facts = self.terms.facts(sure.1);
                if *sense == Sense::Min { (Binary::Min, facts.most) } else { (Binary::Max, facts.least) }
            }
        };
        let neutral = self.terms.int(neutral);
        let mut parts =
            Vec::from_iter(members.into_iter().map(|(is_in, value)| self.terms.choose(is_in, value, neutral)));
        let term = if op == Binary::Add {
            self.terms.sum(parts)
        } else {
            // The earliest part lies outermost, so that a residue is found without going deep.
            parts.sort_by_key(|&part| std::cmp::Reverse(self.terms.facts(part).first));
            parts.into_iter().fold(neutral, |rest, part| self.terms.binary(op, part, rest))
        };
        self.shared.extend(key.map(|key| (key, term)));
        Ok(term)
    }

    fn contains(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Result<Term, Obstacle> {
        if is_known(set.reads) {
            return self.known(self.eval.contains(set, view, cell).map(i64::from));
        } else if let Some((within, test)) = set.narrowed() {
            let is_within = self.contains(within, view, cell)?;
            return self.and(is_within, |this| this.number(test, &view.member(cell)));
        }
        Ok(self.members(set, view)?.into_iter().find(|member| member.0 == cell).map_or(Term::ZERO, |member| member.1))
    }

    fn and(&mut self, a: Term, b: impl FnOnce(&mut Self) -> Result<Term, Obstacle>) -> Result<Term, Obstacle> {
        if a == Term::ZERO { Ok(a) } else { b(self).map(|b| self.terms.choose(a, b, Term::ZERO)) }
    }

    pub fn members(&mut self, set: &Set, view: &Viewpoint) -> Result<Members, Obstacle> {
        let size = self.eval.board().size();
        let mut members = match &*set.shape {
            _ if is_known(set.reads) => {
                self.eval.members(set, view)?.into_iter().map(|cell| (cell, Term::ONE)).collect()
            }
            Shape::Where(within, test) => {
                self.narrowed(within, view, |this, cell| this.number(test, &view.member(cell)))?
            }
            Shape::Both(SetOp::Intersection, a, b) => {
                self.narrowed(a, view, |this, cell| this.contains(b, view, cell))?
            }
            Shape::Both(SetOp::Difference, a, b) => self.narrowed(a, view, |this, cell| {
                this.contains(b, view, cell).map(|is_in| this.terms.unary(Unary::Not, is_in))
            })?,
            Shape::Both(SetOp::Union, a, b) => [self.members(a, view)?, self.members(b, view)?].concat(),
            Shape::If(test, a, b) => {
                let holds = self.number(test, view)?;
                let mut members = Members::new();
                for (set, test) in [(a, holds), (b, self.terms.unary(Unary::Not, holds))] {
                    let own = if test == Term::ZERO { Members::new() } else { self.members(set, view)? };
                    members.extend(
                        own.into_iter().map(|(cell, is_in)| (cell, self.terms.choose(test, is_in, Term::ZERO))),
                    );
                }
                self.terms.facts(holds).is_sure.then_some(members).ok_or(Obstacle::NO_VALUE)?
            }
            Shape::At(frame, inner) if !set.reads.moves => self.members(inner, &view.frame(*frame))?,
            Shape::Linked(layer) => {
                let sides = Offset::SIDES.into_iter().filter_map(|side| Some((side, size.step(view.cell, side)?)));
                sides.map(|(side, other)| (other, self.is_marked(*layer, Site::link(size, view.cell, side)))).collect()
            }
            Shape::Ray(steps, test) if is_known(steps.reads) => self.along(steps, (test, false), view)?,
            Shape::Hit(steps, test) if is_known(steps.reads) => self.along(steps, (test, true), view)?,
            Shape::Board
            | Shape::Fixed(_)
            | Shape::Stencil(_)
            | Shape::Figure(..)
            | Shape::Block(..)
            | Shape::Step(..)
            | Shape::Leap(..) => return Err(NOT_LOCAL),
            Shape::Ray(..)
            | Shape::Hit(..)
            | Shape::Same(_)
            | Shape::Group(_)
            | Shape::Reach(_)
            | Shape::Best(..)
            | Shape::At(..) => return Err(NOT_LOCAL),
        };
        self.spend(1 + members.len())?;
        members.retain(|member| member.1 != Term::ZERO);
        if members.iter().any(|member| !self.terms.facts(member.1).is_sure) {
            return Err(Obstacle::NO_VALUE);
        }
        members.sort_by_key(|member| member.0);
        members.dedup_by(|later, kept| {
            if later.0 == kept.0 {
                kept.1 = self.terms.choose(kept.1, Term::ONE, later.1);
            }
            later.0 == kept.0
        });
        Ok(members)
    }

    fn narrowed(
        &mut self,
        set: &Set,
        view: &Viewpoint,
        test: impl Fn(&mut Self, Cell) -> Result<Term, Obstacle>,
    ) -> Result<Members, Obstacle> {
        let members = self.members(set, view)?.into_iter();
        members.map(|(cell, is_in)| Ok((cell, self.and(is_in, |this| test(this, cell))?))).collect()
    }

    /// Along each of the `steps`: the cells while they pass `test`; or, if it `stops` there, the first that does.
    fn along(&mut self, steps: &Set, (test, stops): (&Expr, bool), view: &Viewpoint) -> Result<Members, Obstacle> {
        let (size, mut members) = (self.eval.board().size(), Members::new());
        for step in self.eval.steps(steps, view)?.offsets().filter(|&step| step != Offset::HERE) {
            let (mut cell, mut is_open, before) = (view.cell, Term::ONE, members.len());
            while let Some(next) = size.step(cell, step).filter(|_| is_open != Term::ZERO) {
                let passes = self.number(test, &view.member(next))?;
                let is_in = self.terms.choose(is_open, passes, Term::ZERO);
                let fails = self.terms.unary(Unary::Not, passes);
                (cell, is_open) = (next, if stops { self.terms.choose(is_open, fails, Term::ZERO) } else { is_in });
                members.push((cell, is_in));
                if members.len() - before > MOST_CASES {
                    return Err(NOT_LOCAL);
                }
            }
        }
        Ok(members)
    }
}
