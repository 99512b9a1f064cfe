//! Which bits of a state hold what. Bits are 0 while they hold nothing, and are used again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use crate::obstacle::Obstacle;

/// The most words in a state. The top bit of each is spare.
pub(super) const MOST_WORDS: usize = 8;
pub(super) const TOO_WIDE: Obstacle = Obstacle::Form("too many rules are open at once");

/// Some bits of a state, side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub word: usize,
    pub shift: u32,
    /// The bits, where they lie.
    pub mask: u64,
}

impl Slot {
    #[inline(always)]
    pub fn get<const N: usize>(self, state: &[u64; N]) -> usize {
        ((state[self.word % N] & self.mask) >> self.shift) as usize
    }

    #[inline(always)]
    pub fn set<const N: usize>(self, state: &mut [u64; N], value: usize) {
        let word = &mut state[self.word % N];
        *word = *word & !self.mask | (value as u64) << self.shift;
    }
}

/// The needs for slots: during which steps, and for how many values.
#[derive(Default)]
pub(super) struct Layout(Vec<(RangeInclusive<usize>, usize)>);

impl Layout {
    /// Notes a need, and returns the place that its slot will have.
    pub fn reserve(&mut self, steps: RangeInclusive<usize>, values: usize) -> usize {
        self.0.push((steps, values));
        self.0.len() - 1
    }

    /// The slots, each in the lowest bits that are free.
    pub fn slots(&self) -> Result<Vec<Slot>, Obstacle> {
        let (mut slots, mut order) = (vec![Slot::default(); self.0.len()], Vec::from_iter(0..self.0.len()));
        order.retain(|&need| self.0[need].1 > 1);
        order.sort_by_key(|&need| self.0[need].0.start());
        let (mut used, mut ending) = ([0u64; MOST_WORDS], BinaryHeap::<Reverse<(usize, Slot)>>::new());
        for need in order {
            let (steps, bits) = (&self.0[need].0, self.0[need].1.next_power_of_two().ilog2());
            while let Some(&Reverse((_, slot))) = ending.peek().filter(|ending| ending.0.0 < *steps.start()) {
                used[slot.word] &= !slot.mask;
                ending.pop();
            }
            let places = (0..MOST_WORDS).flat_map(|word| (0..u64::BITS - bits).map(move |shift| (word, shift)));
            let mut free = places.map(|(word, shift)| Slot { word, shift, mask: ((1 << bits) - 1) << shift });
            let slot = free.find(|slot| used[slot.word] & slot.mask == 0).ok_or(TOO_WIDE)?;
            used[slot.word] |= slot.mask;
            ending.push(Reverse((*steps.end(), slot)));
            slots[need] = slot;
        }
        Ok(slots)
    }
}
