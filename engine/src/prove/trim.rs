//! From a journal to a refutation: only the clauses that the contradiction rests on, each with those that it follows
//! by.
//!
//! The journal is read forwards until unit propagation meets a conflict, and then backwards. A clause that is needed is
//! assumed to fail, with only earlier clauses in force, and whatever propagation then uses is needed in turn.
//!
//! Written by hand because BatSat tells what it learns, but not from what.

use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::generic::Literal;
use gridproof_models::refutation::{Premise, Refutation, Step};

use crate::encode::journal::Journal;
use crate::ground::glossary::{Glossary, Scribe};
use crate::ground::model::Origin;

/// A literal, by its [code](Journal::code).
type Code = u32;
/// The reason of what is assumed.
const ASSUMED: u32 = u32::MAX;

/// A step of the proof, with the journal's clauses that it follows by.
enum Needed {
    /// A clause of the journal; and whether it takes its own reason as well.
    Clause(usize, Vec<u32>, bool),
    /// A literal that a clause gives outright.
    Fact(Literal, u32),
}

struct Replay<'a> {
    journal: &'a Journal,
    /// The literals of all clauses, with the two that are watched first in each.
    codes: Vec<Code>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(u32, Code)>>,
    is_true: Vec<bool>,
    /// For each variable that has a value, the clause that gave it.
    reasons: Vec<u32>,
    trail: Vec<Code>,
    /// How many clauses are in force.
    horizon: u32,
    is_needed: Vec<bool>,
    is_seen: Vec<bool>,
    work: usize,
}

/// The refutation in a journal. `met` is the premise by which a solution that an optimisation has met is ruled out.
pub(super) fn refutation(
    journal: &Journal,
    met: Option<Premise>,
    glossary: &Glossary,
    clock: &Clock,
) -> Result<Refutation> {
    let (model, mut steps) = (&glossary.model, vec![0; journal.clauses.len()]);
    let meaning =
        |variable| journal.meaning(variable).unwrap_or_else(|| &model.meanings[variable - model.decisions.variables()]);
    let (last, needed) = Replay::new(journal).needed(clock)?;
    let mut scribe = Scribe::new(glossary, &meaning, &journal.sums);
    for needed in needed.into_iter().rev() {
        let step = match needed {
            Needed::Fact(fact, by) => {
                Step { clause: vec![scribe.gate(fact)], by: vec![steps[by as usize]], ..Step::default() }
            }
            Needed::Clause(place, by, takes_reason) => {
                let (clause, leans) = (&journal.clauses[place], if takes_reason { &journal.leans[place] } else { &[] });
                steps[place] = scribe.proof.steps.len() as u32;
                Step {
                    clause: clause.iter().map(|&literal| scribe.gate(literal)).collect(),
                    by: by.into_iter().map(|by| steps[by as usize]).collect(),
                    with: leans.iter().map(|&(multiplier, lean)| (multiplier, scribe.gate(lean))).collect(),
                    breaks: match journal.origins[place].filter(|_| takes_reason) {
                        Some(Origin::Met) => met,
                        Some(Origin::Definition) if !leans.is_empty() => None,
                        origin => origin.and_then(|origin| scribe.premise(origin, clause)),
                    },
                }
            }
        };
        clock.tick(8 * step.clause.len())?;
        scribe.proof.steps.push(step);
    }
    if !journal.clauses[last].is_empty() {
        scribe.proof.steps.push(Step { by: vec![steps[last]], ..Step::default() });
    }
    Ok(scribe.proof)
}

fn broken(what: &str) -> Error {
    Error::new(ErrorKind::Rejected, format!("the search's own log is no proof: {what}"))
}

impl<'a> Replay<'a> {
    fn new(journal: &'a Journal) -> Self {
        let variables = journal.variables();
        Self {
            journal,
            codes: journal.clauses.items().iter().map(|&literal| journal.code(literal)).collect(),
            watches: vec![Vec::new(); 2 * variables],
            is_true: vec![false; 2 * variables],
            reasons: vec![ASSUMED; variables],
            trail: Vec::new(),
            horizon: u32::MAX,
            is_needed: vec![false; journal.clauses.len()],
            is_seen: vec![false; variables],
            work: 0,
        }
    }

    /// The clause that fails outright in the end, and the steps that lead to that, last first.
    fn needed(mut self, clock: &Clock) -> Result<(usize, Vec<Needed>)> {
        let (mut facts_before, mut needed) = (Vec::new(), Vec::new());
        let last = loop {
            let place = facts_before.len();
            if place == self.journal.clauses.len() {
                return Err(broken("it ends in no contradiction"));
            }
            facts_before.push(self.trail.len());
            clock.tick(4 + std::mem::take(&mut self.work))?;
            if let Some(conflict) = self.attach(place) {
                break conflict;
            }
        };
        self.blame(last);
        for (place, facts) in facts_before.into_iter().enumerate().rev() {
            while self.trail.len() > facts {
                let variable = self.undo();
                if std::mem::take(&mut self.is_seen[variable]) {
                    let reason = self.reasons[variable];
                    self.blame(reason);
                    self.is_seen[variable] = false;
                    let clause = &self.journal.clauses[reason as usize];
                    let fact = clause.iter().find(|&&literal| self.journal.code(literal) as usize / 2 == variable);
                    needed.extend(fact.filter(|_| clause.len() > 1).map(|&fact| Needed::Fact(fact, reason)));
                }
            }
            self.horizon = place as u32;
            if self.is_needed[place] {
                needed.push(self.explain(place)?);
                clock.tick(std::mem::take(&mut self.work))?;
            }
        }
        Ok((last as usize, needed))
    }

