//! A linear constraint as clauses: outright if it is tiny, by a sum in unary if that fits, and else in binary.

use gridproof_models::generic::{Constraint, LinearModel, Literal};
use gridproof_models::lists::Lists;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::adder;
use super::cnf::Cnf;
use super::totalizer::{Choice, Totalizer};

/// Up to this many literals, "at most one" is cheapest pair by pair.
const PAIRWISE: usize = 25;
/// Up to this many, so is any other count, subset by subset.
const TINY: usize = 6;
/// Up to this product of terms and limit, a weighted sum is counted in unary, which propagates best.
const UNARY: i64 = 200_000;

pub(crate) struct Encoder<'a> {
    pub cnf: Cnf,
    choices: &'a Lists<Literal>,
    /// For each of the model's variables, a choice that it is part of, and its place there.
    places: Vec<Option<(u32, u32)>>,
    totalizer: Totalizer,
}

/// The value that a literal has in every solution, if that is known.
pub(crate) type Fixed<'a> = &'a dyn Fn(Literal) -> Option<bool>;

impl<'a> Encoder<'a> {
    pub fn new(model: &'a LinearModel) -> Self {
        let mut places = vec![None; model.variables];
        for (cases, choice) in model.choices.iter().zip(0..) {
            cases.iter().zip(0..).for_each(|(case, place)| _ = places[case.variable()].get_or_insert((choice, place)));
        }
        let cnf = Cnf { variables: model.variables, ..Cnf::default() };
        Self { cnf, choices: &model.choices, places, totalizer: Totalizer::default() }
    }

    /// Adds the clauses of a constraint, with what is `fixed` taken out of it.
    pub fn add(&mut self, Constraint { terms, limit, unless }: &Constraint, fixed: Fixed) {
        if unless.iter().any(|&literal| fixed(literal) == Some(true)) {
            return;
        }
        let limit = limit - terms.iter().filter(|term| fixed(term.1) == Some(true)).map(|term| term.0).sum::<i64>();
        let (unless, mut terms) =
            (unless.iter().copied(), Vec::from_iter(terms.iter().copied().filter(|term| fixed(term.1).is_none())));
        if limit < 0 {
            return self.cnf.add(unless);
        }
        terms
            .extract_if(.., |term| term.0 > limit)
            .for_each(|(_, too_heavy)| self.cnf.add(unless.clone().chain([!too_heavy])));
        if terms.iter().map(|term| term.0).sum::<i64>() <= limit {
            return;
        }
        let (is_count, most, all) = (terms.iter().all(|term| term.0 == terms[0].0), limit / terms[0].0, terms.len());
        if is_count && (all <= TINY || most == 1 && all <= PAIRWISE || most as usize + 1 == all) {
            return self.no_subset(&terms, most as usize + 1, &mut unless.collect());
        }
        let unary = match is_count {
            true => self.unary(terms.iter().map(|term| bit(1, term.1)).collect(), most, 20 * UNARY),
            false => self.grouped(&terms, limit, fixed).and_then(|(choices, limit)| self.unary(choices, limit, UNARY)),
        };
        match unary.unwrap_or_else(|| Ok(adder::at_most(&terms, limit, &mut self.cnf))) {
            Err(true) => {}
            enforcer => self.cnf.add(unless.chain(enforcer)),
        }
    }

    /// Adds `clause` with the negations of each `size` of the terms.
    fn no_subset(&mut self, terms: &[(i64, Literal)], size: usize, clause: &mut Vec<Literal>) {
        if size == 0 || size == terms.len() {
            return self.cnf.add(clause.iter().copied().chain(terms[..size].iter().map(|term| !term.1)));
        }
        clause.push(!terms[0].1);
        self.no_subset(&terms[1..], size - 1, clause);
        clause.pop();
        self.no_subset(&terms[1..], size, clause);
    }

