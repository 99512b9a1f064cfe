//! A linear model, solved by BatSat.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use batsat::{Solver, SolverInterface, lbool};
use gridproof_models::clock::Instant;
use gridproof_models::generic::{Constraint, LinearModel, Literal};

use super::cuts;
use super::event::Event;
use super::listener::Listener;
use super::lookout::{Lookout, lit};
use crate::encode::clauses::Encoder;
use crate::encode::journal::Journal;
use crate::ground::model::Origin;
use crate::options::{Budget, Spent};

pub(super) const NAME: &str = "batsat";

pub(crate) struct Sat<'a> {
    model: &'a LinearModel,
    budget: &'a Budget,
    solver: Solver<Listener>,
    encoder: Encoder<'a>,

    lookout: Option<Lookout<'a>>,
    /// The solutions found by `improve`.
    found: usize,
    /// The last of them.
    last: Vec<bool>,
    /// The gain that solutions are required to beat.
    beating: Option<i64>,
    /// Whether it has found that no solution is left.
    pub is_refuted: bool,
}

/// The value that a literal has in every solution, if the solver knows that yet.
fn fixed(solver: &Solver<Listener>, literal: Literal) -> Option<bool> {
    let value = solver.value_lvl_0(lit(literal));
    (value != lbool::UNDEF).then_some(value == lbool::TRUE)
}

impl<'a> Sat<'a> {
    pub fn new(model: &'a LinearModel, budget: &'a Budget) -> Result<Self, Spent> {
        Self::proving(model, None, budget)
    }

    /// A solver that keeps a journal, if it is told the `origins` of the model's constraints.
    pub fn proving(model: &'a LinearModel, origins: Option<&[Origin]>, budget: &'a Budget) -> Result<Self, Spent> {
        let mut solver = Solver::<Listener>::default();
        // Guessing each variable the way that the objective likes makes the first solution a good one.
        let mut guesses = vec![lbool::UNDEF; model.variables];
        for &(gain, literal) in &model.objective {
            guesses[literal.variable()] = lbool::new((gain > 0) == literal.is_positive());
        }
        guesses.into_iter().for_each(|guess| _ = solver.new_var(guess, true));
        let mut sat = Self {
            model,
            budget,
            solver,
            encoder: Encoder::new(model),
            lookout: Lookout::of(model),
            found: 0,
            last: Vec::new(),
            beating: None,
            is_refuted: false,
        };
        if origins.is_some() {
            sat.encoder.cnf.journal = Some(Journal::new(model.variables));
            sat.solver.cb_mut().learnt.0 = Some(Default::default());
            sat.lookout.iter_mut().for_each(|lookout| lookout.raised.0 = Some(Default::default()));
        }
        let origins = origins.unwrap_or_default().iter().copied().chain(std::iter::repeat(Origin::Definition));
        let (mut constraints, is_alarm) =
            (Vec::from_iter(model.constraints.iter().zip(origins)), |origin| matches!(origin, Origin::Excluded { .. }));
        // An alarm is ruled out anew, from what came before it.
        for stretch in constraints.split_inclusive_mut(|own| is_alarm(own.1)) {
            // Facts come first and sums last, so that those are encoded with all that follows outright taken out.
            stretch.sort_by_key(|&(own, origin)| (is_alarm(origin), !own.terms.is_empty(), own.unless.len() != 1));
            for &(constraint, origin) in &*stretch {
                budget.tick(16 * (constraint.terms.len() + constraint.unless.len()))?;
                if is_alarm(origin) {
                    sat.solve(&[!constraint.unless[0]])?;
                }
                sat.add_for(origin, constraint);
            }
        }
        Ok(sat)
    }

    pub fn journal(&mut self) -> &mut Option<Journal> {
        &mut self.encoder.cnf.journal
    }

    pub fn add(&mut self, constraint: &Constraint) {
        self.add_for(Origin::Definition, constraint);
    }

