//! Evaluation of an expression before the placement is known. Whatever does not read it is simply evaluated.

use gridproof_models::expr::arithmetic::{Binary, Function, Sense, Unary};
use gridproof_models::expr::{Aggregate, Cause, Expr, Fault, Leaf, Op, Viewpoint};

use super::formula::{Formula, Sum, Term, among};
use super::grounder::Grounder;
use crate::context::Stop;

/// The most values that a number may take where each must be looked at: in a product, a quotient or a root.
const MOST_CASES: usize = 4096;
/// The most pairs of values that two such numbers may take.
const MOST_PAIRS: usize = 4 * MOST_CASES;

/// A number, or the better of two.
enum Extreme {
    One(Term),
    Best(Sense, Term, Term),
}

fn are_few(a: &Term, b: &Term) -> bool {
    matches!((a, b), (Term::Cases(a), Term::Cases(b)) if a.len() * b.len() <= MOST_PAIRS)
}

fn too_many_cases() -> Stop {
    Stop::unsupported(format!(
        "a product, quotient, remainder, power or root, or the best over a set, has over {MOST_CASES} cases that depend on the placement"
    ))
}

fn overflow(expr: &Expr, view: &Viewpoint) -> Stop {
    Fault::new(Cause::Overflow, expr.span, (!expr.reads.is_global()).then_some(view.cell)).into()
}

