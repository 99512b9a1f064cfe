//! Numbers for the states of a frontier, in the order in which they first appear.

use gridproof_models::frontier::{State, dead};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Numbering<const N: usize> {
    /// The state that has each number. The dead one has 0.
    pub states: Vec<State<N>>,
    numbers: FxHashMap<State<N>, u32>,
}

impl<const N: usize> Numbering<N> {
    /// Forgets all states but the dead one, and expects about so many.
    pub fn clear(&mut self, _: usize) {
        self.states.clear();
        self.numbers.clear();
        self.of(&[dead()]);
    }

    /// The number of each of `states`.
    pub fn of(&mut self, states: &[State<N>]) -> Vec<u32> {
        let number = |state: &State<N>| {
            *self.numbers.entry(*state).or_insert_with(|| {
                self.states.push(*state);
                self.states.len() as u32 - 1
            })
        };
        states.iter().map(number).collect()
    }
}
