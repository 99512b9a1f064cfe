//! A linear constraint as clauses: outright if it is tiny, by a sum in unary if that fits, and else in binary.

use gridproof_models::generic::{Constraint, LinearModel, Literal};

use super::adder;
use super::cnf::Cnf;
use super::journal::Lean;
use super::ladders::{Fixed, Ladders};
use super::totalizer::{Ladder, Totalizer};
use crate::ground::model::Origin;

/// Up to this many literals, "at most one" is cheapest pair by pair.
const PAIRWISE: usize = 25;
/// Up to this many, so is any other count, subset by subset.
const TINY: usize = 6;
/// Up to this product of terms and limit, a weighted sum is counted in unary, which propagates best.
const UNARY: i64 = 200_000;

pub(crate) struct Encoder<'a> {
    pub cnf: Cnf,
    ladders: Ladders<'a>,
    totalizer: Totalizer,
}

impl<'a> Encoder<'a> {
    pub fn new(model: &'a LinearModel) -> Self {
        let cnf = Cnf { variables: model.variables, ..Cnf::default() };
        Self { cnf, ladders: Ladders::new(model), totalizer: Totalizer::default() }
    }

    /// Adds the clauses of a constraint, with what is `fixed` taken out of it.
    pub fn add(&mut self, Constraint { terms, limit, unless }: &Constraint, origin: Origin, fixed: Fixed) {
        if unless.iter().any(|&literal| fixed(literal) == Some(true))
            || terms.iter().map(|term| term.0).sum::<i64>() <= *limit
        {
            return;
        }
        let taken = || terms.iter().filter(|term| fixed(term.1) == Some(true));
        let mut leans = Vec::new();
        if let Some(journal) = &mut self.cnf.journal {
            let holds = journal.at_most(terms.iter().copied(), *limit);
            journal.note(unless.iter().copied().chain([holds]), Some(origin), &[]);
            leans.extend([holds].into_iter().chain(taken().map(|term| term.1)).map(|fact| (0, fact)));
        }
        let limit = limit - taken().map(|term| term.0).sum::<i64>();
        let (unless, mut terms) =
            (unless.iter().copied(), Vec::from_iter(terms.iter().copied().filter(|term| fixed(term.1).is_none())));
        if limit < 0 {
            return self.cnf.add(unless, &leans);
        }
        terms
            .extract_if(.., |term| term.0 > limit)
            .for_each(|(_, too_heavy)| self.cnf.add(unless.clone().chain([!too_heavy]), &leans));
        if terms.iter().map(|term| term.0).sum::<i64>() <= limit {
            return;
        }
        let (is_count, most, all) = (terms.iter().all(|term| term.0 == terms[0].0), limit / terms[0].0, terms.len());
        if is_count && (all <= TINY || most == 1 && all <= PAIRWISE || most as usize + 1 == all) {
            return self.no_subset(&terms, most as usize + 1, &mut unless.collect(), &leans);
        }
        let (unit, room) = if is_count { (terms[0].0, 20 * UNARY) } else { (1, UNARY) };
        terms.iter_mut().for_each(|term| term.0 /= unit);
        // The constraint, and that the sum in hand is past its limit, add up to a contradiction.
        let mut past = Vec::new();
        let ladders = self.ladders.of(&terms, fixed, &mut self.cnf, &mut past);
        let unary =
            ladders.and_then(|(ladders, constant)| self.unary(ladders, limit / unit - constant, room, &mut past));
        let enforcer = unary.unwrap_or_else(|| {
            let enforcer = adder::at_most(&terms, limit / unit, &mut self.cnf);
            past = vec![(1, !enforcer)];
            Ok(enforcer)
        });
        leans.first_mut().into_iter().for_each(|constraint| constraint.0 = 1);
        leans.extend(past.into_iter().map(|(multiplier, lean)| (multiplier * unit, lean)));
        if enforcer != Err(true) {
            self.cnf.add(unless.chain(enforcer), &leans);
        }
    }

    /// Adds `clause` with the negations of each `size` of the terms.
    fn no_subset(&mut self, terms: &[(i64, Literal)], size: usize, clause: &mut Vec<Literal>, leans: &[Lean]) {
        if size == 0 || size == terms.len() {
            return self.cnf.add(clause.iter().copied().chain(terms[..size].iter().map(|term| !term.1)), leans);
        }
        clause.push(!terms[0].1);
        self.no_subset(&terms[1..], size - 1, clause, leans);
        clause.pop();
        self.no_subset(&terms[1..], size, clause, leans);
    }

    /// What holds a sum to `limit`, unless that would take more than so much `room`. `past` gets what its failing says.
    fn unary(
        &mut self,
        mut ladders: Vec<Ladder>,
        limit: i64,
        room: i64,
        past: &mut Vec<Lean>,
    ) -> Option<Result<Literal, bool>> {
        let most: i64 = ladders.iter().flatten().map(|rung| rung.0).sum();
        if !(0..most).contains(&limit) {
            return Some(Err(limit >= 0));
        }
        if most > room || limit.min(most - limit).saturating_mul(ladders.len() as i64) > room {
            return None;
        }
        // A sum and its opposite make the same tree: the one in which the first variable is positive.
        let is_mirrored = ladders.iter().flatten().map(|rung| rung.1).min().is_some_and(|first| !first.is_positive());
        for ladder in ladders.iter_mut().filter(|_| is_mirrored) {
            *ladder = ladder.iter().rev().map(|&(weight, literal)| (weight, !literal)).collect();
        }
        let (sum, bound) =
            (self.totalizer.sum(&ladders, &mut self.cnf), if is_mirrored { most - limit } else { limit + 1 });
        let enforcer = self.totalizer.enforcer(sum, bound, is_mirrored, &mut self.cnf);
        self.totalizer.lean(sum, bound, !is_mirrored, &mut self.cnf, past);
        Some(enforcer)
    }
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
            let link = |a, b| Constraint::clause([Literal::of(a), !Literal::of(b)]);
            model.constraints.extend([link(4, 5), link(5, 6), link(8, 7)]);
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
