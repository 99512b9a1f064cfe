//! A finished model's variables and origins, in the words of a [`Refutation`].

use gridproof_models::generic::{Condition, Literal};
use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;
use gridproof_models::refutation::{self, Gate, Network, Premise, Refutation, Signed};
use gridproof_models::rules::Role;
use rustc_hash::FxHashMap;

use super::flood::Floods;
use super::formula::Formula;
use super::grounder::Grounder;
use super::known::Line;
use super::model::{ConstraintModel, Meaning, Origin};

/// What a proof needs of a grounder.
pub(crate) struct Glossary {
    pub model: ConstraintModel,
    floods: Floods,
    lines: Vec<(Vec<bool>, Line)>,
    /// The literals that were filled in, each after those that it follows from.
    givens: Vec<(Literal, Origin)>,
}

impl Grounder<'_> {
    pub fn into_glossary(self) -> Glossary {
        let causes = self.givens.values().filter(|given| given.is_read.get()).filter_map(|given| given.cause);
        causes.for_each(|cause| self.givens[&cause].is_read.set(true));
        let givens = self.givens.into_iter().filter(|(_, given)| given.is_read.get());
        let givens = givens.map(|(literal, given)| (literal, given.origin)).collect();
        Glossary { model: self.model, floods: self.floods, lines: self.known.lines.into_keys().collect(), givens }
    }
}

/// What a list of a refutation has a place for.
#[derive(PartialEq, Eq, Hash)]
enum Entry {
    Clique(usize),
    Sum(usize),
    Flood(usize),
    Tally(usize),
    Line(usize),
}

/// Writes the definitions of a refutation, each when it is first needed.
pub(crate) struct Scribe<'a> {
    pub proof: Refutation,
    glossary: &'a Glossary,
    /// The meaning of a variable that is no decision.
    meaning: &'a dyn Fn(usize) -> &'a Meaning,
    sums: &'a Lists<(i64, Literal)>,
    gates: FxHashMap<usize, Signed>,
    places: FxHashMap<Entry, u32>,
    /// The variables that were met while another was being defined, and have no gate yet.
    missing: Vec<usize>,
}

fn index(cell: Cell) -> u32 {
    cell.index() as u32
}

impl<'a> Scribe<'a> {
    pub fn new(
        glossary: &'a Glossary,
        meaning: &'a dyn Fn(usize) -> &'a Meaning,
        sums: &'a Lists<(i64, Literal)>,
    ) -> Self {
        let (proof, gates, places, missing) = Default::default();
        let mut this = Self { proof, glossary, meaning, sums, gates, places, missing };
        this.proof.gates.push(Gate::All(Vec::new()));
        for &(literal, origin) in &glossary.givens {
            let ((mark, holds), premise) = (glossary.model.decisions.mark(literal), this.premise(origin, &[!literal]));
            this.proof.givens.extend(premise.map(|premise| refutation::Given(mark, holds, premise)));
        }
        this
    }

    /// The premise from which a clause of this origin follows, if it needs one.
    pub fn premise(&mut self, origin: Origin, clause: &[Literal]) -> Option<Premise> {
        let ConstraintModel { decisions, cliques, .. } = &self.glossary.model;
        let is_decision = |literal: &&Literal| literal.variable() < decisions.variables();
        let positive = || clause.iter().filter(|literal| literal.is_positive());
        match origin {
            Origin::Requirement(rule, cell) => Some(Premise::Requirement(rule as u32, index(cell))),
            Origin::Claim(premise) => Some(premise),
            Origin::Conflict(clique) => {
                let holder =
                    positive().find(is_decision).copied().or_else(|| match (self.meaning)(clause[0].variable()) {
                        Meaning::AtLeast(sum, _) => self.sums[*sum].first().map(|term| term.1),
                        _ => None,
                    })?;
                let piece = decisions.meaning(holder.variable()).2.or(decisions.pieces().numbers().next())?;
                let place = *self.places.entry(Entry::Clique(clique)).or_insert_with(|| {
                    self.proof.cliques.push(cliques[clique].iter().copied().map(index).collect());
                    self.proof.cliques.len() as u32 - 1
                });
                Some(Premise::Conflict(place, piece))
            }
            // The clauses that make joins a partition are those that conclude one join, and nothing else.
            Origin::Definition if positive().count() == 1 => {
                let join = positive()
                    .find(is_decision)
                    .filter(|it| matches!(decisions.meaning(it.variable()).0, Role::Joins { .. }));
                join.map(|&join| Premise::Region(decisions.mark(join).0.1))
            }
            Origin::Definition | Origin::Met | Origin::Excluded { .. } => None,
        }
    }

    /// The gate of a literal. Meanings may chain as far as a board is long, so this does not recurse through them.
    pub fn gate(&mut self, literal: Literal) -> Signed {
        let mut pending = vec![literal.variable()];
        while let Some(&variable) = pending.last() {
            if !self.gates.contains_key(&variable) {
                let Refutation { gates, sums, networks, lines, .. } = &self.proof;
                let before = [gates.len(), sums.len(), networks.len(), lines.len()];
                let gate = self.define(variable);
                if !self.missing.is_empty() {
                    let Refutation { gates, sums, networks, lines, .. } = &mut self.proof;
                    _ = (
                        gates.truncate(before[0]),
                        sums.truncate(before[1]),
                        networks.truncate(before[2]),
                        lines.truncate(before[3]),
                    );
                    pending.append(&mut self.missing);
                    continue;
                }
                self.gates.insert(variable, gate);
            }
            pending.pop();
        }
        self.known(literal)
    }