    pub fn add_for(&mut self, origin: Origin, constraint: &Constraint) {
        if constraint.terms.is_empty() && constraint.limit < 0 {
            self.journal().iter_mut().for_each(|journal| journal.state(&constraint.unless, origin));
            _ = self.solver.add_clause_reuse(&mut constraint.unless.iter().copied().map(lit).collect());
            return;
        }
        self.encoder.add(constraint, origin, &|literal| fixed(&self.solver, literal));
        (self.solver.num_vars() as usize..self.encoder.cnf.variables).for_each(|_| _ = self.solver.new_var_default());
        let mut own = Vec::new();
        // Without all its clauses the solver must not answer, and once the budget is spent it never does.
        for clause in std::mem::take(&mut self.encoder.cnf.clauses).iter().take_while(|_| self.budget.tick(8).is_ok()) {
            own.splice(.., clause.iter().copied().map(lit));
            self.solver.add_clause_reuse(&mut own);
        }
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
        self.solver.cb_mut().must_stop = Some(Box::new(move || {
            let stops = turns.get().is_multiple_of(64) && must_stop();
            turns.set(turns.get() + usize::from(!stops));
            stops
        }));
        let assumed = Vec::from_iter(assumed.iter().copied().map(lit));
        loop {
            self.budget.check().ok()?;
            let result = match &mut self.lookout {
                Some(lookout) => self.solver.solve_limited_th(lookout, &assumed),
                None => self.solver.solve_limited(&assumed),
            };
            if let Some(journal) = &mut self.encoder.cnf.journal {
                let raised = self.lookout.as_mut().map(|lookout| lookout.raised.take()).unwrap_or_default();
                raised.iter().for_each(|cut| journal.lemma(cut.iter().copied(), &[]));
                self.solver
                    .cb_mut()
                    .learnt
                    .take()
                    .iter()
                    .for_each(|learnt| journal.note(learnt.iter().copied(), None, &[]));
            }
            self.is_refuted |= result == lbool::FALSE && assumed.is_empty();
            match result {
                result if result == lbool::FALSE => return Some(None),
                result if result == lbool::TRUE => {}
                _ => return None,
            }
            let values: Vec<bool> =
                self.solver.get_model()[..self.model.variables].iter().map(|&value| value == lbool::TRUE).collect();
            let cuts = self.cuts(&values);
            if cuts.is_empty() {
                return Some(Some(values));
            }
            cuts.iter().for_each(|cut| self.add(cut));
        }
    }

    fn cuts(&self, values: &[bool]) -> Vec<Constraint> {
        if self.model.lazy.is_empty() {
            return Vec::new();
        }
        let is_fixed = |variable| fixed(&self.solver, Literal::of(variable)).is_some();
        cuts::against(&self.model.lazy, values, &Vec::from_iter((0..values.len()).map(is_fixed)))
    }

    /// Keeps those of the `assumed` literals that the last failure is blamed on.
    pub fn keep_blamed(&mut self, assumed: &mut Vec<Literal>) {
        assumed.retain(|&literal| self.solver.unsat_core_contains_var(lit(literal).var()));
    }

    /// Whether `improve` has ruled out these values, and no others.
    pub fn has_found_only(&self, values: &[bool]) -> bool {
        self.found == 1 && self.beating.is_none() && self.last == values
    }

    /// Looks for a solution that beats `gain`, as a `goal` says that it must.
    pub(super) fn improve(
        &mut self,
        (gain, goal): (Option<i64>, Origin),
        primary: usize,
        until: Option<Instant>,
        interrupt: Option<Arc<AtomicBool>>,
    ) -> Option<Event> {
        // Many puzzles have one solution. Asking for any second shows that, without encoding the objective.
        if let Some(gain) = gain.filter(|_| self.found != 1) {
            self.beat(gain, goal);
        }
        let Some(values) = self.solve_until(&[], until, interrupt)? else { return Some(Event::Finished) };
        self.found += 1;
        self.last.clone_from(&values);
        self.add_for(Origin::Met, &Constraint::other_than(&values[..primary]));
        Some(Event::Found(values))
    }

    /// Requires solutions to beat `gain`.
    pub fn beat(&mut self, gain: i64, goal: Origin) {
        if self.beating < Some(gain) {
            let losses = self.model.objective.iter().map(|&(weight, literal)| (-weight, literal));
            self.add_for(goal, &Constraint::at_most(losses, -gain - 1).expect("the objective's range fits in 64 bits"));
            self.beating = Some(gain);
        }
    }
}