    /// The terms as choices, with the cases of one number made one, and the limit on their sum; `None` on overflow.
    fn grouped(&self, terms: &[(i64, Literal)], mut limit: i64, fixed: Fixed) -> Option<(Vec<Choice>, i64)> {
        let place = |literal: Literal| self.places.get(literal.variable()).copied().flatten();
        let mut groups: IndexMap<_, Vec<_>, FxBuildHasher> = IndexMap::default();
        terms
            .iter()
            .for_each(|&term| groups.entry(place(term.1).map(|place| place.0).ok_or(term.1)).or_default().push(term));
        let mut choices = Vec::new();
        for (group, terms) in groups {
            let (Ok(group), [_, _, ..]) = (group, &terms[..]) else {
                choices.push(bit(terms[0].0, terms[0].1));
                continue;
            };
            let mut choice: Choice = self.choices[group as usize].iter().map(|&case| (0, case)).collect();
            for (weight, literal) in terms {
                let case = &mut choice[place(literal)?.1 as usize];
                case.0 = if case.1 == literal { weight } else { -weight };
                limit = limit.checked_add(case.0.min(0))?;
            }
            choice.retain(|case| fixed(case.1) != Some(false));
            choices.push(Some(choice).filter(|choice| !choice.is_empty())?);
        }
        Some((choices, limit))
    }

    /// What holds a sum of choices to `limit`, unless that would take more than so much `room`.
    fn unary(&mut self, mut choices: Vec<Choice>, limit: i64, room: i64) -> Option<Result<Literal, bool>> {
        let ends =
            |choice: &Choice| choice.iter().fold((i64::MAX, i64::MIN), |(a, b), case| (a.min(case.0), b.max(case.0)));
        let (least, most) = choices.iter().map(ends).fold((0, 0), |sum, ends| (sum.0 + ends.0, sum.1 + ends.1));
        let window = limit.checked_sub(least)?.min(most.checked_sub(limit)?);
        if most.checked_sub(least)? > room || window.saturating_mul(choices.len() as i64) > room {
            return None;
        }
        // A sum and its negation make the same tree: each leaf counts from 0, and the first has its first case low.
        let is_negated = choices[0][0].0 > choices[0][choices[0].len() - 1].0;
        for choice in &mut choices {
            let (low, high) = ends(choice);
            choice.iter_mut().for_each(|case| case.0 = if is_negated { high - case.0 } else { case.0 - low });
        }
        let (sum, bound) = (self.totalizer.sum(&choices), if is_negated { most - limit } else { limit - least + 1 });
        Some(self.totalizer.enforcer(sum, bound, is_negated, &mut self.cnf))
    }
}

/// A weight that counts if a literal holds, with the variable's false case first.
fn bit(weight: i64, literal: Literal) -> Choice {
    if literal.is_positive() { vec![(0, !literal), (weight, literal)] } else { vec![(weight, literal), (0, !literal)] }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::options::{Budget, Options};
    use crate::search::sat::Sat;
    use crate::testing::{assignments, seeded};

    #[test]
    fn the_clauses_admit_just_the_values_that_the_constraints_do() {
        for (seed, mut rng) in seeded(300) {
            let mut model = LinearModel { variables: 9, ..LinearModel::default() };
            let choice = [Literal::of(0), !Literal::of(1), Literal::of(2), Literal::of(3)];
            model.require(&choice.map(|case| (1, case)), 1..=1);
            model.choices.push(choice);
            let most = [1, 3, 20, 100_000_000][rng.random_range(0..4)];
            let terms =
                Vec::from_iter((0..9).map(|variable| (rng.random_range(-most..=most) | 1, Literal::of(variable))));
            let [a, b] = [0; 2].map(|_| rng.random_range(-3 * i64::from(most)..=3 * i64::from(most)));
            model.require(&terms, a.min(b)..=a.max(b));
            let budget = Budget::start(&Options::default());
            let mut sat = Sat::new(&model, &budget).unwrap();
            for values in assignments(9) {
                let assumed =
                    Vec::from_iter((0..9).map(|at| if values[at] { Literal::of(at) } else { !Literal::of(at) }));
                let holds = model.constraints.iter().all(|constraint| constraint.holds(&values));
                assert_eq!(sat.solve(&assumed).unwrap().is_some(), holds, "seed {seed}");
            }
        }
    }
}
