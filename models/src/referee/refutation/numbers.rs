//! Numbers that depend on the placement: sums where that is enough, and otherwise a truth for each value.

use std::collections::BTreeMap;

use super::circuit::{Circuit, Linear, Parts, TOO_GREAT};
use super::terms::{FALSE, TRUE, Term};
use crate::expr::Cause;
use crate::expr::arithmetic::{Binary, Sense};
use crate::referee::ruling::{Objection, Ruling};

/// The most values, or combinations of them, that are gone through.
const MOST_CASES: usize = 1 << 15;
const TOO_MANY: Objection = Objection::Doubt("a number has too many values");

/// Values in order, each with the truth that the number has it. Exactly one holds wherever the number has a value.
pub(super) type Cases = Vec<(i64, Term)>;

#[derive(Clone)]
pub(super) enum Number {
    Cases(Cases),
    Sum(Linear),
}

impl Number {
    pub fn known(value: i64) -> Self {
        Self::Cases(vec![(value, TRUE)])
    }

    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Cases(cases) if let [(value, _)] = cases[..] => Some(value),
            Self::Sum(sum) if sum.terms.is_empty() => sum.constant.try_into().ok(),
            _ => None,
        }
    }

    pub fn sum(self) -> Linear {
        match (self.constant(), self) {
            (Some(value), _) => Linear::of([], value),
            (_, Self::Cases(cases)) => Linear::of(cases.into_iter().filter(|case| case.0 != 0), 0),
            (_, Self::Sum(sum)) => sum,
        }
    }
}

