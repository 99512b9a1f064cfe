//! Refutations: no solution meets a claim.
//!
//! **Theorem.** If a [`Refutation`] passes, no placement is both a solution and as the [`Claim`] says.
//!
//! *Proof.* Suppose that one is. Each *premise* is a part of the rules or of the claim, which the referee unrolls for
//! itself, so it holds there. Each *gate* is defined from the placement and earlier gates, so it has a value there and
//! says nothing. By induction each given, and then each step's clause, holds there too. For suppose that all of a
//! clause's gates fail. Then whatever an earlier clause leaves as its one open gate holds, and so does any sum of
//! inequalities that hold, with multipliers that are not negative. The step passes only if an earlier clause has no
//! gate left, or if all this and the premise exclude each other: on the partial board that they spell out, or in each
//! of its cases. But the last clause is empty, and cannot hold. ∎
//!
//! Nothing here knows how the engine encodes a rule. A clause that the rules do not imply has a case that is left over,
//! however it came about.

mod cases;
mod circuit;
mod floods;
mod numbers;
mod premises;
mod runs;
mod sets;
#[warn(clippy::wildcard_enum_match_arm)]
mod terms;
mod unroll;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use self::circuit::{Circuit, Form, Linear};
pub(super) use self::premises::Claim;
use self::terms::{FALSE, Term};
use self::unroll::Unroller;
use super::cliques::Cliques;
use super::ruling::{Objection, Referee, Ruling, ensure, flaw};
use crate::expr::{Set, Shape};
use crate::grid::Cell;
use crate::id::LayerId;
use crate::limits;
use crate::refutation::{Gate, Given, Mark, Premise, Refutation, Signed, Step};
use crate::rules::Place;

/// The work that any refutation may take, and that for each number in it. A unit is some nanoseconds.
const ALLOWANCE: (usize, usize) = (400_000_000, 400);

impl Referee<'_> {
    pub(super) fn refutation(self, place: &Place, claim: Claim, proof: &Refutation) -> Ruling {
        let (game, size, mut domains) = (self.game, self.game.board.size(), Vec::new());
        for layer in &place.decided {
            let (numbers, first) = (game.range(layer)?, domains.len());
            let (open, domain) = (game.open(layer, &numbers)?, layer.role.domain());
            limits::within(open.len().saturating_mul(numbers.size_hint().0), limits::VARIABLES, "marks to decide")?;
            domains.resize(first + domain.planes() * size.area(), smallvec![0]);
            domain.sites(&open).for_each(|site| domains[first + site.index(size)].extend(numbers.clone()));
        }
        let cliques = Vec::from_iter(
            proof.cliques.iter().map(|cells| Vec::from_iter(cells.iter().map(|&it| Cell::new(it as usize)))),
        );
        let mut conflicts = Cliques::new(game, place, 1);
        for cells in &cliques {
            ensure!(
                cells.iter().all(|cell| cell.index() < size.area()) && conflicts.are_in_conflict(cells, None)?,
                "a clique's cells are not all in conflict"
            );
        }
        let circuit = Circuit::new(&game.clock, domains, ALLOWANCE.0 + ALLOWANCE.1 * proof.weight());
        let (aggregates, arcs, floods, premises, gates, named) = Default::default();
        let rules = Unroller { circuit, eval: self.eval(), place, is_whole: true, aggregates, arcs, floods };
        let (joined, picks) = (Set::new(Shape::Linked(place.joins().unwrap_or_default())), game.range(place.pieces())?);
        let values = vec![None; proof.gates.len()];
        Checker { rules, claim, proof, cliques, joined, picks, premises, gates, named, values }.check()
    }
}

struct Checker<'a> {
    rules: Unroller<'a>,
    claim: Claim<'a>,
    proof: &'a Refutation,
    cliques: Vec<Vec<Cell>>,
    joined: Set,
    picks: RangeInclusive<i64>,
    premises: FxHashMap<Premise, Term>,
    /// What the proof's gates come to so far; and the places in the circuit of its networks, and of its lines.
    gates: Vec<Term>,
    named: [FxHashMap<u32, usize>; 2],
    /// The value that a step of one gate has given it, or that it has within the step in hand.
    values: Vec<Option<bool>>,
}

fn item<T>(list: &[T], place: u32) -> Ruling<&T> {
    list.get(place as usize).map_or_else(|| flaw("the proof names what it has not defined"), Ok)
}

