//! The floods from a root, watched during BatSat's search.
//!
//! A cut against a whole candidate runs along the very edge of what is cut off, and the solver dodges it by one cell. A
//! cut against a partial one runs along the walls that are really there. Looking costs a flood, though, so it is done
//! only for constraints whose variables have changed, and only in proportion to the solver's own work. On the other
//! lazy constraints it was measured to gain nothing over many cuts at once, between searches.

use std::collections::VecDeque;

use batsat::{Lit, Theory, TheoryArg, Var};
use gridproof_models::generic::{Connection, Constraint, Lazy, LinearModel, Literal};
use gridproof_models::lists::Lists;

use super::cuts::{Candidate, connection};
use super::listener::Tape;

/// The arcs that may be looked at for each value that the solver assigns.
const RATE: isize = 50;

pub(super) fn lit(literal: Literal) -> Lit {
    Lit::new(Var::unsafe_from_idx(literal.variable() as u32), literal.is_positive())
}

pub(super) struct Lookout<'a> {
    floods: Vec<&'a Connection>,
    /// For each variable, the constraints that read it.
    readers: Lists<usize>,
    values: Vec<Option<bool>>,
    fixed: Vec<bool>,
    /// The variables of the solver's trail, and where each level of it begins.
    trail: Vec<usize>,
    levels: Vec<usize>,
    changed: VecDeque<usize>,
    is_changed: Vec<bool>,
    /// How many more arcs it may look at.
    credit: isize,
    /// The cuts that it has raised.
    pub raised: Tape,
}

impl<'a> Lookout<'a> {
    /// `None` if there is nothing to watch.
    pub fn of(model: &'a LinearModel) -> Option<Self> {
        let rooted = |lazy: &'a Lazy| if let Lazy::Connected(own) = lazy { own.is_rooted.then_some(own) } else { None };
        let floods = Some(Vec::from_iter(model.lazy.iter().filter_map(rooted))).filter(|floods| !floods.is_empty())?;
        let read = floods.iter().enumerate().flat_map(|(place, flood)| {
            let conditions = flood.nodes.iter().copied().chain(flood.out.items().iter().map(|arc| arc.1));
            conditions.flatten().map(move |literal| (literal.variable(), place))
        });
        Some(Self {
            readers: Lists::grouped(model.variables, read),
            values: vec![None; model.variables],
            fixed: vec![false; model.variables],
            trail: Vec::new(),
            levels: Vec::new(),
            changed: VecDeque::new(),
            is_changed: vec![false; floods.len()],
            credit: 0,
            raised: Tape::default(),
            floods,
        })
    }

    fn follow(&mut self, trail: &[Lit]) {
        for lit in &trail[self.trail.len()..] {
            let variable = lit.var().idx() as usize;
            self.trail.push(variable);
            self.credit += RATE;
            if variable < self.values.len() {
                (self.values[variable], self.fixed[variable]) = (Some(lit.sign()), self.levels.is_empty());
                let readers = self.readers[variable].iter();
                self.changed.extend(readers.filter(|&&reader| !std::mem::replace(&mut self.is_changed[reader], true)));
            }
        }
    }
}

impl Theory for Lookout<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        self.follow(solver.model());
        let (candidate, mut cuts) = (Candidate { values: &self.values, fixed: &self.fixed }, Vec::new());
        while self.credit > 0
            && let Some(place) = self.changed.pop_front()
        {
            self.credit -= self.floods[place].out.items().len() as isize;
            connection::cut(self.floods[place], candidate, &mut cuts);
            // BatSat mistakes a conflict among facts for one that it can learn from. The next candidate has it too.
            let is_open = |cut: &Constraint| {
                cut.unless.iter().any(|literal| !self.fixed[literal.variable()] || self.levels.is_empty())
            };
            if let Some(cut) = cuts.drain(..).filter(is_open).min_by_key(|cut| cut.unless.len()) {
                solver.raise_conflict(&Vec::from_iter(cut.unless.iter().copied().map(lit)), false);

                self.raised.record(cut.unless);
                return self.changed.push_front(place);
            }
            self.is_changed[place] = false;
        }
    }

    /// A whole candidate is checked between searches, where all its cuts can be added at once.
    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels.push(self.trail.len());
    }

    fn pop_levels(&mut self, count: usize) {
        let first = self.levels.drain(self.levels.len() - count..).next().unwrap_or(self.trail.len());
        for variable in self.trail.drain(first..) {
            self.values.get_mut(variable).map(Option::take);
        }
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("it only raises conflicts")
    }
}
