//! `runs`, as an automaton that reads the line.
//!
//! The list 2 1 is the pattern `.##.#.`, in which each dot may repeat and the outer two may be missing. A state is the
//! last place matched. Each member has a variable for each state from which the rest still fits, and the clauses run
//! both ways, so that a solver draws every conclusion that one line allows.

use gridproof_models::expr::{Cause, Expr, Set, Viewpoint};
use gridproof_models::generic::{Condition, Literal};
use gridproof_models::id::LayerId;

use super::formula::Formula;
use super::grounder::Grounder;
use super::known::Line;
use super::model::Meaning;
use crate::context::Stop;

/// The variable of each state, if it can be met here.
type States = Vec<Option<Literal>>;

impl Grounder<'_> {
    /// `expr`, which is `runs(set, test, list)`.
    pub(super) fn runs(
        &mut self,
        expr: &Expr,
        (set, test, list): (&Set, &Expr, LayerId),
        view: &Viewpoint,
    ) -> Result<Formula, Stop> {
        let runs = self.eval.board().numbers(list, view.cell).ok_or_else(|| expr.fault(Cause::NoValue, view))?;
        let mut line = Vec::new();
        for (cell, is_member) in self.members(set, view)? {
            let passes = self.under(&is_member, true, |this| this.truth(test, &view.member(cell)))?;
            line.push((self.condition(is_member), self.name(passes)));
        }
        let Some(pattern) = pattern(runs, line.len()) else { return Ok(Formula::Known(false)) };
        let key = (pattern, line);
        if let Some(&known) = self.known.lines.get(&key) {
            return Ok(Formula::Literal(known));
        }
        let accepts = self.automaton(&key.0, &key.1)?;
        self.known.lines.insert(key, accepts);
        Ok(Formula::Literal(accepts))
    }

    fn automaton(&mut self, pattern: &[bool], line: &Line) -> Result<Literal, Stop> {
        let place = self.known.lines.len();
        let (accepts, mut states) = (self.model.variable(Meaning::State(place, None)), vec![None; pattern.len()]);
        states[0] = Some(self.name(Formula::Known(true)));
        for (read, &member) in (1..).zip(line) {
            let window = (pattern.len() + read).saturating_sub(line.len() + 2)..=read;
            let next: States = (0..pattern.len())
                .map(|state| {
                    window.contains(&state).then(|| self.model.variable(Meaning::State(place, Some((read, state)))))
                })
                .collect();
            self.transitions(pattern, member, [&states, &next], accepts);
            self.fits()?;
            states = next;
        }
        self.equate(accepts, Formula::any(states.into_iter().flatten().map(Formula::Literal)));
        Ok(accepts)
    }

    /// The clauses for reading one cell, which changes nothing unless it `is_member`.
    fn transitions(
        &mut self,
        pattern: &[bool],
        (is_member, passes): (Condition, Literal),
        [before, after]: [&States; 2],
        accepts: Literal,
    ) {
        let (absent, shows) = (is_member.map(|literal| !literal), |symbol| if symbol { passes } else { !passes });
        let onward = |state: usize, symbol: bool| {
            let is_next = pattern.get(state + 1) == Some(&symbol);
            (is_next || !symbol && !pattern[state]).then(|| after[state + usize::from(is_next)]).flatten()
        };
        for (state, &symbol) in pattern.iter().enumerate() {
            if let Some(was) = before[state] {
                for symbol in [false, true] {
                    self.rule([absent, Some(!was), Some(!shows(symbol)), onward(state, symbol).or(Some(!accepts))]);
                }
                self.rule([absent, Some(!was), Some(!accepts), onward(state, false), onward(state, true)]);
                if is_member.is_some() {
                    self.rule([is_member, Some(!was), after[state].or(Some(!accepts))]);
                }
            }
            if let Some(is) = after[state] {
                let earlier = state.checked_sub(1).and_then(|earlier| before[earlier]);
                self.rule([absent, Some(!is), Some(shows(symbol))]);
                self.rule([absent, Some(!is), earlier, before[state].filter(|_| !symbol)]);
                if is_member.is_some() {
                    self.rule([is_member, Some(!is), before[state]]);
                }
            }
        }
        for symbol in [false, true] {
            let states = pattern.iter().zip(after).filter(|state| *state.0 == symbol).map(|state| *state.1);
            self.rule(states.chain([absent, Some(!accepts), Some(!shows(symbol))]));
        }
    }
}

/// The pattern of some runs, unless they cannot fit in so many cells.
fn pattern(runs: &[i64], cells: usize) -> Option<Vec<bool>> {
    let mut pattern = vec![false];
    for &run in runs.iter().filter(|&&run| run != 0) {
        let run = usize::try_from(run).ok().filter(|&run| run <= cells && pattern.len() + run <= cells + 1)?;
        pattern.extend(std::iter::repeat_n(true, run).chain([false]));
    }
    Some(pattern)
}
