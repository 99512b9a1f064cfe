//! Arithmetic on numbers that depend on the placement: as sums where it is linear, and case by case where it is not.

use std::collections::BTreeMap;

use gridproof_models::expr::arithmetic::Binary;
use gridproof_models::expr::{Cause, Expr, Fault, Viewpoint};
use gridproof_models::generic::Literal;

use super::flood::Map;
use super::formula::{Cases, Formula, Sum, Term, among};
use super::grounder::Grounder;
use super::ladder;
use super::model::Meaning;
use crate::context::Stop;

/// The most values that a number may take where each must be looked at: in a product, a quotient or a root.
const MOST_CASES: usize = 4096;
/// The most pairs of values that two such numbers may take.
const MOST_PAIRS: usize = 4 * MOST_CASES;
/// Past so many pairs, each value that they give gets a variable.
const FEW_PAIRS: usize = 8;

/// Up to this modulus, a remainder is kept along a sum, and the sum is never worked out.
const SMALL_MODULUS: i64 = 4;

pub(super) fn are_few(a: &Term, b: &Term) -> bool {
    matches!((a, b), (Term::Cases(a), Term::Cases(b)) if a.len() * b.len() <= MOST_PAIRS)
}

fn too_many_cases() -> Stop {
    Stop::unsupported(format!(
        "a product, quotient, remainder, power or root, or the best over a set, has over {MOST_CASES} cases that depend on the placement"
    ))
}

pub(super) fn overflow(expr: &Expr, view: &Viewpoint) -> Stop {
    Fault::new(Cause::Overflow, expr.span, (!expr.reads.is_global()).then_some(view.cell)).into()
}

