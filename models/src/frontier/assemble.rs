//! From a problem to its machine.

use super::automaton::{Automaton, Outlines, Purpose};
use super::layout::{Layout, TOO_WIDE};
use super::machine::{Choice, Machine, Step};
use super::plugs::{Junction, MOST_PLUGS};
use super::problem::{Joined, Problem};
use super::terms::Term;
use crate::obstacle::Obstacle;

/// The parts of a machine, each with the place of its slot in the layout.
struct Parts<'a> {
    problem: Problem<'a>,
    outlines: Outlines,
    layout: Layout,
    automata: Vec<(Automaton, usize)>,
    /// Each with the step after which it is made.
    junctions: Vec<(usize, Junction<usize>)>,
}

impl Machine {
    pub(super) fn assemble(mut problem: Problem) -> Result<Self, Obstacle> {
        problem.check_width()?;
        let (required, joined) = (std::mem::take(&mut problem.required), std::mem::take(&mut problem.joined));
        let mut summands = Vec::new();
        for part in problem.unroller.terms.parts(problem.objective) {
            summands.extend(problem.unroller.terms.summands(part));
            problem.unroller.spend(1)?;
        }
        // Gains that begin with the same decision have the same to remember of it.
        let terms = &mut problem.unroller.terms;
        summands.sort_by_key(|&summand| terms.facts(summand).first);
        let alike = Vec::from_iter(summands.chunk_by(|&a, &b| terms.facts(a).first == terms.facts(b).first));
        let gained = alike.into_iter().map(|alike| (terms.sum(alike.iter().copied()), Purpose::Gained));
        let all = Vec::from_iter(gained.chain(required.into_iter().map(|truth| (truth, Purpose::Required))));

        let (outlines, layout, automata, junctions) = Default::default();
        let mut parts = Parts { problem, outlines, layout, automata, junctions };
        all.into_iter().try_for_each(|(term, purpose)| parts.automaton(term, purpose, 0).map(drop))?;
        joined.iter().try_for_each(|joined| parts.plugs(joined))?;
        parts.machine()
    }
}

impl Parts<'_> {
    /// Adds the automaton of a term, whose slot is kept at least `until` some step. Returns the place of that.
    fn automaton(&mut self, term: Term, purpose: Purpose, until: usize) -> Result<usize, Obstacle> {
        let automaton = self.problem.automaton(term, purpose, &mut self.outlines)?;
        let (first, last) = (automaton.stages[0].0, automaton.stages[automaton.stages.len() - 1].0);
        let place = self.layout.reserve(first..=last.max(until), automaton.states);
        self.automata.push((automaton, place));
        Ok(place)
    }

    fn plugs(&mut self, Joined { nodes, edges }: &Joined) -> Result<(), Obstacle> {
        // A node is visited once it is known whether it and its later edges are there, and no sooner than the one before.
        let last = |term| self.problem.unroller.terms.facts(term).last as usize;
        let (mut steps, mut change) = (Vec::from_iter(nodes.iter().map(|&node| last(node))), vec![0isize; nodes.len()]);
        for &(from, to, edge) in edges {
            steps[from] = steps[from].max(last(edge));
            (change[from], change[to]) = (change[from] + 1, change[to] - 1);
        }
        (1..nodes.len()).for_each(|node| steps[node] = steps[node].max(steps[node - 1]));
        let most = change.iter().scan(0, |plugs, change| Some(*plugs + change).inspect(|&now| *plugs = now)).max();
        let most = Some(most.unwrap_or(0) as usize).filter(|&most| most <= MOST_PLUGS).ok_or(TOO_WIDE)?;

        let closed = self.layout.reserve(steps.first().copied().unwrap_or(0)..=usize::MAX, 2);
        let (mut open, mut edges) = (Vec::<(usize, usize)>::new(), edges.iter().peekable());
        for (node, &step) in steps.iter().enumerate() {
            let kept = |this: &mut Self, truth| {
                (truth != Term::ONE).then(|| this.automaton(truth, Purpose::Kept, step)).transpose()
            };
            let incoming = open.extract_if(.., |plug| plug.0 == node).map(|plug| plug.1).collect();
            let (passing, mut outgoing) = (open.iter().map(|plug| plug.1).collect(), Vec::new());
            while let Some(&(_, to, edge)) = edges.next_if(|edge| edge.0 == node) {
                let plug = self.layout.reserve(step..=steps[to], most + 1);
                outgoing.push((plug, kept(self, edge)?));
                open.push((to, plug));
            }
            let node = kept(self, nodes[node])?;
            self.junctions.push((step, Junction { node, incoming, passing, outgoing, closed }));
        }
        Ok(())
    }

    fn machine(self) -> Result<Machine, Obstacle> {
        let step = |decision, numbers: &mut dyn Iterator<Item = i64>| {
            let choices = [0].into_iter().chain(numbers).map(Choice::of).collect();
            Step { decision, choices, junctions: Vec::new() }
        };
        let decisions = self.problem.decisions.into_iter();
        let mut steps = Vec::from_iter(decisions.map(|(decision, mut numbers)| step(Some(decision), &mut numbers)));
        steps.extend(steps.is_empty().then(|| step(None, &mut std::iter::empty())));

        let (slots, mut weight) = (self.layout.slots()?, 0u128);
        for (automaton, place) in &self.automata {
            for (variable, moves) in &automaton.stages {
                weight += u128::from(moves.iter().flatten().map(|own| own.1.unsigned_abs()).max().unwrap_or(0));
                if weight >= 1 << 61 {
                    return Err(Obstacle::TOO_GREAT);
                }
                let choices = &mut steps[*variable].choices;
                let each = moves.chunks(moves.len() / choices.len());
                choices.iter_mut().zip(each).for_each(|(choice, moves)| choice.add(slots[*place], moves));
            }
        }
        self.junctions.iter().for_each(|(step, junction)| steps[*step].junctions.push(junction.laid_out(&slots)));
        let words = slots.iter().map(|slot| slot.word + 1).max().unwrap_or(1);
        Ok(Machine { steps, words, digits: self.problem.digits })
    }
}
