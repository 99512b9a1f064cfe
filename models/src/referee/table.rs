//! A query's solutions are the sequences of choices that its [machine](crate::frontier) survives. If each entry of a
//! table is what the machine makes of that state by that choice, and one number always stands for one state, then the
//! paths through the table are just those sequences. So the best gain and the count can be carried along it, step by step.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::frontier::{Machine, State, dead};
use crate::outcome::{Finding, Table, Value};
use crate::play::{Adder, Counter, Modulus};

/// The best gain of the paths to each state, and how many have that. Either is empty if the query does not ask.
struct Tallies<A: Adder> {
    best: Vec<i64>,
    counts: Vec<A::Count>,
    optimises: bool,
}

impl Referee<'_> {
    /// Checks a finding whose solution has these `scores`.
    pub(super) fn table(self, finding: &Finding, table: &Table, scores: Option<&[i64]>) -> Ruling {
        let machine = Machine::of(self.game, finding.ask, self.replies, table.order, Machine::MOST_EFFORT)?;
        ensure!(table.steps.len() == machine.steps.len(), "the table should have {} steps", machine.steps.len());
        let counter = Counter::of(self.game, self.query(finding.ask)?)?;
        let (best, count) = match counter {
            Some(Counter::Modulo(modulus)) => self.in_words(&machine, table, Some(Modulus(modulus))),
            _ => self.in_words(&machine, table, counter),
        }?;
        let best = best.map(|gain| machine.scores(gain));
        match (best.as_deref(), scores) {
            (Some(best), Some(own)) => ensure!(best == own, "by the table, the best scores are {best:?}, not {own:?}"),
            (Some(_), None) => return flaw("by the table, there is a solution"),
            (None, own) => ensure!(own.is_none(), "by the table, there is no solution"),
        }
        ensure!(
            count.as_ref().is_none_or(|count| *count == finding.value),
            "the table counts {}",
            count.unwrap_or(Value::Nothing)
        );
        Ok(())
    }

    fn in_words<A: Adder>(
        self,
        machine: &Machine,
        table: &Table,
        adder: Option<A>,
    ) -> Ruling<(Option<i64>, Option<Value>)> {
        match machine.words {
            1 => self.follow::<1, A>(machine, table, adder),
            2 => self.follow::<2, A>(machine, table, adder),
            _ => self.follow::<8, A>(machine, table, adder),
        }
    }

    /// The best gain, if there is a solution; and how many have it, if there is an `adder`.
    fn follow<const N: usize, A: Adder>(
        self,
        machine: &Machine,
        table: &Table,
        adder: Option<A>,
    ) -> Ruling<(Option<i64>, Option<Value>)> {
        // Place 0 of each list stands for the dead state.
        let (mut states, mut named) = (vec![dead(), [0; N]], Vec::new());
        let (mut moved, mut gains) = (Vec::new(), Vec::new());
        let [mut tallies, mut next] = [(); 2].map(|()| Tallies::new(machine.optimises(), adder));
        for (index, (step, lists)) in machine.steps.iter().zip(&table.steps).enumerate() {
            ensure!(lists.len() == step.choices.len(), "step {index} should have {} choices", step.choices.len());
            named.clear();
            named.push(dead());
            next.resize(0, adder);
            for (choice, heads) in
                step.choices.iter().zip(lists).filter(|(choice, heads)| !choice.always_fails || !heads.is_empty())
            {
                self.game.clock.tick(states.len())?;
                step.advance(choice, &states[1..], &mut moved, &mut gains);
                if heads.len() != moved.len() || !is_named_rightly(&moved, heads, &mut named) {
                    return flaw(format!("at step {index}, the table is wrong about choice {}", choice.number));
                }
                next.resize(named.len(), adder);
                next.carry(&tallies, heads, |tail| choice.gain + gains.get(tail).unwrap_or(&0), adder);
            }
            next.resize(named.len(), adder);
            (states, named, tallies, next) = (named, states, next, tallies);
        }
        next.resize(0, adder);
        next.resize(2, adder);
        next.carry(&tallies, &vec![1; states.len() - 1], |_| 0, adder);
        let best = (states.len() > 1).then(|| next.best.get(1).copied().unwrap_or(0));
        Ok((best, adder.map(|adder| adder.value(next.counts.swap_remove(1)))))
    }
}

/// Whether each of `states` is the one that its number names in `named`, to which those that are new are added.
fn is_named_rightly<const N: usize>(states: &[State<N>], numbers: &[u32], named: &mut Vec<State<N>>) -> bool {
    let (mut known, mut is_right) = (named.len(), true);
    named.resize(known + states.len(), dead());
    // Whether a state is new is unpredictable, so each is written in the next free place without a branch.
    for (state, number) in states.iter().zip(numbers.iter().map(|&number| number as usize)) {
        named[known] = *state;
        is_right &= (number <= known) & (named[number.min(known)] == *state) & ((number == 0) == (*state == dead()));
        known += usize::from(number == known);
    }
    named.truncate(known);
    is_right
}

impl<A: Adder> Tallies<A> {
    /// Those before the first step.
    fn new(optimises: bool, adder: Option<A>) -> Self {
        let counts = adder.map_or(Vec::new(), |adder| vec![adder.unit(true); 2]);
        Self { best: vec![0; if optimises { 2 } else { 0 }], counts, optimises }
    }

    /// Makes room for so many states, to which no path leads yet.
    fn resize(&mut self, states: usize, adder: Option<A>) {
        self.best.resize(if self.optimises { states } else { 0 }, i64::MIN);
        adder.into_iter().for_each(|adder| self.counts.resize(states, adder.unit(false)));
    }

    /// Takes in the paths that go on from each earlier state to the one in `heads`.
    #[inline]
    fn carry(&mut self, earlier: &Self, heads: &[u32], gain: impl Fn(usize) -> i64, adder: Option<A>) {
        let arcs = heads.iter().enumerate().map(|(tail, &head)| (tail + 1, head as usize));
        match adder {
            None => {
                arcs.for_each(|(tail, head)| self.best[head] = self.best[head].max(earlier.best[tail] + gain(tail - 1)))
            }
            Some(adder) if !self.optimises => {
                arcs.for_each(|(tail, head)| adder.add_to(&mut self.counts[head], &earlier.counts[tail]))
            }
            Some(adder) => arcs.for_each(|(tail, head)| {
                let (offer, best) = (earlier.best[tail] + gain(tail - 1), self.best[head]);
                if offer > best {
                    (self.best[head], self.counts[head]) = (offer, earlier.counts[tail].clone());
                } else if offer == best {
                    adder.add_to(&mut self.counts[head], &earlier.counts[tail]);
                }
            }),
        }
    }
}