impl Circuit<'_> {
    /// The number that has each value where one of its truths holds.
    pub fn number(&mut self, ways: impl IntoIterator<Item = (i64, Term)>) -> Number {
        let mut values = BTreeMap::<i64, Parts>::new();
        ways.into_iter()
            .filter(|way| way.1 != FALSE)
            .for_each(|(value, when)| values.entry(value).or_default().push(when));
        match values.first_key_value() {
            Some((&only, _)) if values.len() == 1 => Number::known(only),
            None => Number::known(0),
            _ => Number::Cases(values.into_iter().map(|(value, ways)| (value, self.any(ways))).collect()),
        }
    }

    pub fn cases(&mut self, number: Number) -> Ruling<Cases> {
        let Number::Sum(sum) = &number else {
            return Ok(if let Number::Cases(cases) = number { cases } else { Cases::new() });
        };
        let (least, most) = self.range(&sum.terms, sum.constant);
        let mut cases = Cases::new();
        for value in (most - least < MOST_CASES as i128).then_some(least..=most).ok_or(TOO_MANY)? {
            let value = value.try_into().map_err(|_| TOO_GREAT)?;
            cases.push((value, self.compare(Binary::Equal, number.clone(), Number::known(value))?));
            self.tire()?;
        }
        Ok(cases)
    }

    /// Each combination of the values of some numbers, with the truth that they have it.
    pub fn combinations(&mut self, numbers: Vec<Number>) -> Ruling<Vec<(Vec<i64>, Term)>> {
        let mut rows = vec![(Vec::new(), TRUE)];
        for number in numbers {
            let cases = self.cases(number)?;
            (rows.len() * cases.len() <= MOST_CASES).then_some(()).ok_or(TOO_MANY)?;
            let pairs = rows.iter().flat_map(|row| cases.iter().map(move |case| (row, case)));
            rows = pairs.map(|(row, case)| ([&row.0[..], &[case.0]].concat(), self.all([row.1, case.1]))).collect();
        }
        self.tire().map(|()| rows)
    }

    /// Any function of some numbers, and whether it always has a value.
    pub fn apply(
        &mut self,
        numbers: Vec<Number>,
        function: impl Fn(&[i64]) -> Result<i64, Cause>,
    ) -> Ruling<(Number, bool)> {
        let (rows, mut ways) = (self.combinations(numbers)?, Vec::new());
        for (values, when) in &rows {
            match function(values) {
                Ok(value) => ways.push((value, *when)),
                // What holds a count may go past 64 bits, and come back.
                Err(Cause::Overflow) => return Err(TOO_GREAT),
                Err(_) => {}
            }
        }
        let is_whole = ways.len() == rows.len();
        Ok((self.number(ways), is_whole))
    }

    pub fn compare(&mut self, op: Binary, a: Number, b: Number) -> Ruling<Term> {
        Ok(match (op, &a, &b) {
            (_, Number::Cases(cases), _) if let Some(b) = b.constant() => {
                let (passing, failing): (Cases, Cases) = cases.iter().partition(|case| op.apply(case.0, b) == Ok(1));
                let are_few = passing.len() <= failing.len();
                self.any(if are_few { passing } else { failing }.into_iter().map(|case| case.1)).is(are_few)
            }
            (_, _, Number::Cases(_)) if a.constant().is_some() => self.compare(op.mirrored(), b, a)?,
            (Binary::Equal | Binary::Unequal, Number::Cases(a), Number::Cases(b)) => {
                let shared = a.iter().filter_map(|a| Some([a.1, b[b.binary_search_by_key(&a.0, |b| b.0).ok()?].1]));
                let ways = Vec::from_iter(shared.map(|both| self.all(both)));
                self.any(ways).is(op == Binary::Equal)
            }
            _ => {
                let (difference, passes) = (a.sum().plus(-1, &b.sum())?, |sign| op.apply(sign, 0) == Ok(1));
                let [not_less, more] = [0, 1].map(|bound| match passes(bound - 1) == passes(bound) {
                    true => TRUE.is(bound == 0),
                    false => self.at_least(difference.clone(), bound.into()),
                });
                self.all([not_less, !more]).is(passes(0))
            }
        })
    }

    /// A number where `test` holds, and 0 elsewhere.
    pub fn gated(&mut self, test: Term, number: Number) -> Linear {
        let Linear { terms, constant } = number.sum();
        let terms = terms.into_iter().chain([(constant, TRUE)]).filter(|term| term.0 != 0);
        let (sure, open): (Vec<_>, _) =
            terms.map(|(weight, term)| (weight, self.all([test, term]))).partition(|it| it.1 == TRUE);
        Linear {
            terms: open.into_iter().filter(|term| term.1 != FALSE).collect(),
            constant: sure.iter().map(|it| it.0).sum(),
        }
    }

    pub fn either(&mut self, test: Term, a: Number, b: Number) -> Ruling<Number> {
        if let (Number::Cases(a), Number::Cases(b)) = (&a, &b) {
            let ways = a.iter().map(|case| (test, case)).chain(b.iter().map(|case| (!test, case)));
            let ways = Vec::from_iter(ways.map(|(test, &(value, when))| (value, self.all([test, when]))));
            return Ok(self.number(ways));
        }
        self.gated(test, a).plus(1, &self.gated(!test, b)).map(Number::Sum)
    }

    /// `a op b`, for no comparison, and whether it always has a value.
    pub fn combine(&mut self, op: Binary, a: Number, b: Number) -> Ruling<(Number, bool)> {
        let are_cases = matches!((&a, &b), (Number::Cases(_), Number::Cases(_)));
        let is_table = are_cases && a.constant().or(b.constant()).is_some();
        let sum = match (op, a.constant(), b.constant()) {
            (Binary::Add | Binary::Subtract, ..) if !is_table => {
                a.sum().plus(if op == Binary::Add { 1 } else { -1 }, &b.sum())
            }
            (Binary::Multiply, Some(factor), _) if !is_table => Linear::default().plus(factor, &b.sum()),
            (Binary::Multiply, _, Some(factor)) if !is_table => Linear::default().plus(factor, &a.sum()),
            (Binary::Min | Binary::Max, ..) if !are_cases => {
                let is_first = self.compare(
                    if op == Binary::Min { Binary::AtMost } else { Binary::AtLeast },
                    a.clone(),
                    b.clone(),
                )?;
                return Ok((self.either(is_first, a, b)?, true));
            }
            _ => return self.apply(vec![a, b], |x| op.apply(x[0], x[1])),
        };
        Ok((Number::Sum(sum?), true))
    }

    /// The best of some numbers, each with the truth that it counts: a value that one has, while none has a better.
    pub fn best(&mut self, sense: Sense, numbers: Vec<(Term, Number)>) -> Ruling<Number> {
        let mut offers = BTreeMap::<i64, Parts>::new();
        for (counts, number) in numbers {
            for (value, when) in self.cases(number)? {
                offers.entry(value ^ sense.flip()).or_default().push(self.all([counts, when]));
            }
        }
        let (mut ways, mut is_beaten) = (Vec::new(), FALSE);
        for (value, offers) in offers {
            let is_offered = self.any(offers);
            ways.push((value ^ sense.flip(), self.all([is_offered, !is_beaten])));
            is_beaten = self.any([is_beaten, is_offered]);
        }
        // With nothing to range over it has no value, and any will do.
        ways.extend(ways.last().map(|worst| (worst.0, !is_beaten)));
        Ok(self.number(ways))
    }
}
