//! The residues of one term, as the states of an automaton that reads the term's variables in order.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::problem::Problem;
use super::terms::{Form, Term};
use crate::obstacle::Obstacle;

/// What a term is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    /// It must not be 0. The automaton ends in state 0.
    Required,
    /// It is gained, each part as soon as it is certain. The automaton ends in state 0.
    Gained,
    /// It is a truth to be read later. The automaton ends in the state of that number.
    Kept,
}

/// The state that a move leads to and what it gains; or `None` if it fails.
pub(super) type Move = Option<(u32, i64)>;

/// It begins in state 0, and numbers its states anew after each variable.
pub(super) struct Automaton {
    /// Each variable that it reads, and the moves by each choice in turn, from each state.
    pub stages: SmallVec<[(usize, Rc<[Move]>); 4]>,
    /// The most states that it has at once.
    pub states: usize,
}

impl Automaton {
    fn renumbered(&self, number: impl Fn(usize) -> usize) -> Self {
        Self {
            stages: self.stages.iter().map(|(variable, moves)| (number(*variable), moves.clone())).collect(),
            ..*self
        }
    }
}

/// The automata of small terms, by their outlines, with the variables numbered from 0. Most cells have the same.
pub(super) type Outlines = FxHashMap<(Purpose, Vec<Form>), Automaton>;

const SMALL: usize = 256;

impl Problem<'_> {
    /// The automaton of a term. One with no variable reads the first, and ignores it.
    pub(super) fn automaton(
        &mut self,
        term: Term,
        purpose: Purpose,
        known: &mut Outlines,
    ) -> Result<Automaton, Obstacle> {
        let (terms, mut outline) = (&self.unroller.terms, Vec::with_capacity(32));
        if terms.facts(term).first == u32::MAX || !terms.outline(term, SMALL, &mut outline) {
            return self.explore(term, purpose);
        }
        let variable = |form: &Form| if let Form::Variable(variable) = *form { Some(variable as usize) } else { None };
        let mut variables = SmallVec::<[_; 16]>::from_iter(outline.iter().filter_map(variable));
        variables.sort_unstable();
        variables.dedup();
        let rank = |variable| variables.partition_point(|&other| other < variable);
        for form in &mut outline {
            *form = variable(form).map_or(*form, |variable| Form::Variable(rank(variable) as u32));
        }
        let numbers = variables.iter().map(|&variable| &self.decisions[variable].1);
        outline.extend(numbers.flat_map(|numbers| [*numbers.start(), *numbers.end()].map(Form::Int)));
        let automaton = match known.entry((purpose, outline)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.explore(term, purpose)?.renumbered(rank)),
        };
        Ok(automaton.renumbered(|rank| variables[rank]))
    }

    fn explore(&mut self, term: Term, purpose: Purpose) -> Result<Automaton, Obstacle> {
        let (mut states, mut automaton) = (vec![term], Automaton { stages: SmallVec::new(), states: 1 });
        let mut next = IndexSet::<Term, FxBuildHasher>::default();
        let mut first = Some(self.unroller.terms.facts(term).first).filter(|&first| first != u32::MAX).or(Some(0));
        while let Some(variable) = first {
            let numbers = self.decisions.get(variable as usize).map(|decision| decision.1.clone());
            let mut moves = Vec::new();
            for number in [0].into_iter().chain(numbers.into_iter().flatten()) {
                self.unroller.spend(states.len())?;
                let terms = &mut self.unroller.terms;
                let value = terms.int(number);
                for &state in &states {
                    let residue = terms.residue(state, variable, value);
                    let (head, rest) = terms.split(residue);
                    let outcome = match (purpose, terms.constant(head)) {
                        _ if residue == Term::UNDEFINED => return Err(Obstacle::NO_VALUE),
                        (Purpose::Gained, Some(gain)) => Some((rest, gain)),
                        (Purpose::Required, _) if residue == Term::ZERO => None,
                        _ => Some((residue, 0)),
                    };
                    moves.push(outcome.map(|(state, gain)| (next.insert_full(state).0 as u32, gain)));
                }
            }
            states = next.drain(..).collect();
            first = states
                .iter()
                .map(|&state| self.unroller.terms.facts(state).first)
                .filter(|&first| first != u32::MAX)
                .min();
            if first.is_none() {
                let last = |state: u32| u32::from(purpose == Purpose::Kept && states[state as usize] != Term::ZERO);
                moves.iter_mut().flatten().for_each(|(state, _)| *state = last(*state));
            }
            automaton.states =
                automaton.states.max(moves.iter().flatten().map(|own| own.0 as usize + 1).max().unwrap_or(0));
            automaton.stages.push((variable as usize, moves.into()));
        }
        Ok(automaton)
    }
}