    fn assign(&mut self, code: Code, reason: u32) {
        self.is_true[code as usize] = true;
        self.reasons[code as usize / 2] = reason;
        self.trail.push(code);
    }

    /// Takes back the last value, and returns its variable.
    fn undo(&mut self) -> usize {
        let code = self.trail.pop().expect("there is a value to take back") as usize;
        self.is_true[code] = false;
        code / 2
    }

    /// Puts a clause in force, and returns one that then fails outright. What holds outright now does for as long as
    /// the clause is in force, so one that holds already is never looked at again.
    fn attach(&mut self, place: usize) -> Option<u32> {
        let (codes, is_true) = (&mut self.codes[self.journal.clauses.range(place)], &self.is_true);
        if codes.iter().any(|&code| is_true[code as usize]) {
            return None;
        }
        let is_open = |code: Code| !is_true[code as usize ^ 1];
        let Some(first) = codes.iter().position(|&code| is_open(code)) else { return Some(place as u32) };
        codes.swap(0, first);
        let first = codes[0];
        let Some(second) = codes.iter().position(|&code| is_open(code) && code != first) else {
            self.assign(first, place as u32);
            return self.propagate(self.trail.len() - 1);
        };
        codes.swap(1, second);
        self.watches[first as usize].push((place as u32, codes[1]));
        self.watches[codes[1] as usize].push((place as u32, first));
        None
    }

    /// Draws the conclusions of the trail from `next` on, and returns a clause that fails.
    fn propagate(&mut self, mut next: usize) -> Option<u32> {
        let mut conflict = None;
        while let Some(failed) = self.trail.get(next).map(|code| code ^ 1).filter(|_| conflict.is_none()) {
            let mut watchers = std::mem::take(&mut self.watches[failed as usize]);
            (next, self.work) = (next + 1, self.work + watchers.len());
            watchers.retain_mut(|(place, other)| {
                if *place >= self.horizon || conflict.is_some() || self.is_true[*other as usize] {
                    return *place < self.horizon;
                }
                let codes = &mut self.codes[self.journal.clauses.range(*place as usize)];
                *other = codes[0] ^ codes[1] ^ failed;
                if self.is_true[*other as usize] {
                    return true;
                }
                if let Some(open) =
                    codes[2..].iter().position(|&code| !self.is_true[code as usize ^ 1] && code != *other)
                {
                    (codes[0], codes[1], codes[2 + open]) = (*other, codes[2 + open], failed);
                    self.watches[codes[1] as usize].push((*place, *other));
                    return false;
                }
                if self.is_true[*other as usize ^ 1] {
                    conflict = Some(*place)
                } else {
                    self.assign(*other, *place)
                }
                true
            });
            self.watches[failed as usize] = watchers;
        }
        conflict
    }

    /// Marks a clause as needed, and its variables as seen.
    fn blame(&mut self, place: u32) {
        self.is_needed[place as usize] = true;
        self.codes[self.journal.clauses.range(place as usize)]
            .iter()
            .for_each(|&code| self.is_seen[code as usize / 2] = true);
    }

    /// Finds what a clause follows by. The facts among that stay seen.
    fn explain(&mut self, place: usize) -> Result<Needed> {
        let (journal, facts, mut by) = (self.journal, self.trail.len(), Vec::new());
        for code in journal.clauses[place].iter().map(|&literal| journal.code(!literal)) {
            if !self.is_true[code as usize] {
                self.assign(code, ASSUMED);
            }
        }
        let leans = || journal.leans[place].iter().map(|lean| journal.code(lean.1) as usize);
        let stands = |this: &Self| journal.origins[place].is_some() && leans().all(|code| this.is_true[code]);
        let conflict = if stands(self) { None } else { self.propagate(facts) };
        match conflict {
            Some(conflict) => self.blame(conflict),
            None if stands(self) => leans().for_each(|code| self.is_seen[code / 2] = true),
            None => return Err(broken("a clause does not follow")),
        }
        by.extend(conflict);
        while self.trail.len() > facts {
            let variable = self.undo();
            let reason = self.reasons[variable];
            if self.is_seen[variable] && reason != ASSUMED {
                self.blame(reason);
                by.push(reason);
            }
            self.is_seen[variable] = false;
        }
        by.reverse();
        Ok(Needed::Clause(place, by, conflict.is_none()))
    }
}
