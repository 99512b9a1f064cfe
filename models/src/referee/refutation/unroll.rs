//! An expression at one cell, as gates.
//!
//! At each placement where [`Eval`] gives the expression a value, the gates have that value. Elsewhere they have any: a
//! solution has a value for all that its rules evaluate, so such a part can only lie in a branch that it does not take.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::circuit::{Circuit, Form, Linear, TOO_GREAT};
use super::numbers::Number;
use super::terms::{Conditional, FALSE, TRUE, Term};
use crate::expr::arithmetic::{Binary, Unary};
use crate::expr::{Aggregate, Cause, Eval, Expr, Fault, Leaf, Op, Reads, Set, Viewpoint};
use crate::grid::Cell;
use crate::id::LayerId;
use crate::layer::Site;
use crate::referee::ruling::Ruling;
use crate::rules::Place;

/// A part of the rules by its address, and the cells and entries that it is read at.
pub(super) type Use = (usize, SmallVec<[(Cell, u32); 2]>);

/// The use of `part` from `view`, leaving out the first so many levels.
pub(super) fn used<T>(part: &T, reads: Reads, view: &Viewpoint, levels: usize) -> Use {
    let askers = std::iter::successors(Some(view), |view| view.asker).enumerate();
    let read = askers.filter(|&(level, _)| reads.cells >> level & 1 != 0 && (level >= levels || reads.entry));
    (std::ptr::from_ref(part).addr(), read.map(|(_, asker)| (asker.cell, asker.entry)).collect())
}

/// It knows expressions by their addresses, so they must outlive it.
pub(super) struct Unroller<'a> {
    pub circuit: Circuit<'a>,
    pub eval: Eval<'a>,
    pub place: &'a Place,
    /// Whether every part so far has a value at every placement.
    pub is_whole: bool,
    pub aggregates: FxHashMap<Use, Number>,
    /// The arcs of each sight; and the flood of each sight, of each `connected`, and of each sum that has one.
    pub arcs: FxHashMap<Use, Conditional>,
    pub floods: FxHashMap<Use, Option<usize>>,
}