impl Checker<'_> {
    fn check(mut self) -> Ruling {
        for (place, &Given(mark, holds, premise)) in self.proof.givens.iter().enumerate() {
            let (slot, number) = (self.slot(mark)?, mark.2);
            let fails = self.rules.circuit.mark(slot, number).is(!holds);
            ensure!(self.excludes(vec![fails], Some(premise))?, "given {place} does not follow");
            let domain = &mut self.rules.circuit.domains[slot];
            domain.retain(|own| (*own == number) == holds);
            if domain.is_empty() {
                return Ok(());
            }
            // What was unrolled before is right, but would now come out simpler.
            self.premises.clear();
            self.rules.forget();
        }
        for gate in &self.proof.gates {
            let term = self.define(gate)?;
            self.gates.push(self.rules.circuit.shallow(term)?);
            self.rules.circuit.tire()?;
        }
        for (place, step) in self.proof.steps.iter().enumerate() {
            let mut assumed = Vec::new();
            ensure!(self.follows(step, &self.proof.steps[..place], &mut assumed)?, "step {place} does not follow");
            assumed.iter().for_each(|gate| self.values[gate.unsigned_abs() as usize - 1] = None);
            match step.clause[..] {
                [] => return Ok(()),
                [gate] if !self.assume(gate, &mut assumed)? => return Ok(()),
                _ => {}
            }
        }
        flaw("the proof ends in no contradiction")
    }

    fn slot(&self, Mark(layer, site, _): Mark) -> Ruling<usize> {
        let planes = item(&self.rules.place.decided, layer)?.role.domain().planes();
        ensure!((site as usize) < planes * self.rules.eval.board().size().area(), "a mark is not on the board");
        Ok(self.rules.slot(LayerId(layer), site as usize))
    }

    fn term(&self, gate: Signed) -> Ruling<Term> {
        Ok(item(&self.gates, gate.unsigned_abs().wrapping_sub(1))?.is(gate > 0))
    }

    fn sum(&self, sum: u32) -> Ruling<Linear> {
        let terms = item(&self.proof.sums, sum)?.iter().map(|&(weight, gate)| Ok((weight.into(), self.term(gate)?)));
        Ok(Linear { terms: terms.collect::<Ruling<_>>()?, constant: 0 })
    }

    /// The flood of a network, in which `cells` are asked about.
    fn flood(&mut self, network: u32, cells: &[u32]) -> Ruling<usize> {
        let area = self.rules.eval.board().size().area();
        ensure!(cells.iter().all(|&cell| (cell as usize) < area), "a gate floods a cell that is not on the board");
        if !self.named[0].contains_key(&network) {
            let own = item(&self.proof.networks, network)?;
            let terms = |list: &[(u32, u32, Signed)]| {
                list.iter().map(|it| Ok((it.0, it.1, self.term(it.2)?))).collect::<Ruling<_>>()
            };
            let given = [terms(&own.arcs)?, terms(&own.weights)?];
            self.named[0].insert(network, self.rules.circuit.flood(area, given)?);
        }
        Ok(self.named[0][&network])
    }

    fn reader(&mut self, line: u32) -> Ruling<usize> {
        if !self.named[1].contains_key(&line) {
            let own = item(&self.proof.lines, line)?;
            let cells =
                own.cells.iter().map(|cell| Ok((self.term(cell.0)?, self.term(cell.1)?))).collect::<Ruling<_>>()?;
            let reader = self.rules.circuit.reader(own.runs.iter().map(|&run| run.into()), cells);
            self.named[1].insert(line, reader.map_or_else(|| flaw("the runs of a line cannot fit"), Ok)?);
        }
        Ok(self.named[1][&line])
    }

    fn define(&mut self, gate: &Gate) -> Ruling<Term> {
        let (sum, bound) = match *gate {
            Gate::Mark(mark) => return self.slot(mark).map(|slot| self.rules.circuit.mark(slot, mark.2)),
            Gate::All(ref parts) => {
                let parts = parts.iter().map(|&part| self.term(part)).collect::<Ruling<Vec<_>>>()?;
                return Ok(self.rules.circuit.all(parts));
            }
            Gate::Reaches(network, a, b) => {
                return self.flood(network, &[a, b]).map(|it| self.rules.circuit.reaches(it, a, b));
            }
            Gate::Connected(network) => {
                return self.flood(network, &[]).map(|it| self.rules.circuit.store(Form::Connected(it)));
            }
            Gate::State(line, read, state) => {
                return self.reader(line).map(|it| self.rules.circuit.store(Form::State(it, read, state)));
            }
            Gate::Runs(line) => return self.reader(line).map(|it| self.rules.circuit.has_runs(it)),
            Gate::AtLeast(sum, bound) => (self.sum(sum)?, bound),
            Gate::Weighs(network, cell, weight) => (Linear::of([(1, self.total(network, cell)?)], 0), weight),
            Gate::Lighter(network, a, b) => {
                (Linear::of([(-1, self.total(network, a)?), (1, self.total(network, b)?)], 0), 1)
            }
        };
        Ok(self.rules.circuit.at_least(sum, bound.into()))
    }

    fn total(&mut self, network: u32, cell: u32) -> Ruling<Term> {
        self.flood(network, &[cell]).map(|flood| self.rules.circuit.store(Form::Total(flood, cell)))
    }

    fn value(&self, gate: Signed) -> Ruling<Option<bool>> {
        Ok(item(&self.values, gate.unsigned_abs().wrapping_sub(1))?.map(|value| value == (gate > 0)))
    }

    /// Makes `gate` hold, unless it fails.
    fn assume(&mut self, gate: Signed, assumed: &mut Vec<Signed>) -> Ruling<bool> {
        let value = self.value(gate)?;
        assumed.extend(value.is_none().then_some(gate));
        self.values[gate.unsigned_abs() as usize - 1].get_or_insert(gate > 0);
        Ok(value != Some(false))
    }

    fn follows(&mut self, step: &Step, earlier: &[Step], assumed: &mut Vec<Signed>) -> Ruling<bool> {
        for &gate in &step.clause {
            if !self.assume(gate.wrapping_neg(), assumed)? {
                return Ok(true);
            }
        }
        for &hint in &step.by {
            let mut open = None;
            for &gate in &item(earlier, hint)?.clause {
                if self.value(gate)? != Some(false) && open.replace(gate).is_some_and(|other| other != gate) {
                    return Ok(false);
                }
                self.rules.circuit.work += 1;
            }
            let Some(gate) = open else { return self.rules.circuit.tire().map(|()| true) };
            self.assume(gate, assumed)?;
        }
        let (mut truths, mut combined) = (Vec::new(), Linear::default());
        for &(multiplier, gate) in &step.with {
            if multiplier < 0 || self.value(gate)? != Some(true) {
                return Ok(false);
            }
            match self.proof.gates[gate.unsigned_abs() as usize - 1] {
                _ if multiplier == 0 => truths.push(self.term(gate)?),
                // As what is not negative: the sum less its bound; or, for the negation, the bound less 1 less the sum.
                Gate::AtLeast(sum, bound) => {
                    let excess = Linear { constant: i128::from(gate < 0) - i128::from(bound), ..self.sum(sum)? };
                    combined = combined.plus(if gate > 0 { multiplier } else { -multiplier }, &excess)?;
                }
                _ => return Ok(false),
            }
        }
        truths.push(self.rules.circuit.at_least(combined, 0));
        step.clause.iter().try_for_each(|&gate| self.term(gate).map(|term| truths.push(!term)))?;
        self.excludes(truths, step.breaks)
    }

    fn excludes(&mut self, mut truths: Vec<Term>, premise: Option<Premise>) -> Ruling<bool> {
        if truths.contains(&FALSE) {
            return Ok(true);
        } else if let Some(premise) = premise {
            if !self.premises.contains_key(&premise) {
                let truth = self.rules.premise(premise, self.claim, &self.cliques, &self.joined, &self.picks)?;
                self.premises.insert(premise, truth);
            }
            truths.push(self.premises[&premise]);
        }
        // A rule may flood in other words than the proof does, and then a case that is left over need not be real.
        let is_exact = premise.is_none() || !truths.iter().any(|&truth| self.rules.circuit.facts(truth).is_opaque);
        let is_excluded = self.rules.circuit.excludes(truths, premise.is_none())?;
        if is_excluded || is_exact {
            Ok(is_excluded)
        } else {
            Err(Objection::Doubt("a step about a flood or a line does not follow"))
        }
    }
}
