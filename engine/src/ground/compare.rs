//! Comparisons. Some numbers are far cheaper to compare than to work out, so an operand is left open until then.

use gridproof_models::expr::arithmetic::{Binary, Sense, Unary};
use gridproof_models::expr::{Aggregate, Expr, Leaf, Op, Set, Shape, Viewpoint};

use super::flood::Total;
use super::formula::{Formula, Sum, Term};
use super::grounder::Grounder;
use super::numbers::{are_few, by_order, overflow};
use crate::context::Stop;

/// A sum that a `min` or a `max` leaves so many values is worth taking case by case.
const FEW_VALUES: usize = 4;

enum Operand {
    Plain(Term),
    /// The better of two numbers.
    Best(Sense, Term, Term),
    /// A sum over a flood, plus a constant.
    Flooded(Total, i64),
}

fn may_lack_a_value(op: &Op) -> bool {
    matches!(
        op,
        Op::Leaf(Leaf::Value(_) | Leaf::Param(_) | Leaf::Named(_) | Leaf::Query(_) | Leaf::Fail(_))
            | Op::Unary(Unary::Sqrt, _)
            | Op::Binary(Binary::Divide | Binary::Remainder | Binary::Power, ..)
            | Op::Over(Aggregate::Best(_), ..)
            | Op::Each(Aggregate::Best(_), ..)
            | Op::Call(..)
            | Op::Runs(..)
    )
}

