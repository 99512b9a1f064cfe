//! Numbers for the states of a frontier, in the order in which they first appear.
//!
//! Written by hand because a `HashMap` branches on whether a state is new, which is unpredictable, and took over a third
//! of the whole solve.

use gridproof_models::frontier::{State, dead};

const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Numbering<const N: usize> {
    /// The state that has each number. The dead one has 0.
    pub states: Vec<State<N>>,
    /// The numbers, by open addressing. Its length is a power of two, and it is at most half full.
    slots: Vec<u32>,
}

impl<const N: usize> Numbering<N> {
    /// Forgets all states but the dead one, and expects about so many.
    pub fn clear(&mut self, expected: usize) {
        self.states.clear();
        self.rebuild(2 * expected + 1, &[dead()]);
    }

    /// The number of each of `states`.
    pub fn of(&mut self, states: &[State<N>]) -> Vec<u32> {
        let room = self.states.len() + states.len();
        if 2 * room > self.slots.len() {
            let known = std::mem::take(&mut self.states);
            self.rebuild(room, &known);
        }
        let mut count = self.states.len();
        self.states.resize(room, dead());
        let (known, slots) = (&mut self.states[..], &mut self.slots[..]);
        let shift = u64::BITS - slots.len().ilog2();
        let number = |state: &State<N>| {
            // With the state in the next free place, an empty slot is as good as its own.
            known[count] = *state;
            let hash =
                state.iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            let mut slot = (hash >> shift) as usize;
            while known[count.min(slots[slot] as usize)] != *state {
                slot = (slot + 1) & (slots.len() - 1);
            }
            let number = slots[slot].min(count as u32);
            slots[slot] = number;
            count += usize::from(number as usize == count);
            number
        };
        let numbers = states.iter().map(number).collect();
        self.states.truncate(count);
        numbers
    }

    /// Makes `room` for so many states, and numbers those that are `known`.
    fn rebuild(&mut self, room: usize, known: &[State<N>]) {
        self.slots.clear();
        self.slots.resize((2 * room).next_power_of_two(), EMPTY);
        self.of(known);
    }
}

#[cfg(test)]
mod tests {
    use indexmap::IndexSet;
    use rand::RngExt;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn states_are_numbered_as_they_first_appear() {
        let mut numbering = Numbering::<2>::default();
        for (seed, mut rng) in seeded(200) {
            numbering.clear(rng.random_range(0..20));
            let mut seen = IndexSet::from([dead()]);
            for length in [3, 0, 200, 50] {
                let states =
                    Vec::from_iter((0..length).map(|_| [(); 2].map(|()| rng.random_range(0..12u64).wrapping_sub(1))));
                let expected = Vec::from_iter(states.iter().map(|&state| seen.insert_full(state).0 as u32));
                assert_eq!(numbering.of(&states), expected, "seed {seed}");
            }
            assert!(numbering.states.iter().eq(&seen), "seed {seed}");
        }
    }
}
