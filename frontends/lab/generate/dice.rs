//! Random choices that never change.
//!
//! A seed must give the same board on every platform and in every release. `rand` does not promise that of its ranges,
//! shuffles or seed expansion, so only ChaCha8's raw output is used, which the cipher's specification fixes.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A probability, in parts of [`CERTAIN`]. Integers keep rounding out of the boards.
pub(crate) type Chance = u64;
pub(crate) const CERTAIN: Chance = 1 << 32;

pub(crate) fn chance(share: f64) -> Chance {
    (share * CERTAIN as f64) as Chance
}

pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    /// One of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&stream.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number below `count`, which is at most 2^64. The bias is at most `count` in 2^64.
    fn scaled(&mut self, count: u128) -> u64 {
        ((u128::from(self.0.next_u64()) * count) >> 64) as u64
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.scaled(count as u128) as usize
    }

    pub(crate) fn within(&mut self, range: &RangeInclusive<i64>) -> i64 {
        range.start().wrapping_add_unsigned(self.scaled(u128::from(range.end().abs_diff(*range.start())) + 1))
    }

    /// A number of `range` whose distance from its start is as likely to have few digits as many.
    pub(crate) fn spread(&mut self, range: &RangeInclusive<i64>) -> i64 {
        let width = range.end().abs_diff(*range.start());
        let bits = self.below(width.checked_ilog2().map_or(1, |bits| bits as usize + 2));
        range.start().wrapping_add_unsigned(self.scaled((u128::from(width) + 1).min(1 << bits)))
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn happens(&mut self, chance: Chance) -> bool {
        Chance::from(self.0.next_u32()) < chance
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A place among `weights`, each as likely as it is heavy.
    pub(crate) fn weighted(&mut self, weights: &[Chance]) -> usize {
        let (roll, mut sum) = (self.scaled(weights.iter().sum::<Chance>().into()), 0);
        let is_reached = |weight: &Chance| {
            sum += weight;
            roll < sum
        };
        weights.iter().position(is_reached).unwrap_or(0)
    }

    /// The items, in any order.
    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        self.sample(items.into_iter().collect(), usize::MAX)
    }

    /// `count` of the items, or all if there are fewer.
    pub fn sample<T>(&mut self, mut items: Vec<T>, count: usize) -> Vec<T> {
        for place in 0..count.min(items.len()) {
            let other = place + self.below(items.len() - place);
            items.swap(place, other);
        }
        items.truncate(count);
        items
    }
}
