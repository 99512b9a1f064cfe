//! Evaluation of an expression before the placement is known. Whatever does not read it is simply evaluated.

use gridproof_models::expr::arithmetic::{Binary, Sense, Unary};
use gridproof_models::expr::{Aggregate, Expr, Leaf, Op, Viewpoint};
use gridproof_models::id::LayerId;
use gridproof_models::layer::Site;

use super::formula::{Cases, Formula, Sum, Term};
use super::grounder::Grounder;
use super::numbers::overflow;
use crate::context::Stop;

/// The cells or entries that an aggregate may range over, each with the condition that it does.
pub(super) type Range<'v> = Vec<(Viewpoint<'v>, Formula)>;

impl<'a> Grounder<'a> {
    /// A number as a weighted sum of literals, whose range fits in 64 bits.
    pub fn sum(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Sum, Stop> {
        let term = self.term(expr, view)?;
        self.alarm();
        self.settle()?;
        let fits =
            |sum: &Sum| sum.range().is_some_and(|(least, most)| most.checked_sub(least).is_some() && least > i64::MIN);
        Some(self.gated(term, &Formula::Known(true))).filter(fits).ok_or_else(|| overflow(expr, view))
    }

    pub(super) fn truth(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Formula, Stop> {
        self.fits()?;
        Ok(match &*expr.op {
            _ if !expr.reads.picks => Formula::Known(self.eval.holds(expr, view)?),
            Op::Leaf(Leaf::Placed(layer)) => {
                self.model.decisions.layers[*layer].placed(view.cell).map_or(Formula::Known(false), Formula::Literal)
            }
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
                    (a, b) => Formula::all([Formula::any([!condition.clone(), a]), Formula::any([condition, b])]),
                }
            }
            Op::Int(_) | Op::Leaf(_) | Op::Unary(..) | Op::Binary(..) | Op::Call(..) | Op::Over(..) | Op::Each(..) => {
                let term = self.term(expr, view)?;
                self.compare(Binary::Unequal, term, Term::known(0)).ok_or_else(|| overflow(expr, view))?
            }
        })
    }

    pub(super) fn term(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Stop> {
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
                let members = self.range(expr, view)?;
                self.aggregate(*how, members, each)?.ok_or_else(overflow)?
            }
            Op::Leaf(Leaf::Placed(_))
            | Op::Unary(Unary::Not, _)
            | Op::Binary(..)
            | Op::In(_)
            | Op::Connected(..)
            | Op::Runs(..) => Term::of_truth(self.truth(expr, view)?),
            Op::Int(_) | Op::Leaf(_) => unreachable!("no other leaf reads the placement"),
        })
    }

    /// The number that a decided layer has at a site.
    fn mark(&self, layer: LayerId, site: Option<Site>) -> Term {
        let layer = &self.model.decisions.layers[layer];
        match site.filter(|&site| layer.placed(site).is_some()) {
            Some(site) => {
                Term::Cases(layer.choices(site).map(|(number, when)| (number, Formula::Literal(when))).collect())
            }
            None => Term::known(0),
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
            let cases = self.values(number, view)?;
            self.afford(rows.len() * cases.len())?;
            let longer = |(values, so_far): &(Vec<i64>, Formula), (value, when): &(i64, Formula)| {
                ([&values[..], &[*value]].concat(), Formula::all([so_far.clone(), when.clone()]))
            };
            rows = rows.iter().flat_map(|row| cases.iter().map(move |case| longer(row, case))).collect();
        }
        Ok(rows)
    }

    /// What an aggregate ranges over.
    pub(super) fn range<'v>(&mut self, aggregate: &Expr, view: &'v Viewpoint<'v>) -> Result<Range<'v>, Stop> {
        if let Op::Each(_, list, _) = *aggregate.op {
            return Ok(self.eval.entries(list, view)?.map(|entry| (entry, Formula::Known(true))).collect());
        }
        let Op::Over(_, set, _) = &*aggregate.op else { unreachable!("only an aggregate has members") };
        Ok(self.members(set, view)?.into_iter().map(|(cell, when)| (view.member(cell), when)).collect())
    }

    /// One number made of `each` at the `members`; `None` if it overflows.
    fn aggregate(&mut self, how: Aggregate, members: Range, each: &Expr) -> Result<Option<Term>, Stop> {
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
        let mut offers = Vec::new();
        for (member, is_member) in members {
            let cases = self.under(&is_member, true, |this| this.values(each, &member))?;
            offers.extend(cases.into_iter().map(|(value, when)| (value, Formula::all([is_member.clone(), when]))));
        }
        let mut cases = self.cases(Term::of_cases(offers))?;
        if sense == Sense::Max {
            cases.reverse();
        }
        let mut beaten = Formula::Known(false);
        for (_, when) in &mut cases {
            let offered = self.brief(when.clone());
            *when = Formula::all([offered.clone(), !beaten.clone()]);
            beaten = self.brief(Formula::any([beaten, offered]));
        }
        Ok(Term::of_cases(cases))
    }
}