    fn known(&mut self, literal: Literal) -> Signed {
        let gate = self.gates.get(&literal.variable()).copied();
        self.missing.extend(gate.is_none().then_some(literal.variable()));
        gate.unwrap_or(0) * if literal.is_positive() { 1 } else { -1 }
    }

    fn condition(&mut self, condition: Condition) -> Signed {
        condition.map_or(1, |literal| self.known(literal))
    }

    fn add(&mut self, gate: Gate) -> Signed {
        self.proof.gates.push(gate);
        self.proof.gates.len() as Signed
    }

    fn define(&mut self, variable: usize) -> Signed {
        let decisions = &self.glossary.model.decisions;
        if variable < decisions.variables() {
            let (mark, holds) = decisions.mark(Literal::of(variable));
            return self.add(Gate::Mark(mark)) * if holds { 1 } else { -1 };
        }
        let gate = match *(self.meaning)(variable) {
            Meaning::Formula(ref formula) => return self.formula(formula),
            Meaning::AtLeast(sum, bound) => Gate::AtLeast(self.place(Entry::Sum(sum)), bound),
            Meaning::Reaches(flood, a, b) => Gate::Reaches(self.place(Entry::Flood(flood)), index(a), index(b)),
            Meaning::Weighs(tally, cell, level) => Gate::Weighs(self.place(Entry::Tally(tally)), index(cell), level),
            Meaning::Lighter(tally, a, b) => Gate::Lighter(self.place(Entry::Tally(tally)), index(a), index(b)),
            Meaning::Connected(ref members) => {
                let cell = |member: u32| index(members.cells[member as usize].0);
                let arcs = members.edges.iter().map(|&(a, b, when)| (cell(a), cell(b), self.condition(when))).collect();
                let weights =
                    members.cells.iter().map(|&(cell, when)| (index(cell), 1, self.condition(when))).collect();
                Gate::Connected(push(&mut self.proof.networks, Network { arcs, weights }))
            }
            Meaning::State(line, Some((read, state))) => {
                Gate::State(self.place(Entry::Line(line)), read as u32, state as u32)
            }
            Meaning::State(line, None) => Gate::Runs(self.place(Entry::Line(line))),
            Meaning::Untold => unreachable!("a model that takes a shortcut is not proved"),
        };
        self.add(gate)
    }

    fn formula(&mut self, formula: &Formula) -> Signed {
        let (parts, sign) = match formula {
            Formula::Known(holds) => return if *holds { 1 } else { -1 },
            Formula::Literal(literal) => return self.known(*literal),
            Formula::Twofold(forms) => return self.formula(&forms[0]),
            Formula::AtMost(constraint) => {
                let sum = self.sum(&constraint.terms);
                return -self.add(Gate::AtLeast(sum, constraint.limit + 1));
            }
            Formula::All(parts) => (parts.iter().map(|part| self.formula(part)).collect(), 1),
            Formula::Any(parts) => (parts.iter().map(|part| -self.formula(part)).collect(), -1),
            Formula::Switch(cases) => {
                // Exactly one case holds, so it may as well say in which it fails. A switch and its negation choose
                // alike.
                let mostly_holds = |then: &Formula| {
                    *then == Formula::Known(true) || then.literal().is_some_and(|it| !it.is_positive())
                };
                let sign =
                    if 2 * cases.iter().filter(|case| mostly_holds(&case.1)).count() > cases.len() { 1 } else { -1 };
                let case = |(when, then): &(Formula, Formula)| {
                    let both = vec![self.formula(when), -sign * self.formula(then)];
                    -self.add(Gate::All(both))
                };
                (cases.iter().filter(|case| case.1 != Formula::Known(sign > 0)).map(case).collect(), sign)
            }
        };
        sign * self.add(Gate::All(parts))
    }

    fn sum(&mut self, terms: &[(i64, Literal)]) -> u32 {
        let terms = terms.iter().map(|&(weight, literal)| (weight, self.known(literal))).collect();
        push(&mut self.proof.sums, terms)
    }

    fn place(&mut self, entry: Entry) -> u32 {
        if let Some(&known) = self.places.get(&entry) {
            return known;
        }
        let Glossary { floods, lines, .. } = self.glossary;
        let place = match entry {
            Entry::Sum(sum) => self.sum(&self.sums[sum]),
            Entry::Flood(flood) => self.network(flood, &Lists::default()),
            Entry::Tally(tally) => self.network(floods.tallies[tally].flood, &floods.tallies[tally].weights),
            Entry::Line(line) => {
                let (pattern, cells) = &lines[line];
                let runs =
                    pattern.split(|&passes| !passes).map(|run| run.len() as u32).filter(|&run| run != 0).collect();
                let cells =
                    cells.iter().map(|&(is_member, passes)| (self.condition(is_member), self.known(passes))).collect();
                push(&mut self.proof.lines, refutation::Line { runs, cells })
            }
            Entry::Clique(_) => unreachable!("a clique is part of no gate"),
        };
        self.places.extend(self.missing.is_empty().then_some((entry, place)));
        place
    }

    fn network(&mut self, flood: usize, weights: &Lists<(i64, Condition)>) -> u32 {
        let mut network = Network::default();
        for (arcs, tail) in self.glossary.floods.graphs[flood].arcs.iter().zip(0..) {
            network.arcs.extend(arcs.iter().map(|&(head, when)| (tail, head, self.condition(when))));
        }
        for (own, cell) in weights.iter().zip(0..) {
            network.weights.extend(own.iter().map(|&(weight, when)| (cell, weight as u32, self.condition(when))));
        }
        push(&mut self.proof.networks, network)
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
