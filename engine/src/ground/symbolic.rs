//! Evaluation of an expression before the placement is known. Whatever does not read it is simply evaluated.

use gridproof_models::expr::arithmetic::{Binary, Sense, Unary};
use gridproof_models::expr::{Aggregate, Expr, Leaf, Op, Viewpoint};
use gridproof_models::generic::Literal;
use gridproof_models::id::LayerId;
use gridproof_models::layer::Site;

use super::formula::{Cases, Formula, Sum, Term};
use super::grounder::{Given, Grounder};
use super::model::Origin;
use super::numbers::overflow;
use crate::context::Stop;

/// The cells or entries that an aggregate may range over, each with the condition that it does.
pub(super) type Range<'v> = Vec<(Viewpoint<'v>, Formula)>;

/// The most cases of a shared number that get a variable each.
const NAMED_CASES: usize = 8;

impl Grounder<'_> {
    /// A number as a weighted sum of literals, whose range fits in 64 bits.
    pub fn sum(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Sum, Stop> {
        let term = self.term(expr, view)?;
        self.alarm();
        self.settle()?;
        let fits =
            |sum: &Sum| sum.range().is_some_and(|(least, most)| most.checked_sub(least).is_some() && least > i64::MIN);
        let mut sum = Some(self.gated(term, &Formula::Known(true))).filter(fits).ok_or_else(|| overflow(expr, view))?;
        // With every cell required to be filled, say, there is then nothing to optimise.
        sum.constant += sum.terms.extract_if(.., |term| self.is_required(term.1)).map(|term| term.0).sum::<i64>();
        Ok(sum)
    }

    /// Whether a requirement makes a decision outright. If so, it is a given from now on.
    fn is_required(&mut self, literal: Literal) -> bool {
        let Some(&origin @ Origin::Requirement(..)) = self.facts.get(&literal) else { return false };
        let is_decision = literal.variable() < self.model.decisions.variables();
        self.givens.extend(is_decision.then(|| (literal, Given { origin, cause: None, is_read: true.into() })));
        is_decision
    }

    pub(super) fn truth(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Formula, Stop> {
        let Some(key) = self.shared_as(expr, view) else { return self.own_truth(expr, view) };
        if let Some(known) = self.known.truths.get(&key) {
            return Ok(known.clone());
        }
        let (truth, is_safe) = self.at_home(view, |this| this.own_truth(expr, view).map(|truth| this.brief(truth)))?;
        self.known.truths.extend(is_safe.then(|| (key, truth.clone())));
        Ok(truth)
    }

    pub(super) fn term(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Stop> {
        let Some(key) = self.shared_as(expr, view) else { return self.own_term(expr, view) };
        if let Some(known) = self.known.numbers.get(&key) {
            return Ok(known.clone());
        }
        let (mut term, is_safe) = self.at_home(view, |this| this.own_term(expr, view))?;
        if let Term::Cases(cases) = &mut term
            && cases.len() <= NAMED_CASES
        {
            cases.iter_mut().for_each(|(_, when)| *when = self.brief(std::mem::take(when)));
        }
        self.known.numbers.extend(is_safe.then(|| (key, term.clone())));
        Ok(term)
    }

    /// What `expr` is known by, if it is likely to be asked for again: it is about one other cell alone, or a group, or
    /// the whole board; or it is an aggregate that the rules repeat. It is then worked out once, and gets a name.
    fn shared_as(&mut self, expr: &Expr, view: &Viewpoint) -> Option<(usize, u32)> {
        let is_away = self.home != std::ptr::from_ref(view).addr() || expr.reads.cells == 0;
        let is_aggregate = matches!(*expr.op, Op::Over(..));
        if !expr.reads.picks
            || expr.reads.cells > 1
            || expr.reads.entry
            || matches!(*expr.op, Op::Leaf(_))
            || !is_away && !is_aggregate
        {
            return None;
        }
        let (form, copies) = self.known.forms.of(expr);
        match expr.groups() {
            Some(groups) => Some((form, groups.of[view.cell.index()]?)),
            None if expr.reads.cells == 0 => Some((form, 0)),
            None => (is_away || copies > 1).then(|| (form, view.cell.index() as u32)),
        }
    }

    /// What `lower` gives where `view` is the cell that the work is for, and whether that has no hazard.
    pub(super) fn at_home<T>(
        &mut self,
        view: &Viewpoint,
        lower: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<(T, bool), Stop> {
        let (home, hazards) = (std::mem::replace(&mut self.home, std::ptr::from_ref(view).addr()), self.hazards.len());
        let lowered = lower(self);
        self.home = home;
        Ok((lowered?, self.hazards.len() == hazards))
    }

    /// A truth in its own words, not by a name that others share.
    pub(super) fn own_truth(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Formula, Stop> {
        self.fits()?;
        Ok(match &*expr.op {
            _ if !expr.reads.picks => Formula::Known(self.eval.holds(expr, view)?),
            Op::Leaf(Leaf::Placed(layer)) => self.model.decisions.layers[*layer]
                .placed(view.cell)
                .map_or(Formula::Known(false), |placed| self.given(placed)),
            Op::Unary(Unary::Not, a) => !self.truth(a, view)?,
            Op::At(frame, a) => self.truth(a, &view.frame(*frame))?,
            Op::In(set) => self.contains(set, view, view.cell)?,
            Op::Connected(set, sight) => self.connected(expr, set, sight, view)?,
            Op::Runs(set, test, list) => self.runs(expr, (set, test, *list), view)?,
            Op::Binary(op, a, b) if op.compares() => self.comparison(expr, (*op, a, b), view)?,
            Op::If(condition, a, b) => {
                let condition = self.truth(condition, view)?;
                if let Formula::Known(holds) = condition {
                    return self.truth(if holds { a } else { b }, view);
                }
                match self.branches(&condition, [a, b], |this, branch| this.truth(branch, view))? {
                    (a, Formula::Known(false)) => Formula::all([condition, a]),
                    (Formula::Known(true), b) => Formula::any([condition, b]),
                    (a, Formula::Known(true)) => Formula::any([!condition, a]),
                    (Formula::Known(false), b) => Formula::all([!condition, b]),
                    (a, b) => {
                        let condition = self.slim(condition);
                        Formula::switch(vec![(!condition.clone(), b), (condition, a)])
                    }
                }
            }
            Op::Int(_) | Op::Leaf(_) | Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::Over(..) | Op::Each(..) => {
                let term = self.own_term(expr, view)?;
                self.compare(Binary::Unequal, term, Term::known(0)).ok_or_else(|| overflow(expr, view))?
            }
        })
    }

    fn own_term(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Stop> {
        let overflow = || overflow(expr, view);
        Ok(match &*expr.op {
            _ if !expr.reads.picks => Term::known(self.eval.int(expr, view)?),
            Op::Leaf(Leaf::Pick(layer)) => self.mark(*layer, Some(view.cell.into())),
            Op::Leaf(Leaf::Link(layer, side)) => {
                self.mark(*layer, Site::link(self.eval.board().size(), view.cell, *side))
            }
            Op::Call(function, arguments) => {
                let rows = self.combinations(arguments.iter(), view)?;
                self.defined(rows.into_iter().map(|(values, when)| ((function.apply)(&values).ok(), when)))
            }
            Op::At(frame, a) => self.term(a, &view.frame(*frame))?,
            Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Min | Binary::Max, ..) => self.extreme(expr, view)?,
            Op::Unary(op @ Unary::Sqrt, a) => {
                let cases = self.values(a, view)?;
                self.defined(cases.into_iter().map(|(a, when)| (op.apply(a).ok(), when)))
            }
            Op::Binary(op, a, b) if !op.compares() => {
                let (a, b) = (self.term(a, view)?, self.term(b, view)?);
                self.combine(*op, a, b)?.ok_or_else(overflow)?
            }
            Op::If(condition, a, b) => {
                let condition = self.truth(condition, view)?;
                if let Formula::Known(holds) = condition {
                    return self.term(if holds { a } else { b }, view);
                }
                let (a, b) = self.branches(&condition, [a, b], |this, branch| this.term(branch, view))?;
                self.either(condition, a, b).ok_or_else(overflow)?
            }
            Op::Over(how, _, each) | Op::Each(how, _, each) => {
                let members = self.range(expr, None, view)?;
                self.aggregate(*how, members, each)?.ok_or_else(overflow)?
            }
            Op::Leaf(Leaf::Placed(_))
            | Op::Unary(Unary::Not, _)
            | Op::Binary(..)
            | Op::In(_)
            | Op::Connected(..)
            | Op::Runs(..) => Term::of_truth(self.own_truth(expr, view)?),
            Op::Int(_) | Op::Leaf(_) => unreachable!("no other leaf reads the placement"),
        })
    }

    /// The number that a decided layer has at a site.
    fn mark(&self, layer: LayerId, site: Option<Site>) -> Term {
        let layer = &self.model.decisions.layers[layer];
        let choices = site.into_iter().flat_map(|site| layer.choices(site));
        let cases = Cases::from_iter(choices.map(|(number, when)| (number, self.given(when))));
        match cases.iter().find(|case| case.1 == Formula::Known(true)) {
            Some(given) => Term::known(given.0),
            None => Term::of_cases(cases),
        }
    }

    fn values(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Cases, Stop> {
        let term = self.term(expr, view)?;
        self.cases(term)
    }

    /// Each combination of the values of some numbers, with the condition for it.
    pub(super) fn combinations<'e>(
        &mut self,
        numbers: impl Iterator<Item = &'e Expr>,
        view: &Viewpoint,
    ) -> Result<Vec<(Vec<i64>, Formula)>, Stop> {
        let mut rows = vec![(Vec::new(), Formula::Known(true))];
        for number in numbers {
            let cases = self.values(number, view).map(|cases| self.slim_cases(cases))?;
            self.afford(rows.len() * cases.len())?;
            let longer = |(values, so_far): &(Vec<i64>, Formula), (value, when): &(i64, Formula)| {
                ([&values[..], &[*value]].concat(), Formula::all([so_far.clone(), when.clone()]))
            };
            rows = rows.iter().flat_map(|row| cases.iter().map(move |case| longer(row, case))).collect();
        }
        Ok(rows)
    }

    /// What an aggregate ranges over. If it matters only whether a sum is past some `most`, rays stop once it must be.
    pub(super) fn range<'v>(
        &mut self,
        aggregate: &Expr,
        most: Option<i64>,
        view: &'v Viewpoint<'v>,
    ) -> Result<Range<'v>, Stop> {
        if let Op::Each(_, list, _) = *aggregate.op {
            return Ok(self.eval.entries(list, view)?.map(|entry| (entry, Formula::Known(true))).collect());
        }
        let Op::Over(_, set, each) = &*aggregate.op else { unreachable!("only an aggregate has members") };
        let members = self.members_until(set, most.map(|most| (each, most)), view)?;
        Ok(members.into_iter().map(|(cell, when)| (view.member(cell), when)).collect())
    }

    /// One number made of `each` at the `members`; `None` if it overflows.
    pub(super) fn aggregate(&mut self, how: Aggregate, members: Range, each: &Expr) -> Result<Option<Term>, Stop> {
        if let [(member, Formula::Known(true))] = &members[..] {
            return self.term(each, member).map(Some);
        }
        let mut total = match how {
            Aggregate::Sum => Term::Sum(Sum::default()),
            Aggregate::Product => Term::known(1),
            Aggregate::Best(sense) => {
                self.hazard(Formula::all(members.iter().map(|member| !member.1.clone())));
                return self.best(sense, members, each).map(Some);
            }
        };
        for (member, is_member) in members {
            let term = self.under(&is_member, true, |this| this.term(each, &member))?;
            let more = match total {
                Term::Sum(sum) => sum.plus(1, &self.gated(term, &is_member)).map(Term::Sum),
                product @ Term::Cases(_) => {
                    let factor = self.either(is_member, term, Term::known(1));
                    factor.map(|factor| self.by_cases(Binary::Multiply, product, factor)).transpose()?
                }
            };
            let Some(more) = more else { return Ok(None) };
            total = more;
        }
        Ok(Some(total))
    }

    /// A value is the best if some member has it and none has a better.
    pub(super) fn best(&mut self, sense: Sense, members: Range, each: &Expr) -> Result<Term, Stop> {
        let mut offers = Cases::new();
        for (member, is_member) in members {
            let cases = self.under(&is_member, true, |this| this.values(each, &member))?;
            offers.extend(cases.into_iter().map(|(value, when)| (value, Formula::all([is_member.clone(), when]))));
        }
        offers.sort_by_key(|offer| offer.0);
        let same = offers.chunk_by(|a, b| a.0 == b.0);
        let mut cases =
            Cases::from_iter(same.map(|same| (same[0].0, Formula::any(same.iter().map(|offer| offer.1.clone())))));
        if sense == Sense::Max {
            cases.reverse();
        }
        let mut beaten = Formula::Known(false);
        for (_, when) in &mut cases {
            let offered = self.brief(when.clone());
            *when = Formula::all([offered.clone(), !beaten.clone()]);
            beaten = self.brief(Formula::any([beaten, offered]));
        }
        // With no member, the worst value stands in.
        cases.extend(cases.last().map(|worst| (worst.0, !beaten)));
        Ok(Term::of_cases(cases))
    }
}
