//! A linear model as clauses: RustSAT's encodings, solved by BatSat.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use batsat::{BasicSolver, SolverInterface, lbool};
use gridproof_models::generic::{Constraint, LinearModel, Literal};
use rustsat::encodings::am1::{self, Encode};
use rustsat::encodings::card::{self, Totalizer};
use rustsat::encodings::pb::{self, GeneralizedTotalizer};
use rustsat::instances::{BasicVarManager, Cnf};
use rustsat::types::{Lit, Var};

use super::{Event, adder, cuts, other_than};
use crate::options::{Budget, Spent};

pub(super) const NAME: &str = "batsat";

/// Up to this many literals, "at most one" is cheapest pair by pair.
const PAIRWISE: usize = 25;
/// Up to this product of terms and limit, a weighted sum is counted in unary, which propagates best.
const UNARY: i64 = 200_000;

const FITS: &str = "the limits on a model keep its encoding within memory";

pub(crate) struct Sat<'a> {
    model: &'a LinearModel,
    budget: &'a Budget,
    solver: BasicSolver,
    fresh: BasicVarManager,
    /// The solutions found by `improve`.
    found: usize,
    /// The gain that solutions are required to beat.
    beating: Option<i64>,
}

fn lit(literal: Literal) -> Lit {
    Lit::new(literal.variable() as u32, !literal.is_positive())
}

impl<'a> Sat<'a> {
    pub fn new(model: &'a LinearModel, budget: &'a Budget) -> Result<Self, Spent> {
        let mut solver = BasicSolver::default();
        // Guessing each variable the way that the objective likes makes the first solution a good one.
        let mut guesses = vec![lbool::UNDEF; model.variables];
        model
            .objective
            .iter()
            .for_each(|&(gain, literal)| guesses[literal.variable()] = lbool::new((gain > 0) == literal.is_positive()));
        guesses.into_iter().for_each(|guess| _ = solver.new_var(guess, true));
        let fresh = BasicVarManager::from_next_free(Var::new(model.variables as u32));
        let mut sat = Self { model, budget, solver, fresh, found: 0, beating: None };
        // What is given outright comes first, so that the rest is encoded with it taken out.
        let is_given = |constraint: &&Constraint| constraint.terms.is_empty() && constraint.unless.len() == 1;
        let (given, rest): (Vec<_>, Vec<_>) = model.constraints.iter().partition(is_given);
        for constraint in given.into_iter().chain(rest) {
            budget.tick(16 * (constraint.terms.len() + constraint.unless.len()))?;
            sat.add(constraint);
        }
        Ok(sat)
    }

    fn own(&mut self, lit: Lit) -> batsat::Lit {
        batsat::Lit::new(self.solver.var_of_int(lit.vidx32()), lit.is_pos())
    }

    fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        let mut clause = lits.into_iter().map(|lit| self.own(lit)).collect();
        self.solver.add_clause_reuse(&mut clause);
    }

    pub fn add(&mut self, constraint: &Constraint) {
        let unless = || constraint.unless.iter().map(|&literal| lit(literal));
        let (mut terms, mut limit) = (Vec::new(), constraint.limit);
        for &(weight, literal) in &constraint.terms {
            let own = self.own(lit(literal));
            match self.solver.value_lvl_0(own) {
                value if value == lbool::TRUE => limit -= weight,
                value if value == lbool::FALSE => {}
                _ => terms.push((lit(literal), weight)),
            }
        }
        if limit < 0 {
            return self.clause(unless());
        }
        for (too_heavy, _) in terms.extract_if(.., |term| term.1 > limit).collect::<Vec<_>>() {
            self.clause(unless().chain([!too_heavy]));
        }
        if terms.iter().map(|term| term.1).sum::<i64>() <= limit {
            return;
        }
        let mut clauses = Cnf::new();
        let (guarded, enforcers) = self.encode(&terms, limit, &mut clauses);
        // Without all its clauses the solver must not answer, and once the budget is spent it never does.
        let budget = self.budget;
        clauses
            .into_iter()
            .take_while(|_| budget.tick(8).is_ok())
            .for_each(|clause| self.clause(clause.into_iter().chain(unless().filter(|_| guarded))));
        enforcers.into_iter().for_each(|enforcer| self.clause(unless().chain([enforcer])));
    }

    /// Encodes `terms <= limit`. Returns whether the clauses themselves enforce that, and the literals that do.
    fn encode(&mut self, terms: &[(Lit, i64)], limit: i64, clauses: &mut Cnf) -> (bool, Vec<Lit>) {
        let (lits, fresh) = (terms.iter().map(|term| term.0), &mut self.fresh);
        if terms.iter().any(|term| term.1 != terms[0].1) {
            if limit.saturating_mul(terms.len() as i64) > UNARY {
                return (false, vec![adder::at_most(terms, limit, clauses, fresh)]);
            }
            let mut sum: GeneralizedTotalizer = terms.iter().map(|&(lit, weight)| (lit, weight as usize)).collect();
            pb::BoundUpper::encode_ub(&mut sum, limit as usize..=limit as usize, clauses, fresh).expect(FITS);
            return (false, pb::BoundUpper::enforce_ub(&sum, limit as usize).expect("the bound was just encoded"));
        }
        let (most, all) = ((limit / terms[0].1) as usize, terms.len());
        match most {
            _ if most + 1 == all => clauses.add_clause(lits.map(|lit| !lit).collect()),
            1 if all <= PAIRWISE => lits.collect::<am1::Pairwise>().encode(clauses, fresh).expect(FITS),
            1 => lits.collect::<am1::Ladder>().encode(clauses, fresh).expect(FITS),
            // A totalizer grows with the number that it counts to.
            _ if most.min(all - most).saturating_mul(all) > 20 * UNARY as usize => {
                return (false, vec![adder::at_most(terms, limit, clauses, fresh)]);
            }
            _ => {
                let mut count: Totalizer = lits.collect();
                card::BoundUpper::encode_ub(&mut count, most..=most, clauses, fresh).expect(FITS);
                return (false, card::BoundUpper::enforce_ub(&count, most).expect("the bound was just encoded"));
            }
        }
        (true, Vec::new())
    }

    /// A solution in which all `assumed` hold, if there is one.
    pub fn solve(&mut self, assumed: &[Literal]) -> Result<Option<Vec<bool>>, Spent> {
        loop {
            if let Some(result) = self.solve_until(assumed, None, None) {
                return Ok(result);
            }
            self.budget.check()?;
        }
    }

    /// The same, or `None` once the budget is spent, `until` has come, or `interrupt` is set.
    fn solve_until(
        &mut self,
        assumed: &[Literal],
        until: Option<Instant>,
        interrupt: Option<Arc<AtomicBool>>,
    ) -> Option<Option<Vec<bool>>> {
        let (budget, turns) = (self.budget.clone(), std::cell::Cell::new(0usize));
        let must_stop = move || {
            until.is_some_and(|moment| moment <= Instant::now())
                || interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
                || budget.check().is_err()
        };
        // The solver asks at every decision, and once told to stop it asks again and must hear the same.
        self.solver.cb_mut().set_stop(move || {
            let stops = turns.get().is_multiple_of(64) && must_stop();
            turns.set(turns.get() + usize::from(!stops));
            stops
        });
        let assumed: Vec<batsat::Lit> = assumed.iter().map(|&literal| self.own(lit(literal))).collect();
        loop {
            self.budget.check().ok()?;
            match self.solver.solve_limited(&assumed) {
                result if result == lbool::FALSE => return Some(None),
                result if result == lbool::TRUE => {}
                _ => return None,
            }
            let values: Vec<bool> =
                self.solver.get_model()[..self.model.variables].iter().map(|&value| value == lbool::TRUE).collect();
            let cuts = cuts::against(&self.model.connections, &values);
            if cuts.is_empty() {
                return Some(Some(values));
            }
            cuts.iter().for_each(|cut| self.add(cut));
        }
    }

    /// Keeps those of the `assumed` literals that the last failure is blamed on.
    pub fn keep_blamed(&mut self, assumed: &mut Vec<Literal>) {
        assumed.retain(|&literal| {
            let own = self.own(lit(literal));
            self.solver.unsat_core_contains_var(own.var())
        });
    }

    /// Looks for a solution that beats `gain`.
    pub(super) fn improve(
        &mut self,
        gain: Option<i64>,
        primary: usize,
        until: Option<Instant>,
        interrupt: Option<Arc<AtomicBool>>,
    ) -> Option<Event> {
        // Many puzzles have one solution. Asking for any second shows that, without encoding the objective.
        if let Some(gain) = gain.filter(|_| self.found != 1 && self.beating < gain) {
            let losses = self.model.objective.iter().map(|&(weight, literal)| (-weight, literal));
            self.add(&Constraint::at_most(losses, -gain - 1).expect("the objective's range fits in 64 bits"));
            self.beating = Some(gain);
        }
        let Some(values) = self.solve_until(&[], until, interrupt)? else { return Some(Event::Finished) };
        self.found += 1;
        self.add(&other_than(&values[..primary]));
        Some(Event::Found(values))
    }
}