impl Grounder<'_> {
    /// The comparison `expr`, which is `a op b`.
    pub(super) fn comparison(
        &mut self,
        expr: &Expr,
        (op, a, b): (Binary, &Expr, &Expr),
        view: &Viewpoint,
    ) -> Result<Formula, Stop> {
        let against = if a.reads.picks { (op, a, b) } else { (op.mirrored(), b, a) };
        if let (op, a, b) = against
            && !b.reads.picks
            && let Ok(bound) = self.eval.int(b, view)
            && let Some(formula) = self.counted(op, a, bound, view)?
        {
            return Ok(formula);
        }
        // What is the same for all members of a set goes second, and so gives the cases.
        let is_shared = |expr: &Expr| expr.reads.cells & 1 == 0;
        let operands = (self.operand(a, view)?, self.operand(b, view)?);
        let compared = match is_shared(a) && !is_shared(b) {
            true => self.compare_operands(op.mirrored(), &operands.1, &operands.0)?,
            false => self.compare_operands(op, &operands.0, &operands.1)?,
        };
        compared.ok_or_else(|| overflow(expr, view))
    }

    /// `a op bound`, if that is about a count that need not be worked out in full: `any` and `all` need none, and a ray
    /// need not be followed past the bound.
    fn counted(&mut self, op: Binary, a: &Expr, bound: i64, view: &Viewpoint) -> Result<Option<Formula>, Stop> {
        if let Op::Binary(Binary::Add, x, y) = &*a.op
            && let Some((more, a)) = x.constant().map(|more| (more, y)).or(y.constant().map(|more| (more, x)))
            && let (Ok(_), Some(bound)) = (i32::try_from(more), bound.checked_sub(more))
        {
            return self.counted(op, a, bound, view);
        }
        let (Op::Over(Aggregate::Sum, _, test) | Op::Each(Aggregate::Sum, _, test)) = &*a.op else { return Ok(None) };
        if !test.is_truth() || self.total(a, view)?.is_some() {
            return Ok(None);
        }
        // What lies beyond is never looked at, so it must be sure to have a value.
        let most = (!test.reads.picks && !a.mentions(may_lack_a_value)).then_some(bound.max(0));
        let has_rays =
            |set: &Set| set.reads.picks && set.parts().iter().any(|part| matches!(*part.shape, Shape::Ray(..)));
        let wants_some = match (op, bound) {
            (Binary::Greater | Binary::Unequal, 0) | (Binary::AtLeast, 1) => true,
            (Binary::Equal | Binary::AtMost, 0) | (Binary::Less, 1) => false,
            _ if most.is_some() && matches!(&*a.op, Op::Over(_, set, _) if has_rays(set)) => {
                let members = self.range(a, most, view)?;
                return Ok(self
                    .aggregate(Aggregate::Sum, members, test)?
                    .and_then(|count| self.compare(op, count, Term::known(bound))));
            }
            _ => return Ok(None),
        };
        let mut witnesses = Vec::new();
        for (member, is_member) in self.range(a, most, view)? {
            let holds = self.under(&is_member, true, |this| this.truth(test, &member))?;
            witnesses.push(Formula::all([is_member, holds]));
        }
        Ok(Some(if wants_some { Formula::any(witnesses) } else { !Formula::any(witnesses) }))
    }

    fn operand(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Operand, Stop> {
        if let Some((total, more)) = self.shifted_total(expr, view)? {
            return Ok(Operand::Flooded(total, more));
        }
        if expr.reads.picks && matches!(*expr.op, Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Min | Binary::Max, ..))
        {
            return self.better(expr, view);
        }
        self.term(expr, view).map(Operand::Plain)
    }

    /// The sum over a flood and the constant that `expr` adds up, if it is so made.
    fn shifted_total(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Option<(Total, i64)>, Stop> {
        if let Op::At(frame, inner) = &*expr.op {
            return self.shifted_total(inner, &view.frame(*frame));
        }
        if let Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) = &*expr.op
            && !b.reads.picks
            && let Some((total, more)) = self.shifted_total(a, view)?
        {
            let more = op.apply(more, self.eval.int(b, view)?).ok().filter(|more| i32::try_from(*more).is_ok());
            return Ok(more.map(|more| (total, more)));
        }
        Ok(self.total(expr, view)?.map(|total| (total, 0)))
    }

    /// An `abs`, a `min` or a `max` of numbers.
    pub(super) fn extreme(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Stop> {
        let operand = self.better(expr, view)?;
        let clipped = if let Operand::Best(sense, a, b) = &operand {
            self.clipped(*sense, a, b).or_else(|| self.clipped(*sense, b, a))
        } else {
            None
        };
        clipped.or_else(|| self.closed(&operand)).ok_or_else(|| overflow(expr, view))
    }

    /// The same, left open if it is of sums.
    fn better(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Operand, Stop> {
        let Op::Binary(op, a, b) = &*expr.op else {
            return self.magnitude(expr, expr.op.operands().next().expect("`abs` takes a number"), view);
        };
        let (a, b) = (self.term(a, view)?, self.term(b, view)?);
        let sense = if *op == Binary::Min { Sense::Min } else { Sense::Max };
        Ok(if are_few(&a, &b) { Operand::Plain(self.by_cases(*op, a, b)?) } else { Operand::Best(sense, a, b) })
    }

    /// `expr`, the absolute value of `inner`: case by case if that is the sum or difference of two that have few.
    fn magnitude(&mut self, expr: &Expr, inner: &Expr, view: &Viewpoint) -> Result<Operand, Stop> {
        let term = if let Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) = &*inner.op {
            let (a, b) = (self.term(a, view)?, self.term(b, view)?);
            if are_few(&a, &b) {
                return self.table(a, b, |a, b| op.apply(a, b).ok()?.checked_abs()).map(Operand::Plain);
            }
            self.combine(*op, a, b)?.ok_or_else(|| overflow(inner, view))?
        } else {
            self.term(inner, view)?
        };
        Ok(match term {
            Term::Cases(cases) => {
                Operand::Plain(self.defined(cases.into_iter().map(|(a, when)| (a.checked_abs(), when))))
            }
            Term::Sum(sum) => {
                let negated = Sum::default().plus(-1, &sum).ok_or_else(|| overflow(expr, view))?;
                Operand::Best(Sense::Max, Term::Sum(sum), Term::Sum(negated))
            }
        })
    }

    /// The better of a sum and a constant, case by case if the constant leaves it few values.
    fn clipped(&mut self, sense: Sense, sum: &Term, constant: &Term) -> Option<Term> {
        let (Term::Sum(own), Some(constant)) = (sum, constant.constant()) else { return None };
        let (least, most) = own.range()?;
        let (values, rest) = match sense {
            Sense::Min => (least..constant, Binary::AtLeast),
            Sense::Max => (constant.checked_add(1)?..most.checked_add(1)?, Binary::AtMost),
        };
        let cases = (values.clone().nth(FEW_VALUES).is_none()).then_some(values)?.map(|value| (value, Binary::Equal));
        let case = |(value, op)| Some((value, self.compare(op, sum.clone(), Term::known(value))?));
        cases.chain([(constant, rest)]).map(case).collect::<Option<_>>().map(Term::of_cases)
    }

    /// The number that an operand is; `None` if it overflows.
    fn closed(&mut self, operand: &Operand) -> Option<Term> {
        match operand {
            Operand::Plain(term) => Some(term.clone()),
            Operand::Flooded(total, more) => {
                self.spelled_out(*total).plus(1, &Sum { terms: Vec::new(), constant: *more }).map(Term::Sum)
            }
            Operand::Best(sense, a, b) => {
                let op = if *sense == Sense::Max { Binary::AtLeast } else { Binary::AtMost };
                let first = self.compare(op, a.clone(), b.clone())?;
                let first = self.brief(first);
                self.gated(a.clone(), &first).plus(1, &self.gated(b.clone(), &!first)).map(Term::Sum)
            }
        }
    }

    /// `a op b`; `None` if it overflows.
    fn compare_operands(&mut self, op: Binary, a: &Operand, b: &Operand) -> Result<Option<Formula>, Stop> {
        Ok(match (a, b) {
            (Operand::Best(sense, first, second), other) => self.compare_better(op, *sense, [first, second], other)?,
            (_, Operand::Best(..)) | (Operand::Plain(_), Operand::Flooded(..)) => {
                self.compare_operands(op.mirrored(), b, a)?
            }
            (&Operand::Flooded(a, own), &Operand::Flooded(b, other)) if a.tally == b.tally && own == other => {
                by_order(op, |sign, limit| {
                    let [a, b] = if sign > 0 { [a, b] } else { [b, a] };
                    Some(if limit < 0 { self.is_less(a, b) } else { !self.is_less(b, a) })
                })
            }
            (&Operand::Flooded(total, more), Operand::Plain(term)) if let Ok(cases) = self.cases(term.clone()) => {
                let case = |(value, when): (i64, Formula)| {
                    // A total fits in 32 bits.
                    let value = value.clamp(-1 << 40, 1 << 40) - more;
                    let then = by_order(op, |sign, limit| match sign {
                        1 => Some(!self.is_at_least(total, value + limit + 1)),
                        _ => Some(self.is_at_least(total, value - limit)),
                    });
                    Some((when, then?))
                };
                cases.into_iter().map(case).collect::<Option<_>>().map(Formula::switch)
            }
            _ => self.closed(a).zip(self.closed(b)).and_then(|(a, b)| self.compare(op, a, b)),
        })
    }

    /// The better of two numbers is compared as each of them is.
    fn compare_better(
        &mut self,
        op: Binary,
        sense: Sense,
        parts: [&Term; 2],
        other: &Operand,
    ) -> Result<Option<Formula>, Stop> {
        let mut each = |op| -> Result<Option<Formula>, Stop> {
            let [first, second] = parts.map(|part| self.compare_operands(op, &Operand::Plain(part.clone()), other));
            let needs_both = matches!(op, Binary::AtMost | Binary::Less) == (sense == Sense::Max);
            Ok(first?.zip(second?).map(|(a, b)| if needs_both { Formula::all([a, b]) } else { Formula::any([a, b]) }))
        };
        if op == Binary::Equal {
            return Ok(each(Binary::AtMost)?.zip(each(Binary::AtLeast)?).map(|(a, b)| Formula::all([a, b])));
        }
        if op == Binary::Unequal {
            return Ok(each(Binary::Less)?.zip(each(Binary::Greater)?).map(|(a, b)| Formula::any([a, b])));
        }
        each(op)
    }
}