impl Grounder<'_> {
    /// Refuses to go through too many combinations of values.
    pub(super) fn afford(&self, pairs: usize) -> Result<(), Stop> {
        if pairs > MOST_PAIRS { Err(too_many_cases()) } else { Ok(self.budget.tick(8 * pairs)?) }
    }

    /// `term` where `gate` holds, and 0 elsewhere.
    pub(super) fn gated(&mut self, term: Term, gate: &Formula) -> Sum {
        let (cases, are_exclusive) = match term {
            Term::Sum(sum) if *gate == Formula::Known(true) => return sum,
            Term::Sum(sum) => {
                let terms = sum.terms.into_iter().map(|(weight, literal)| (weight, Formula::Literal(literal)));
                (terms.chain([(sum.constant, Formula::Known(true))]).collect(), false)
            }
            Term::Cases(cases) => (cases, true),
        };
        let (mut sum, known) = (Sum::default(), self.model.variables);
        for (weight, when) in cases.into_iter().filter(|case| case.0 != 0) {
            match Formula::all([gate.clone(), when]) {
                // Only one case can be known to hold.
                Formula::Known(holds) => sum.constant += if holds { weight } else { 0 },
                when => sum.terms.push((weight, self.name(when))),
            }
        }
        if are_exclusive && sum.terms.len() > 1 && self.model.variables > known {
            self.choice(sum.terms.iter().map(|term| term.1).collect());
        }
        sum
    }

    /// Notes that at most one of some literals holds.
    fn choice(&mut self, cases: Vec<Literal>) {
        let none = self.name(Formula::all(cases.iter().map(|&case| Formula::Literal(!case))));
        self.model.choices.push(cases.into_iter().chain([none]));
    }

    /// `a` where `condition` holds, and `b` elsewhere; `None` if it overflows.
    pub(super) fn either(&mut self, condition: Formula, a: Term, b: Term) -> Option<Term> {
        let condition = self.slim(condition);
        match (a, b) {
            (Term::Cases(a), Term::Cases(b)) => {
                let gate = |cases: Cases, gate: Formula| {
                    cases.into_iter().map(move |(value, when)| (value, Formula::all([gate.clone(), when])))
                };
                Some(Term::of_cases(gate(a, condition.clone()).chain(gate(b, !condition)).collect()))
            }
            (a, b) => self.gated(a, &condition).plus(1, &self.gated(b, &!condition)).map(Term::Sum),
        }
    }

    pub(super) fn cases(&mut self, term: Term) -> Result<Cases, Stop> {
        let sum = match term {
            Term::Cases(cases) => return Ok(cases),
            Term::Sum(sum) => sum,
        };
        let range = sum.range().filter(|(least, most)| most.abs_diff(*least) < MOST_CASES as u64);
        let (least, most) = range.ok_or_else(too_many_cases)?;
        self.budget.tick(sum.terms.len() * (most - least) as usize)?;
        let case = |value| Some((value, self.compare(Binary::Equal, Term::Sum(sum.clone()), Term::known(value))?));
        let cases = (least..=most).map(case).collect::<Option<Cases>>().ok_or_else(too_many_cases)?;
        Ok(cases.into_iter().filter(|case| case.1 != Formula::Known(false)).collect())
    }

    /// `a op b`; `None` if it overflows.
    pub(super) fn combine(&mut self, op: Binary, a: Term, b: Term) -> Result<Option<Term>, Stop> {
        let always = Formula::Known(true);
        let is_table = matches!((&a, &b), (Term::Cases(_), Term::Cases(_))) && a.constant().or(b.constant()).is_some();
        let sum = match (op, a.constant(), b.constant()) {
            (Binary::Add, ..) if !is_table => self.gated(a, &always).plus(1, &self.gated(b, &always)),
            (Binary::Subtract, ..) if !is_table => self.gated(a, &always).plus(-1, &self.gated(b, &always)),
            (Binary::Multiply, Some(factor), _) if !is_table => Sum::default().plus(factor, &self.gated(b, &always)),
            (Binary::Multiply, _, Some(factor)) if !is_table => Sum::default().plus(factor, &self.gated(a, &always)),
            (Binary::Remainder, _, Some(modulus @ 2..=SMALL_MODULUS)) if let Term::Sum(sum) = &a => {
                return Ok(Some(self.remainder(sum, modulus)));
            }
            _ => return self.by_cases(op, a, b).map(Some),
        };
        Ok(sum.map(Term::Sum))
    }

    /// The remainder of a sum, term after term. Sums that begin alike share the beginning.
    fn remainder(&mut self, sum: &Sum, modulus: i64) -> Term {
        let mut remainders =
            Vec::from_iter((0..modulus).map(|value| Formula::Known(sum.constant.rem_euclid(modulus) == value)));
        for &(weight, literal) in &sum.terms {
            let mut raised = remainders.clone();
            raised.rotate_right(weight.rem_euclid(modulus) as usize);
            let pair = |(same, raised)| {
                Formula::switch(vec![(Formula::Literal(!literal), same), (Formula::Literal(literal), raised)])
            };
            remainders = remainders.into_iter().zip(raised).map(|both| self.brief(pair(both))).collect();
        }
        Term::of_cases((0..).zip(remainders).collect())
    }

    /// `a op b`, for each value of the one and each of the other.
    pub(super) fn by_cases(&mut self, op: Binary, a: Term, b: Term) -> Result<Term, Stop> {
        self.table(a, b, |a, b| op.apply(a, b).ok())
    }

    /// Any function of two numbers. Where it has no value is a hazard.
    pub(super) fn table(&mut self, a: Term, b: Term, apply: impl Fn(i64, i64) -> Option<i64>) -> Result<Term, Stop> {
        let (a, b) = (self.cases(a)?, self.cases(b)?);
        let [a, b] = if a.len().min(b.len()) > 1 { [a, b].map(|cases| self.slim_cases(cases)) } else { [a, b] };
        self.afford(a.len() * b.len())?;
        if a.len().min(b.len()) <= 1 || a.len() * b.len() <= FEW_PAIRS {
            let pair =
                |a: &(i64, Formula), b: &(i64, Formula)| (apply(a.0, b.0), Formula::all([a.1.clone(), b.1.clone()]));
            return Ok(self.defined(a.iter().flat_map(|a| b.iter().map(move |b| pair(a, b)))));
        }
        let [a, b] = [a, b].map(|cases| self.named_cases(cases));
        // Two neighbours often ask for the same table, each with itself first.
        let is_swapped = a[0].1 > b[0].1;
        let (apply, [a, b]) =
            (|x, y| if is_swapped { apply(y, x) } else { apply(x, y) }, if is_swapped { [b, a] } else { [a, b] });
        let values = Vec::from_iter(a.iter().flat_map(|a| b.iter().map(|b| apply(a.0, b.0))));
        let key = ([&a, &b].map(|cases| cases.iter().map(|case| case.1).collect()), values);
        if !self.known.tables.contains_key(&key) {
            let results = self.results(&key.0, &key.1);
            self.known.tables.insert(key.clone(), results);
            self.fits()?;
        }
        Ok(self
            .defined(self.known.tables[&key].clone().into_iter().map(|(value, when)| (value, Formula::Literal(when)))))
    }

    pub(super) fn slim_cases(&mut self, cases: Cases) -> Cases {
        cases.into_iter().map(|(value, when)| (value, self.slim(when))).collect()
    }

    fn named_cases(&mut self, cases: Cases) -> Vec<(i64, Literal)> {
        cases.into_iter().map(|(value, when)| (value, self.name(when))).collect()
    }

    /// A literal for each of the `values` that the pairs of cases give.
    fn results(&mut self, [a, b]: &[Vec<Literal>; 2], values: &[Option<i64>]) -> Vec<(Option<i64>, Literal)> {
        let pairs = || a.iter().flat_map(|&a| b.iter().map(move |&b| [a, b])).zip(values);
        let mut ways = Map::<Option<i64>, Vec<Formula>>::default();
        pairs().for_each(|(pair, &value)| {
            ways.entry(value).or_default().push(Formula::All(pair.map(Formula::Literal).into()))
        });
        let results =
            ways.into_iter().map(|(value, ways)| (value, self.model.variable(Meaning::Formula(Formula::Any(ways)))));
        let (results, mut rows) = (BTreeMap::from_iter(results), Vec::new());
        for ([a, b], value) in pairs() {
            self.rule([!a, !b, results[value]]);
            rows.push([results[value], a, b]);
        }
        self.support(&mut rows);
        rows.iter_mut().for_each(|row| row.swap(1, 2));
        self.support(&mut rows);
        self.model.choices.push(results.values().copied());
        results.into_iter().collect()
    }

    /// Says that a result needs a case of the first number which can give it, and with that one of the second which
    /// does.
    fn support(&mut self, rows: &mut [[Literal; 3]]) {
        rows.sort_unstable();
        for giving in rows.chunk_by(|x, y| x[0] == y[0]) {
            self.rule(giving.iter().map(|row| row[1]).chain([!giving[0][0]]));
            for with in giving.chunk_by(|x, y| x[1] == y[1]) {
                self.rule(with.iter().map(|row| row[2]).chain([!with[0][0], !with[0][1]]));
            }
        }
    }

    /// A number as whether it is at least each of its values, in order.
    fn ladder(&mut self, cases: Cases) -> Cases {
        let cases = self.named_cases(cases);
        let key = Vec::from_iter(cases.iter().map(|case| case.1));
        if !self.known.ladders.contains_key(&key) {
            let rungs = Vec::from_iter(ladder::meanings(key.chunks(1)).map(|meaning| self.model.variable(meaning)));
            ladder::tie(key.chunks(1), &rungs, |clause| self.rule(clause));
            self.known.ladders.insert(key.clone(), rungs);
        }
        let rungs =
            [Formula::Known(true)].into_iter().chain(self.known.ladders[&key].iter().copied().map(Formula::Literal));
        cases.iter().map(|case| case.0).zip(rungs).collect()
    }

    /// `a < b`, or `a <= b` unless it `is_strict`, rung by rung. So a bound on one number is at once a bound on the
    /// other.
    fn ordered(&mut self, a: Cases, b: Cases, is_strict: bool) -> Formula {
        let [a, b] = [a, b].map(|cases| self.ladder(cases));
        let rises = |low: &Cases, high: &Cases, is_strict: bool| {
            let past = |value: i64| high.iter().find(|rung| rung.0 > value || rung.0 == value && !is_strict);
            Formula::all(
                low.iter().map(|(value, is)| Formula::any([!is.clone(), past(*value).cloned().unwrap_or_default().1])),
            )
        };
        match [rises(&a, &b, is_strict), rises(&b, &a, !is_strict)] {
            [known @ Formula::Known(_), _] => known,
            forms => Formula::Twofold(Box::new(forms)),
        }
    }

    /// `a op b`, for a comparison; `None` if it overflows. If it goes case by case, the cases are those of `b`.
    pub(super) fn compare(&mut self, op: Binary, a: Term, b: Term) -> Option<Formula> {
        if let (Term::Cases(a), Term::Cases(b)) = (&a, &b) {
            return Some(match (&a[..], &b[..], op) {
                (_, [(b, _)], _) => among(a, op, *b),
                ([(a, _)], ..) => among(b, op.mirrored(), *a),
                ([_, _, _, ..], [_, _, _, ..], Binary::Less | Binary::AtMost) => {
                    self.ordered(a.clone(), b.clone(), op == Binary::Less)
                }
                ([_, _, _, ..], [_, _, _, ..], Binary::Greater | Binary::AtLeast) => {
                    self.ordered(b.clone(), a.clone(), op == Binary::Greater)
                }
                _ => {
                    let [a, b] = [a, b].map(|cases| self.slim_cases(cases.clone()));
                    Formula::switch(b.into_iter().map(|(b, when)| (when, among(&a, op, b))).collect())
                }
            });
        }
        let always = Formula::Known(true);
        let difference = self.gated(a, &always).plus(-1, &self.gated(b, &always))?;
        by_order(op, |sign, limit| difference.at_most(sign, limit).map(Formula::at_most))
    }
}

/// A comparison of two numbers, given how to say that `sign` times their difference is at most a `limit`.
pub(super) fn by_order(op: Binary, mut at_most: impl FnMut(i64, i64) -> Option<Formula>) -> Option<Formula> {
    Some(match op {
        Binary::AtMost => at_most(1, 0)?,
        Binary::Less => at_most(1, -1)?,
        Binary::AtLeast => at_most(-1, 0)?,
        Binary::Greater => at_most(-1, -1)?,
        Binary::Equal => Formula::all([at_most(1, 0)?, at_most(-1, 0)?]),
        Binary::Unequal => Formula::any([at_most(1, -1)?, at_most(-1, -1)?]),
        _ => unreachable!("only a comparison is compared"),
    })
}