impl Grounder<'_> {
    /// A number as a weighted sum of literals, whose range fits in 64 bits.
    pub fn sum(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Sum, Stop> {
        let term = self.term(expr, view)?;
        self.alarm();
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
            Op::Connected(set) => self.connected(set, view)?,
            Op::Binary(op, a, b) if op.compares() => {
                let (a, b) = (self.extreme(a, view)?, self.extreme(b, view)?);
                self.compare_extremes(*op, &a, &b).ok_or_else(|| overflow(expr, view))?
            }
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

    fn term(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Stop> {
        let overflow = || overflow(expr, view);
        Ok(match &*expr.op {
            _ if !expr.reads.picks => Term::known(self.eval.int(expr, view)?),
            Op::Leaf(Leaf::Pick(layer)) => match &self.model.decisions.layers[*layer] {
                layer if layer.placed(view.cell).is_none() => Term::known(0),
                layer => Term::Cases(
                    layer.choices(view.cell.into()).map(|(pick, when)| (pick, Formula::Literal(when))).collect(),
                ),
            },
            Op::Call(function, arguments) => self.call(*function, arguments, view)?,
            Op::At(frame, a) => self.term(a, &view.frame(*frame))?,
            Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Min | Binary::Max, ..) => match self.extreme(expr, view)? {
                Extreme::One(term) => term,
                Extreme::Best(sense, a, b) => self.choose(sense, a, b).ok_or_else(overflow)?,
            },
            Op::Unary(op @ Unary::Sqrt, a) => {
                let a = self.term(a, view)?;
                let cases = self.cases(a)?;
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
                match self.branches(&condition, [a, b], |this, branch| this.term(branch, view))? {
                    (Term::Cases(a), Term::Cases(b)) => {
                        let gate = |cases: Vec<(i64, Formula)>, gate: Formula| {
                            cases.into_iter().map(move |(value, when)| (value, Formula::all([gate.clone(), when])))
                        };
                        Term::of_cases(gate(a, condition.clone()).chain(gate(b, !condition)).collect())
                    }
                    (a, b) => {
                        Term::Sum(self.gated(a, &condition).plus(1, &self.gated(b, &!condition)).ok_or_else(overflow)?)
                    }
                }
            }
            Op::Over(how, set, each) => {
                let members = self.members(set, view)?.into_iter().map(|(cell, when)| (view.member(cell), when));
                self.aggregate(*how, members.collect(), each)?.ok_or_else(overflow)?
            }
            Op::Each(how, list, each) => {
                let members = self.eval.entries(*list, view)?.map(|entry| (entry, Formula::Known(true)));
                self.aggregate(*how, members.collect(), each)?.ok_or_else(overflow)?
            }
            Op::Leaf(Leaf::Placed(_)) | Op::Unary(Unary::Not, _) | Op::Binary(..) | Op::In(_) | Op::Connected(_) => {
                Term::of_truth(self.truth(expr, view)?)
            }
            Op::Int(_) | Op::Leaf(_) => unreachable!("no other leaf reads the placement"),
        })
    }

    /// Any function, for each combination of the values of its arguments.
    fn call(&mut self, function: Function, arguments: &[Expr], view: &Viewpoint) -> Result<Term, Stop> {
        let mut rows = vec![(Vec::new(), Formula::Known(true))];
        for argument in arguments {
            let term = self.term(argument, view)?;
            let cases = self.cases(term)?;
            if rows.len() * cases.len() > MOST_PAIRS {
                return Err(too_many_cases());
            }
            self.budget.tick(8 * rows.len() * cases.len())?;
            let longer = |(values, so_far): &(Vec<i64>, Formula), (value, when): &(i64, Formula)| {
                ([&values[..], &[*value]].concat(), Formula::all([so_far.clone(), when.clone()]))
            };
            rows = rows.iter().flat_map(|row| cases.iter().map(move |case| longer(row, case))).collect();
        }
        Ok(self.defined(rows.into_iter().map(|(values, when)| ((function.apply)(&values).ok(), when))))
    }

    /// A number, with an `abs`, `min` or `max` at its top left open if it is of sums.
    fn extreme(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Extreme, Stop> {
        let (op, sense, a, b) = match &*expr.op {
            _ if !expr.reads.picks => return self.term(expr, view).map(Extreme::One),
            Op::Unary(Unary::Abs, a) => match self.tabled(a, view)? {
                Term::Cases(cases) => {
                    return Ok(Extreme::One(self.defined(cases.into_iter().map(|(a, when)| (a.checked_abs(), when)))));
                }
                Term::Sum(sum) => {
                    let negated = Sum::default().plus(-1, &sum).ok_or_else(|| overflow(expr, view))?;
                    (Binary::Max, Sense::Max, Term::Sum(sum), Term::Sum(negated))
                }
            },
            Op::Binary(Binary::Min, a, b) => (Binary::Min, Sense::Min, self.term(a, view)?, self.term(b, view)?),
            Op::Binary(Binary::Max, a, b) => (Binary::Max, Sense::Max, self.term(a, view)?, self.term(b, view)?),
            Op::Int(_)
            | Op::Leaf(_)
            | Op::Unary(..)
            | Op::Binary(..)
            | Op::Call(..)
            | Op::If(..)
            | Op::At(..)
            | Op::Over(..)
            | Op::Each(..)
            | Op::In(_)
            | Op::Connected(_) => return self.term(expr, view).map(Extreme::One),
        };
        Ok(if are_few(&a, &b) { Extreme::One(self.by_cases(op, a, b)?) } else { Extreme::Best(sense, a, b) })
    }

    /// A number, case by case if it is the sum or difference of two that have few.
    fn tabled(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Term, Stop> {
        let Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) = &*expr.op else { return self.term(expr, view) };
        let (a, b) = (self.term(a, view)?, self.term(b, view)?);
        if are_few(&a, &b) {
            self.by_cases(*op, a, b)
        } else {
            self.combine(*op, a, b)?.ok_or_else(|| overflow(expr, view))
        }
    }

    /// The better of two numbers, by one choice between them; `None` if it overflows.
    fn choose(&mut self, sense: Sense, a: Term, b: Term) -> Option<Term> {
        let first =
            self.compare(if sense == Sense::Max { Binary::AtLeast } else { Binary::AtMost }, a.clone(), b.clone())?;
        let first = self.brief(first);
        self.gated(a, &first).plus(1, &self.gated(b, &!first)).map(Term::Sum)
    }

    /// `a op b`, for a comparison. The better of two numbers is compared as each of them is.
    fn compare_extremes(&mut self, op: Binary, a: &Extreme, b: &Extreme) -> Option<Formula> {
        let (sense, parts, other, op) = match (a, b) {
            (Extreme::One(a), Extreme::One(b)) => return self.compare(op, a.clone(), b.clone()),
            (Extreme::Best(sense, first, second), other) => (*sense, [first, second], other, op),
            (other, Extreme::Best(sense, first, second)) => (*sense, [first, second], other, op.mirrored()),
        };
        let mut each = |op| {
            let [first, second] = parts.map(|part| self.compare_extremes(op, &Extreme::One(part.clone()), other));
            let needs_both = matches!(op, Binary::AtMost | Binary::Less) == (sense == Sense::Max);
            Some(if needs_both { Formula::all([first?, second?]) } else { Formula::any([first?, second?]) })
        };
        if op == Binary::Equal {
            return Some(Formula::all([each(Binary::AtMost)?, each(Binary::AtLeast)?]));
        }
        if op == Binary::Unequal { Some(Formula::any([each(Binary::Less)?, each(Binary::Greater)?])) } else { each(op) }
    }

    /// `term` where `gate` holds, and 0 elsewhere.
    fn gated(&mut self, term: Term, gate: &Formula) -> Sum {
        let cases = match term {
            Term::Sum(sum) if *gate == Formula::Known(true) => return sum,
            Term::Sum(sum) => sum
                .terms
                .into_iter()
                .map(|(weight, literal)| (weight, Formula::Literal(literal)))
                .chain([(sum.constant, Formula::Known(true))])
                .collect(),
            Term::Cases(cases) => cases,
        };
        let mut sum = Sum::default();
        for (weight, when) in cases.into_iter().filter(|case| case.0 != 0) {
            let when = Formula::all([gate.clone(), when]);
            if let Formula::Known(holds) = when {
                // Only one case can be known to hold.
                sum.constant += if holds { weight } else { 0 };
            } else {
                sum.terms.push((weight, self.name(when)));
            }
        }
        sum
    }

    fn cases(&mut self, term: Term) -> Result<Vec<(i64, Formula)>, Stop> {
        let sum = match term {
            Term::Cases(cases) => return Ok(cases),
            Term::Sum(sum) => sum,
        };
        let (least, most) =
            sum.range().filter(|(least, most)| most.abs_diff(*least) < MOST_CASES as u64).ok_or_else(too_many_cases)?;
        self.budget.tick(sum.terms.len() * (most - least) as usize)?;
        let case = |value| Some((value, self.compare(Binary::Equal, Term::Sum(sum.clone()), Term::known(value))?));
        (least..=most).map(case).collect::<Option<_>>().ok_or_else(too_many_cases)
    }

    /// `a op b`; `None` if it overflows.
    fn combine(&mut self, op: Binary, a: Term, b: Term) -> Result<Option<Term>, Stop> {
        let always = Formula::Known(true);
        let is_table = matches!((&a, &b), (Term::Cases(_), Term::Cases(_))) && a.constant().or(b.constant()).is_some();
        let sum = match (op, a.constant(), b.constant()) {
            (Binary::Add, ..) if !is_table => self.gated(a, &always).plus(1, &self.gated(b, &always)),
            (Binary::Subtract, ..) if !is_table => self.gated(a, &always).plus(-1, &self.gated(b, &always)),
            (Binary::Multiply, Some(factor), _) if !is_table => Sum::default().plus(factor, &self.gated(b, &always)),
            (Binary::Multiply, _, Some(factor)) if !is_table => Sum::default().plus(factor, &self.gated(a, &always)),
            _ => return self.by_cases(op, a, b).map(Some),
        };
        Ok(sum.map(Term::Sum))
    }

    /// `a op b`, for each value of the one and each of the other.
    fn by_cases(&mut self, op: Binary, a: Term, b: Term) -> Result<Term, Stop> {
        let (a, b) = (self.cases(a)?, self.cases(b)?);
        if a.len() * b.len() > MOST_PAIRS {
            return Err(too_many_cases());
        }
        self.budget.tick(8 * a.len() * b.len())?;
        let pair = |a: &(i64, Formula), b: &(i64, Formula)| {
            (op.apply(a.0, b.0).ok(), Formula::all([a.1.clone(), b.1.clone()]))
        };
        Ok(self.defined(a.iter().flat_map(|a| b.iter().map(move |b| pair(a, b)))))
    }

    /// `a op b`, for a comparison; `None` if it overflows.
    fn compare(&mut self, op: Binary, a: Term, b: Term) -> Option<Formula> {
        if let (Term::Cases(a), Term::Cases(b)) = (&a, &b) {
            let holds = |a, b| op.apply(a, b) == Ok(1);
            return Some(match (&a[..], &b[..]) {
                (_, [(b, Formula::Known(true))]) => among(a, |a| holds(a, *b)),
                _ => Formula::all(a.iter().map(|(a, when)| Formula::any([!when.clone(), among(b, |b| holds(*a, b))]))),
            });
        }
        let always = Formula::Known(true);
        let difference = self.gated(a, &always).plus(-1, &self.gated(b, &always))?;
        let at_most = |sign, limit| difference.at_most(sign, limit).map(Formula::at_most);
        Some(match op {
            Binary::AtMost => at_most(1, 0)?,
            Binary::Less => at_most(1, -1)?,
            Binary::AtLeast => at_most(-1, 0)?,
            Binary::Greater => at_most(-1, -1)?,
            Binary::Equal => Formula::all([at_most(1, 0)?, at_most(-1, 0)?]),
            Binary::Unequal => Formula::any([at_most(1, -1)?, at_most(-1, -1)?]),
            Binary::Add
            | Binary::Subtract
            | Binary::Multiply
            | Binary::Divide
            | Binary::Remainder
            | Binary::Power
            | Binary::Min
            | Binary::Max => unreachable!("only a comparison is compared"),
        })
    }

    /// One number made of `each` at the `members`, each of which has the condition that it is one; `None` if it
    /// overflows.
    fn aggregate(
        &mut self,
        how: Aggregate,
        members: Vec<(Viewpoint, Formula)>,
        each: &Expr,
    ) -> Result<Option<Term>, Stop> {
        if let Aggregate::Best(sense) = how {
            return self.best(sense, members, each).map(Some);
        }
        let mut sum = Sum::default();
        for (member, is_member) in members {
            let term = self.under(&is_member, true, |this| this.term(each, &member))?;
            let Some(more) = sum.plus(1, &self.gated(term, &is_member)) else { return Ok(None) };
            sum = more;
        }
        Ok(Some(Term::Sum(sum)))
    }

    /// A value is the best if some member has it and none has a better.
    fn best(&mut self, sense: Sense, members: Vec<(Viewpoint, Formula)>, each: &Expr) -> Result<Term, Stop> {
        let mut offers = Vec::new();
        self.hazard(Formula::all(members.iter().map(|member| !member.1.clone())));
        for (member, is_member) in members {
            let term = self.under(&is_member, true, |this| this.term(each, &member))?;
            offers.extend(
                self.cases(term)?.into_iter().map(|(value, when)| (value, Formula::all([is_member.clone(), when]))),
            );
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

    /// The same truth, as a constant or a literal.
    pub(super) fn brief(&mut self, formula: Formula) -> Formula {
        if let Formula::Known(_) = formula { formula } else { Formula::Literal(self.name(formula)) }
    }
}
