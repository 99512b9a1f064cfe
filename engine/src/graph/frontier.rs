//! The frontier DP: every state that a machine reaches before each step, and then the best and the count backwards.
//!
//! Both take time in proportion to the table, which has an entry for each state and choice. Neither recurses.

use std::sync::Arc;

use gridproof_models::frontier::{Machine, State, dead};
use gridproof_models::grid::Order;
use gridproof_models::outcome::{Table, Value};
use gridproof_models::play::Adder;

use super::numbering::Numbering;
use crate::options::{Budget, Spent};

/// How large a table is getting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Growth {
    /// The states at hand, where a long one counts several times.
    pub states: usize,
    /// The entries so far.
    pub entries: usize,
    /// The entries still to come, if the states stay as many.
    pub ahead: usize,
}

/// A machine's table, with what is needed to work on it.
pub(crate) struct Sweep {
    pub table: Arc<Table>,
    /// The number of states before each step, and after the last.
    pub widths: Vec<usize>,
    /// For each step and choice, what it gains in each state besides its own gain; empty if nothing.
    gains: Vec<Vec<Vec<i64>>>,
}

/// What a path through the table gains, and its choice at each step.
type Path = (i64, Vec<usize>);

/// The gain of the dead state. No path's gains add up to half as much.
const HOPELESS: i64 = -1 << 62;

impl Sweep {
    /// The table of `machine`. Before each choice of each step, `watch` may put an end to it.
    pub fn of<E>(machine: &Machine, order: Order, watch: &mut dyn FnMut(Growth) -> Result<(), E>) -> Result<Self, E> {
        match machine.words {
            1 => Self::in_words::<1, E>(machine, order, watch),
            2 => Self::in_words::<2, E>(machine, order, watch),
            _ => Self::in_words::<8, E>(machine, order, watch),
        }
    }

    fn in_words<const N: usize, E>(
        machine: &Machine,
        order: Order,
        watch: &mut dyn FnMut(Growth) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut table, mut widths, mut gains) = (Table { order, steps: Vec::new() }, vec![1], Vec::new());
        let (mut states, mut moved, mut numbering) =
            (vec![dead(), [0; N]], Vec::<State<N>>::new(), Numbering::default());
        let mut choices =
            machine.steps.iter().flat_map(|step| &step.choices).filter(|choice| !choice.always_fails).count();
        let mut entries = 0;
        for step in &machine.steps {
            let (width, mut lists) = (states.len() - 1, Vec::new());
            numbering.clear(width);
            for choice in &step.choices {
                let (mut heads, mut gains) = (Vec::new(), Vec::new());
                if !choice.always_fails {
                    let most = width.max(numbering.states.len() - 1);
                    watch(Growth { states: most * N.div_ceil(2), entries, ahead: width.saturating_mul(choices) })?;
                    step.advance(choice, &states[1..], &mut moved, &mut gains);
                    heads = numbering.of(&moved);
                    (entries, choices) = (entries + heads.len() + 2 * gains.len(), choices - 1);
                }
                lists.push((heads, gains));
            }
            std::mem::swap(&mut states, &mut numbering.states);
            widths.push(states.len() - 1);
            let (heads, own) = lists.into_iter().unzip();
            table.steps.push(heads);
            gains.push(own);
        }
        Ok(Self { table: Arc::new(table), widths, gains })
    }

    /// The choices of some path through the table, if there is one.
    pub fn any(&self) -> Option<Vec<usize>> {
        let (mut state, mut choices) = ((self.widths.last() > Some(&0)).then_some(1)?, Vec::new());
        for lists in self.table.steps.iter().rev() {
            let arc =
                |(choice, heads): (usize, &Vec<u32>)| Some((choice, heads.iter().position(|&head| head == state)?));
            let (choice, tail) = lists.iter().enumerate().find_map(arc)?;
            state = tail as u32 + 1;
            choices.push(choice);
        }
        Some(choices.into_iter().rev().collect())
    }

    /// The number of paths.
    pub fn count<A: Adder>(&self, adder: A, budget: &Budget) -> Result<Value, Spent> {
        let (mut later, mut counts) = (self.at_the_end(adder.unit(false), adder.unit(true)), Vec::new());
        for (lists, &width) in self.table.steps.iter().zip(&self.widths).rev() {
            budget.tick(width)?;
            counts.clear();
            counts.resize(width + 1, adder.unit(false));
            for heads in lists {
                counts[1..].iter_mut().zip(heads).for_each(|(count, &head)| adder.add_to(count, &later[head as usize]));
            }
            std::mem::swap(&mut counts, &mut later);
        }
        Ok(adder.value(later.swap_remove(1)))
    }

    /// A path of the greatest gain, if there is any path; and with an `adder`, how many gain as much.
    pub fn best<A: Adder>(
        &self,
        machine: &Machine,
        adder: Option<A>,
        budget: &Budget,
    ) -> Result<(Option<Path>, Option<Value>), Spent> {
        let (mut later, mut labels, mut choices) = (self.at_the_end(HOPELESS, 0), Vec::new(), Vec::new());
        let mut tallies = adder.map(|adder| (adder, self.at_the_end(adder.unit(false), adder.unit(true)), Vec::new()));
        for (index, (step, lists)) in machine.steps.iter().zip(&self.table.steps).enumerate().rev() {
            let width = self.widths[index];
            budget.tick(width)?;
            let offers = |choice: usize| {
                let (gain, gains, later) = (step.choices[choice].gain, &self.gains[index][choice], &later);
                lists[choice]
                    .iter()
                    .enumerate()
                    .map(move |(tail, &head)| later[head as usize] + gain + gains.get(tail).unwrap_or(&0))
            };
            let mut chosen = vec![0u8; width];
            labels.clear();
            labels.resize(width + 1, HOPELESS);
            for choice in 0..lists.len() {
                for ((label, chosen), offer) in labels[1..].iter_mut().zip(&mut chosen).zip(offers(choice)) {
                    *chosen = std::hint::select_unpredictable(offer > *label, choice as u8, *chosen);
                    *label = offer.max(*label);
                }
            }
            if let Some((adder, later, counts)) = &mut tallies {
                counts.clear();
                counts.resize(width + 1, adder.unit(false));
                for (choice, heads) in lists.iter().enumerate() {
                    // A move that is not among the best counts as one to the dead state.
                    let tight = offers(choice)
                        .zip(&labels[1..])
                        .zip(heads)
                        .map(|((offer, &label), &head)| head * u32::from(offer == label));
                    counts[1..]
                        .iter_mut()
                        .zip(tight)
                        .for_each(|(count, head)| adder.add_to(count, &later[head as usize]));
                }
                std::mem::swap(later, counts);
            }
            choices.push(chosen);
            std::mem::swap(&mut labels, &mut later);
        }
        let path = self.table.steps.iter().zip(choices.iter().rev()).scan(1, |state, (lists, chosen)| {
            let choice = usize::from(chosen[*state - 1]);
            *state = lists[choice][*state - 1] as usize;
            Some(choice)
        });
        let best = (later[1] > HOPELESS / 2).then(|| (later[1], path.collect()));
        Ok((best, tallies.map(|(adder, mut counts, _)| adder.value(counts.swap_remove(1)))))
    }

    /// A value for the dead state, and one for each state after the last step.
    fn at_the_end<T: Clone>(&self, dead: T, alive: T) -> Vec<T> {
        [dead].into_iter().chain(std::iter::repeat_n(alive, self.widths[self.widths.len() - 1])).collect()
    }
}