impl Unroller<'_> {
    pub fn forget(&mut self) {
        (self.aggregates, self.arcs, self.floods) = Default::default();
    }

    /// What the board alone says; or, if that is a fault, anything.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other cause is a value that is not there")]
    pub fn known<T: Default>(&mut self, value: Result<T, Fault>) -> Ruling<T> {
        self.circuit.work += 4;
        value.or_else(|fault| match fault.cause() {
            Cause::Overflow => Err(TOO_GREAT),
            Cause::Unanswered(_) | Cause::Endless(_) | Cause::Expired(_) => Err(fault.into()),
            _ => Ok(self.noted((T::default(), false))),
        })
    }

    fn noted<T>(&mut self, (value, is_whole): (T, bool)) -> T {
        self.is_whole &= is_whole;
        value
    }

    /// The place among the domains of a layer's site with this index.
    pub fn slot(&self, layer: LayerId, index: usize) -> usize {
        let before = self.place.decided[..layer.index()].iter().map(|layer| layer.role.domain().planes());
        before.sum::<usize>() * self.eval.board().size().area() + index
    }

    pub fn mark(&mut self, layer: LayerId, site: Option<Site>, number: i64) -> Term {
        let slot = site.map(|site| self.slot(layer, site.index(self.eval.board().size())));
        slot.map_or(TRUE.is(number == 0), |slot| self.circuit.mark(slot, number))
    }

    fn marked(&mut self, layer: LayerId, site: Option<Site>) -> Number {
        let Some(slot) = site.map(|site| self.slot(layer, site.index(self.eval.board().size()))) else {
            return Number::known(0);
        };
        Number::Cases(self.circuit.domains[slot].clone().iter().map(|&it| (it, self.circuit.mark(slot, it))).collect())
    }

    /// A truth that is evaluated only where `guard` holds, and false elsewhere.
    pub fn and(&mut self, guard: Term, truth: impl FnOnce(&mut Self) -> Ruling<Term>) -> Ruling<Term> {
        if guard == FALSE { Ok(guard) } else { truth(self).map(|truth| self.circuit.all([guard, truth])) }
    }

    pub fn truth(&mut self, expr: &Expr, view: &Viewpoint) -> Ruling<Term> {
        self.circuit.tire()?;
        Ok(match &*expr.op {
            _ if !expr.reads.picks => TRUE.is(self.known(self.eval.holds(expr, view))?),
            Op::Leaf(Leaf::Placed(layer)) => !self.mark(*layer, Some(view.cell.into()), 0),
            Op::Unary(Unary::Not, a) => !self.truth(a, view)?,
            Op::Binary(op, a, b) if op.compares() => {
                let (a, b) = (self.operand(a, view)?, self.operand(b, view)?);
                self.circuit.compare(*op, a, b)?
            }
            Op::If(test, a, b) => match self.truth(test, view)? {
                known @ (TRUE | FALSE) => self.truth(if known == TRUE { a } else { b }, view)?,
                test => {
                    let (a, b) = (self.truth(a, view)?, self.truth(b, view)?);
                    self.circuit.choose(test, a, b)
                }
            },
            Op::At(frame, a) => self.truth(a, &view.frame(*frame))?,
            Op::In(set) => self.contains(set, view, view.cell)?,
            Op::Connected(set, sight) => {
                let key = used::<Op>(&expr.op, expr.reads, view, 0);
                let flood =
                    self.floods.get(&key).copied().flatten().map_or_else(|| self.joining(set, sight, view), Ok)?;
                self.floods.insert(key, Some(flood));
                self.circuit.store(Form::Connected(flood))
            }
            Op::Runs(set, test, list) => self.runs(set, test, *list, view)?,
            Op::Int(_) | Op::Leaf(_) | Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::Over(..) | Op::Each(..) => {
                let number = self.number(expr, view)?;
                self.circuit.compare(Binary::Unequal, number, Number::known(0))?
            }
        })
    }

    pub fn number(&mut self, expr: &Expr, view: &Viewpoint) -> Ruling<Number> {
        let size = self.eval.board().size();
        let outcome = match &*expr.op {
            _ if !expr.reads.picks => return self.known(self.eval.int(expr, view)).map(Number::known),
            Op::Leaf(Leaf::Pick(layer)) => return Ok(self.marked(*layer, Some(view.cell.into()))),
            Op::Leaf(Leaf::Link(layer, side)) => return Ok(self.marked(*layer, Site::link(size, view.cell, *side))),
            Op::At(frame, a) => return self.number(a, &view.frame(*frame)),
            Op::Over(how, _, each) | Op::Each(how, _, each) => return self.aggregate(expr, *how, each, view),
            Op::If(test, a, b) => match self.truth(test, view)? {
                known @ (TRUE | FALSE) => return self.number(if known == TRUE { a } else { b }, view),
                test => {
                    let (a, b) = (self.number(a, view)?, self.number(b, view)?);
                    return self.circuit.either(test, a, b);
                }
            },
            Op::Binary(op, a, b) if !op.compares() => {
                let (a, b) = (self.number(a, view)?, self.number(b, view)?);
                self.circuit.combine(*op, a, b)?
            }
            Op::Unary(Unary::Abs, a)
                if let Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) = &*a.op
                    && let both @ [Number::Cases(_), Number::Cases(_)] =
                        [self.number(a, view)?, self.number(b, view)?] =>
            {
                self.circuit.apply(both.into(), |x| Unary::Abs.apply(op.apply(x[0], x[1])?))?
            }
            Op::Unary(op @ (Unary::Abs | Unary::Sqrt), a) => match self.number(a, view)? {
                Number::Sum(sum) if *op == Unary::Abs => {
                    let negated = Number::Sum(Linear::default().plus(-1, &sum)?);
                    self.circuit.combine(Binary::Max, Number::Sum(sum), negated)?
                }
                a @ (Number::Cases(_) | Number::Sum(_)) => self.circuit.apply(vec![a], |x| op.apply(x[0]))?,
            },
            Op::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.number(argument, view)).collect::<Ruling<_>>()?;
                self.circuit.apply(arguments, function.apply)?
            }
            Op::Leaf(Leaf::Placed(_))
            | Op::Unary(Unary::Not, _)
            | Op::Binary(..)
            | Op::In(_)
            | Op::Connected(..)
            | Op::Runs(..) => {
                let truth = self.truth(expr, view)?;
                return Ok(self.circuit.number([(0, !truth), (1, truth)]));
            }
            Op::Int(_) | Op::Leaf(_) => unreachable!("no other leaf reads the placement"),
        };
        Ok(self.noted(outcome))
    }

    /// A number that is only compared. There alone, a sum over a flood is a total and is not spelled out.
    fn operand(&mut self, expr: &Expr, view: &Viewpoint) -> Ruling<Number> {
        if let Op::At(frame, inner) = &*expr.op {
            return self.operand(inner, &view.frame(*frame));
        } else if let Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) = &*expr.op
            && !b.reads.picks
        {
            let (a, b) = (self.operand(a, view)?, self.number(b, view)?);
            return self.circuit.combine(*op, a, b).map(|outcome| self.noted(outcome));
        }
        let Some(flood) = self.weighed(expr, view)? else { return self.number(expr, view) };
        Ok(Number::Sum(Linear::of([(1, self.circuit.store(Form::Total(flood, view.cell.index() as u32)))], 0)))
    }

    fn aggregate(&mut self, expr: &Expr, how: Aggregate, each: &Expr, view: &Viewpoint) -> Ruling<Number> {
        // All cells of a group have what its first has.
        let first = expr.groups().and_then(|groups| Some(groups.members[groups.of[view.cell.index()]? as usize][0]));
        let key = used::<Op>(&expr.op, expr.reads, &Viewpoint { cell: first.unwrap_or(view.cell), ..*view }, 0);
        if let Some(known) = self.aggregates.get(&key) {
            self.circuit.work += if let Number::Sum(sum) = known { sum.terms.len() } else { 1 };
            return Ok(known.clone());
        }
        let members: Vec<_> = if let Op::Over(_, set, _) = &*expr.op {
            self.members(set, view)?.into_iter().map(|(cell, is_in)| (is_in, view.member(cell))).collect()
        } else {
            let Op::Each(_, list, _) = *expr.op else { unreachable!("only an aggregate has members") };
            self.eval.entries(list, view)?.map(|entry| (TRUE, entry)).collect()
        };
        let parts = members.iter().map(|(is_in, member)| Ok((*is_in, self.number(each, member)?)));
        let mut parts = parts.collect::<Ruling<Vec<_>>>()?;
        let number = match how {
            _ if let [(TRUE, _)] = parts[..] => parts.remove(0).1,
            Aggregate::Sum => Number::Sum(
                parts
                    .into_iter()
                    .try_fold(Linear::default(), |sum, (is_in, part)| sum.plus(1, &self.circuit.gated(is_in, part)))?,
            ),
            Aggregate::Product => parts.into_iter().try_fold(Number::known(1), |product, (is_in, part)| {
                let factor = self.circuit.either(is_in, part, Number::known(1))?;
                let outcome = self.circuit.apply(vec![product, factor], |x| Binary::Multiply.apply(x[0], x[1]));
                outcome.map(|outcome| self.noted(outcome))
            })?,
            Aggregate::Best(sense) => {
                self.is_whole &= parts.iter().any(|part| part.0 == TRUE);
                self.circuit.best(sense, parts)?
            }
        };
        self.aggregates.insert(key, number.clone());
        Ok(number)
    }

    /// The flood whose weights are the members of `set`, and whose arcs join two of which either sees the other.
    fn joining(&mut self, set: &Set, sight: &Set, view: &Viewpoint) -> Ruling<usize> {
        let (members, mut ways) = (self.members(set, view)?, Vec::new());
        for &(cell, _) in &members {
            for (seen, sees) in self.members(sight, &view.member(cell))? {
                let is_other = seen != cell && members.binary_search_by_key(&seen, |member| member.0).is_ok();
                ways.extend(is_other.then_some((cell.min(seen).index() as u32, cell.max(seen).index() as u32, sees)));
            }
        }
        ways.sort_unstable();
        let edges = ways.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let arcs = edges.map(|same| (same[0].0, same[0].1, self.circuit.any(same.iter().map(|way| way.2)))).collect();
        let weights = members.iter().map(|&(cell, is_in)| (cell.index() as u32, 1, is_in)).collect();
        self.circuit.flood(self.eval.board().size().area(), [arcs, weights])
    }

    fn runs(&mut self, set: &Set, test: &Expr, list: LayerId, view: &Viewpoint) -> Ruling<Term> {
        let Some(runs) = self.eval.board().numbers(list, view.cell) else { return Ok(self.noted((FALSE, false))) };
        let cells = self
            .members(set, view)?
            .into_iter()
            .map(|(cell, is_in)| Ok((is_in, self.truth(test, &view.member(cell))?)));
        let cells = cells.collect::<Ruling<_>>()?;
        Ok(self.circuit.reader(runs.iter().copied(), cells).map_or(FALSE, |reader| self.circuit.has_runs(reader)))
    }
}
